"""Lesson 10's exercises."""

import numpy as np

from ..arrays import Array, Mask
from .exercise import Exercise


def threshold_range(brightness: Array, white: Mask) -> tuple[float, float]:
    return brightness[~white].max(), brightness[white].min()


def log_likelihood(margin: Array, white: Mask, sigma: float) -> float:
    from scipy.special import log_ndtr

    return log_ndtr(np.where(white, margin, -margin) / sigma).sum()


def _pixels() -> list[tuple[Array, Mask]]:
    brightness = np.random.default_rng(0).random((3, 20))
    return [(row, row >= threshold) for row, threshold in zip(brightness, (0.3, 0.5, 0.8))]


def _margins() -> list[tuple[Array, Mask, float]]:
    rng = np.random.default_rng(0)
    return [(rng.normal(0, 0.2, 12), rng.random(12) < 0.5, sigma) for sigma in (0.2, 0.5)]


EXERCISES = [
    Exercise(
        threshold_range,
        _pixels,
        [
            "T must be above every black pixel.",
            "brightness[white] selects the white ones, and ~white the rest.",
        ],
        {
            "return the low end first.": lambda *pixels: threshold_range(*pixels)[::-1],
            "T is squeezed between the brightest black and the darkest white.": (
                lambda brightness, white: (brightness.min(), brightness.max())
            ),
            "your tones are swapped.": lambda brightness, white: threshold_range(brightness, ~white),
        },
    ),
    Exercise(
        log_likelihood,
        _margins,
        [
            "A black pixel has probability Phi(-margin / sigma).",
            "log_ndtr is log Phi. Sum it over the pixels.",
        ],
        {
            "a black pixel needs the opposite sign.": lambda margin, white, sigma: log_likelihood(
                margin, white | True, sigma
            ),
            "your tones are swapped.": lambda margin, white, sigma: log_likelihood(margin, ~white, sigma),
            "divide the margin by sigma.": lambda margin, white, sigma: log_likelihood(margin, white, 1),
            "that is the mean. Return the sum.": lambda *pixels: log_likelihood(*pixels) / 12,
        },
    ),
]
