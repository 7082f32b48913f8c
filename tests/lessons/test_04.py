"""Lesson 04: other answers to its exercises, and what its prose claims."""

import numpy as np
import pytest
from scipy import integrate, optimize

from mooney_teach.course import lesson04 as ours
from tests.course import LESSONS, cells, run_cell
from tests.lessons.checks import LessonChecks, lesson_fixture, numbers

lesson = lesson_fixture(4)


def turned_downhill(gradients, phi):
    t = -(gradients @ [1, 1j]) * np.exp(1j * phi)
    return np.column_stack([t.real, t.imag]) / np.abs(t)[:, None]


def by_complex_numbers(points, gradients, phi):
    change = -(gradients @ [1, 1j]) * (np.exp(2j * phi) + 1)
    return integrate.cumulative_trapezoid(change.conj(), points @ [1, 1j], initial=0).real


RIGHT = {
    "mirrored": lambda gradient, t: (np.eye(2) - 2 * np.outer(t, t)) @ gradient,
    "directions": turned_downhill,
    "wire": by_complex_numbers,
    "closing_angle": lambda points, slopes, phi: optimize.brentq(
        lambda more: by_complex_numbers(points, slopes, phi + more)[-1], 2, 2 + np.pi / 2
    ),
}
WRONG = {
    "directions": [lambda up, phi: turned_downhill(-up * np.sign(up[:, :1] + 1e-15), phi)],
    "wire": [
        lambda points, *rest: by_complex_numbers(np.abs(np.diff(points, axis=0, prepend=0)).cumsum(0), *rest),
        lambda points, up, phi: by_complex_numbers(points, np.roll(up, -1, 0), np.roll(phi, -1)),
    ],
    "closing_angle": [lambda *given: np.pi / 4 - ours.closing_angle(*given), lambda *given: 0.0],
}


def test_the_mirror_keeps_the_gradient_at_90_degrees_and_reverses_it_at_0(lesson):
    assert numbers(lesson.mirror(90)) == [0, 0, 1, 1] and numbers(lesson.mirror(0)) == [-1, 1, 0, 0]


def test_which_ribbons_close(lesson):
    assert all(numbers(lesson.ribbon(turns, 30))[1] == 0 for turns in (-2, 1, 3))
    assert numbers(lesson.ribbon(0, 0)) == numbers(lesson.ribbon(0, 90)) == [0, 0]
    assert numbers(lesson.ribbon(0, 45))[1] == 1.81 and numbers(lesson.ribbon(0, 75))[1] > 0.5


def test_the_gap_is_a_sinusoid_that_closes_near_12_degrees(lesson):
    twice = np.radians(2 * lesson.extras)
    A, B = np.interp([0, 45], lesson.extras, lesson.gaps)
    assert np.allclose(lesson.gaps, A * np.cos(twice) + B * np.sin(twice), atol=0.2)
    assert abs(numbers(lesson.closing(12))[0]) <= 1


def test_the_two_closing_angles_give_wires_that_are_each_other_inside_out(lesson):
    given = lesson.points, lesson.gradients
    phi = np.radians(lesson.wobble) + ours.closing_angle(*given, np.radians(lesson.wobble))
    one, other = (lesson.heights + ours.wire(*given, phi + more) for more in (0, np.pi / 2))
    assert np.ptp(one) > 5 and np.ptp(one + other) < 0.3
    assert abs(one[-1] - one[0]) < 0.2 and abs(other[-1] - other[0]) < 0.2


@pytest.mark.parametrize("number", range(24))
def test_every_face_gets_a_closed_wire_that_is_not_its_own(lesson, number):
    names, (chain,) = dict(lesson.as_run.names), cells(LESSONS[3], "chain")
    run_cell(chain.source.replace("smooth_face(8)", f"smooth_face({number})"), names)
    assert abs(names["alpha"][-1]) < 0.3 and np.ptp(names["alpha"]) > 0.5


@pytest.mark.parametrize(
    "phi, reason",
    [
        (lambda theta: np.pi / 4, "does not close"),
        (lambda theta: np.pi / 4 * np.sign(np.sin(theta)), "crease"),
        (lambda theta: 0.3 * theta, "crease"),
    ],
)
def test_the_challenge_keeps_its_rules(phi, reason):
    assert reason in ours.score_wire(phi).message


class TestLesson(LessonChecks):
    module, right, wrong = ours, RIGHT, WRONG
