"""Lesson 09's exercises."""

import numpy as np

from ..arrays import Array
from ..shading import unit
from .exercise import Exercise


def mean_angle(first: Array, second: Array) -> float:
    cosines = np.sum(first * second, axis=-1)
    return np.degrees(np.arccos(np.clip(cosines, -1, 1))).mean()


def paired_gain(before: Array, after: Array) -> tuple[float, float]:
    gains = before - after
    return gains.mean(), gains.std(ddof=1) / np.sqrt(len(gains))


def _normals() -> list[tuple[Array, Array]]:
    first, second = unit(np.random.default_rng(0).normal([0, 0, 2], size=(2, 40, 3)))
    return [(first, second), (first, first * (1 + 1e-12))]


def _errors() -> list[tuple[Array, Array]]:
    rng = np.random.default_rng(0)
    before = rng.normal(12, 3, 60)
    return [(before, before - rng.normal(gain, spread, 60)) for gain, spread in ((2, 1.5), (-1, 6))]


EXERCISES = [
    Exercise(
        mean_angle,
        _normals,
        [
            "The dot product of unit vectors is the cosine of their angle.",
            "Clip it to [-1, 1] before np.arccos.",
        ],
        {
            "that is in radians.": lambda first, second: np.radians(mean_angle(first, second)),
            "rounding pushed a cosine past 1, which gives NaN. Clip it.": (
                lambda first, second: np.degrees(np.arccos(np.sum(first * second, axis=-1))).mean()
            ),
            "take the angles first, and then their mean.": (
                lambda first, second: np.degrees(
                    np.arccos(np.sum(first * second, axis=-1).mean().clip(-1, 1))
                )
            ),
        },
        tolerance=1e-3,
    ),
    Exercise(
        paired_gain,
        _errors,
        [
            "Subtract face by face first.",
            "The standard error is the gains' deviation over the root of their number.",
        ],
        {
            "a gain is the error before minus the error after.": lambda before, after: paired_gain(
                after, before
            ),
            "that is the deviation of one gain, not of their mean.": lambda a, b: (
                np.mean(a - b),
                np.std(a - b),
            ),
            "you treat the two lists as unrelated. Subtract face by face.": (
                lambda a, b: (np.mean(a - b), np.sqrt((a.var() + b.var()) / len(a)))
            ),
        },
        tolerance=0.01,
    ),
]
