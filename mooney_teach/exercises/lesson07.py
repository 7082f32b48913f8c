"""Lesson 07's exercises."""

import numpy as np

from ..arrays import Array
from ..shading import unit
from .exercise import Exercise


def fit_light(image: Array, albedo: Array, normals: Array) -> Array:
    harmonics = np.column_stack([np.ones(len(normals)), normals])
    return np.linalg.lstsq(albedo[:, None] * harmonics, image)[0]


def regularised(A: Array, r: Array, L: Array, weight: float) -> Array:
    return np.linalg.solve(A.T @ A + weight * L.T @ L, A.T @ r)


def _pixels() -> list[tuple[Array, Array, Array]]:
    rng = np.random.default_rng(0)
    albedo, normals = rng.uniform(0.3, 1, 30), unit(rng.normal(size=(30, 3)))
    return [
        (albedo * (0.2 + normals @ light), albedo, normals) for light in ([0.5, 0.1, 0.7], [-0.3, 0.4, 0.6])
    ]


def _systems() -> list[tuple[Array, Array, Array, float]]:
    rng = np.random.default_rng(0)
    return [
        (rng.normal(size=(6, 6)), rng.normal(size=6), rng.normal(size=(6, 6)), weight) for weight in (0.3, 4)
    ]


EXERCISES = [
    Exercise(
        fit_light,
        _pixels,
        [
            "Each pixel gives one row: albedo * (1, nx, ny, nz).",
            "np.linalg.lstsq(rows, image)[0] solves them.",
        ],
        {
            "multiply each row by its albedo.": lambda image, albedo, n: fit_light(image, albedo**0, n),
            "the constant term is missing.": lambda image, albedo, n: np.linalg.lstsq(
                albedo[:, None] * n, image
            )[0],
            "the constant term comes first.": lambda *pixels: np.roll(fit_light(*pixels), -1),
        },
    ),
    Exercise(
        regularised,
        _systems,
        ["Set the gradient with respect to d to zero.", "(A.T @ A + weight * L.T @ L) d = A.T @ r"],
        {
            "your weight is squared. In stacked rows it needs a root.": lambda A, r, L, w: regularised(
                A, r, L, w**2
            ),
            "the regulariser is missing.": lambda A, r, L, w: regularised(A, r, L, 0),
            "that penalises the size of d, not of L d.": lambda A, r, L, w: regularised(
                A, r, np.eye(len(L)), w
            ),
            "the right side is A.T @ r.": lambda A, r, L, w: np.linalg.solve(A.T @ A + w * L.T @ L, r),
        },
    ),
]
