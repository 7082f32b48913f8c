"""Lesson 04's exercises."""

import numpy as np

from ..arrays import Array
from .exercise import Exercise


def both_roots(z_t: float, change: float) -> tuple[float, float]:
    root = np.sqrt(z_t**2 + change)
    return -z_t - root, -z_t + root


def mirrored(gradient: Array, t: Array) -> Array:
    return gradient - 2 * (gradient @ t) * t


def _gradients() -> list[tuple[Array, Array]]:
    pairs = (([1.0, 2.0], [1.0, 0.0]), ([0.5, -0.3], [0.6, 0.8]), ([-2.0, 1.0], [-0.8, 0.6]))
    return [(np.array(gradient), np.array(t)) for gradient, t in pairs]


EXERCISES = [
    Exercise(
        both_roots,
        lambda: [(0.5, 0.0), (-1.0, 3.0), (2.0, -1.75)],
        ["Complete the square: (alpha_t + z_t)**2 = z_t**2 + change.", "The roots lie either side of -z_t."],
        {
            "return the smaller root first.": lambda z_t, change: both_roots(z_t, change)[::-1],
            "the roots are centred on -z_t, not z_t.": lambda z_t, change: both_roots(-z_t, change),
            "`change` is E' - E, and is added under the root.": lambda z_t, change: both_roots(z_t, -change),
        },
    ),
    Exercise(
        mirrored,
        _gradients,
        [
            "z_t is the dot product of the gradient with t.",
            "Add alpha_t * t to the gradient, with alpha_t = -2 z_t.",
        ],
        {
            "that only removes the part along t. Take it away twice.": lambda g, t: g - (g @ t) * t,
            "you mirrored in t. The mirror is at right angles to it.": lambda g, t: -mirrored(g, t),
            "that is the gradient of alpha. Add the old gradient.": lambda g, t: mirrored(g, t) - g,
            "z_t is a dot product: use @, not *.": lambda g, t: g - 2 * g * t * t,
        },
    ),
]
