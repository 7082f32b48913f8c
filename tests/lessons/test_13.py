"""Lesson 13: other answers to its exercises, and what its prose claims."""

import numpy as np
import pytest
from scipy import stats

import mooney_teach as mt
from mooney_teach.course import lesson13 as ours
from mooney_teach.course.scores import STRANGER, stored_errors
from mooney_teach.faces import portrait, solvay_sitters
from mooney_teach.faces.reconstruction import difference
from mooney_teach.heads.finding.search import evidence
from mooney_teach.heads.model.morphable import EXPRESSIONS, head_model
from mooney_teach.heads.pose import Pose
from mooney_teach.heads.simulator.stimuli import Stimulus
from tests.course import LESSONS, cells, run_cell
from tests.lessons.checks import LessonChecks, is_above_zero, lesson_fixture, numbers, row

lesson = lesson_fixture(13)


def compass(guess, stride):
    return [guess + sign * stride * axis for axis in np.eye(len(guess)) for sign in (-1, 1)]


def one_round(cost, guess, stride):
    options = [guess, *compass(guess, stride)]
    best = int(np.argmin([cost(option) for option in options]))
    return options[best], stride if best else stride / 2


def recursive_search(cost, guess, stride, smallest):
    return [guess] + (
        [] if stride < smallest else recursive_search(cost, *one_round(cost, guess, stride), smallest)
    )


def by_the_normal_equations(points, places, doubts):
    rows, weights = np.c_[points, np.ones(len(points))], np.diag(doubts**-2.0)
    return np.linalg.solve(rows.T @ weights @ rows, rows.T @ weights @ places)


def by_stacking(moves, gaps, doubts):
    rows = np.vstack([*(moves / doubts[:, None, None]), np.eye(moves.shape[-1])])
    return np.linalg.lstsq(rows, np.r_[(gaps / doubts[:, None]).ravel(), np.zeros(moves.shape[-1])])[0]


RIGHT = {
    "fit_shape": by_stacking,
    "fit_camera": by_the_normal_equations,
    "mismatch": lambda brightness, white: np.mean(
        (stats.rankdata(brightness) > (~white).sum()) ^ white.ravel()
    ),
    "neighbours": compass,
    "improve": one_round,
    "refine": recursive_search,
}
WRONG = {
    "fit_camera": [lambda points, places, doubts: ours.fit_camera(points, places * doubts[:, None], doubts)],
    "fit_shape": [lambda moves, gaps, doubts: by_stacking(moves, gaps, doubts**2)],
    "improve": [
        lambda *given: (one_round(*given)[0], one_round(*given)[1] // 1),
        lambda cost, guess, stride: one_round(lambda other: cost(other) >= cost(guess), guess, stride),
    ],
}


def test_the_worked_examples():
    assert ours.refine(lambda x: abs(x[0] - 5), np.zeros(1), 4, 1).ravel().tolist() == [0, 4, 4, 4, 5, 5]
    for doubt, weight in (2, 1.5), (6, 0.3):
        assert ours.fit_shape(np.array([[[2], [0]]]), np.array([[6, 0]]), np.array([doubt])) == pytest.approx(
            weight
        )
    assert np.allclose(Pose(60).rotation[0], [0.5, 0, 0.87], atol=0.01)
    assert (head_model().identities, len(EXPRESSIONS)) == (150, 16)


def test_the_search_by_hand_can_be_won(lesson):
    assert numbers(lesson.by_hand(40, -20))[0] < 6


def test_the_trap_is_a_local_minimum_that_faces_the_wrong_way(lesson):
    cost, trap = lesson.cost_of_two, lesson.trap
    assert trap[0] > 5 and cost(trap) > 3 * cost([-50, -20])
    assert min(map(cost, ours.neighbours(trap, 2))) >= cost(trap)
    floor, on_the_way = lesson.costs.min(axis=0), (lesson.angles > -50) & (lesson.angles < trap[0])
    assert floor[on_the_way].max() > cost(trap) + 0.01  # so diagonal moves would not free it
    assert numbers(lesson.descent(-60, 40))[0] < 50 * cost(trap) < numbers(lesson.descent(60, -60))[0]


def test_correspondences_have_no_trap(lesson):
    assert 1 <= np.sum(np.abs(lesson.blind - lesson.true) > 50) <= 5
    assert np.abs(lesson.matched - lesson.true).max() < 15


def test_the_learners_fit_comes_nearer_the_truth_on_other_heads(lesson):
    (chain,), names = cells(LESSONS[12], "chain"), lesson.as_run.names | {"show": lambda *_: None}
    run_cell(chain.source.replace("= range(10),", "= range(30, 40),"), names)
    assert is_above_zero(names["before"] - names["after"])


def test_the_reader_sees_a_head_in_plain_black_and_its_doubt_is_about_its_error(lesson):
    said = lesson.seen.prediction
    assert np.mean(said.tones.values[::2, ::2][said.head > 0.5] < 0.5) > 0.4
    ratios = []
    for stimulus in map(Stimulus.draw, range(4)):
        said = mt.reconstruct(stimulus.white).prediction
        true = np.dstack(
            [said.alignment.pull(axis, (128, 128))[::2, ::2] for axis in stimulus.scene.chart.T.mT]
        )
        ratios.append(np.nanmedian(np.linalg.norm(true - said.chart, axis=-1)[said.face]) / said.doubt)
    assert 0.5 < np.mean(ratios) < 2


def test_the_pixels_thin_the_red_most_and_some_stays(lesson):
    red = [[numbers(lesson.fitting(name, at))[0] for at in (0, 3, 6)] for name in lesson.pictures]
    start, by_the_reader, by_the_pixels = np.mean(red, axis=0)
    assert by_the_reader - by_the_pixels > start - by_the_reader > 0 and np.min(red) > 0


def test_other_heads_fit_about_as_well_and_differ(lesson):
    for other in lesson.others:
        assert other.fit > lesson.seen.fit - 0.1 and difference(other, lesson.seen) > 3


def test_it_is_sure_of_the_sitters_upright_and_loses_most_under_a_trick(lesson):
    whites = [portrait(name).mooney(0.55, 2) for name in list(solvay_sitters())[::2]]
    upright, *tricked = (
        np.array([evidence(trick(one)) for one in whites]) for trick in lesson.TRICKS.values()
    )
    assert upright.min() > 2
    for log_odds in tricked:
        assert np.all(log_odds < upright) and np.median(log_odds) < 0


def test_the_scoreboard(lesson):
    found = lesson.stranger.error(lesson.result_for("the stranger"))
    assert found == pytest.approx(row("Head, unaided")[STRANGER], abs=0.2)
    assert is_above_zero(row("The mean face") - row("Head, unaided"))
    best = min(errors["clay"].mean() for errors in stored_errors().values())
    assert 1 - best / row("The mean face").mean() == pytest.approx(0.4, abs=0.05)


class TestLesson(LessonChecks):
    module, right, wrong = ours, RIGHT, WRONG
