"""Lesson 11: other answers to its exercises, and what its prose claims."""

from functools import partial

import numpy as np
import pytest
from PIL import Image

import mooney_teach as mt
from mooney_teach.course import lesson11 as ours
from mooney_teach.course.scores import STRANGER
from mooney_teach.faces import portrait
from mooney_teach.heads.pose import Pose
from mooney_teach.heads.scenes import Lighting
from mooney_teach.heads.simulator.stimuli import Stimulus
from mooney_teach.studio import Studio
from tests.course import LESSONS, cells, closing_new_demos, run_cell
from tests.lessons.checks import LessonChecks, is_above_zero, lesson_fixture, row

lesson = lesson_fixture(11)


def by_a_ratio(grey, normals, old_light, new_light, least=0, most=1):
    old, new = (normals @ old_light).clip(least), (normals @ new_light).clip(0)
    return np.where(np.isnan(new), 0, np.minimum(grey * (new / (0.6 + 0.4 * old)) ** (1 / 2.2), most))


def every_pair(points, side, slack, square=np.floor):
    squares = square(points[:, :2] / side)
    hides = (squares[:, None] == squares).all(axis=-1) & (points[:, 2] > points[:, 2:] + slack)
    return ~hides.any(axis=1)


RIGHT = {"relight": by_a_ratio, "is_visible": every_pair}
WRONG = {
    "relight": [partial(by_a_ratio, least=-1), partial(by_a_ratio, most=np.inf)],
    "is_visible": [partial(every_pair, square=np.round)],
}


def test_the_worked_pixel():
    old, new = (np.array([np.sqrt(1 - z**2), 0, z]) for z in (0.5, 0.2))
    assert ours.relight(np.array([[0.73]]), np.array([[[0, 0, 1.0]]]), old, new) == pytest.approx(0.39, 0.01)


def test_relighting_comes_near_a_real_change_of_lamp():
    scene, front, side = Stimulus(1, Pose(), 0).scene, mt.light_from(0, 10), mt.light_from(60, 20)
    flat, real = scene.photograph(Lighting(front, ambient=0.6)), scene.photograph(Lighting(side, ambient=0))
    relit = ours.relight(flat, scene.head_normals, front, side)
    before, after = (np.corrcoef(picture[scene.face], real[scene.face])[0, 1] for picture in (flat, relit))
    assert before < 0.6 and after > 0.85


def test_undoing_the_gamma_about_halves_the_error_of_the_lamp():
    plain, undone = (ours.score_lamps(lambda g, n, p=p: np.linalg.lstsq(n, g**p)[0]).result for p in (1, 2.2))
    assert 0.4 < undone / plain < 0.6


def test_the_scoreboard(lesson):
    assert lesson.stranger.error(lesson.head) == pytest.approx(row("Head")[STRANGER], abs=0.2)
    assert is_above_zero(row("Head") - row("Bayes")) and is_above_zero(row("The mean face") - row("Head"))
    assert row("Head", "photo").mean() == pytest.approx(row("The mean face").mean(), abs=0.3)
    assert is_above_zero(row("Head", "photo") - row("Landmarks alone", "photo"))


def test_the_sample_smiles_and_its_greys_give_another_head(lesson):
    average, shaken, threshold, grey = lesson.moved
    assert lesson.sample.result.expression["smile"] > 0.3
    assert 1 < shaken < 5 and shaken < min(threshold, grey) > 0.45 * average and grey > average / 2


@pytest.mark.parametrize("name, black", [("pauli", 0.7), ("richardson", 0.88)])
def test_it_all_runs_on_a_ready_made_mooney_face(name, black, tmp_path, monkeypatch):
    Image.fromarray(portrait(name).mooney(black, 2.4)).save(tmp_path / "mooney.png")
    studio = Studio()
    studio.load(tmp_path / "mooney.png")
    monkeypatch.setattr(Studio, "current", lambda: studio)
    names = {"__name__": "__main__"}
    with closing_new_demos() as made:
        for cell in cells(LESSONS[10])[:-1]:
            run_cell(cell.source, names)
        assert all(demo.error is None for demo in made())
    assert min(names["moved"]) > 0.2 and len(names["moved"]) == 3
    assert len(np.unique(names["relit"][names["me"].face].round(2))) > 30  # it is shaded, and not slabs
    assert ("only a guess" in studio.warning) == (studio.result.confidence < 0.5)


class TestLesson(LessonChecks):
    module, right, wrong = ours, RIGHT, WRONG
