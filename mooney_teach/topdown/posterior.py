"""What the Bayesian method does not know: per-pixel uncertainty, and other faces that it could have been."""

from dataclasses import replace

import numpy as np
from scipy import linalg

from ..arrays import Array
from ..faces.frame import unmask
from ..faces.space import face_space
from ..threads import one_thread
from .bayes import Estimate, Problem
from .observation import Observation

UNMODELLED = 0.2
"""Error that the face space cannot express, as a share of the prior's spread at each pixel."""


def _shape_root(estimate: Estimate) -> Array:
    """A (K, D) matrix R for which R @ R.T is the posterior covariance of the shape coefficients."""
    return linalg.solve_triangular(estimate.factor, np.eye(len(estimate.factor)))[: len(estimate.shape)]


def _oddness(estimate: Estimate, root: Array) -> float:
    """How far this face is from the mean, against what the prior expects of the part that was measured.

    A face that is odd where we can see it is likely to be odd where we cannot, so its errors scale alike.
    """
    measured = len(root) - np.sum(root**2)  # the number of coefficients that the image has pinned down
    return float(np.sqrt((np.sum(estimate.shape**2) + 1) / (measured + 1)))


@one_thread()
def normal_deviations(estimate: Estimate) -> Array:
    """Posterior standard deviations (160, 128, 3) of the components of the normals."""
    space, root = face_space(), _shape_root(estimate).astype(np.float32)
    strips = np.array_split(space.normal_modes.reshape(-1, space.size), 16)  # to keep memory low
    variances = np.concatenate([np.square(strip @ root).sum(axis=1) for strip in strips]).reshape(-1, 3).T
    deviations = _oddness(estimate, root) * np.sqrt(variances + (UNMODELLED * space.spread) ** 2)
    return np.moveaxis(unmask(deviations), 0, -1)


@one_thread()
def sample_shapes(
    estimate: Estimate, observation: Observation, count: int, rng: np.random.Generator
) -> Array:
    """Shape coefficients (count, K) from an approximation to the posterior.

    The Gaussian round the estimate knows only the pixels near the transition curve, so a draw from it
    may turn others. A few steps pull each draw back to a face near it that fits the image.
    """
    root, size = _shape_root(estimate), len(estimate.shape)
    draws = estimate.shape + _oddness(estimate, root) * rng.standard_normal((count, root.shape[1])) @ root.T
    problem, others = Problem(observation, 2, estimate.light), np.arange(size, len(estimate.unknowns))
    problem.prior_precision[others, others] = 1e8  # only the shape may move
    for draw in draws:
        problem.prior_mean = np.r_[draw, estimate.unknowns[size:]]
        pulled = replace(estimate, unknowns=problem.prior_mean)
        for _ in range(3):
            pulled = problem.step(pulled)
        draw[:] = pulled.shape
    return draws
