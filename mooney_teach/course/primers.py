"""The primers' exercises."""

from collections.abc import Callable

import numpy as np

from ..exercises.exercise import exercise
from ..support.arrays import Array


def _systems() -> list[tuple[Array, Array, Array, float]]:
    rng = np.random.default_rng(0)
    return [
        (rng.normal(size=(4, 4)), rng.normal(size=4), rng.normal(size=(4, 4)), weight) for weight in (0.3, 4)
    ]


@exercise(
    _systems,
    [
        "Set the gradient with respect to d to zero.",
        "Solve (A.T @ A + weight * L.T @ L) d = A.T @ e, with np.linalg.solve.",
    ],
    {
        "your weight is squared. In stacked rows it needs a root.": lambda A, e, L, weight: regularised(
            A, e, L, weight**2
        ),
        "the regulariser is missing.": lambda A, e, L, weight: regularised(A, e, L, 0),
        "that penalises the size of d, not of L d.": lambda A, e, L, weight: regularised(
            A, e, np.eye(len(L)), weight
        ),
        "the right side is A.T @ e.": lambda A, e, L, weight: np.linalg.solve(A.T @ A + weight * L.T @ L, e),
    },
)
def regularised(A: Array, e: Array, L: Array, weight: float) -> Array:
    return np.linalg.solve(A.T @ A + weight * L.T @ L, A.T @ e)


def _models() -> list[tuple[Array, ...]]:
    rng = np.random.default_rng(0)
    return [(*rng.normal(size=(2, 8)), np.linalg.qr(rng.normal(size=(8, count)))[0].T) for count in (2, 5)]


@exercise(
    _models,
    ["modes @ (sample - mean) gives the coefficients.", "Mix the modes by those, and add the mean back."],
    {
        "add the mean back.": lambda sample, mean, modes: nearest_in_model(sample, mean, modes) - mean,
        "subtract the mean before you project.": lambda sample, mean, modes: mean + modes @ sample @ modes,
        "those are the coefficients. Rebuild the sample.": lambda sample, mean, modes: (
            modes @ (sample - mean)
        ),
        "the modes describe changes from the mean.": lambda sample, mean, modes: modes @ sample @ modes,
    },
)
def nearest_in_model(sample: Array, mean: Array, modes: Array) -> Array:
    return mean + modes @ (sample - mean) @ modes


@exercise(
    lambda: [
        (np.array([2.0, 1, 1, 1, 1]), 0.75),
        *((1 / np.arange(1, 21), share) for share in (0.5, 0.8, 0.97)),
    ],
    ["Variance is the square of a deviation.", "np.cumsum gives the running total. Find where it is enough."],
    {
        "that is an index, which counts from 0.": lambda deviations, share: (
            modes_needed(deviations, share) - 1
        ),
        "square the deviations first.": lambda deviations, share: modes_needed(np.sqrt(deviations), share),
        "exactly `share` is enough, so use >=.": lambda deviations, share: modes_needed(
            deviations, share + 1e-9
        ),
    },
)
def modes_needed(deviations: Array, share: float) -> int:
    explained = np.cumsum(deviations**2) / np.sum(deviations**2)
    return int(np.argmax(explained >= share)) + 1


@exercise(
    lambda: [
        (np.array(z), np.array([0.4, -0.2]), np.array([2.0, 1]), mu, lambda z: z / max(np.hypot(*z), 1))
        for z, mu in (([1.2, 0.9], 3.0), ([0.1, 0.3], 0.5))
    ],
    [
        "Steps 1 and 2 are as they were with one unknown, with `project` in place of `min`.",
        "For y, set the derivative of `4 * (y - b)**2 + mu * (y - target)**2` to zero.",
    ],
    {
        "add the old dual to z before you project it.": lambda z, dual, *rest: plane_round(
            z, 0 * dual, *rest
        ),
        "return z first, then the dual.": lambda *given: plane_round(*given)[::-1],
        "the wish for y counts four times.": lambda z, dual, wish, mu, project: plane_round(
            z, dual, wish, mu * np.array([1, 4]), project
        ),
    },
)
def plane_round(z: Array, dual: Array, wish: Array, mu: float, project: Callable) -> tuple[Array, Array]:
    allowed, care = project(z + dual), np.array([1, 4])
    dual = dual + z - allowed
    return (care * wish + mu * (allowed - dual)) / (care + mu), dual


@exercise(
    lambda: [(0.0, 1.0, 2.0, 1.0), (170.0, 10.0, 182.0, 5.0), (1.0, 0.5, -3.0, 2.0)],
    [
        "A precision is 1 / spread**2, and precisions add.",
        "The mean is the average of the two, weighted by their precisions.",
    ],
    {
        "return the standard deviation, and not the variance.": lambda *given: (
            combine(*given)[0],
            combine(*given)[1] ** 2,
        ),
        "the sharper Gaussian should count for more.": lambda prior, wide, seen, noise: combine(
            prior, noise, seen, wide
        ),
    },
)
def combine(prior_mean: float, prior_spread: float, measured: float, noise: float) -> tuple[float, float]:
    precision = 1 / prior_spread**2 + 1 / noise**2
    mean = (prior_mean / prior_spread**2 + measured / noise**2) / precision
    return mean, 1 / np.sqrt(precision)


@exercise(
    lambda: [(np.random.default_rng(0).normal(size=(6, 3)), np.array([0.6, 0, 0.8]), n) for n in (0, 1, 4)],
    ["`X @ v` holds the coefficients.", "Each round, replace `v` by `X.T @ (X @ v)`, divided by its length."],
    {
        "scale the guess back to length 1.": lambda X, v, n: np.linalg.matrix_power(X.T @ X, n) @ v,
        "each round must start from the last one's guess.": lambda X, v, n: first_mode(X, v, min(n, 1)),
    },
)
def first_mode(X: Array, v: Array, rounds: int) -> Array:
    for _ in range(rounds):
        pull = X.T @ (X @ v)
        v = pull / np.linalg.norm(pull)
    return v


def _guesses() -> list[tuple[Array, Array, Array, float]]:
    normal = np.random.default_rng(0).normal
    return [(normal(size=K), normal(size=M), normal(size=(M, K)), 0.5) for M, K in ((1, 1), (5, 3))]


@exercise(
    _guesses,
    [
        "The gradient is `c + J.T @ residual / sigma**2`.",
        "`np.linalg.solve(H, gradient)` applies the inverse of H.",
    ],
    {
        "step against the gradient.": lambda c, *rest: (
            2 * c - gauss_newton_step(c, *rest)[0],
            gauss_newton_step(c, *rest)[1],
        ),
        "the prior adds `c` to the gradient.": lambda c, *rest: (
            c + gauss_newton_step(0 * c, *rest)[0],
            gauss_newton_step(c, *rest)[1],
        ),
        "a precision is one over sigma squared.": lambda c, residual, J, s: gauss_newton_step(
            c, residual, J, s**0.5
        ),
    },
)
def gauss_newton_step(c: Array, residual: Array, J: Array, sigma: float) -> tuple[Array, Array]:
    H = np.eye(len(c)) + J.T @ J / sigma**2
    gradient = c + J.T @ residual / sigma**2
    return c - np.linalg.solve(H, gradient), H
