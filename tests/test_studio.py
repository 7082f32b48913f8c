import numpy as np
import pytest
from PIL import Image

import mooney_teach as mt
from mooney_teach.demos import lesson11
from mooney_teach.faces import portrait
from mooney_teach.studio import Studio
from mooney_teach.topdown.cases import difference
from tests.driver import photo_file
from tests.test_files import saved

HOPPER = portrait("hopper")


@pytest.fixture
def studio():
    studio = Studio()
    studio.load(photo_file())
    return studio


def test_clicks_add_then_move_and_undo_takes_each_back(studio):
    for point in HOPPER.landmarks:
        studio.click(*point)
    studio.click(*HOPPER.landmarks[2] + 3)
    assert np.allclose(studio.landmarks - HOPPER.landmarks, np.outer([0, 0, 3, 0, 0], [1, 1]))
    studio.undo()
    studio.undo()
    assert np.array_equal(studio.landmarks, HOPPER.landmarks[:4])


def test_a_failed_step_keeps_the_earlier_work(studio):
    studio.place(HOPPER.landmarks)
    result, image = studio.solve("kb"), studio.image
    for step in lambda: studio.load(b"junk"), lambda: studio.place(HOPPER.landmarks[::-1]):
        with pytest.raises(ValueError):
            step()
    assert studio.result is result and studio.image is image
    assert np.array_equal(studio.landmarks, HOPPER.landmarks)


def test_the_close_up_of_a_large_photo_gives_the_same_face(studio):
    studio.load(saved(Image.fromarray(np.uint8(255 * HOPPER.image)).resize((1120, 1400)), "PNG"))
    studio.place(5 * HOPPER.landmarks + 2)
    assert difference(studio.solve("kb", grey=True), mt.reconstruct(HOPPER.image, HOPPER.landmarks, "kb")) < 1


def test_a_ready_made_mooney_image_keeps_its_own_threshold(studio):
    white = HOPPER.mooney(0.6)
    studio.load(saved(Image.fromarray(white).convert("L"), "JPEG"))
    studio.place(HOPPER.landmarks)
    assert difference(studio.solve("kb"), mt.reconstruct(white, HOPPER.landmarks, "kb")) < 1


@pytest.mark.parametrize("make", [lesson11.choose, lesson11.tune, lesson11.lift, lesson11.download])
def test_a_demo_made_after_an_upload_saves_no_picture(make, studio, monkeypatch):
    bundles = []
    monkeypatch.setattr("mooney_teach.display.stills.display", lambda bundle, **_: bundles.append(bundle))
    studio.place(HOPPER.landmarks)
    studio.solve("kb")
    make(studio)._ipython_display_()
    assert len(bundles) == 1 and "image/png" not in bundles[0]


@pytest.mark.parametrize("make", [lesson11.lift, lesson11.download])
def test_a_result_from_earlier_input_says_so(make, studio):
    studio.place(HOPPER.landmarks)
    studio.solve("kb")
    demo = make(studio)
    for change in (
        lambda: studio.cut(0.6, 1),
        lambda: studio.click(110, 150),
        lambda: studio.use_sample("collins"),
    ):
        assert "EARLIER" not in demo.board.text
        change()
        assert "EARLIER" in demo.board.text
        studio.solve("kb")


def test_a_missing_file_is_reported_in_place(studio):
    demo = lesson11.choose(studio)
    before = demo.board.pictures
    demo.children[0].children[1].value = "<b>nowhere.jpg"
    assert "<b>nowhere.jpg: No such file" in demo.board.problem and demo.board.pictures == before
