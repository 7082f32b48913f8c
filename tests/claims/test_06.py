"""What lesson 06's prose says, beyond the numbers that its own cells print."""

from collections import deque

import numpy as np
import pytest
from scipy import ndimage

import mooney_teach as mt
from mooney_teach.ambiguity.boundary import boundary_conditions
from mooney_teach.ambiguity.face import rounds
from mooney_teach.ambiguity.rules import Rules
from mooney_teach.course.lesson06 import bending_energy, score_twin
from mooney_teach.exercises import yours
from mooney_teach.faces import held_out_faces
from tests.claims.reading import lesson_fixture

FACE, T = held_out_faces()[6].depth.astype(float), 0.88
lesson = lesson_fixture(6)


def turned(twin, depth, threshold=T, light=(0, 0, 1)):
    return np.sum((mt.render(twin, light) >= threshold) != (mt.render(depth, light) >= threshold))


@pytest.mark.parametrize("keep_debt", [True, False])
def test_only_the_debt_brings_every_slope_of_the_profile_back(keep_debt):
    z = FACE[20:132, 64]
    rules, debt, one_round, wrong = Rules.of_profile(z, T), np.zeros((1, 111)), yours("admm_round"), []
    for _ in range(150):
        z, debt = one_round(z, keep_debt * debt, 1.0, rules)
        wrong.append(np.sum((np.abs(np.diff(z)) > np.tan(np.arccos(T))) != (rules.least > 0)))
    assert wrong[4] > 0 and (wrong[-1] == 0) == keep_debt


@pytest.mark.parametrize("number", range(0, 24, 4))
def test_from_a_blank_start_a_face_gets_a_smoother_twin(number):
    depth = held_out_faces()[number].depth[::2, ::2].astype(float) / 2
    rules, on_face, twin = Rules.of(depth, T, boundary_conditions(depth)), np.isfinite(depth), depth.copy()
    twin[on_face] = deque(rounds(np.where(rules.free, 0, depth[on_face]), rules, iter), 1)[0]
    assert turned(twin, depth) < 20 and bending_energy(twin) < bending_energy(depth)
    assert mt.angular_error(mt.normals(twin), mt.normals(depth)) > 6


@pytest.mark.parametrize("threshold", [0.64, 0.72, 0.8, 0.88, 0.96])
def test_no_threshold_brings_the_face_back(threshold):
    twin = mt.ambiguous_twin(FACE, threshold, progress=iter)
    assert mt.angular_error(mt.normals(twin), mt.normals(FACE)) > 10


def test_the_lesson_is_given_what_the_package_is_and_finds_nearly_its_twin(lesson):
    assert np.array_equal(lesson.given(FACE), boundary_conditions(FACE))
    assert mt.angular_error(mt.normals(lesson.twin), mt.normals(lesson.our_twin)) < 3


def test_the_last_push_is_mostly_slack_and_strongest_near_the_curve(lesson):
    on_face, white = np.isfinite(FACE), mt.render(FACE) >= T
    near = ndimage.binary_dilation(white) & ~ndimage.binary_erosion(white)
    assert np.mean(lesson.push[on_face] < 1e-9) > 0.5
    assert np.nanmean(lesson.push[near]) > 5 * np.nanmean(lesson.push[~near])


def test_one_step_of_the_light_exposes_the_twin(lesson):
    twin = lesson.twin
    assert turned(twin, FACE) == 0
    assert all(turned(twin, FACE, light=mt.light_from(*step)) > 500 for step in [(5, 0), (0, 5)])


def test_the_challenge_names_the_rule_that_is_broken():
    free = ndimage.binary_erosion(~boundary_conditions(FACE), iterations=2)
    dents = 0.3 * (-1) ** np.indices(FACE.shape).sum(axis=0)
    assert score_twin(FACE).result == pytest.approx(0, abs=0.01)
    assert "given heights" in score_twin(FACE + 1).message
    assert "Mooney image" in score_twin(FACE + free * dents).message
    assert "NaN" in score_twin(np.nan_to_num(FACE)).message
