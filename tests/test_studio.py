"""The studio behind lesson 11, and that lesson's demos. tests/test_studio_page.py tries them in a browser."""

import asyncio
import io
from types import SimpleNamespace

import numpy as np
import pytest
import trimesh
from PIL import Image

import mooney_teach as mt
from mooney_teach.course import studio_demos
from mooney_teach.faces import portrait
from mooney_teach.faces.portraits import portrait_colours
from mooney_teach.faces.reconstruction import difference
from mooney_teach.heads.pose import Pose
from mooney_teach.heads.simulator.stimuli import Stimulus
from mooney_teach.studio import CLOSE_UP, UNDO_STEPS, Studio
from tests.course import LESSONS, cells, closing_new_demos, run_cell
from tests.driver import shown

HOPPER = portrait("hopper")


def png(picture):
    file = io.BytesIO()
    Image.fromarray(np.uint8(255 * picture + 0.5)).save(file, "PNG")
    return file.getvalue()


PHOTO, NO_FACE = png(portrait_colours("hopper")), png(np.tile(np.linspace(0, 1, 256), (256, 1)))


@pytest.fixture
def studio():
    studio = Studio()
    studio.load(PHOTO)
    return studio


@pytest.fixture
def lesson(studio, monkeypatch):
    """The lesson's demos, run after an upload."""
    monkeypatch.setattr(Studio, "current", lambda: studio)
    with closing_new_demos() as made:
        names = {}
        for cell in cells(LESSONS[10])[:1] + cells(LESSONS[10], "demo"):
            run_cell(cell.source, names)
        yield SimpleNamespace(**dict(zip(["choose", "tune", "lift", "wear", "lamp", "download"], made())))


def test_an_upload_gives_a_head_in_its_own_colours_with_no_clicks(studio):
    assert np.abs(studio.landmarks - HOPPER.landmarks).max() < 14
    assert studio.result.method == "head" and studio.result.confidence > 0.9
    assert studio.result.fit > max(studio.result.prior.fit, 0.3)
    red, _, blue = studio.crop.colours[studio.crop.face].mean(axis=0)
    assert red > 1.3 * blue


def test_with_no_face_found_it_says_so_and_clicks_add_points_and_undo_takes_each_back(studio):
    studio.load(NO_FACE)
    assert "no face was found" in studio.sitting.notice and "only that guess" in studio.sitting.notice
    studio.clear()
    for point in [*HOPPER.landmarks, (5, 5)]:
        studio.click(*point)
    assert np.array_equal(studio.landmarks, HOPPER.landmarks)
    studio.undo()
    assert np.array_equal(studio.landmarks, HOPPER.landmarks[:4])


def test_find_the_face_puts_back_cleared_points(studio):
    found = studio.landmarks
    studio.clear()
    studio.find()
    assert np.array_equal(studio.landmarks, found)


def test_of_several_faces_it_says_how_many_and_find_visits_each(studio):
    studio.load(png(np.hstack([HOPPER.image, HOPPER.image[:, ::-1]])))
    sides = []
    for number in 1, 2, 1:
        assert f"2 faces, and this is number {number}" in studio.sitting.notice
        sides.append(studio.landmarks[2, 0] > 224)
        studio.find()
    assert sides[0] == sides[2] != sides[1]


def test_a_first_click_on_a_small_face_closes_in_on_it(studio):
    studio.load(png(np.pad(HOPPER.image, ((700, 100), (900, 100)), mode="edge")))
    studio.clear()
    studio.click(*HOPPER.landmarks[0] + (900, 700))
    corners = studio.sitting.square.to_frame(HOPPER.landmarks + (900, 700))
    assert corners.min() > 0 and corners.max() < CLOSE_UP and np.ptp(corners[:, 1]) > CLOSE_UP / 4


def test_a_ready_made_mooney_face_is_relit_from_what_the_model_imagines(studio):
    studio.load(png(HOPPER.mooney()))
    greys = studio.crop.photograph[studio.crop.face]
    assert np.mean((greys > 0.1) & (greys < 0.9)) > 0.5


def test_a_failed_step_keeps_the_earlier_work(studio):
    before = studio.state
    for step in (
        lambda: studio.load(b"junk"),
        lambda: studio.place(HOPPER.landmarks[::-1]),
        lambda: studio.move(4, -60, 275),
        lambda: studio.set(blurr=2),
    ):
        with pytest.raises(ValueError):
            step()
    assert studio.state == before


