"""Lesson 01: other answers to its exercises, and what its prose claims."""

import numpy as np
from scipy import stats

from mooney_teach.course import lesson01 as ours
from mooney_teach.faces import portrait
from mooney_teach.faces.reconstruction import difference
from tests.lessons.checks import LessonChecks, lesson_fixture

lesson = lesson_fixture(1)


RIGHT = {
    "keep_black": lambda image, share: stats.rankdata(image).reshape(image.shape) > share * image.size,
    "curve_length": lambda white: sum(np.abs(np.diff(1 * one)).sum() for one in (white, white.T)),
}
WRONG = {"curve_length": [lambda white: np.sum(white[1:] > white[:-1]) + np.sum(white.T[1:] != white.T[:-1])]}


def test_the_program_sees_every_puzzle_where_it_is(lesson):
    for (name, _), head in zip(ours.PUZZLES.values(), lesson.heads):
        assert head.confidence > 0.5 and np.abs(head.landmarks - portrait(name).landmarks).mean() < 8


def test_the_heads_differ_but_lie_near_the_average_one(lesson):
    assert all(4 < difference(head, head.prior) < 20 for head in lesson.heads)


def test_the_learners_picture_gives_a_frontal_head(lesson):
    assert abs(lesson.result.pose.yaw) < 20


def test_turning_and_swapping_keep_the_curves_length(lesson):
    length = ours.curve_length
    assert length(lesson.white) == length(np.rot90(lesson.white, 2)) == length(~lesson.white)


def test_the_longest_curve_is_a_chessboards():
    assert ours.curve_length(np.indices((100, 100)).sum(axis=0) % 2 == 0) == 19_800


class TestLesson(LessonChecks):
    module, right, wrong = ours, RIGHT, WRONG
