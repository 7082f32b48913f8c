"""The likelihood of one bit: a pixel is white when its margin, plus Gaussian noise, is positive."""

import numpy as np
from scipy.special import log_ndtr

from ..support.arrays import Array, Mask


def pull_and_stiffness(safety: Array) -> tuple[Array, Array]:
    """The slope of log Phi at each safety, which is the inverse Mills ratio, and minus its curvature."""
    pull = np.exp(-(safety**2) / 2 - log_ndtr(safety)) / np.sqrt(2 * np.pi)
    return pull, pull * (pull + safety)


def pixel_sums(
    margin: Array, J: Array, white: Mask, sigma: Array | float, tau: Array | float
) -> tuple[Array, Array]:
    """What M pixels add to the downhill direction (K,), and to the Hessian (K, K)."""
    sign = np.where(white, 1, -1)
    pull, stiffness = pull_and_stiffness(sign * margin / sigma)
    rows = np.sqrt(tau / sigma**2 * stiffness)[:, None] * J
    return J.T @ (tau / sigma * sign * pull), rows.T @ rows
