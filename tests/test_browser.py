"""Demos and slides in real JupyterLab, with real clicks. Most tests make a small notebook of their own."""

import io
import json
import re

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect
from refresh_lessons import METADATA, refresh

from mooney_teach.faces import portrait
from tests.course import LESSONS, cells
from tests.lab import PROJECTOR, Notebook, chromium, drag, eventually, eyes, move_far, serve, settle, showing

expect.set_options(timeout=60_000)
IMPORTS = """import time
import matplotlib.pyplot as plt, numpy as np, plotly.graph_objects as go
from ipywidgets import Button, IntSlider, Play
from mooney_teach.display import *
x, y = np.meshgrid(*[np.linspace(-2, 2, 21)] * 2)
z = np.exp(-x**2 - y**2)"""
FLAT = """def flat(n):
    graph, axes = plt.subplots()
    axes.plot(x[0] ** n)
    return View([Picture("Hill", z**n), Picture("Map", n * z, "viridis"), graph], f"Power {n}")
Demo(flat, "A hill, its map and a graph", n=IntSlider(1, 1, 9, description="Power"))"""
SOLID = """def solid(n):
    hill = go.Figure(go.Surface(x=x, y=y, z=z**n), {"title": "Hill"})
    return View([hill, Relief("Map", z**n, lying=True)], f"Power {n}")
Demo(solid, "Two hills in 3D", n=IntSlider(1, 1, 9, description="Power"))"""
NO_WEBGL = """const own = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return /webgl/.test(kind) ? null : own.call(this, kind, ...rest);
}"""
WIDGET_COUNT = "len(__import__('ipywidgets').widgets.widget._instances)"
TOO_SMALL = """demo => [...demo.querySelectorAll("figure, .widget-slider")].filter(part => {
    const [box, whole] = [part.getBoundingClientRect(), demo.getBoundingClientRect()];
    return box.width < 110 || box.right > whole.right + 1 || whole.right > innerWidth;
}).length"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def shared_server(browser, tmp_path_factory):
    with serve(tmp_path_factory.mktemp("home")) as running:
        yield running


@pytest.fixture
def server(browser, shared_server):
    """The server, with no page or kernel left by another test."""
    yield shared_server
    for context in browser.contexts:
        context.close()
    shared_server.stop_kernels()


def run(browser, server, *sources, script="", **settings):
    """Open a notebook of these cells, one demo to each, and run it."""
    nbformat.write(
        new_notebook(cells=[*map(new_code_cell, [IMPORTS, *sources])], metadata=METADATA),
        server.folder / "own.ipynb",
    )
    notebook = Notebook(browser, server, "own.ipynb", script=script, **settings)
    notebook.run_all()
    expect(notebook.live).to_have_count(len(sources))
    return notebook


def pixels(element):
    return np.asarray(Image.open(io.BytesIO(element.screenshot())).convert("L"), float)


def has_surface(frame):
    picture = pixels(frame)
    return ((picture > 40) & (picture < 235)).mean() > 0.08


def test_a_demo_lives_in_notebook_7_and_lab_dies_aloud_and_leaves_its_still(browser, server):
    notebook = run(browser, server, FLAT, app="notebooks")
    page, demo, stills = notebook.page, notebook.demos.first, notebook.page.locator(".jp-RenderedImage img")
    slider = move_far(notebook.reveal(demo))
    page.keyboard.press("ArrowLeft")  # the key goes to the slider, and not to the notebook
    expect(demo).to_contain_text("Power 8")
    expect(slider).to_have_accessible_name("Power")
    expect(stills).to_be_hidden()
    widgets = notebook.evaluate(WIDGET_COUNT)
    notebook.run_all()
    assert notebook.evaluate(WIDGET_COUNT) == widgets
    notebook.command("docmanager:save")

    notebook.open(server, "own.ipynb")  # Lab, which must find the demo of the kernel that is still running
    expect(notebook.live).to_have_count(1)
    move_far(notebook.reveal(demo))
    assert demo.bounding_box()["height"] < 570  # it fits a 1280 x 720 projector
    assert all(
        len(alt) > 9 for alt in demo.locator("img:visible").evaluate_all("all => all.map(one => one.alt)")
    )
    page.set_viewport_size({"width": 820, "height": 1100})
    page.evaluate("jupyterapp.shell.expandLeft()")
    assert notebook.reveal(demo).evaluate(TOO_SMALL) == 0
    notebook.command("apputils:change-theme", theme="JupyterLab Dark")
    expect(demo.locator(".mt-text")).to_have_css("color", re.compile(r"rgba?\(255, 255, 255"))
    expect(demo.locator("figcaption").first).to_have_css("color", "rgb(34, 34, 34)")
    notebook.command("apputils:change-theme", theme="JupyterLab Light")

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(demo.locator(".mt-problem")).to_contain_text("Run All")
    expect(demo.locator(".mt-controls")).to_have_attribute("inert", "")
    notebook.command("docmanager:save")
    notebook.command("application:close")
    server.stop_kernels()
    notebook.command("docmanager:open", path="own.ipynb")
    expect(page.locator(".mt-wake")).to_be_visible()
    expect(stills).to_be_visible()
    expect(page.locator(".jupyter-widgets", has_text="model not found")).to_be_attached()
    expect(page.get_by_text("model not found").filter(visible=True)).to_have_count(0)
    assert not notebook.our_errors


def test_scenes_turn_in_step_keep_their_camera_and_save(browser, server, tmp_path):
    notebook = run(browser, server, SOLID, has_touch=True)
    page, demo = notebook.page, settle(notebook.reveal(notebook.demos.first))
    frames, start = demo.locator(".mt-frame"), np.array(eyes(demo))
    assert all(map(has_surface, frames.all()))

    def turns():
        now = np.array(eyes(settle(demo)))
        return np.arctan2(now[:, 0], -now[:, 1]) - np.arctan2(start[:, 0], -start[:, 1])

    drag(page, frames.first, 60)
    assert np.allclose(turns(), -0.5)
    move_far(demo)
    assert np.allclose(turns(), -0.5)
    touch, box = page.context.new_cdp_session(page), frames.last.bounding_box()
    for kind, x in ("touchStart", 160), ("touchMove", 130), ("touchMove", 40), ("touchEnd", 0):
        points = [{"x": box["x"] + x, "y": box["y"] + 80}] if x else []
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert np.allclose(turns(), 0.5)
    demo.get_by_role("button", name="Top view").click()
    assert np.allclose(np.array(eyes(settle(demo)))[:, 0], 0)
    demo.get_by_role("button", name="Reset view").click()
    assert np.allclose(eyes(settle(demo)), start)
    frames.first.hover()
    expect(frames.first.locator(".hovertext")).to_contain_text("z:")

    with page.expect_download() as saving:
        demo.get_by_role("button", name="Save as PNG").first.click()
    assert saving.value.suggested_filename == "Hill.png" and Image.open(saving.value.path()).width >= 2000
    assert not notebook.our_errors


def test_a_page_holds_more_scenes_than_webgl_has_contexts(browser, server):
    notebook = run(browser, server, *["show([Relief('Hill', 9 * z, lying=False)] * 3)"] * 6)
    for demo in [*notebook.demos.all(), notebook.demos.first]:
        settle(notebook.reveal(demo))
    assert all(map(has_surface, demo.locator(".mt-frame").all()))
    assert notebook.page.locator(".mt-plot canvas").count() < 16 and not notebook.our_errors


def test_paint_is_true_after_clay_and_when_it_is_nearly_black(browser, server):
    source = """from mooney_teach.faces import reference_face
