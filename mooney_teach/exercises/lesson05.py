"""Lesson 05's exercises."""

import numpy as np

from ..arrays import Array
from .exercise import Exercise


def constants(r0: float, f: float, f_r: float) -> tuple[float, float]:
    g0 = r0 / np.sqrt(1 - r0**2)
    return 2 * g0 / f_r, -r0 * f_r / (2 * f)


def turns(z_x: Array, z_y: Array) -> int:
    angle = np.unwrap(np.arctan2(z_y, z_x))
    return round((angle[-1] - angle[0]) / (2 * np.pi))


def _loops() -> list[tuple[Array, Array]]:
    lap = np.linspace(0, 2 * np.pi, 200)
    loops = [np.exp(1j * count * lap) * (2 + np.sin(lap)) for count in (1, -2, 3)] + [2 + np.exp(1j * lap)]
    return [(loop.real, loop.imag) for loop in loops]


EXERCISES = [
    Exercise(
        constants,
        lambda: [(0.3, 0.027, 0.27), (0.5, 0.5, 3.0), (0.4, 1.0, 10.0)],
        ["Find g0, the sphere's slope at r0, first.", "c = 2 g0 / f_r. For k, use the last form of Eq. 18."],
        {
            "k is negative: compare the signs of Eq. 13 and 16.": lambda *given: np.abs(constants(*given)),
            "return c first, then k.": lambda *given: constants(*given)[::-1],
            "c has lost the factor 2 of Eq. 7.": lambda *given: np.multiply(constants(*given), [0.5, 1]),
            "k has lost the 2 from differentiating a square.": lambda *given: np.multiply(
                constants(*given), [1, 2]
            ),
        },
    ),
    Exercise(
        turns,
        _loops,
        [
            "np.arctan2(z_y, z_x) is the angle, but it jumps by 2 pi.",
            "np.unwrap removes the jumps. Compare the two ends.",
        ],
        {
            "anticlockwise is positive, and np.arctan2 takes y first.": lambda *slopes: -turns(*slopes),
            "the angle jumps back each turn. Unwrap it.": lambda *slopes: 0,
            "that is in radians. Divide by 2 pi.": lambda *slopes: 2 * np.pi * turns(*slopes),
            "keep the sign: clockwise is negative.": lambda *slopes: abs(turns(*slopes)),
        },
    ),
]
