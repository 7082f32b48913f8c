"""Lesson 10's exercises: a probit fit by Gauss-Newton, with its posterior."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import log_ndtr, ndtr

from ..exercises import challenge, exercise
from ..faces import MASK, training_faces
from ..faces.space import face_space
from ..support.arrays import Array, Mask
from ..support.tables import mean_interval
from ..surfaces.shading import angular_error, normals, unit
from ..topdown.cases import make_cases
from ..topdown.csh import smoothed
from ..topdown.probit import pixel_sums, pull_and_stiffness
from .closeup import Closeup, in_closeup
from .common import profiles
from .scores import scoreboard, the_stranger

__all__ = [
    "Closeup", "face_space", "in_closeup", "make_cases", "mean_interval", "profiles", "score_on_skin",
    "scoreboard", "smoothed", "the_stranger",
]  # fmt: skip


Margins = Callable[[Array], tuple[Array, Array]]


def _margins() -> list[tuple[Array, Mask, float]]:
    rng = np.random.default_rng(0)
    return [(rng.normal(0, 0.2, 12), rng.random(12) < 0.5, sigma) for sigma in (0.2, 0.5, 0.002)]


@exercise(
    _margins,
    ["A black pixel has probability Phi(-margin / sigma).", "log_ndtr is log Phi. Sum it over the pixels."],
    {
        "a black pixel needs the opposite sign.": lambda margin, white, sigma: log_likelihood(
            margin, white | True, sigma
        ),
        "far on the wrong side, Phi rounds to 0 and its log is infinite. Use `log_ndtr`.": (
            lambda margin, white, sigma: np.log(ndtr(np.where(white, margin, -margin) / sigma)).sum()
        ),
        "your tones are swapped.": lambda margin, white, sigma: log_likelihood(margin, ~white, sigma),
        "divide the margin by sigma.": lambda margin, white, sigma: log_likelihood(margin, white, 1),
        "that is the mean. Return the sum.": lambda *pixels: log_likelihood(*pixels) / 12,
    },
)
def log_likelihood(margin: Array, white: Mask, sigma: float) -> float:
    return log_ndtr(np.where(white, margin, -margin) / sigma).sum()


def _unscaled(safety: Array) -> tuple[Array, Array]:
    pull = np.exp(-(safety**2) / 2 - log_ndtr(safety))
    return pull, pull * (pull + safety)


def _naive(safety: Array) -> tuple[Array, Array]:
    pull = np.exp(-(safety**2) / 2) / np.sqrt(2 * np.pi) / np.exp(log_ndtr(safety))
    return pull, pull * (pull + safety)


exercise(
    lambda: [(np.array([-2.0, 0.0, 1.0, 3.0]),), (np.array([-50.0, -8.0, 10.0]),)],
    [
        "The pull is the bell curve over Phi. Divide by subtracting inside the exponential.",
        "By the quotient rule, the pull's derivative is `-safety * pull - pull**2`.",
    ],
    {
        "far on the wrong side, you divide 0 by 0. Subtract log_ndtr inside the exponential instead.": _naive,
        "the bell curve's height has a factor of 1 / sqrt(2 pi).": _unscaled,
        "the stiffness is minus the second derivative, so it is positive.": lambda safety: (
            pull_and_stiffness(safety)[0],
            -pull_and_stiffness(safety)[1],
        ),
    },
)(pull_and_stiffness)


def _steps() -> list[tuple[Array, Array, Array, Mask, float, float]]:
    rng = np.random.default_rng(0)
    return [
        (
            rng.normal(size=size),
            rng.normal(0, 0.1, count),
            rng.normal(0, 0.1, (count, size)),
            rng.random(count) < 0.5,
            0.1,
            0.3,
        )
        for count, size in ((4, 1), (20, 3))
    ]


exercise(
    lambda: [step[1:] for step in _steps()],
    [
        "With `sign = np.where(white, 1, -1)`, the safety is `sign * margin / sigma`.",
        "A sum over pixels, for every unknown at once, is `J.T @ (one value for each pixel)`.",
        "The sum in H is `J.T @ (stiffness[:, None] * J)`.",
    ],
    {
        "tau is missing.": lambda margin, J, white, sigma, tau: pixel_sums(margin, J, white, sigma, 1),
        "black pixels pull the other way.": lambda margin, J, white, sigma, tau: pixel_sums(
            margin, J, white | True, sigma, tau
        ),
    },
)(pixel_sums)


def _without_prior(c: Array, *rest: Any) -> tuple[Array, Array]:
    step, hessian = newton_step(0 * c, *rest)
    return c + step, hessian


@exercise(
    _steps,
    ["The prior adds -c to the first sum, and `np.eye(len(c))` to the second.", "Use `np.linalg.solve`."],
    {
        "the prior pulls c toward 0: subtract c from the downhill direction.": _without_prior,
        "return the new c, and not the step.": lambda c, *rest: (
            newton_step(c, *rest)[0] - c,
            newton_step(c, *rest)[1],
        ),
    },
)
def newton_step(
    c: Array, margin: Array, J: Array, white: Mask, sigma: float, tau: float
) -> tuple[Array, Array]:
    pulls, curvature = pixel_sums(margin, J, white, sigma, tau)
    hessian = curvature + np.eye(len(c))
    return c + np.linalg.solve(hessian, pulls - c), hessian


def _faces() -> list[tuple[Array, ...]]:
    rng = np.random.default_rng(0)
    return [
        (
            rng.normal(size=K + 1),
            unit(rng.normal(size=(5, 3))),
            rng.normal(0, 0.1, (5, 3, K)),
            unit([K, 1, 3]),
        )
        for K in (2, 3)
    ]


def _last_column(factor: float, *face: Array) -> tuple[Array, Array]:
    margin, J = face_margins(*face)
    return margin, np.column_stack([J[:, :-1], factor * J[:, -1]])


@exercise(
    _faces,
    [
        "`modes @ c[:-1]` is the change in each normal, and `light @ modes` has shape (M, K).",
        "The margin is linear in the shape coefficients, so their columns do not depend on `c`.",
        "The last column is the derivative of minus T, which is the same at every pixel.",
    ],
    {
        "a higher threshold makes every margin smaller.": lambda *face: _last_column(-1, *face),
        "by the chain rule, the derivative of T is T / 2.": lambda *face: _last_column(2, *face),
        "J needs a last column, for the threshold.": lambda c, mean, modes, light: (
            face_margins(c, mean, modes, light)[0],
            light @ modes,
        ),
    },
    tolerance=1e-4,
)
def face_margins(c: Array, mean: Array, modes: Array, light: Array) -> tuple[Array, Array]:
    T = 0.6 * np.exp(c[-1] / 2)
    by_shape = light @ modes
    margin = mean @ light + by_shape @ c[:-1] - T
    return margin, np.column_stack([by_shape, np.full(len(margin), -T / 2)])


def _fits() -> list[tuple[Margins, int, Mask, float, float]]:
    def problem(size: int) -> tuple[Margins, int, Mask, float, float]:
        rng = np.random.default_rng(size)
        start, modes = rng.normal(0, 0.1, 30), rng.normal(0, 0.1, (30, size))

        def margins(c: Array) -> tuple[Array, Array]:
            """a function from c to the margins and their Jacobian"""
            bent = np.tanh(3 * (start + modes @ c))
            return bent / 3, modes * (1 - bent[:, None] ** 2)

        return margins, size, start + modes.sum(axis=1) > 0, 0.05, 0.5

    return [problem(1), problem(3)]


def _one_step(margins: Margins, size: int, white: Mask, sigma: float, tau: float) -> tuple[Array, Array]:
    c, hessian = newton_step(np.zeros(size), *margins(np.zeros(size)), white, sigma, tau)
    return c, np.linalg.inv(hessian)


@exercise(
    _fits,
    [
        "Start from c = np.zeros(size). Each time round, margin, J = margins(c).",
        "Keep the Hessian of the last step. Its inverse is np.linalg.inv(hessian).",
    ],
    {
        "one step is not enough. Work out the margins afresh, and step again.": _one_step,
        "the covariance is the inverse of the Hessian.": lambda *given: (
            probit_fit(*given)[0],
            np.linalg.inv(probit_fit(*given)[1]),
        ),
    },
    tolerance=2e-3,
)
def probit_fit(margins: Margins, size: int, white: Mask, sigma: float, tau: float) -> tuple[Array, Array]:
    c = np.zeros(size)
    for _ in range(8):
        margin, J = margins(c)
        c, hessian = newton_step(c, margin, J, white, sigma, tau)
    return c, np.linalg.inv(hessian)


@challenge("On photographs, your method gains {:.1f} degrees on the mean face", goal=1.3)
def score_on_skin(method: Callable[[Mask, Array], Array]) -> float:
    """`method` turns a two-tone image (160, 128) and its light into normals (N, 3). It gets 17 photos."""
    gains, mean = [], unit(face_space().normal_mean)
    for case in make_cases("photo", training_faces()[60:]):
        found, truth = np.asarray(method(case.white, case.light), float), normals(case.face.depth)[MASK]
        if found.shape != truth.shape or not np.isfinite(unit(found)).all():
            raise ValueError(f"Return a finite normal for each pixel of MASK, with shape {truth.shape}.")
        gains.append(angular_error(mean, truth) - angular_error(unit(found), truth))
    return float(np.mean(gains))