PAINTS = [None, np.full((160, 128, 3), (0.8, 0.6, 0.4)), np.full((160, 128, 3), (0.005, 0, 0.005))]
Demo(lambda n: Relief("Face", reference_face().depth, PAINTS[n]), n=IntSlider(0, 0, 2))"""
    notebook = run(browser, server, source)
    demo = settle(notebook.reveal(notebook.demos.first))
    eventually(demo.page, lambda: has_surface(demo.locator(".mt-frame")), "the clay")
    for wanted in (204, 153, 102), (1, 0, 1):
        before = showing(demo)
        demo.get_by_role("slider").press("ArrowRight")
        eventually(demo.page, lambda before=before: showing(demo) != before, "new paint")
        picture = Image.open(io.BytesIO(settle(demo).locator(".mt-frame").screenshot())).convert("RGB")
        assert picture.getpixel((picture.width // 2, picture.height // 2)) == pytest.approx(wanted, abs=6)


def test_without_webgl_a_scene_is_a_still_that_follows_the_slider(browser, server):
    notebook = run(browser, server, SOLID, script=NO_WEBGL)
    demo = notebook.reveal(notebook.demos.first)
    frame = demo.locator(".mt-frame").first
    before = pixels(frame)
    assert has_surface(frame) and not demo.locator("canvas").count()
    move_far(demo)
    assert np.abs(pixels(frame) - before).mean() > 1


def test_slow_work_plays_shows_progress_and_can_be_interrupted(browser, server):
    slow = """calls = []
def slow(n, k, solve):
    calls.append(time.sleep(0.3))
    for _ in progress(range(20 * solve)):
        time.sleep(0.1)
    while n == 100:
        pass
    return View(z, f"n {n}, k {k}, solved {solve}")
