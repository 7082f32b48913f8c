"""Lesson 13's exercises: render, compare, refine."""

from collections.abc import Callable

import numpy as np

from ..exercises import challenge, exercise
from ..support.arrays import Array, Mask
from .toy import sketch, stranger

Cost = Callable[[Array], float]


def _pictures() -> list[tuple[Array, Mask]]:
    rng = np.random.default_rng(0)
    pictures = [
        (rng.permutation(side * 4).reshape(side, 4) / 50, rng.random((side, 4)) < share)
        for side, share in ((2, 0.5), (10, 0.3))
    ]
    mostly_shadow = np.array([[0, 0, 0, 0.4], [0, 0, 0.2, 0.9]])  # the threshold itself is then 0
    return [*pictures, (mostly_shadow, np.array([[0, 0, 1, 1], [0, 0, 1, 1]], bool))]


@exercise(
    _pictures,
    [
        "The share of black is 1 - white.mean(), and np.quantile(brightness, that) is the threshold.",
        "Return np.mean(predicted != white).",
    ],
    {
        "that is the share that agrees.": lambda *both: 1 - mismatch(*both),
        "a pixel is white only if it is over the threshold, so that shadow stays black.": (
            lambda brightness, white: np.mean(
                (brightness >= np.quantile(brightness, 1 - white.mean())) != white
            )
        ),
        "return a share, and not a count.": lambda brightness, white: (
            mismatch(brightness, white) * white.size
        ),
        "the quantile is the share of black, not of white.": (
            lambda brightness, white: np.mean((brightness > np.quantile(brightness, white.mean())) != white)
        ),
    },
)
def mismatch(brightness: Array, white: Mask) -> float:
    predicted = brightness > np.quantile(brightness, 1 - white.mean())
    return np.mean(predicted != white)


def _bowl(guess: Array) -> float:
    """the squared distance from (13, -6.5)"""
    return float(np.sum((guess - [13, -6.5]) ** 2))


def _valley(guess: Array) -> float:
    """a slanting valley in three dimensions"""
    return float((guess[0] + guess[1] - 9.3) ** 2 + 0.3 * (guess[0] - 2.1) ** 2 + np.abs(guess[2] + 7.7))


@exercise(
    lambda: [(np.array([1.0, 2.0]), 10.0), (np.array([0.0, 5.0, -1.0]), 0.5), (np.array([3, 4]), 0.5)],
    [
        "The rows of step * np.eye(len(guess)) are the moves.",
        "Stack guess + moves on guess - moves, with np.vstack.",
    ],
    {
        "each unknown can go down, as well as up.": lambda guess, step: guess + step * np.eye(len(guess)),
        "those are the moves. Add the guess.": lambda guess, step: neighbours(0 * guess, step),
    },
    essence=lambda rows: sorted(np.asarray(rows).tolist()),  # any order will do
)
def neighbours(guess: Array, step: float) -> Array:
    moves = step * np.eye(len(guess))
    return np.vstack([guess + moves, guess - moves])


def _takes_ties(cost: Cost, guess: Array, step: float) -> tuple[Array, float]:
    best = min(neighbours(guess, step), key=cost)
    return (best, step) if cost(best) <= cost(guess) else (guess, step / 2)


@exercise(
    lambda: [
        (_bowl, np.array([0.0, 0]), 4.0),
        (_bowl, np.array([13.0, -6]), 4.0),
        (_valley, np.zeros(3), 2.0),
        (_bowl, np.array([10.0, 20]), 1.0),  # two neighbours are better, and the first is not the best
        (_bowl, np.array([13.0, -6.5]), 1.0),
        (_bowl, np.array([12.0, -6.5]), 2.0),  # a tie
    ],
    [
        "min(candidates, key=cost) returns the cheapest of them.",
        "If it costs less than the guess, return it with the same step. "
        "If not, return the guess with half the step.",
    ],
    {
        "when no neighbour is better, stay put and halve the step.": lambda cost, guess, step: (
            min(neighbours(guess, step), key=cost),
            step,
        ),
        "a neighbour that is only as good is no improvement: you could go to and fro for ever.": _takes_ties,
        "halve the step only when no neighbour is better.": lambda cost, guess, step: (
            improve(cost, guess, step)[0],
            step / 2,
        ),
    },
)
def improve(cost: Cost, guess: Array, step: float) -> tuple[Array, float]:
    best = min(neighbours(guess, step), key=cost)
    if cost(best) < cost(guess):
        return best, step
    return guess, step / 2


