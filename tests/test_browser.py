"""The lessons in real JupyterLab. Set MOONEY_REQUIRE_BROWSER=1 to fail, not skip, without Chromium."""

import io
import json
import os
import re

import numpy as np
import pytest
import trimesh
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from mooney_teach.faces import portrait
from tests.lab import LESSONS, QUIET, Notebook, find_browser, serve

expect.set_options(timeout=40_000)
WIDGET_COUNT = "len(__import__('ipywidgets').widgets.widget._instances)"
SLOW_DOWN = """
import time
from ipywidgets.widgets.widget import _instances
calls = []
slider, = (widget for widget in _instances.values() if getattr(widget, "description", "") == "Pixels settled")
slider.observe(lambda change: (calls.append(change), time.sleep(0.5)), "value")
"""


@pytest.fixture(scope="module")
def browser():
    if not find_browser():
        refuse = pytest.fail if os.environ.get("MOONEY_REQUIRE_BROWSER") else pytest.skip
        refuse("no Chromium on PATH; install one, or set MOONEY_BROWSER to its path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser(), args=QUIET)


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with serve(tmp_path_factory.mktemp("lab")) as running:
        yield running


@pytest.fixture
def run(browser, server):
    opened = []

    def open_and_run(number):
        opened.append(Notebook(browser, server, LESSONS[number - 1].name))
        opened[-1].run_all()
        return opened[-1]

    yield open_and_run
    for notebook in opened:
        notebook.close()


def pixels(element):
    return np.asarray(Image.open(io.BytesIO(element.screenshot())).convert("L"), float)


def eventually(page, condition, what):
    for _ in range(40):
        if condition():
            return
        page.wait_for_timeout(250)
    pytest.fail(f"never happened: {what}")


def drawn_scene(notebook):
    demo = notebook.reveal(notebook.page.locator(".mt-with-scene").first)
    scene = demo.locator(".mt-scene")
    eventually(notebook.page, lambda: (pixels(scene) > 60).mean() > 0.05, "a surface in the 3D scene")
    return demo, scene


@pytest.mark.parametrize("number", range(1, len(LESSONS) + 1))
def test_a_lesson_runs_draws_and_answers_a_control(run, number):
    notebook = run(number)
    page, saved = notebook.page, LESSONS[number - 1].read_text(encoding="utf-8")
    expect(notebook.demos).to_have_count(len(re.findall(r'"demos\.(?!show)', saved)))
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    expect(page.locator("[data-mime-type='application/vnd.jupyter.error']")).to_have_count(0)
    if "$" in saved:
        expect(page.locator("mjx-container").first).to_be_attached()
    expect(page.locator("mjx-merror")).to_have_count(0)
    for demo in notebook.demos.all():
        assert notebook.reveal(demo).bounding_box()["height"] < 540  # fits a 1280 x 720 projector
        expect(demo.locator(".mt-problem")).to_be_empty()
    drawn_scene(notebook)

    demo = notebook.reveal(notebook.demos.filter(has=page.locator(".noUi-handle")).first)
    picture, handle = demo.locator(".mt-scene, .mt-pictures").first, demo.locator(".noUi-handle").first
    eventually(page, lambda: pixels(picture).std() > 10, "a first picture")
    before = pixels(picture)
    handle.press(
        "End" if handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemin") else "Home"
    )
    eventually(page, lambda: np.abs(pixels(picture) - before).mean() > 0.5, "a new picture")
    assert not notebook.script_errors


def test_a_scene_turns_and_keeps_its_camera(run):
    notebook = run(2)
    page, (demo, scene) = notebook.page, drawn_scene(notebook)
    start, box = pixels(scene), scene.bounding_box()
    page.mouse.move(box["x"] + 300, box["y"] + 180)
    page.mouse.down()
    page.mouse.move(box["x"] + 380, box["y"] + 180, steps=8)
    page.mouse.up()
    eventually(page, lambda: np.abs(pixels(scene) - start).mean() > 5, "a turn")
    page.wait_for_timeout(500)
    turned = pixels(scene)
    demo.get_by_role("checkbox").uncheck()
    eventually(page, lambda: np.abs(pixels(scene) - turned).mean() > 1, "new shading")
    demo.get_by_role("checkbox").check()
    eventually(page, lambda: np.abs(pixels(scene) - turned).mean() < 0.5, "the same view again")


def test_dragging_builds_no_backlog_and_rerunning_leaks_no_widgets(run):
    notebook = run(3)
    page, widgets = notebook.page, notebook.evaluate(WIDGET_COUNT)
    notebook.run_all()
    assert notebook.evaluate(WIDGET_COUNT) == widgets

    demo = notebook.reveal(notebook.demos.nth(1))
    play = demo.locator(".widget-play button").first
    play.click()
    expect(demo.locator(".mt-text")).not_to_contain_text("500 settled")
    play.click()

    # The kernel is made slow, so that only dropping stale values can keep it up with 100 key presses.
    notebook.evaluate(f"exec({SLOW_DOWN!r}, globals())")
    handle = demo.locator(".noUi-handle")
    handle.press("Home")
    for _ in range(100):
        page.keyboard.press("ArrowRight")
    expect(demo.locator(".mt-text")).to_contain_text(re.compile("^101 settled"))
    assert int(notebook.evaluate("len(calls)")) < 50


def test_a_trial_of_the_experiment_shows_only_briefly(run):
    notebook = run(1)
    demo = notebook.reveal(notebook.demos.nth(2))
    demo.get_by_role("button", name="Start").click()
    expect(demo).to_contain_text("Picture 1 of 48")
    opacities = """image => {
        const animations = image.getAnimations();
        return [200, 450, 700].map(time => {
            animations.forEach(animation => { animation.pause(); animation.currentTime = time; });
            return getComputedStyle(image).opacity;
        });
    }"""
    assert demo.locator("img").first.evaluate(opacities) == ["0", "1", "0"]


def test_slides_keep_their_live_controls(browser, tmp_path):
    with serve(tmp_path) as own_server:  # the deck stays on in a server's settings
        notebook = Notebook(browser, own_server, LESSONS[0].name)
        notebook.run_all()
        notebook.page.locator(".jp-MarkdownCell h1").click()
        notebook.command("deck:start")
        demo = notebook.demos.first
        expect(demo).to_be_hidden()
        for _ in range(3):
            notebook.page.keyboard.press("ArrowDown")
        demo.locator(".noUi-handle").press("End")
        expect(demo).to_contain_text("100% revealed")
        expect(demo).to_be_visible()
        notebook.close()


def phone_photo(path):
    """48 megapixels and over 25 MB, stored on its side. Returns the landmarks, as shares of its size."""
    hopper, rng = portrait("hopper"), np.random.default_rng(0)
    grey = np.array(Image.fromarray(np.uint8(220 * hopper.image)).resize((6200, 7750)))
    exif = Image.Exif()
    exif[0x0112] = 6
    grey += rng.integers(0, 32, grey.shape, np.uint8)
    Image.fromarray(np.rot90(grey)).convert("RGB").save(path, quality=97, exif=exif)
    assert path.stat().st_size > 25e6
    return (hopper.landmarks + 0.5) / hopper.image.shape[::-1]


def test_upload_five_clicks_and_download(run, server, tmp_path):
    notebook, landmarks = run(11), phone_photo(tmp_path / "me.jpg")
    page, (choose, _, lift, download) = notebook.page, notebook.demos.all()
    files = set(os.listdir(server.folder))

    def stills():
        notebook.command("docmanager:save")
        cells = json.loads((server.folder / LESSONS[10].name).read_text(encoding="utf-8"))["cells"]
        return [
            output.get("data", {}).get("image/png") for cell in cells for output in cell.get("outputs", [])
        ]

    of_the_sample = stills()
    chooser, text = notebook.reveal(choose).locator("input[type=file]"), choose.locator(".mt-text")
    chooser.set_input_files({"name": "<i>notes.jpg", "mimeType": "image/jpeg", "buffer": b"words"})
    expect(choose.locator(".mt-problem")).to_contain_text("<i>notes.jpg: the file is not an image")
    expect(text).to_contain_text("All five")
    expect(chooser).to_be_enabled()
    chooser.set_input_files(tmp_path / "me.jpg")

    frame = choose.locator(".mt-clickable")
    expect(text).to_contain_text("Point 1 of 5")
    for key in "ArrowLeft", "Enter":
        frame.press(key)
    expect(text).to_contain_text("Point 2 of 5")
    choose.get_by_role("button", name="Undo").click()
    for number, (x, y) in enumerate(landmarks, 1):
        expect(text).to_contain_text(f"Point {number} of 5")
        box = frame.bounding_box()
        frame.click(position={"x": x * box["width"], "y": y * box["height"]})
    expect(text).to_contain_text("All five")
    placed = notebook.evaluate("(studio.landmarks / studio.image.shape[::-1]).tolist()")
    assert np.allclose(json.loads(placed), landmarks, atol=0.01)

    notebook.reveal(lift).locator("select").select_option("KB")
    lift.get_by_role("button", name="Reconstruct").click()
    expect(lift.locator(".mt-text")).to_contain_text("Shown: KB")
    notebook.reveal(download).locator("select").select_option("STL, solid, for printing")
    with page.expect_download() as saving:
        download.get_by_role("button", name="Download").click()
    saving.value.save_as(tmp_path / saving.value.suggested_filename)
    assert trimesh.load_mesh(tmp_path / "face.stl").is_watertight

    assert stills() == of_the_sample
    assert set(os.listdir(server.folder)) - {".ipynb_checkpoints"} == files - {".ipynb_checkpoints"}
    assert sum(process.memory_info().rss for process in [server.process, *server.process.children()]) < 1e9