Demo(slow, n=(0, 100), k=Play(0, 0, 3, interval=50), solve=Button(description="Solve"))"""
    notebook = run(browser, server, slow)
    page, demo = notebook.page, notebook.reveal(notebook.demos.first)
    slider = demo.get_by_role("slider").first
    slider.evaluate(  # only dropping stale values can keep up with these
        """async (handle) => {
            for (let count = 0; count < 40; count++) {
                handle.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowLeft"}));
                await new Promise((done) => setTimeout(done, 10));
            }
        }"""
    )
    expect(demo).to_contain_text("n 10,")
    assert int(notebook.evaluate("len(calls)")) < 35
    demo.locator(".widget-play button").first.click()
    expect(demo).to_contain_text("k 3")
    demo.get_by_role("button", name="Solve").click()
    expect(demo.locator("progress")).to_be_visible()
    expect(demo).to_contain_text("solved True")

    slider.press("End")
    expect(demo.locator(".mt-note")).to_contain_text("Interrupt")
    notebook.command("notebook:interrupt-kernel")
    expect(demo.locator(".mt-problem")).to_contain_text("loop")
    expect(demo.locator(".mt-note")).to_be_empty()
    page.wait_for_timeout(1100)
    slider.press("Home")
    expect(demo).to_contain_text("n 0,")
    expect(demo.locator(".mt-problem")).to_be_empty()


def test_clicks_drags_and_every_key_press_reach_a_busy_kernel(browser, server):
    marking = """points = []
def marked():
    time.sleep(0.4)
    picture = Picture("Marks", np.zeros((250, 250)), handles=points)
    return View(picture, str(np.round(points).astype(int).tolist()))
def move(number, *place):
    points[number] = place
Demo(marked, on_click=lambda *place: points.append(place), on_drag=move)"""
    notebook = run(browser, server, marking)
    page, demo = notebook.page, notebook.reveal(notebook.demos.first)
    demo.locator(".mt-clickable").click()
    expect(demo.locator(".mt-text")).to_have_text(re.compile(r"\[\[12[45], 12[45]\]\]"))
    (x, y), handle = json.loads(demo.locator(".mt-text").inner_text())[0], demo.locator(".mt-handle")
    for _ in range(10):
        handle.press("ArrowRight")
        page.wait_for_timeout(110)
    expect(demo.locator(".mt-text")).to_have_text(f"[[{x + 10}, {y}]]")
    drag(page, handle, 0, demo.locator(".mt-frame").bounding_box()["height"] / 5)
    eventually(
        page, lambda: abs(json.loads(demo.locator(".mt-text").inner_text())[0][1] - y - 50) <= 1, "a drag"
    )


def test_a_large_upload_and_a_path_come_back_as_a_download_and_are_never_saved(browser, server, tmp_path):
    mirror = """def mirror(photo, path, save):
    data = photo.read() if photo else bytes(range(100))
    if save:
        demo.offer("copy.bin", data)
    picture = np.frombuffer(data[:100], np.uint8).reshape(10, 10)
    return View(picture, f"{photo and photo.name} {len(data)} {path}")