@exercise(
    lambda: [(_bowl, np.array([0.0, 0]), 8.0, 2.0), (_valley, np.zeros(3), 4.0, 0.5)],
    [
        "Start with path = [guess], and loop while step >= smallest.",
        "Append the guess after every round, moved or not.",
    ],
    {
        "the path starts with the first guess.": lambda *given: refine(*given)[1:],
        "return every guess, and not only the last.": lambda *given: refine(*given)[-1],
        "a step of exactly `smallest` is still tried.": lambda cost, guess, step, smallest: refine(
            cost, guess, step, 1.01 * smallest
        ),
    },
)
def refine(cost: Cost, guess: Array, step: float, smallest: float) -> Array:
    path = [guess]
    while step >= smallest:
        guess, step = improve(cost, guess, step)
        path.append(guess)
    return np.array(path)


def _matches() -> list[tuple[Array, Array, Array]]:
    rng, cases = np.random.default_rng(0), []
    for count in 6, 30:
        spots, doubts = rng.uniform(-60, 60, (count, 3)).round(), rng.uniform(1, 9, count).round()
        places = (
            spots @ [[0.5, 0], [0, -0.6], [0.3, 0.1]] + 64 + doubts[:, None] * rng.normal(size=(count, 2))
        )
        cases.append((spots, places.round(), doubts))
    return cases


@exercise(
    _matches,
    [
        "`np.column_stack([spots, np.ones(len(spots))])` has a row (x, y, z, 1) for each spot.",
        "Dividing an equation by its doubt means dividing both its row and its place, by `doubts[:, None]`.",
        "`np.linalg.lstsq(rows, places)[0]` solves for both columns at once.",
    ],
    {
        "every spot counts the same in your fit. Divide each equation by its doubt.": (
            lambda spots, places, doubts: fit_camera(spots, places, doubts**0)
        ),
        "a doubtful spot should count for less, and not for more.": lambda spots, places, doubts: fit_camera(
            spots, places, 1 / doubts
        ),
        "least squares does the squaring itself. Divide by the doubt, and not by its square.": (
            lambda spots, places, doubts: fit_camera(spots, places, doubts**2)
        ),
        "the camera needs a fourth row, for the shift. Add a column of ones.": lambda spots, places, doubts: (
            np.linalg.lstsq(spots / doubts[:, None], places / doubts[:, None])[0]
        ),
    },
)
def fit_camera(spots: Array, places: Array, doubts: Array) -> Array:
    rows = np.column_stack([spots, np.ones(len(spots))])
    return np.linalg.lstsq(rows / doubts[:, None], places / doubts[:, None])[0]


def twelve_strangers() -> list[tuple[Mask, Array]]:
    """Mooney images (96, 96) of turned heads, each with its true yaw, pitch, and light's two angles."""
    rng, yaws = np.random.default_rng(16), np.linspace(-75, 75, 12)
    sides = 0.7 * yaws + rng.uniform(-50, 50, 12)
    angles = np.column_stack([yaws, rng.uniform(-15, 15, 12), sides, rng.uniform(0, 40, 12)]).round()
    return [(stranger(seed, truth), truth) for seed, truth in enumerate(angles)]


@challenge("You found {:.0f} of the 12 yaws", goal=11)
def score_search(attempt: Callable[[Cost], Array]) -> float:
    """`attempt` gets a picture's cost, which it may ask of 100 guesses, and returns four angles."""

    def is_found(white: Mask, truth: Array) -> bool:
        tried = set()

        def cost(guess: Array) -> float:
            tried.add(tuple(guess))
            if len(tried) > 100:
                raise ValueError("You tried more than 100 guesses for one picture.")
            return mismatch(sketch(guess), white)

        return abs(attempt(cost)[0] - truth[0]) <= 10

    return sum(is_found(*case) for case in twelve_strangers())
