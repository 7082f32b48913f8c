"""Lesson 10: other answers to its exercises, and what its prose claims."""

import numpy as np
import pytest
from scipy import optimize, special, stats

from mooney_teach.course import lesson10 as ours
from mooney_teach.course.scores import STRANGER
from mooney_teach.faces import training_faces
from mooney_teach.topdown.cases import make_cases
from tests.lessons.checks import LessonChecks, lesson_fixture, numbers, row

lesson = lesson_fixture(10)


def probit_cost(margin, white, sigma):
    return -np.where(white, stats.norm.logcdf(margin / sigma), stats.norm.logsf(margin / sigma)).sum()


def mills(safety):
    pull = np.sqrt(2 / np.pi) / special.erfcx(-safety / np.sqrt(2))
    return pull, pull * safety + pull**2


def numerical_step(c, margin, J, white, sigma, tau):
    def cost(new):
        return tau * probit_cost(margin + J @ (new - c), white, sigma) + new @ new / 2

    def slope(at):
        return np.array([cost(at + step) - cost(at - step) for step in 1e-4 * np.eye(len(c))]) / 2e-4

    hessian = np.array([slope(c + step) - slope(c - step) for step in 1e-3 * np.eye(len(c))]) / 2e-3
    return c - np.linalg.solve(hessian, slope(c)), hessian


def numerical_sums(margin, J, *rest):
    move, hessian = numerical_step(np.zeros(J.shape[1]), margin, J, *rest)
    return hessian @ move, hessian - np.eye(len(move))


def by_minimising(margins, size, white, sigma, tau):
    best = optimize.minimize(
        lambda c: tau * probit_cost(margins(c)[0], white, sigma) + c @ c / 2, np.zeros(size)
    ).x
    return best, np.linalg.inv(numerical_step(best, *margins(best), white, sigma, tau)[1])


def numerical_margins(c, mean, modes, light):
    def margin(at):
        return (mean + np.einsum("mak,k->ma", modes, at[:-1])) @ light - 0.6 * np.sqrt(np.exp(at[-1]))

    return margin(c), optimize.approx_fprime(c, margin)


RIGHT = {
    "face_margins": numerical_margins,
    "log_likelihood": lambda *given: -probit_cost(*given),
    "pull_and_stiffness": mills,
    "pixel_sums": numerical_sums,
    "newton_step": numerical_step,
    "probit_fit": by_minimising,
}
WRONG = {
    "log_likelihood": [lambda m, white, sigma: np.log(stats.norm.cdf((2 * white - 1) * m / sigma)).sum()],
    "face_margins": [lambda c, *rest: (ours.face_margins(c, *rest)[0], ours.face_margins(0 * c, *rest)[1])],
    "pixel_sums": [lambda *given: (ours.pixel_sums(*given)[0], given[3] * ours.pixel_sums(*given)[1])],
    "newton_step": [lambda c, *rest: (ours.newton_step(c, *rest)[0], ours.pixel_sums(*rest)[1])],
    "probit_fit": [
        lambda margins, *rest: ours.probit_fit(lambda c: (margins(c)[0], margins(0 * c)[1]), *rest)
    ],
}


@pytest.mark.parametrize("seed", range(5))
def test_any_few_dozen_cuts_close_in_on_the_secret_face_and_leave_no_stranger(lesson, seed):
    used = np.random.default_rng(seed).permutation(lesson.near_pixels)[:32]
    tones = lesson.mean_margin[used] + lesson.crowd @ lesson.J2[used].T >= 0
    secret, stranger = (np.all(tones == white[used], axis=1).sum() for white in lesson.images.values())
    assert secret < 40 and stranger == 0


def test_five_rounds_give_the_exact_posteriors_centre_and_spread(lesson):
    used, c = lesson.near_pixels[:64], np.array([-1.0, 0.8])
    for _ in range(5):
        margin = lesson.mean_margin[used] + lesson.J2[used] @ c
        c, H = ours.newton_step(c, margin, lesson.J2[used], lesson.images["secret"][used], 0.03, 1)
    points, weights = lesson.grid.reshape(-1, 2), lesson.beliefs(64, 0.03, "secret")[2].ravel()
    assert np.allclose(c, np.average(points, 0, weights), atol=0.06)
    assert np.allclose(np.linalg.inv(H), np.cov(points.T, aweights=weights), atol=0.01)


def test_the_constants_suit_the_validation_faces(lesson):
    cases = make_cases("clay", training_faces()[60:])
    errors = {
        pair: np.mean([lesson.error(lesson.fit(one.white, one.light, *pair)[0], one.face) for one in cases])
        for pair in [(0.05, 0.3), (0.03, 0.3), (0.1, 0.3), (0.05, 0.1), (0.05, 1)]
    }
    assert min(errors, key=errors.get) == (0.05, 0.3)


def test_the_probit_beats_least_squares_and_ridge_needs_a_hundred_pictures_or_two_to_catch_up(lesson):
    over = {name: np.mean(lesson.gains["probit"]) - np.mean(gains) for name, gains in lesson.gains.items()}
    assert over["least squares"] > 1.5 and over[30] > 0.5 and abs(over[200]) < 0.3 and -0.7 < over[600] < 0


def test_the_draws_are_about_as_far_as_the_truth_and_keep_the_image(lesson):
    apart, agreeing = np.transpose([numbers(lesson.another(number)) for number in range(1, 9)])
    assert abs(apart.mean() - lesson.error(lesson.best, lesson.face)) < 1 and agreeing.min() > 92
    assert (
        0.85 < lesson.held < 0.95 and lesson.width < 0.7 * np.ptp(lesson.bars["The prior's"], axis=1).mean()
    )


def test_the_scoreboard(lesson):
    case = make_cases("photo")[STRANGER]
    assert case.error(case.solve("bayes")) == pytest.approx(row("Bayes", "photo")[STRANGER], abs=0.1)
    assert abs(np.mean(row("Bayes", "photo") - row("Ridge regression", "photo"))) < 0.3
    assert 0.3 < np.mean(row("Bayes") - row("Ridge regression")) < 0.75
    assert 0 < np.mean(row("Landmarks alone", "photo") - row("Bayes", "photo")) < 0.5


class TestLesson(LessonChecks):
    module, right, wrong = ours, RIGHT, WRONG
