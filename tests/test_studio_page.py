"""Lesson 11 in real JupyterLab, with real clicks, drags, keys, uploads and downloads."""

import json
import re

import numpy as np
import trimesh
from PIL import Image
from playwright.sync_api import expect

from tests.course import LESSONS
from tests.lab import Notebook, chromium, drag, eventually, serve, settle, showing
from tests.test_browser import phone_photo
from tests.test_studio import NO_FACE, PHOTO

expect.set_options(timeout=90_000)


class Lesson:
    def __init__(self, browser, server):
        self.notebook, self.path = (
            Notebook(browser, server, LESSONS[10].name),
            server.folder / LESSONS[10].name,
        )
        self.page, demos = self.notebook.page, self.notebook.demos
        self.page.set_default_timeout(240_000)
        self.choose, self.tune, self.wear, self.lamp, self.download = (
            demos.filter(has_text=words) for words in ("Undo", "Blur", "Put it on", "the blobs", "Format")
        )
        self.lamp = self.lamp.filter(has_text="Degrees up")

    def points(self):
        return np.array(json.loads(self.notebook.evaluate("str(studio.landmarks.tolist())")[1:-1]))

    def press(self, demo, name):
        self.notebook.reveal(demo).get_by_role("button", name=name).click()
        settle(demo)

    def upload(self, data, name="me.png"):
        chooser, before = self.notebook.reveal(self.choose).locator("input[type=file]"), self.state()
        chooser.set_input_files({"name": name, "mimeType": "image/png", "buffer": data})
        eventually(self.page, lambda: self.state() != before, "the upload")
        expect(chooser).to_be_enabled()

    def state(self):
        return showing(self.choose), self.choose.locator(".mt-problem").text_content()

    def fetch(self, demo, folder):
        with self.page.expect_download() as saving:
            self.press(demo, "Download")
        saving.value.save_as(folder / saving.value.suggested_filename)
        return folder / saving.value.suggested_filename

    def saved_pictures(self):
        self.notebook.command("docmanager:save")
        return set(re.findall(r"[A-Za-z0-9+/]{500,}", self.path.read_text("utf-8")))


def move_a_point(lesson):
    page, handles, found = lesson.page, lesson.choose.locator(".mt-handle"), lesson.points()
    drag(page, handles.nth(4), 150, 20)
    expect(lesson.choose.locator(".mt-problem")).to_contain_text("point 5 cannot be there")
    assert np.array_equal(lesson.points(), found)
    drag(page, handles.nth(2), -8)
    eventually(page, lambda: lesson.points()[2, 0] < found[2, 0] - 2, "a dragged point")

    # Some presses arrive while the head is being made again, and none may be lost.
    start, step = (
        lesson.points()[2, 0],
        0.004 * 360 * float(lesson.notebook.evaluate("studio.sitting.square.scale")),
    )
    for pause in [50, 700] * 5:
        handles.nth(2).press("ArrowRight")
        page.wait_for_timeout(pause)
    settle(lesson.choose)
    assert abs(lesson.points()[2, 0] - start - 10 * step) < 0.3 * step
    lesson.press(lesson.choose, "Undo")
    assert np.array_equal(lesson.points(), found)


def click_five_points(lesson):
    found, size = lesson.points(), np.array([224, 280])
    lesson.press(lesson.choose, "Clear")
    expect(lesson.wear).to_contain_text("No face is marked")
    surface = lesson.choose.locator(".mt-clickable").first
    for number, point in enumerate(found):
        expect(lesson.choose).to_contain_text(f"Point {number + 1} of 5")
        x, y = (0.5 + (point - size / 2) / (1.24 * size.max())) * surface.bounding_box()["width"]
        surface.click(position={"x": x, "y": y})
    expect(lesson.wear).to_contain_text("The paint says nothing")
    assert np.allclose(lesson.points(), found, atol=2)
    lesson.press(lesson.choose, "Find the face")
    assert np.array_equal(lesson.points(), found)


def undo_a_slider(lesson):
    slider = lesson.notebook.reveal(lesson.tune).get_by_role("slider").first
    slider.press("End")
    expect(lesson.tune).to_contain_text("75%")
    lesson.press(lesson.choose, "Undo")
    expect(lesson.tune).to_contain_text("45%")


def download_files(lesson, folder):
    def colours():
        mesh = trimesh.load_mesh(lesson.fetch(lesson.download, folder))
        return len(np.unique(mesh.visual.vertex_colors, axis=0))

    assert Image.open(lesson.fetch(lesson.lamp, folder)).mode == "1"
    lesson.notebook.reveal(lesson.download).locator("select").select_option("PLY")
    assert colours() == 1
    lesson.download.get_by_role("checkbox").check()
    assert colours() > 1000


def upload_from_a_phone(lesson, folder):
    lesson.upload(b"words", "<i>notes.jpg")
    expect(lesson.choose.locator(".mt-problem")).to_contain_text("<i>notes.jpg")
    lesson.upload(phone_photo(folder / "me.jpg").read_bytes())
    expect(lesson.choose.locator(".mt-problem")).to_be_empty()


def test_a_learner_makes_their_own_head_and_none_of_it_is_saved(tmp_path):
    with chromium() as browser, serve(tmp_path) as server:
        lesson = Lesson(browser, server)
        lesson.notebook.run_all()
        lesson.notebook.command("@jupyter-widgets/jupyterlab-manager:saveWidgetState")
        of_the_sample = lesson.saved_pictures()
        assert lesson.notebook.evaluate("studio.black") == "0.45"

        upload_from_a_phone(lesson, tmp_path)
        assert of_the_sample and lesson.saved_pictures() == of_the_sample
        lesson.upload(PHOTO)
        move_a_point(lesson)
        click_five_points(lesson)
        undo_a_slider(lesson)
        download_files(lesson, tmp_path)
        assert lesson.saved_pictures() == of_the_sample

        found = lesson.points()
        lesson.upload(NO_FACE)
        expect(lesson.choose).to_contain_text("no face was found")
        lesson.notebook.run_all()
        expect(
            lesson.page.locator("[data-mime-type$='jupyter.stderr'], [data-mime-type$='.error']")
        ).to_have_count(0)
        expect(lesson.notebook.reveal(lesson.download)).to_contain_text("guess")
        lesson.press(lesson.choose, "Undo")
        assert np.array_equal(lesson.points(), found)

        lesson.notebook.run_all()
        assert lesson.saved_pictures() < of_the_sample
        assert not lesson.notebook.our_errors
        assert sum(one.memory_info().rss for one in [server.process, *server.process.children()]) < 1e9
        lesson.notebook.close()
