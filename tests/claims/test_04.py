"""What lesson 04's prose says, beyond the numbers that its own cells print."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from mooney_teach.course.lesson04 import closing_angle, directions, mirrored, score_wire, wire
from tests.claims.reading import lesson_fixture, numbers

lesson = lesson_fixture(4)


def test_the_mirror_keeps_the_gradient_at_90_degrees_and_reverses_it_at_0(lesson):
    assert numbers(lesson.mirror(90)) == [0, 0, 1, 1] and numbers(lesson.mirror(0)) == [-1, 1, 0, 0]


def test_which_ribbons_close(lesson):
    assert all(numbers(lesson.ribbon(turns, 30))[1] == 0 for turns in (-2, 1, 3))
    assert numbers(lesson.ribbon(0, 0)) == numbers(lesson.ribbon(0, 90)) == [0, 0]
    assert numbers(lesson.ribbon(0, 45))[1] == 1.81 and numbers(lesson.ribbon(0, 75))[1] > 0.5


def test_the_gap_is_a_sinusoid_that_closes_near_30_degrees(lesson):
    twice = np.radians(2 * lesson.extras)
    A, B = np.interp([0, 45], lesson.extras, lesson.gaps)
    assert np.allclose(lesson.gaps, A * np.cos(twice) + B * np.sin(twice), atol=0.2)
    assert numbers(lesson.closing(30)) == [0]


def test_the_two_closing_angles_give_wires_that_are_each_other_inside_out(lesson):
    given = lesson.points, lesson.gradients
    phi = lesson.swing + closing_angle(*given, lesson.swing)
    one, other = (lesson.heights + wire(*given, phi + more) for more in (0, np.pi / 2))
    assert np.ptp(one) > 5 and np.ptp(one + other) < 0.3
    assert abs(one[-1] - one[0]) < 0.2 and abs(other[-1] - other[0]) < 0.2


def test_white_allows_the_lessons_wires_and_not_a_swing_of_50_degrees(lesson):
    given = lesson.points, lesson.gradients
    wide = np.radians(60 + 50 * np.sin(3 * lesson.lap))
    wild = lesson.heights + wire(*given, wide + closing_angle(*given, wide))
    *gentle, too_steep = (
        np.max(pdist(z[lesson.some, None]) / pdist(lesson.points[lesson.some]))
        for z in (lesson.heights, lesson.false, lesson.an_impostor(*given, lesson.heights), wild)
    )
    assert max(gentle) < np.tan(np.arccos(0.88)) < too_steep


def test_the_staircase_has_the_gradients_that_its_mirrors_give(lesson):
    t = directions(lesson.uphill, np.pi / 4)
    assert np.allclose(list(map(mirrored, lesson.uphill, t)), lesson.forward)


def test_only_the_saddle_and_the_bowl_give_the_bowls_picture(lesson):
    assert numbers(lesson.grey_twins(-1)) == numbers(lesson.grey_twins(1)) == [0]
    assert all(numbers(lesson.grey_twins(k))[0] > 0.05 for k in (-0.75, 0, 0.75))


@pytest.mark.parametrize(
    "phi, reason",
    [
        (lambda theta: np.pi / 4, "does not close"),
        (lambda theta: np.pi / 4 * np.sign(np.sin(theta)), "crease"),
        (lambda theta: 0.3 * theta, "crease"),
    ],
)
def test_the_challenge_keeps_its_rules(phi, reason):
    assert reason in score_wire(phi).message
