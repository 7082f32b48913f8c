"""A smooth impostor for a face, with the same two-tone image under frontal light (Fig. 3).

It minimises bending energy, holding the depth at some pixels, with each slope kept on the right side of
the threshold. The method is ADMM: alternate a linear solve for depth with a projection of the slopes.
"""

from collections import deque
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage, sparse

from ..arrays import Array, Mask, extend
from ..eikonal import slope_from_brightness
from ..grid import factorise, laplacian, slope_matrices
from ..images import transition_curve
from ..progress import Progress, text_bar
from ..shading import gradient, render
from ..threads import one_thread

MAX_PIXELS = 300_000
PENALTIES = np.repeat([0.03, 0.3, 3, 30, 300], 36)  # soft at first, so that the shape can travel far
MARGIN = 0.04  # slopes keep this far from the threshold, so that rounding flips no pixel


def outline(depth: Array) -> Mask:
    """Pixels (H, W) on the edge of the surface."""
    surface = np.isfinite(depth)
    return surface & ~ndimage.binary_erosion(surface)


def peaks(depth: Array, size: int = 3) -> Mask:
    """Pixels (H, W) that are highest in the `size` x `size` square round them; one of each level top."""
    heights = np.nan_to_num(depth, nan=-np.inf)
    tops, _ = ndimage.label(
        np.isfinite(depth) & (heights == ndimage.maximum_filter(heights, size)), np.ones((3, 3))
    )
    first = np.zeros(depth.shape, bool)
    first.flat[np.unique(tops, return_index=True)[1]] = True
    return first & (tops > 0)


def extrema(depth: Array) -> Array:
    """Rows and columns (M, 2) of the main peaks and pits inside the outline, the most pointed first."""
    found = np.argwhere((peaks(depth, 9) | peaks(-depth, 9)) & ~outline(depth))
    prominence = np.abs(extend(depth) - ndimage.gaussian_filter(extend(depth), 8))
    return found[np.argsort(-prominence[tuple(found.T)], kind="stable")]


def boundary_conditions(depth: Array, count: int | None = None) -> Mask:
    """The outline, and the first `count` extrema (all by default) with neighbours that keep them level."""
    points = np.zeros(depth.shape, bool)
    points[tuple(extrema(depth)[:count].T)] = True
    return outline(depth) | (ndimage.binary_dilation(points) & np.isfinite(depth))


def _allowed_slopes(depth: Array, threshold: float, curve_only: bool) -> tuple[Array, Array]:
    """The least and greatest |grad z| (N,) that each pixel of the surface may have."""
    surface, white = np.isfinite(depth), render(depth) >= threshold
    limit = slope_from_brightness(threshold)
    if curve_only:
        curve = transition_curve(white, surface)[surface]
        slope = np.hypot(*gradient(depth))[surface]
        return np.where(curve, slope, 0), np.where(curve, slope, np.inf)
    white = white[surface]
    return np.where(white, 0, limit * (1 + MARGIN)), np.where(white, limit * (1 - MARGIN), np.inf)


def twin_steps(
    depth: ArrayLike,
    threshold: float,
    fixed: Mask | None = None,
    curve_only: bool = False,
    progress: Progress = text_bar,
) -> Iterator[Array]:
    """The depth map (H, W) after each iteration of `ambiguous_twin`, which describes the arguments."""
    depth = np.asarray(depth, float)
    surface = np.isfinite(depth)
    if depth.ndim != 2 or np.isinf(depth).any():
        raise ValueError("depth must be an (H, W) array, finite on the surface and NaN off it")
    if not 0 < threshold < 1:
        raise ValueError(f"threshold must lie strictly between 0 and 1, not {threshold}")
    if surface.sum() > MAX_PIXELS:
        raise ValueError(f"the surface has over {MAX_PIXELS:,} pixels; shrink it first")
    free = surface & ~outline(depth) & ~(boundary_conditions(depth) if fixed is None else fixed)
    if not free.any():
        raise ValueError("the surface has no pixel that is free to move")

    least, most = _allowed_slopes(depth, threshold, curve_only)
    start = np.array(gradient(depth))[:, surface]
    bending = laplacian(surface)[~outline(depth)[surface]]
    # The unknown is the change of depth at the free pixels.
    bend, tilt = bending[:, free[surface]], sparse.vstack(slope_matrices(surface), "csr")[:, free[surface]]
    relax = -bend.T @ (bending @ depth[surface])

    slopes, debt, last = start, np.zeros_like(start), 0.0
    for penalty in progress(PENALTIES):
        if penalty != last:
            solve = factorise(bend.T @ bend + penalty * tilt.T @ tilt)
            debt, last = debt * last / penalty, penalty
        wanted = slopes + debt
        length = np.hypot(*wanted) + 1e-12
        allowed = wanted * (length.clip(least, most) / length)  # keep the direction, mend the length
        debt = wanted - allowed
        change = solve(relax + penalty * (tilt.T @ (allowed - debt - start).ravel()))
        slopes = start + (tilt @ change).reshape(2, -1)
        twin = depth.copy()
        twin[free] += change
        yield twin


@one_thread()
def ambiguous_twin(
    depth: ArrayLike,
    threshold: float,
    fixed: Mask | None = None,
    curve_only: bool = False,
    progress: Progress = text_bar,
) -> Array:
    """A smoother surface with the same two-tone image under frontal light.

    Parameters
    ----------
    depth : (H, W) array
        NaN off the surface, which may have up to 300,000 pixels.
    threshold : float
        Between 0 and 1. A pixel is white where the z of its normal is at least this.
    fixed : (H, W) bool array, optional
        Where depth is held, besides the outline. By default, at the peaks and pits.
    curve_only : bool
        Constrain the slope only on the transition curve, as the paper does. Other pixels may then
        change tone.

    Returns
    -------
    (H, W) array
    """
    return deque(twin_steps(depth, threshold, fixed, curve_only, progress), maxlen=1)[0]
