"""Lesson 03: other answers to its exercises, and what its prose claims."""

import heapq
from functools import partial

import numpy as np
from scipy import optimize

import mooney_teach as mt
from mooney_teach.course import lesson03 as ours
from mooney_teach.exercises import find
from tests.lessons.checks import (
    LessonChecks,
    lesson_fixture,
    numbers,
)

lesson = lesson_fixture(3)


def by_root_finding(a, b, F):
    return optimize.brentq(lambda u: max(u - a, 0) ** 2 + max(u - b, 0) ** 2 - F**2, -9, 99)


def march(slope, known, order=sorted, keeps_seeds=True, settles_once=True, ground=np.nan):
    slope, known = (np.pad(array, 1, constant_values=np.nan) for array in (slope, known))
    u = np.full(slope.shape, np.inf)
    front = order((known[i, j], i, j) for i, j in np.argwhere(np.isfinite(known)))
    while front:
        height, row, column = heapq.heappop(front)
        if np.isinf(u[row, column]) or not settles_once:
            u[row, column] = height
            for i, j in (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
                if (
                    np.isinf(u[i, j])
                    and np.isfinite(slope[i, j])
                    and not (keeps_seeds and known[i, j] < np.inf)
                ):
                    heapq.heappush(front, (ours.trial_height(u, slope, i, j), i, j))
    return np.where(np.isinf(u), ground, u)[1:-1, 1:-1]


RIGHT = {
    "climb": lambda slope, seed: np.r_[slope[:seed][::-1].cumsum()[::-1], 0, slope[seed + 1 :].cumsum()],
    "update": by_root_finding,
    "trial_height": lambda u, F, i, j: by_root_finding(
        u[i, [j - 1, j + 1]].min(), u[[i - 1, i + 1], j].min(), F[i, j]
    ),
    "fast_march": mt.solve_eikonal,
    "depth_from_image": lambda image, peaks: 9 - mt.solve_eikonal(np.tan(np.arccos(image)), 9 - peaks),
}
WRONG = {
    "climb": [lambda slope, seed: np.abs(np.cumsum(slope) - np.cumsum(slope)[seed])],
    "fast_march": [
        partial(march, order=list),
        partial(march, keeps_seeds=False),
        partial(march, settles_once=False),
        partial(march, ground=np.inf),
    ],
    "trial_height": [
        lambda u, F, i, j: ours.update(u[i, j - 1], min(u[i - 1, j], u[i + 1, j]), F[i, j]),
        lambda u, F, i, j: ours.update(min(u[i, j - 1], u[i, j + 1]), u[i - 1, j], F[i, j]),
    ],
}


def test_a_valley_needs_its_seed(lesson):
    assert numbers(lesson.climbs([50, 144])) == [0] and numbers(lesson.climbs([50]))[0] > 1


def test_a_high_neighbour_has_no_effect(lesson):
    assert numbers(lesson.one_pixel(1.8, 1.2)) == numbers(lesson.one_pixel(2.4, 1.2)) == [1.7]


def test_the_march_by_hand_lowers_a_trial_and_ends_at_the_packages_answer(lesson):
    assert numbers(lesson.by_hand(3)) == [1.4] and round(ours.update(1.4, 1, 1.4), 2) == 2.17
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
    assert round(min(errors)) == 18 and numbers(lesson.two_tones(0.4, 1.3)) == [18]
    assert round(mt.angular_error(mt.normals(lesson.marched), truth)) == 3


def test_an_answer_from_before_the_rule_on_seeds_is_told_that_it_is_new():
    assert "older lesson allowed" in find("fast_march").judge(partial(march, keeps_seeds=False)).message


def test_the_challenge_wants_a_whole_depth_map():
    assert "all over the face" in ours.score_outline(lambda image, outline: outline).message


class TestLesson(LessonChecks):
    module, right, wrong = ours, RIGHT, WRONG
