"""What the Bayesian method does not know: per-pixel uncertainty, and other faces that it could have been."""

import numpy as np
from scipy import linalg

from ..arrays import Array
from ..faces.frame import unmask
from ..faces.space import face_space
from ..threads import one_thread
from .bayes import Estimate

UNMODELLED = 0.2
"""Error that the face space cannot express, as a share of the prior's spread at each pixel."""


def _shape_root(estimate: Estimate) -> Array:
    """A (K, D) matrix R for which R @ R.T is the posterior covariance of the shape coefficients."""
    return linalg.solve_triangular(estimate.factor, np.eye(len(estimate.factor)))[: len(estimate.shape)]


@one_thread()
def normal_deviations(estimate: Estimate) -> Array:
    """Posterior standard deviations (160, 128, 3) of the components of the normals."""
    space, root = face_space(), _shape_root(estimate).astype(np.float32)
    variances = [((space.normal_modes[:, axis] @ root) ** 2).sum(axis=1) for axis in range(3)]
    return np.moveaxis(unmask(np.sqrt(np.array(variances) + (UNMODELLED * space.spread) ** 2)), 0, -1)


@one_thread()
def sample_shapes(estimate: Estimate, count: int, rng: np.random.Generator) -> Array:
    """Shape coefficients (count, K) drawn from the Gaussian round the estimate."""
    root = _shape_root(estimate)
    return estimate.shape + rng.standard_normal((count, root.shape[1])) @ root.T
