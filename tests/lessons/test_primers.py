"""The primers: other answers to their exercises, and what their prose claims."""

from contextlib import ExitStack

import numpy as np
import pytest
from scipy import stats

from mooney_teach.course import primers as ours
from tests.course import PRIMERS
from tests.lessons.checks import ExerciseChecks, done, numbers, work_the_controls


def on_a_grid(prior_mean, prior_spread, measured, noise):
    x = np.linspace(-400, 400, 80_001)
    weights = stats.norm.pdf(x, prior_mean, prior_spread) * stats.norm.pdf(x, measured, noise)
    mean = np.average(x, weights=weights)
    return mean, np.average((x - mean) ** 2, weights=weights) ** 0.5


def by_singular_values(X, v, rounds):
    _, S, Vt = np.linalg.svd(X)
    grown = S ** (2 * rounds) * (Vt @ v) @ Vt
    return grown / np.linalg.norm(grown)


def by_stacked_rows(c, residual, J, sigma):
    A = np.vstack([J / sigma, np.eye(len(c))])
    return c - np.linalg.lstsq(A, np.r_[residual / sigma, c])[0], A.T @ A


def by_four_wishes(z, dual, wish, mu, project):
    cut = z + dual - project(z + dual)
    A = np.vstack([np.diag([1, 2]), mu**0.5 * np.eye(2)])
    return np.linalg.lstsq(A, np.r_[wish * [1, 2], mu**0.5 * (z + dual - 2 * cut)])[0], cut


RIGHT = {
    "regularised": lambda A, e, L, w: np.linalg.lstsq(np.vstack([A, w**0.5 * L]), np.r_[e, 0 * e])[0],
    "nearest_in_model": lambda sample, mean, modes: (
        mean + modes.T @ np.linalg.lstsq(modes.T, sample - mean)[0]
    ),
    "modes_needed": lambda d, share: 1 + np.searchsorted(np.cumsum(d * d), share * (d @ d)),
    "plane_round": by_four_wishes,
    "combine": on_a_grid,
    "first_mode": by_singular_values,
    "gauss_newton_step": by_stacked_rows,
}


@pytest.fixture(scope="module")
def primers():
    with ExitStack() as stack:
        yield {path.stem: stack.enter_context(done(path)) for path in PRIMERS}


def test_the_best_line_is_at_55_degrees_and_ten_modes_copy_a_profile(primers):
    pca = primers["pca"]
    low, best, high = (numbers(pca.project(degrees))[0] for degrees in (45, 55, 65))
    one, ten = (numbers(pca.describe(count))[0] for count in (1, 10))
    assert best > max(low, high) and ten < min(0.4, one / 3)


def test_noise_leaves_the_prior_and_three_steps_settle(primers):
    bayes = primers["bayes"]
    assert 9.5 < numbers(bayes.multiply(40))[1] < 10
    assert numbers(bayes.ellipse(1, 1))[:2] == [round(1 / 3, 2), round((2 / 3) ** 0.5, 2)]
    start, end, _ = numbers(bayes.descend(4, 0.5))
    first, mirrored, flat = (numbers(bayes.descend(*given))[1] for given in ((1, 0.5), (4, -0.5), (4, 0)))
    assert abs(end - start) < 0.002 and first > end == -mirrored and flat == 0


def test_a_middling_weight_beats_both_ends_and_the_dots(primers):
    squares = primers["least_squares"]
    tiny, middling, huge = (numbers(squares.smooth(weight))[0] for weight in (0.01, 100, 1e6))
    assert middling < min(tiny, huge, 0.15)
    assert (squares.repaired - squares.picture).std() < squares.picture.std() / 2


@pytest.mark.parametrize("mu", [0.25, 4])
def test_only_the_dual_brings_z_to_its_limit_and_the_push_is_always_two(primers, mu):
    assert numbers(primers["admm"].one_unknown(mu, True))[1:] == pytest.approx([1, 2], abs=0.03)
    assert numbers(primers["admm"].one_unknown(mu, False))[1] > 1.3


def test_the_start_matters_only_outside_the_circle(primers):
    from_right, from_left = (numbers(primers["admm"].two_unknowns(40, degrees)) for degrees in (0, 180))
    assert from_right[0] == from_left[0]
    assert (from_right[1], from_left[1]) == (0.76, 1.15)


def test_every_control_runs_on_the_learners_code(primers, tmp_path):
    for primer in primers.values():
        work_the_controls(primer.as_run, tmp_path)


class TestPrimers(ExerciseChecks):
    module, notebooks, right, wrong = ours, PRIMERS, RIGHT, {}
