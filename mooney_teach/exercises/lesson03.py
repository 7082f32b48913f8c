"""Lesson 03's exercises."""

import numpy as np

from ..arrays import Array
from ..eikonal import slope_from_brightness, solve_eikonal
from .exercise import Exercise


def climb(slope: Array, seed: int) -> Array:
    height = np.zeros(len(slope))
    for i in range(seed + 1, len(slope)):
        height[i] = height[i - 1] + slope[i]
    for i in range(seed - 1, -1, -1):
        height[i] = height[i + 1] + slope[i]
    return height


def depth_from_image(image: Array, peaks: Array) -> Array:
    import mooney_teach as mt

    slope = np.sqrt(1 / image**2 - 1)
    return -mt.solve_eikonal(slope, -peaks)


def _rows() -> list[tuple[Array, int]]:
    return [(np.array([1.0, 2, 0.5, 3, 1, 4]), seed) for seed in (0, 2, 5)]


def _images() -> list[tuple[Array, Array]]:
    rng, peaks = np.random.default_rng(0), np.full((6, 7), np.nan)
    peaks[1, 2], peaks[4, 5] = 5, 4
    return [(rng.uniform(0.5, 0.95, peaks.shape), peaks) for _ in range(2)]


def _signed(slope: Array, seed: int) -> Array:
    return climb(slope, seed) * np.sign(np.arange(len(slope)) - seed)


EXERCISES = [
    Exercise(
        climb,
        _rows,
        ["Use two loops, one each way from the seed.", "Going left, height[i] = height[i + 1] + slope[i]."],
        {
            "the height must rise to the left of the seed too.": _signed,
            "you fill in only the right of the seed.": lambda slope, seed: _signed(slope, seed).clip(0),
            "a running sum from the left ignores the seed.": lambda slope, seed: np.cumsum(slope),
            "add the slope of the pixel that you step onto, not the one that you leave.": (
                lambda slope, seed: climb(slope, seed) - slope + slope[seed]
            ),
        },
    ),
    Exercise(
        depth_from_image,
        _images,
        [
            "Eq. 2 turns the image into slopes.",
            "Marching rises. Negate the peaks going in, and the result coming out.",
        ],
        {
            "your surface rises from its peaks. It should fall.": (
                lambda image, peaks: solve_eikonal(slope_from_brightness(image), peaks)
            ),
            "negate the peaks as well as the result.": (
                lambda image, peaks: -solve_eikonal(slope_from_brightness(image), peaks)
            ),
            "that is the surface inside out. Negate it.": lambda image, peaks: (
                -depth_from_image(image, peaks)
            ),
            "the solver wants the slope, which is the square root of E.": (
                lambda image, peaks: -solve_eikonal(1 / image**2 - 1, -peaks)
            ),
        },
    ),
]