demo = Demo(mirror, photo=Upload("File"), path=PathBox("Path"), save=Button(description="Download"))
demo"""
    notebook, data = run(browser, server, mirror), np.random.default_rng(0).bytes(12_000_000)
    page, demo = notebook.page, notebook.reveal(notebook.demos.first)
    notebook.command("@jupyter-widgets/jupyterlab-manager:saveWidgetState")

    def saved():
        notebook.command("docmanager:save")
        return (server.folder / "own.ipynb").read_text(encoding="utf-8")

    before = saved()
    demo.locator("input[type=file]").set_input_files(
        {"name": "<i>me.jpg", "mimeType": "image/jpeg", "buffer": data}
    )
    demo.get_by_label("Path").fill("my/secret.jpg")
    demo.get_by_label("Path").press("Enter")
    expect(demo).to_contain_text("<i>me.jpg 12000000 my/secret.jpg")
    with page.expect_download() as saving:
        demo.get_by_role("button", name="Download").click()
    assert saving.value.suggested_filename == "copy.bin" and saving.value.path().read_bytes() == data
    assert "widget-state" in before and saved() == before


def test_slides_have_headlines_notes_and_a_way_out_and_do_not_stick(browser, server):
    def slide(cell, headline):
        cell.metadata["mooney"] = {"headline": headline, "notes": f"Say this about {headline}."}
        return cell

    words = [new_markdown_cell("Words to skip.\n\n" * 9) for _ in range(4)]
    deck = [new_code_cell(IMPORTS), slide(new_markdown_cell("$a^2$ matters."), "One"), *words[:2]]
    deck += [
        slide(new_code_cell(FLAT), "Two"),
        slide(new_code_cell("show(z, 'A hill')"), "Three"),
        *words[2:],
    ]
    nbformat.write(new_notebook(cells=deck), server.folder / "deck.ipynb")
    refresh(server.folder / "deck.ipynb")
    notebook = Notebook(browser, server, "deck.ipynb")
    page, shown = notebook.page, notebook.page.locator(".jp-deck-mod-onscreen")

    def expect_slide(headline, part):
        expect(shown).to_have_attribute("data-headline", headline)
        assert shown.evaluate("cell => getComputedStyle(cell, '::before').content") == f'"{headline}"'
        expect(shown).to_be_in_viewport(ratio=0.99)
        expect(shown.locator(".cm-content")).to_be_hidden()
        assert shown.locator(part).bounding_box()["width"] > 0.7 * PROJECTOR["width"]

    page.evaluate(
        "jupyterapp.shell.currentWidget.content.activeCellIndex = 3"
    )  # in mid-lesson, before Run All
    notebook.command("deck:start")
    expect_slide("Two", ".jp-RenderedImage img")
    page.keyboard.press("ArrowUp")
    expect_slide("One", "p")
    assert shown.locator("p").evaluate("part => parseFloat(getComputedStyle(part).fontSize)") >= 24
    page.keyboard.press("ArrowDown")
    page.get_by_role("button", name="Run all", exact=True).click()
    expect(notebook.live).to_have_count(1)
    notebook.wait_until_idle()
    expect_slide("Two", ".mt-panels")
    with page.expect_popup() as opening:
        page.get_by_role("button", name="Notes").click()
    slider = move_far(notebook.demos.first)
    slider.press("ArrowDown")  # it turns the slide, and leaves the slider
    expect_slide("Three", ".jp-RenderedImage img")
    expect(opening.value.locator("body")).to_contain_text("Say this about Three.")
    assert notebook.demos.locator(".mt-text").text_content() == "Power 9"
    page.keyboard.press("PageUp")  # as a clicker does
    expect_slide("Two", ".mt-panels")
    shown.locator(".noUi-base").click()
    expect(shown.locator(".mt-text")).not_to_have_text("Power 9")
    settle(shown)
    clicked = shown.locator(".mt-text").text_content()
    page.keyboard.press("ArrowLeft")  # after a click on its track, this is the slider's
    expect(shown.locator(".mt-text")).not_to_have_text(clicked)
    expect_slide("Two", ".mt-panels")
    page.keyboard.press("PageDown")
    expect_slide("Three", ".jp-RenderedImage img")

    notebook.command("docmanager:save")
    notebook.open(server, "deck.ipynb")
    page.wait_for_timeout(3000)
    expect(page.get_by_role("menuitem", name="Run")).to_be_visible()
    expect(page.locator("[data-jp-deck-mode]")).to_have_count(0)
    notebook.command("deck:start")
    page.get_by_role("button", name="Exit slides").click()
    expect(page.locator("[data-jp-deck-mode]")).to_have_count(0)


def run_lesson(browser, server, lesson):
    notebook = nbformat.read(lesson, 4)
    notebook.cells = [cell for cell in notebook.cells if "slow" not in cell.metadata.get("tags", [])]
    nbformat.write(notebook, server.folder / lesson.name)
    opened = Notebook(browser, server, lesson.name)
    opened.run_all()
    expect(opened.page.locator(".mt-board[hidden]")).to_have_count(0)
    assert opened.live.count() >= len(
        [one for one in cells(lesson, "demo") if "slow" not in one.metadata.tags]
    )
    return opened


@pytest.mark.parametrize("lesson", [LESSONS[0], LESSONS[1], LESSONS[4]], ids=lambda path: path.stem)
def test_a_lesson_runs_and_answers(lesson, browser, server):
    notebook = run_lesson(browser, server, lesson)
    page = notebook.page
    expect(
        page.locator("[data-mime-type$='jupyter.stderr'], [data-mime-type$='jupyter.error'], mjx-merror")
    ).to_have_count(0)
    expect(page.get_by_text("official Jupyter news")).to_have_count(0)
    move_far(notebook.reveal(notebook.demos.filter(has=page.locator(".noUi-handle")).first))
    for experiment in page.locator(".mt-demo iframe").all():
        expect(notebook.reveal(experiment).content_frame.get_by_role("button").first).to_be_visible()
    expect(page.locator(".mt-problem:not(:empty)")).to_have_count(0)
    assert not notebook.our_errors


def phone_photo(path):
    """48 megapixels and over 25 MB, stored on its side."""
    hopper, rng = portrait("hopper"), np.random.default_rng(0)
    grey = np.array(Image.fromarray(np.uint8(220 * hopper.image[:, ::-1])).resize((6200, 7750)))
    exif = Image.Exif()
    exif[0x0112] = 6
    grey += rng.integers(0, 32, grey.shape, np.uint8)
    Image.fromarray(np.rot90(grey)).convert("RGB").save(path, quality=97, exif=exif)
    assert path.stat().st_size > 25e6
    return path
