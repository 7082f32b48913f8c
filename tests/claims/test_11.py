"""What lesson 11's prose says, beyond the numbers that its own cells print."""

import numpy as np
import pandas as pd
import pytest

import mooney_teach as mt
from mooney_teach.exercises import yours
from mooney_teach.heads.pose import Pose
from mooney_teach.heads.scenes import Lighting
from mooney_teach.heads.simulator.stimuli import Stimulus
from tests.claims.reading import lesson_fixture

lesson = lesson_fixture(11)


def test_the_worked_pixel():
    old, new = (np.array([np.sqrt(1 - z**2), 0, z]) for z in (0.5, 0.2))
    assert yours("relight")(np.array([[0.73]]), np.array([[[0, 0, 1.0]]]), old, new) == pytest.approx(
        0.39, 0.01
    )


def test_relighting_comes_near_a_real_change_of_lamp():
    scene, front, side = Stimulus(1, Pose(), 0).scene, mt.light_from(0, 10), mt.light_from(60, 20)
    flat, real = scene.photograph(Lighting(front, ambient=0.6)), scene.photograph(Lighting(side, ambient=0))
    relit = yours("relight")(flat, scene.head_normals, front, side)
    before, after = (np.corrcoef(picture[scene.face], real[scene.face])[0, 1] for picture in (flat, relit))
    assert before < 0.6 and after > 0.85


def test_the_scoreboard(lesson):
    errors = pd.DataFrame(dict(lesson.errors))
    prior, result = (errors.xs(stage, axis=1, level=1) for stage in ("prior", "result"))
    gain = prior - result
    assert gain[["KB", "CSH"]].mean().max() < 0.7
    assert gain[["Bayes", "Head"]].mean().min() > 1
    assert np.mean(gain["Head"] > 0) > 0.7 and abs(result["Head"].mean() - result["Bayes"].mean()) < 1.5


def test_the_error_gathers_in_the_creases(lesson):
    bending = np.linalg.norm(np.gradient(lesson.truth, axis=(0, 1)), axis=(0, 3))[lesson.part]
    face = np.isfinite(lesson.error + bending)
    creased = bending > np.quantile(bending[face], 0.9)
    assert lesson.error[face & creased].mean() > 1.5 * lesson.error[face & ~creased].mean()


def test_the_sample_smiles_and_is_stable(lesson):
    assert lesson.sample.result.expression["smile"] > 0.3
    assert lesson.moved[0] > 1.3 * max(lesson.moved[1:]) and max(lesson.moved[1:]) > 1.5


def test_undoing_the_gamma_about_halves_the_error_of_the_lamp(lesson):
    plain, undone = (
        lesson.score_lamps(lambda g, n, p=p: np.linalg.lstsq(n, g**p)[0]).result for p in (1, 2.2)
    )
    assert 0.4 < undone / plain < 0.6
