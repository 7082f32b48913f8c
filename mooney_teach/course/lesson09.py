"""Lesson 09's exercises: an experiment with a baseline, a paired interval and a control."""

from collections.abc import Callable

import numpy as np

from ..exercises import challenge, exercise
from ..faces import MASK, held_out_faces, mooney
from ..support.arrays import Array, Mask
from ..surfaces.shading import normals, unit
from ..topdown.cases import Case
from ..topdown.kb import Weights
from .closeup import Closeup, lined_up
from .scores import scoreboard, the_stranger

__all__ = ["Case", "Closeup", "Weights", "lined_up", "score_line_up", "scoreboard", "the_stranger"]


Method = Callable[[Array], Array]


def _normals() -> list[tuple[Array, Array]]:
    first, second = unit(np.random.default_rng(0).normal([0, 0, 2], size=(2, 40, 3)))
    return [(first[:2], second[:2]), (first, second), (first, first * (1 + 1e-12))]


@exercise(
    _normals,
    ["The dot product of unit vectors is the cosine of their angle.", "Clip it to [-1, 1] before np.arccos."],
    {
        "that is in radians.": lambda first, second: np.radians(mean_angle(first, second)),
        "rounding pushed a cosine past 1, which gives NaN. Clip it.": (
            lambda first, second: np.degrees(np.arccos(np.sum(first * second, axis=-1))).mean()
        ),
        "take the angles first, and then their mean.": (
            lambda first, second: np.degrees(np.arccos(np.sum(first * second, axis=-1).mean().clip(-1, 1)))
        ),
    },
    tolerance=1e-3,
)
def mean_angle(first: Array, second: Array) -> float:
    cosines = np.sum(first * second, axis=-1)
    return np.degrees(np.arccos(np.clip(cosines, -1, 1))).mean()


def _errors() -> list[tuple[Array, Array]]:
    rng = np.random.default_rng(0)
    before = rng.normal(12, 3, 24)
    return [(before, before - rng.normal(gain, spread, 24)) for gain, spread in ((2, 0.6), (-1.5, 0.5))]


@exercise(
    _errors,
    [
        "Subtract face by face first.",
        "Draw a (2000, count) array of face numbers with `rng.integers`, and index the gains with it.",
        "Take the mean of each row, and then `np.quantile(means, [0.025, 0.975])`.",
    ],
    {
        "a gain is the error before minus the error after.": lambda before, after: gain_interval(
            after, before
        ),
        "that is the spread of single faces, and not of their mean.": lambda before, after: tuple(
            np.quantile(before - after, [0.025, 0.975])
        ),
        "you drew the two lists apart. Subtract face by face first.": lambda before, after: gain_interval(
            np.sort(before), np.sort(after)[::-1]
        ),
    },
    tolerance=0.06,
)
def gain_interval(before: Array, after: Array) -> tuple[float, float]:
    gains, rng = before - after, np.random.default_rng(0)
    drawn = rng.integers(len(gains), size=(2000, len(gains)))
    low, high = np.quantile(gains[drawn].mean(axis=1), [0.025, 0.975])
    return low, high


def _toy_method(image: Array) -> Array:
    """a toy method, which tilts each normal by its pixel's brightness"""
    return unit(np.column_stack([image, 0 * image, 1 + 0 * image]))


def _toy_study(count: int) -> tuple[list[Array], list[Array], Array]:
    truths = unit(np.random.default_rng(count).normal([0, 0, 3], size=(count, 6, 3)))
    return list(truths[..., 0] * 0.8), list(truths), np.tile([0.0, 0, 1], (6, 1))


def _from_the_face_before(method: Method, images: list[Array], truths: list[Array], start: Array) -> tuple:
    return tuple(errors[::-1] for errors in run_experiment(method, images[::-1], truths[::-1], start))


@exercise(
    lambda: [(_toy_method, *_toy_study(count)) for count in (3, 5)],
    [
        "Run the method once on each image, and keep the results in a list.",
        "Each array is `mean_angle(guess, truth)` for every face. Only the list of guesses differs.",
        "`results[1:] + results[:1]` gives each face the next one's result.",
    ],
    {
        "return the baseline's errors first, then the method's, then the control's.": lambda *study: (
            run_experiment(*study)[::-1]
        ),
        "each face gets the next one's result. You rolled the other way.": _from_the_face_before,
        "in the control, each face gets another face's result.": lambda *study: (
            *run_experiment(*study)[:2],
            run_experiment(*study)[1],
        ),
    },
    tolerance=1e-3,
)
def run_experiment(
    method: Method, images: list[Array], truths: list[Array], start: Array
) -> tuple[Array, Array, Array]:
    results = [method(image) for image in images]
    guesses = [start] * len(truths), results, results[1:] + results[:1]
    baseline, own, control = (np.array(list(map(mean_angle, given, truths))) for given in guesses)
    return baseline, own, control


@exercise(
    lambda: [
        (np.array([[5.0, 9, 7], [7, 8, 9], [9, 13, 8]]),),
        (np.random.default_rng(0).normal(10, 2, (5, 5)),),
    ],
    [
        "Subtract each row's mean from that row. `keepdims=True` keeps the means as a column.",
        "Then subtract each column's mean, from what is left.",
    ],
    {
        "the rows' means are gone, but some columns are still higher.": lambda E: (
            E - E.mean(1, keepdims=True)
        ),
        "the columns' means are gone, but some rows are still higher.": lambda E: E - E.mean(axis=0),
        "both means hold the table's overall mean, so you have taken that away twice.": lambda E: (
            E - E.mean(axis=0) - E.mean(axis=1, keepdims=True)
        ),
    },
)
def personal_part(errors: Array) -> Array:
    errors = errors - errors.mean(axis=1, keepdims=True)
    return errors - errors.mean(axis=0)


@challenge("You pick the right person for {:.0f} of the 24 images", goal=20)
def score_line_up(pick: Callable[[Mask, Array], int]) -> float:
    """`pick` gets the tones (N,) of a photograph, and 24 suspects' normals (24, N, 3). It names one."""
    people, rng = held_out_faces(), np.random.default_rng(0)
    suspects, right = np.array([normals(face.depth)[MASK] for face in people]), 0
    for number in rng.permutation(len(people)):
        picked = pick(mooney(people[number].photo(the_stranger().light))[MASK], suspects)
        if np.ndim(picked) or picked not in range(len(people)):
            raise ValueError("Return the number of one suspect, from 0 to 23.")
        right += picked == number
    return right