def test_a_point_may_lie_beyond_the_edge(studio):
    studio.load(png(HOPPER.image[:230]))
    studio.move(4, 112, 250)
    assert studio.landmarks[4, 1] == 250 and studio.result.confidence > 0.9
    assert studio.result.fit > max(studio.result.prior.fit, 0.3)


def test_neither_a_sample_nor_an_undone_upload_loses_the_photograph(studio):
    studio.move(2, *studio.landmarks[2] + 3)
    own = studio.sitting
    studio.use_sample("collins")
    studio.load(NO_FACE)
    studio.undo()
    studio.use_sample("own")
    assert studio.sitting is own


def test_undoing_the_only_upload_forgets_it_but_the_notebook_stays_private(studio):
    studio.undo()
    assert studio.own is None and studio.private
    with pytest.raises(ValueError, match="not loaded"):
        studio.use_sample("own")


def test_a_long_slide_is_one_step_to_undo(studio):
    before = studio.state
    for black in np.linspace(0.5, 0.7, 2 * UNDO_STEPS):
        studio.set(black=black)
    studio.set(blur=3)
    studio.undo()
    assert (studio.black, studio.blur) == (0.7, 1)
    studio.undo()
    assert studio.state == before


def test_the_close_up_of_a_large_photo_gives_the_same_face(studio):
    studio.load(png(np.array(Image.fromarray(HOPPER.image).resize((1120, 1400))).clip(0, 1)))
    studio.place(5 * HOPPER.landmarks + 2)
    studio.set(method="kb", grey=True)
    assert difference(studio.result, mt.reconstruct(HOPPER.image, HOPPER.landmarks, "kb")) < 1


def test_a_ready_made_mooney_image_keeps_its_own_threshold(studio):
    white = HOPPER.mooney(0.6)
    studio.load(png(white))
    studio.place(HOPPER.landmarks)
    studio.set(method="kb")
    result = studio.result
    assert difference(result, mt.reconstruct(white, HOPPER.landmarks, "kb")) < 1
    studio.set(black=0.2)
    assert studio.result is result


def test_undo_moves_the_controls_back(lesson):
    lesson.tune.set(black=0.6)
    lesson.lift.set(method="KB")
    lesson.choose.set(undo=True)
    assert (lesson.tune.values["black"], lesson.lift.values["method"]) == (0.6, "head")
    lesson.choose.set(undo=True)
    assert lesson.tune.values["black"] == 0.45


def test_the_other_demos_follow_once_a_slider_rests(lesson, studio, monkeypatch):
    made, before = [], shown(lesson.wear)
    monkeypatch.setattr("mooney_teach.studio.reconstruct", lambda *a: made.append(a) or mt.reconstruct(*a))

    async def slide():
        for black in 0.5, 0.55, 0.6:
            lesson.tune.set(black=black)
        assert not made
        await asyncio.sleep(2 * studio_demos.PAUSE)

    asyncio.run(slide())
    assert len(made) == 1 and shown(lesson.wear) != before


def test_a_download_is_of_the_current_picture_and_holds_it_only_when_asked(lesson, studio):
    files = []
    lesson.download.offer = lambda name, data: files.append(data)

    def colours_in_the_file(**settings):
        lesson.download.set(save=True, **settings)
        mesh = trimesh.load_mesh(io.BytesIO(files[-1]), "ply")
        return len(np.unique(mesh.visual.vertex_colors, axis=0))

    assert colours_in_the_file(kind="PLY") == 1 and colours_in_the_file(painted=True) > 1000
    assert "the shape alone" in lesson.download.set(kind="STL", save=True).text
    studio.use_sample("collins")
    lesson.download.set(save=True)
    assert files[2] != files[3] == studio.result.file("stl")
    studio.clear()
    assert "Find the face" in lesson.download.set(save=True).text and len(files) == 4


def test_a_frontal_result_wears_the_picture_too_and_a_turned_head_is_refused_by_it(lesson, studio):
    lesson.lift.set(method="Bayes")
    assert lesson.wear.set().panels[1].data[0].vertexcolor is not None
    studio.load(png(Stimulus(3, Pose(55), 30).grey()))
    view = lesson.lift.set()
    assert '"head"' in view.text and len(view.panels) == 1


def test_a_missing_file_is_reported_in_place(lesson):
    before = shown(lesson.choose)
    lesson.choose.set(path="<b>nowhere.jpg")
    assert "<b>nowhere.jpg: No such file" in lesson.choose.problem and shown(lesson.choose) == before
