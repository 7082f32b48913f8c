"""Lesson 08's exercises."""

import numpy as np

from ..arrays import Array
from .exercise import Exercise


def nearest_in_model(sample: Array, mean: Array, modes: Array) -> Array:
    return mean + modes @ (sample - mean) @ modes


def modes_needed(deviations: Array, share: float) -> int:
    explained = np.cumsum(deviations**2) / np.sum(deviations**2)
    return int(np.argmax(explained >= share)) + 1


def _models() -> list[tuple[Array, ...]]:
    rng = np.random.default_rng(0)
    return [(*rng.normal(size=(2, 8)), np.linalg.qr(rng.normal(size=(8, count)))[0].T) for count in (2, 5)]


EXERCISES = [
    Exercise(
        nearest_in_model,
        _models,
        ["modes @ (sample - mean) gives the coefficients.", "Mix the modes by those, and add the mean back."],
        {
            "add the mean back.": lambda sample, mean, modes: nearest_in_model(sample, mean, modes) - mean,
            "subtract the mean before you project.": lambda sample, mean, modes: (
                mean + modes @ sample @ modes
            ),
            "those are the coefficients. Rebuild the sample.": lambda sample, mean, modes: (
                modes @ (sample - mean)
            ),
            "the modes describe changes from the mean.": lambda sample, mean, modes: modes @ sample @ modes,
        },
    ),
    Exercise(
        modes_needed,
        lambda: [(1 / np.arange(1, 21), share) for share in (0.5, 0.8, 0.9, 0.97)],
        [
            "Variance is the square of a deviation.",
            "np.cumsum gives the running total. Find where it is enough.",
        ],
        {
            "that is an index, which counts from 0.": lambda deviations, share: (
                modes_needed(deviations, share) - 1
            ),
            "square the deviations first.": lambda deviations, share: modes_needed(
                np.sqrt(deviations), share
            ),
        },
    ),
]
