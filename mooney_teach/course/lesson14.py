"""Lesson 14's exercises: from answers to sensitivity, a threshold, an interval and shared errors."""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr, ndtri, softmax, stdtrit

from ..exercises import challenge, exercise
from ..support.arrays import Array, Mask


@exercise(
    lambda: [(0.84, 0.16), (0.9, 0.5), (0.3, 0.02), (0.4, 0.6)],
    [
        "`ndtri(hit_rate)` is how far the faces' centre, d'/2, lies above C. Write the same for the others.",
        "Subtract your two equations and C cancels. Add them and d' cancels.",
    ],
    {
        "return the sensitivity first, and then the criterion.": lambda *rates: detection(*rates)[::-1],
        "one who seldom says yes has a positive criterion.": lambda *r: np.multiply(detection(*r), [1, -1]),
        "adding the equations gives twice the criterion.": lambda *r: np.multiply(detection(*r), [1, 2]),
        "the faces' bell is the higher one.": lambda hits, alarms: detection(alarms, hits),
        "turn each rate into a z-score first.": lambda *rates: detection(*ndtr(rates)),
    },
)
def detection(hit_rate: float, false_alarm_rate: float) -> tuple[float, float]:
    hit, false_alarm = ndtri(hit_rate), ndtri(false_alarm_rate)
    return hit - false_alarm, -(hit + false_alarm) / 2


def _sessions() -> list[tuple[Mask, Mask]]:
    rng = np.random.default_rng(0)
    few, many = np.arange(5) < 3, rng.random(40) < 0.4
    return [(few, np.arange(5) < 2), (many, many + rng.normal(size=40) > 0), (few, few)]


def _scored(faces: Mask, others: Mask, yeses: float = 0.5, trials: float = 1) -> tuple[float, float]:
    return detection(*((answers.sum() + yeses) / (len(answers) + trials) for answers in (faces, others)))


@exercise(
    _sessions,
    [
        "`said_face[is_face]` holds the answers to the faces, and `~is_face` picks out the other trials.",
        "In each, add a half to the count of yeses and one to the count of trials. Then call `detection`.",
    ],
    {
        "correct both rates.": lambda face, said: _scored(said[face], said[~face], 0, 0),
        "the halves make one more trial.": lambda face, said: _scored(said[face], said[~face], 0.5, 0),
        "a false alarm is a yes, and you counted noes.": lambda face, said: _scored(said[face], ~said[~face]),
        "each rate is out of its own kind of trial.": lambda face, said: _scored(said & face, said & ~face),
    },
)
def score_observer(is_face: Mask, said_face: Mask) -> tuple[float, float]:
    to_faces, to_others = said_face[is_face], said_face[~is_face]
    hit_rate = (to_faces.sum() + 0.5) / (len(to_faces) + 1)
    false_alarm_rate = (to_others.sum() + 0.5) / (len(to_others) + 1)
    return detection(hit_rate, false_alarm_rate)


def _answers() -> list[tuple[float, float, Array, Mask]]:
    exposure, correct = np.array([33.0, 83, 83, 200, 500]), np.array([False, True, False, True, True])
    return [(100, 0.8, exposure, correct), (60, 1.5, exposure, ~correct)]


def _logged(low: float, high: float, threshold: float, width: float, exposure: Array, correct: Mask) -> float:
    chance = low + (high - low) * ndtr(np.log(exposure / threshold) / width)
    return np.log(np.where(correct, chance, 1 - chance)).sum()


@exercise(
    _answers,
    [
        "`ndtr(np.log(exposure / threshold) / width)` runs from 0 to 1. Stretch it to run from 0.5 to 0.98.",
        "A wrong answer has one minus that chance. `np.where` picks for each trial. Add the logarithms.",
    ],
    {
        "with no time to look, a guess is still right half the time.": lambda *case: _logged(0, 0.98, *case),
        "the curve must top out at 0.98, to allow for slips.": lambda *case: _logged(0.5, 1, *case),
        "a wrong answer has one minus the chance of a right one.": (
            lambda *case: curve_likelihood(*case[:3], case[3] | True)
        ),
        "return the logarithm.": lambda *case: np.exp(curve_likelihood(*case)),
    },
)
def curve_likelihood(threshold: float, width: float, exposure: Array, correct: Mask) -> float:
    chance = 0.5 + 0.48 * ndtr(np.log(exposure / threshold) / width)
    return np.log(np.where(correct, chance, 1 - chance)).sum()


