"""Lesson 08: other answers to its exercises, and what its prose claims."""

import numpy as np
from scipy import stats

from mooney_teach.course import lesson08 as ours
from mooney_teach.faces import MASK, mooney, training_faces
from mooney_teach.topdown import csh
from mooney_teach.topdown.cases import make_cases
from tests.lessons.checks import LessonChecks, is_above_zero, lesson_fixture, numbers, row

lesson = lesson_fixture(8)


def by_covariance(samples):
    modes = np.linalg.eigh(np.cov(samples.T))[1].T[::-1][: len(samples) - 1]
    return samples.mean(0), modes, (samples - samples.mean(0)) @ modes.T


def three_analyses(images, shapes):
    """As Castelan, Smith and Hancock do it."""
    (_, image_modes, a), (_, shape_modes, b) = by_covariance(images), by_covariance(shapes)
    weight = np.linalg.norm(b) / np.linalg.norm(a)
    _, joint, coefficients = by_covariance(np.hstack([weight * a, b]))
    left, right = np.hsplit(joint * coefficients.std(0, ddof=1)[:, None], 2)
    return left @ image_modes / weight, right @ shape_modes


def matched(image, like):
    return stats.zscore(image) * like.std() + like.mean()


RIGHT = {
    "pca": by_covariance,
    "couple": three_analyses,
    "ridge_weights": lambda known, new, penalty: np.linalg.lstsq(
        np.vstack([(known - known.mean(0)).T, penalty**0.5 * np.eye(len(known))]),
        np.r_[new - known.mean(0), 0 * known[:, 0]],
    )[0],
    "fit_coefficients": lambda image, like, P, limit: np.linalg.solve(
        P @ P.T, P @ (matched(image, like) - like)
    ).clip(-limit, limit),
}
WRONG = {
    "pca": [
        lambda samples: [part * sign for part, sign in zip(by_covariance(samples), (1, -1, 1))],
        lambda s: (s.mean(0), modes := np.linalg.svd(s)[2][: len(s) - 1], (s - s.mean(0)) @ modes.T),
    ],
    "couple": [lambda *given: np.array(three_analyses(*given)) * [[[1]], [[-1]]]],
    "fit_coefficients": [
        lambda *given: ours.fit_coefficients(*given[:3], 3),
        lambda *given: ours.fit_coefficients(*given[:3], np.inf).clip(max=given[3]),
    ],
    "ridge_weights": [lambda known, new, penalty: ours.ridge_weights(known, new, penalty**2)],
}


def test_more_modes_overfit_two_tones_unless_the_limit_is_tight(lesson):
    def off(modes, limit, grey=False):
        return numbers(lesson.fitting(modes, limit, grey))[0]

    assert off(59, 3) > max(off(5, 3), off(59, 0.5)) + 1 and off(59, 3, grey=True) < off(59, 3) - 2


def test_the_constants_suit_the_validation_faces(lesson):
    def gain(kind, modes, limit):
        return lesson.gain(lesson.csh(one, modes, limit) for one in lesson.inputs[kind])

    grey, clay, photo = lesson.inputs
    assert gain(grey, 59, 3) > gain(grey, 20, 3) > gain(clay, 20, 3) > gain(clay, 59, 3)
    assert gain(photo, 40, 0.5) > gain(photo, 20, 3) + 1
    settings = [(modes, limit) for modes in lesson.counts for limit in (3, 1, 0.5)]
    assert max(settings, key=lambda setting: gain(clay, *setting)) == (20, 1)


def test_a_limit_of_a_half_clips_about_seven_coefficients_in_ten(lesson):
    clipped = []
    for case in make_cases("photo")[::4]:
        images, shapes = csh.as_rows(training_faces(), case.light)
        c = csh.fit_coefficients(
            1.0 * case.white[MASK], images.mean(0), csh.couple(images, shapes)[0][:40], 0.5
        )
        clipped.append(np.mean(abs(c) == 0.5))
    assert 0.6 < np.mean(clipped) < 0.8


def test_ridge_beats_csh_at_any_of_the_penalties_named(lesson):
    gains = [
        lesson.gain(lesson.ridge(case.white, penalty) for case in lesson.checks) for penalty in (10, 100, 300)
    ]
    assert np.ptp(gains) < 0.6 and is_above_zero(row("CSH") - row("Ridge regression"))
    assert is_above_zero(row("The mean face") - row("CSH"))


def test_under_a_lamp_on_the_other_side_both_methods_lose_on_any_faces(lesson):
    whites = [mooney(face.clay(lesson.light * [-1, 1, 1])) for face in lesson.validation]
    assert (
        lesson.gain(map(lesson.ridge, whites)) < 0
        and lesson.gain(lesson.csh(one, 20, 1) for one in whites) < 0
    )


def test_the_worked_coupling_is_that_of_the_nose(lesson):
    assert round(lesson.brightness.std(), 1) == 0.2 and round(lesson.bulge.std()) == 3
    P, Q = ours.couple(lesson.brightness[:, None], lesson.bulge[:, None])
    assert round(abs(P[0, 0]), 1) == 0.2 and round(Q[0, 0] * np.sign(P[0, 0])) == -3


def test_the_coupled_modes_obey_lamberts_law(lesson):
    assert min(numbers(lesson.coupled(mode))[0] for mode in (1, 10, 20)) > 0.7


class TestLesson(LessonChecks):
    module, right, wrong = ours, RIGHT, WRONG
