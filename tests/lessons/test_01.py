"""Lesson 01: other answers to its exercises, and what its prose claims."""

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage, stats

import mooney_teach as mt
from mooney_teach.course import lesson01 as ours
from mooney_teach.faces import portrait
from mooney_teach.faces.reconstruction import difference
from tests.course import LESSONS, cells, run_cell
from tests.lessons.checks import LessonChecks, lesson_fixture

lesson = lesson_fixture(1)


RIGHT = {
    "keep_black": lambda image, share: stats.rankdata(image).reshape(image.shape) > share * image.size,
    "curve_length": lambda white: sum(np.abs(np.diff(1 * one)).sum() for one in (white, white.T)),
}
WRONG = {"curve_length": [lambda white: np.sum(white[1:] > white[:-1]) + np.sum(white.T[1:] != white.T[:-1])]}


def test_the_program_sees_every_puzzle_where_it_is(lesson):
    for (name, _), head in zip(ours.PUZZLES.values(), [mt.reconstruct(ours.puzzle("A")[2]), *lesson.heads]):
        assert head.confidence > 0.5 and np.abs(head.landmarks - portrait(name).landmarks).mean() < 8


def test_the_heads_differ_but_lie_near_the_average_one(lesson):
    assert all(4 < difference(head, head.prior) < 20 for head in lesson.heads)


def test_the_learners_picture_gives_a_frontal_head(lesson):
    assert abs(lesson.result.pose.yaw) < 20


def test_a_small_face_before_a_white_wall_gives_a_mooney_face(lesson, tmp_path):
    wide = np.pad(portrait().image, 200, constant_values=1)
    Image.fromarray(np.uint8(255 * wide)).save(tmp_path / "me.png")
    (chain,), names = cells(LESSONS[0], "chain"), lesson.as_run.names | {"show": lambda *_, **__: None}
    run_cell(chain.source.replace("MY_PHOTO = None", f"MY_PHOTO = {str(tmp_path / 'me.png')!r}"), names)
    assert names["white"].mean() == pytest.approx(0.22, abs=0.02) and names["result"].confidence > 0.5


@pytest.mark.parametrize("letter", "AD")  # so blurred, the blobs of C are a fair cut of B too
def test_another_persons_blobs_do_not_win_the_challenge(letter):
    assert not ours.score_sparse_face(
        ours.keep_black(ndimage.gaussian_filter(ours.puzzle(letter)[1], 8), 0.87)
    )


def test_turning_and_swapping_keep_the_curves_length(lesson):
    length = ours.curve_length
    assert length(lesson.white) == length(np.rot90(lesson.white, 2)) == length(~lesson.white)


def test_the_longest_curve_is_a_chessboards():
    assert ours.curve_length(np.indices((100, 100)).sum(axis=0) % 2 == 0) == 19_800


class TestLesson(LessonChecks):
    module, right, wrong = ours, RIGHT, WRONG