def _scores() -> list[tuple[Array, Array]]:
    rng = np.random.default_rng(0)
    skill = rng.normal(1.5, 1, 12)
    return [(np.array([3.0, 2, 1]), np.array([2.5, 1, 0.7])), (skill, skill + rng.normal(0.3, 0.5, 12))]


def _interval(differences: Array, variance: float, reach: float | None = None) -> tuple[float, float]:
    count = len(differences)
    return differences.mean(), np.sqrt(variance / count) * (reach or stdtrit(count - 1, 0.975))


@exercise(
    _scores,
    ["Subtract person by person first.", "Multiply the standard error by `stdtrit(N - 1, 0.975)`."],
    {
        "subtract the second from the first.": lambda a, b: class_interval(b, a),
        "divide by the root of N.": lambda a, b: _interval(a - b, len(a) * np.var(a - b, ddof=1)),
        "give `np.std` the option `ddof=1`.": lambda a, b: _interval(a - b, np.var(a - b)),
        "1.96 is too small for a small class.": lambda a, b: _interval(a - b, np.var(a - b, ddof=1), 1.96),
        "you treat the two lists as different people. Subtract person by person.": (
            lambda a, b: _interval(a - b, a.var(ddof=1) + b.var(ddof=1))
        ),
    },
)
def class_interval(first: Array, second: Array) -> tuple[float, float]:
    differences = first - second
    standard_error = differences.std(ddof=1) / np.sqrt(len(differences))
    return differences.mean(), stdtrit(len(differences) - 1, 0.975) * standard_error


def _marks() -> list[tuple[Mask, Mask]]:
    trial = np.arange(10)
    return [
        (trial > 1, trial < 8),
        (trial > 3, trial % 3 > 0),
        (trial > 0, trial > 3),
        (trial > 1, trial > 1),
    ]


def _beyond(first: Mask, second: Mask, luck: float) -> float:
    return (np.mean(first == second) - luck) / (1 - luck)


@exercise(
    _marks,
    [
        "`np.mean(first_right == second_right)` is the share of trials on which they agree.",
        "With accuracies p and q, luck makes both right on p q of the trials. When are both wrong?",
    ],
    {
        "that is the plain agreement. Take away what luck would give.": lambda a, b: np.mean(a == b),
        "by luck they can also both be wrong.": lambda a, b: _beyond(a, b, a.mean() * b.mean()),
        "luck is not one half here: it depends on the two accuracies.": lambda a, b: _beyond(a, b, 0.5),
    },
)
def error_consistency(first_right: Mask, second_right: Mask) -> float:
    agreement = np.mean(first_right == second_right)
    first, second = first_right.mean(), second_right.mean()
    luck = first * second + (1 - first) * (1 - second)
    return (agreement - luck) / (1 - luck)


@challenge("Your experiment misses a threshold by {:.0f}% on average", goal=20, lower_is_better=True)
def score_design(next_exposure: Callable[[list[float], list[bool]], float]) -> float:
    """The error in 200 made-up observers' thresholds, each from 48 trials at the exposures chosen."""
    rng, grid, errors = np.random.default_rng(0), np.geomspace(20, 800, 100), []
    for threshold in np.geomspace(20, 800, 200):
        exposures: list[float] = []
        correct: list[bool] = []
        for luck in rng.random(48):
            if not 1 <= (exposure := next_exposure(exposures[:], correct[:])) <= 5000:
                raise ValueError(f"An exposure must be from 1 to 5000 ms, not {exposure:g}.")
            exposures.append(exposure)
            correct.append(bool(luck < 0.5 + 0.48 * ndtr(np.log(exposure / threshold) / 0.5)))
        chances = 0.5 + 0.48 * ndtr(np.log(exposures / grid[:, None]) / 0.5)
        posterior = softmax(np.log(np.where(correct, chances, 1 - chances)).sum(axis=1))
        errors.append(abs(posterior @ np.log(grid / threshold)))
    return 100 * np.expm1(np.mean(errors))
