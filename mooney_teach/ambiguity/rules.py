"""What a twin must obey: any given heights, and each pixel's brightness on its own side of the threshold."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..support.arrays import Array, Mask
from ..surfaces.grid import laplacian, slope_matrices
from .boundary import outline

CLEARANCE = np.radians(1)  # each normal keeps so far from the threshold, so that none is left balanced on it
ANCHOR = 0.03  # a lookalike's weak pull toward its own heights, which pins what bending leaves free


@dataclass(frozen=True, eq=False, repr=False)
class Rules:
    """The rules for a surface ``base + z`` of N heights, in which z should bend little.

    Attributes
    ----------
    L : sparse array
        ``L @ z`` lists the bendings.
    D : (2 M, N) sparse array
        ``D @ z`` is the M slopes in x, and then those in y.
    free : (N,) bool array
        The heights that may change.
    least, most : (M,) arrays
        Limits on each brightness, under the `light` (3,).
    base : (N,) array
    """

    L: sparse.csr_array
    D: sparse.csr_array
    free: Mask
    least: Array
    most: Array
    light: Array
    base: Array


def brightness_limits(white: Mask, threshold: float) -> tuple[Array, Array]:
    """The least and the most (M,) that pixels with these tones (M,) may have."""
    angle = np.arccos(threshold)
    lighter, darker = np.cos(max(angle - CLEARANCE, 0)), np.cos(angle + CLEARANCE)
    return np.where(white, lighter, -np.inf), np.where(white, np.inf, darker)


def twin_rules(depth: Array, fixed: Mask, limits: tuple[Array, Array], light: Array) -> Rules:
    """For the smoothest surface that keeps the outline and the `fixed` pixels (H, W) of a depth map."""
    surface = np.isfinite(depth)
    inner, D = ~outline(depth)[surface], sparse.vstack(slope_matrices(surface), "csr")
    return Rules(laplacian(surface)[inner], D, inner & ~fixed[surface], *limits, light, np.zeros(len(inner)))


def lookalike_rules(like: Array, limits: tuple[Array, Array], light: Array) -> Rules:
    """For the smoothest change of a depth map (H, W). No height is given."""
    surface = np.isfinite(like)
    L = sparse.vstack([laplacian(surface), ANCHOR * sparse.eye_array(surface.sum())], "csr")
    D = sparse.vstack(slope_matrices(surface), "csr")
    return Rules(L, D, np.ones(surface.sum(), bool), *limits, light, like[surface].astype(float))
