"""Lesson 02's exercises."""

import numpy as np

from ..arrays import Array
from ..shading import light_from, unit
from .exercise import Exercise


def unit_normal(z_x: float, z_y: float) -> Array:
    normal = np.array([-z_x, -z_y, 1.0])
    return normal / np.linalg.norm(normal)


def shade(normals: Array, light: Array) -> Array:
    return np.maximum(normals @ light, 0)


def steepness(brightness: Array) -> Array:
    return np.sqrt(1 / brightness**2 - 1)


def _lit_normals() -> list[tuple[Array, Array]]:
    normals = unit(np.random.default_rng(0).normal(size=(4, 5, 3)))
    return [(normals, light_from(40, 20)), (normals, light_from(-70, -10))]


EXERCISES = [
    Exercise(
        unit_normal,
        lambda: [(0.0, 0.0), (1.0, 0.0), (0.3, -2.0), (-0.5, 0.7)],
        [
            "A surface that rises to the right faces left.",
            "Start from (-z_x, -z_y, 1), and divide by its length.",
        ],
        {
            "the direction is right, but the length is not 1.": lambda p, q: [-p, -q, 1],
            "your normal leans uphill. It should lean downhill.": lambda p, q: unit([p, q, 1]),
            "your y axis points down.": lambda p, q: unit([-p, q, 1]),
            "your normal points away from the viewer.": lambda p, q: unit([p, q, -1]),
        },
    ),
    Exercise(
        shade,
        _lit_normals,
        [
            "normals @ light takes the dot product at every pixel.",
            "np.maximum(..., 0) removes negative light.",
        ],
        {
            "some pixels are negative. A surface that faces away gets no light.": lambda n, light: n @ light,
            "the absolute value lights the far side. Clip at 0 instead.": lambda n, light: np.abs(n @ light),
            "`light` points toward the light, so do not negate it.": lambda n, light: shade(n, -light),
            "sum over x, y and z to finish the dot product.": lambda n, light: np.maximum(n * light, 0),
        },
    ),
    Exercise(
        steepness,
        lambda: [(np.array([1.0, 0.8, 0.5]),), (np.array([[0.95, 0.1], [0.3, 0.7]]),)],
        ["Eq. 2 gives the square of what you want.", "Take np.sqrt of 1 / brightness**2 - 1."],
        {
            "that is E, the square of the slope.": lambda image: 1 / image**2 - 1,
            "square the brightness before you invert it.": lambda image: np.sqrt(1 / image - 1),
            "that is the sine of the tilt. The slope is its tangent.": lambda image: np.sqrt(1 - image**2),
        },
    ),
]
