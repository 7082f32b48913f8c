"""The book, built afresh with few views of each demo, and read in Chromium with the network off."""

import itertools
import json
import re
import subprocess
import sys

import nbformat
import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from book.recording import first_choices, next_choice
from ipywidgets import Dropdown, IntSlider, Play
from playwright.sync_api import expect

from tests.course import LESSONS, PRIMERS, ROOT, about, cells
from tests.lab import PROJECTOR, chromium, drag, eyes, first_screen, move_far, settle

PHONE = {"width": 390, "height": 800}


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def book(browser, tmp_path_factory):
    out = tmp_path_factory.mktemp("book")
    subprocess.run([sys.executable, ROOT / "tools/build_book.py", "--out", out, "--seconds", "0"], check=True)
    return out


@pytest.fixture
def page(browser):
    context, problems = browser.new_context(viewport=PHONE, offline=True), []
    page = context.new_page()
    page.on("requestfailed", lambda request: problems.append(request.url))
    page.on("request", lambda request: request.url.startswith("http") and problems.append(request.url))
    page.on("pageerror", lambda error: problems.append(str(error)))
    yield page
    context.close()
    assert not problems


def page_of(notebook, book):
    return book / notebook.relative_to(ROOT).with_suffix(".html")


def visit(page, path):
    page.goto(path.as_uri())
    expect(page.locator("mjx-merror, .math:not(:has(mjx-container))")).to_have_count(0, timeout=30_000)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path.name


def recording(book, key):
    text = (book / "_static" / "recordings" / f"{key}.js").read_text("utf-8")
    return json.loads(text[text.index(",") + 1 : -2])


def is_setting(label, setting):
    try:
        return np.isclose(float(label), float(setting), rtol=1e-3)
    except ValueError:
        return label.lower() == str(setting).lower()  # "csh" is labelled CSH


@pytest.mark.parametrize("notebook", LESSONS + PRIMERS, ids=lambda path: path.stem)
def test_every_setting_that_the_text_names_is_recorded(notebook, book):
    outputs = page_of(notebook, book).read_text("utf-8").split('<div class="cell ')[1:]
    assert len(outputs) == len(cells(notebook))
    for cell, output in zip(cells(notebook), outputs):
        for settings in about(cell).get("settings", []):
            found = recording(book, re.findall(r"mt-still-\w+", output)[-1])
            views = [
                {one["name"]: one["labels"][at] for one, at in zip(found["controls"], view["positions"])}
                for view in found["views"]
            ]
            assert any(all(is_setting(view[name], settings[name]) for name in settings) for view in views), (
                settings
            )


def test_a_recording_keeps_the_named_settings_and_then_fills_the_widest_gaps():
    controls = {"name": Dropdown(options="abc"), "frame": Play(0, 0, 100), "side": IntSlider(35, -70, 70, 5)}
    assert first_choices(controls, [{"side": 0, "name": "c"}]) == [[0, 2], [0, 100], [21, 14]]
    assert next_choice(controls["frame"], [0, 100]) == [50] and not next_choice(controls["name"], [0, 1, 2])
    with pytest.raises(ValueError, match="cannot be set"):
        first_choices(controls, [{"side": 2}])


@pytest.mark.parametrize("notebook", LESSONS + PRIMERS, ids=lambda path: path.stem)
def test_no_control_can_move_another_and_every_solve_has_its_button(notebook, book):
    for name in set(re.findall(r"mt-still-\w+", page_of(notebook, book).read_text("utf-8"))):
        found = recording(book, name)
        grid = itertools.product(*(range(len(control["labels"])) for control in found["controls"]))
        assert sorted(view["positions"] for view in found["views"]) == [*map(list, grid)]
        buttons = [control["description"] for control in found["controls"] if control["kind"] == "button"]
        buttons += ["Front", "Side", "Top"] * found["hasScene"]
        for view in found["views"]:
            asked = re.findall(r"[Pp]ress ([A-Z]\w+)", recording(book, view["key"])["view"]["text"])
            assert all(any(button.startswith(word) for button in buttons) for word in asked), asked


@pytest.mark.parametrize("notebook", LESSONS + PRIMERS, ids=lambda path: path.stem)
def test_a_lesson_answers_its_controls(notebook, book, page):
    visit(page, page_of(notebook, book))
    outputs = page.locator(".cell_output:has([class*=mt-still-])")
    assert outputs.count() >= len(cells(notebook, "demo"))
    for output in outputs.all():
        output.scroll_into_view_if_needed()
        expect(output.locator(".mt-board").last).to_be_visible(timeout=90_000)
        if output.get_by_role("slider").count():
            move_far(output.locator(".mt-demo").last)
            break
    expect(page.locator(".mt-problem:not(:empty)")).to_have_count(0)
    expect(page.locator("summary", has_text="Solution")).to_have_count(len(cells(notebook, "exercise")))
    assert "`" not in "".join(page.locator("details:has-text('Hint') > p").all_text_contents())

    with page.expect_download() as saving:
        page.get_by_role("link", name="Download this notebook").click()
    sources = [
        [cell.source for cell in nbformat.read(path, 4).cells] for path in (saving.value.path(), notebook)
    ]
    assert saving.value.suggested_filename == notebook.name and sources[0] == sources[1]


def test_a_scene_loads_when_it_is_reached_and_turns(book, page):
    visit(page, page_of(LESSONS[4], book))
    assert not page.evaluate("'Plotly' in window")
    for output in page.locator(".cell_output:has([class*=mt-still-])").all():
        output.scroll_into_view_if_needed()
        expect(output.locator(".mt-board").last).to_be_visible(timeout=90_000)
        if output.locator(".mt-scene").count():
            break
    scene = output.locator(".mt-scene").first
    scene.scroll_into_view_if_needed()
    start = eyes(settle(scene))
    drag(page, scene, 50)
    assert eyes(settle(scene)) != start


def test_every_other_page_loads_and_search_finds_a_lesson(book, page):
    others = {*book.glob("[A-Z]*.html"), *book.glob("docs/*.html"), *book.glob("notebooks/**/*.html")}
    for path in others - {page_of(notebook, book) for notebook in LESSONS + PRIMERS}:
        visit(page, path)
    visit(page, book / "docs/reference.html")
    expect(page.locator("article")).to_contain_text("Recover a 3D face from one two-tone or grey image")
    page.goto((book / "search.html").as_uri() + "?q=upwind")
    expect(page.locator("#search-results")).to_contain_text("Fast marching")


def test_first_screens_are_light_with_maths_or_pictures_on_them(book, browser):
    for path in book / "README.html", page_of(LESSONS[4], book), page_of(PRIMERS[0], book):
        assert 0.3 < first_screen(browser, path, PROJECTOR) < 1.5, path.name


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(scheme, book, page):
    page.emulate_media(color_scheme=scheme)
    for path in book / "README.html", page_of(LESSONS[6], book):
        visit(page, path)
        for output in page.locator(".cell_output").all():
            output.scroll_into_view_if_needed()
        found = Axe().run(page, options={"preload": False}).response["violations"]
        serious = [(one["id"], one["nodes"][0]) for one in found if one["impact"] in ("serious", "critical")]
        assert not serious
