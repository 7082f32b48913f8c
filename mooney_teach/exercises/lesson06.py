"""Lesson 06's exercises."""

import numpy as np

from ..arrays import Array
from .exercise import Exercise


def bending_energy(depth: Array) -> float:
    around = depth[:-2, 1:-1] + depth[2:, 1:-1] + depth[1:-1, :-2] + depth[1:-1, 2:]
    return np.sum((around - 4 * depth[1:-1, 1:-1]) ** 2)


def nearest_allowed(gradient: Array, white: bool, limit: float) -> Array:
    length = np.linalg.norm(gradient)
    return gradient / length * (min(length, limit) if white else max(length, limit))


def _laplacian(depth: Array) -> Array:
    return np.diff(depth, 2, axis=0)[:, 1:-1] + np.diff(depth, 2, axis=1)[1:-1]


def _slopes() -> list[tuple[Array, bool, float]]:
    return [(np.array(slope), white, 0.75) for slope in ([0.3, -0.4], [1.2, 0.9]) for white in (True, False)]


EXERCISES = [
    Exercise(
        bending_energy,
        lambda: [(np.random.default_rng(seed).normal(size=(5, 6)),) for seed in range(3)],
        [
            "depth[1:-1, 1:-1] is the inner pixels, and depth[:-2, 1:-1] those above them.",
            "Square first, then sum.",
        ],
        {
            "square each Laplacian, or bumps and dents cancel.": lambda depth: _laplacian(depth).sum(),
            "square first, then sum.": lambda depth: _laplacian(depth).sum() ** 2,
            "that is the mean. Return the sum.": lambda depth: np.mean(_laplacian(depth) ** 2),
            "that is the Laplacian. Square it and add it up.": _laplacian,
        },
    ),
    Exercise(
        nearest_allowed,
        _slopes,
        [
            "Keep the direction, and change only the length.",
            "White caps the length at `limit`; black sets a floor.",
        ],
        {
            "white is the gentle slope, and black the steep one.": lambda g, white, limit: nearest_allowed(
                g, not white, limit
            ),
            "leave alone a gradient that is already allowed.": lambda g, white, limit: (
                g * limit / np.linalg.norm(g)
            ),
            "a black pixel has a constraint too.": lambda g, white, limit: (
                nearest_allowed(g, True, limit) if white else g
            ),
        },
    ),
]
