"""What lesson 03's prose says, beyond the numbers that its own cells print."""

import numpy as np
import pytest

import mooney_teach as mt
from mooney_teach.course.lesson03 import score_seeds
from tests.claims.reading import lesson_fixture, numbers

lesson = lesson_fixture(3)


def test_a_valley_needs_its_seed(lesson):
    assert numbers(lesson.climbs(["left", "right"])) == [0] and numbers(lesson.climbs(["left"]))[0] > 1


def test_a_high_neighbour_has_no_effect(lesson):
    assert numbers(lesson.one_pixel(1.8, 1.2)) == numbers(lesson.one_pixel(2.4, 1.2)) == [1.7]


def test_the_march_by_hand_lowers_a_trial_and_ends_at_the_packages_answer(lesson):
    assert numbers(lesson.by_hand(3)) == [1.4, 2.4, 2.17]
    whole = mt.solve_eikonal(lesson.small[1:-1, 1:-1], np.where(np.arange(12).reshape(3, 4), np.nan, 0))
    assert numbers(lesson.by_hand(12)) == [round(whole.max(), 2)]


def test_b_is_settled_before_a(lesson):
    _, (_, A, B) = lesson.lands["A steep patch"]
    u = mt.solve_eikonal(lesson.patch, lesson.one_seed).T
    assert u[tuple(B)] < 30 < u[tuple(A)]


def test_wrong_heights_do_more_harm_than_the_nose_alone(lesson):
    error = {name: numbers(lesson.fewer_seeds(name))[0] for name in lesson.choices}
    assert (
        error["all"]
        < error["only the nose"]
        < min(error["all, at one height"], error["all but the nose"]) / 2
    )


def test_no_two_slopes_bring_the_face_back(lesson):
    truth, seeds = mt.normals(lesson.face), -lesson.choices["all"]
    errors = [
        mt.angular_error(
            mt.normals(-mt.solve_eikonal(np.where(lesson.white, low, high) + 0 * lesson.face, seeds)), truth
        )
        for low in np.arange(0, 0.75, 0.1)
        for high in np.arange(0.9, 2.6, 0.2)
    ]
    assert round(min(errors)) == 18 and numbers(lesson.two_tones(0.4, 1.3)) == [18, 3]


@pytest.mark.parametrize("pixels", [[(79, 63)] * 4, [(159, 0)], [(-80, 63)], [(79, 630)], [(79.5, 63)]])
def test_the_challenge_keeps_its_rules(pixels):
    assert score_seeds(pixels).message.startswith(("No score. Give", "No score. Every"))
