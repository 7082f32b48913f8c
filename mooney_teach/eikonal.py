"""From slopes to depth: the eikonal equation |grad u| = slope, by first-order upwind differences."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array


def slope_from_brightness(image: ArrayLike) -> Array:
    """|grad z| = sqrt(1 / I^2 - 1) under frontal light (Eq. 2); NaN where the image (H, W) is black."""
    image = np.asarray(image, float)
    return np.sqrt(np.maximum(1 / np.where(image > 0, image, np.nan) ** 2 - 1, 0))


def upwind(a: Array, b: Array, slope: Array) -> Array:
    """The u with max(u - a, 0)^2 + max(u - b, 0)^2 = slope^2; one of a and b may be infinite."""
    gap = np.minimum(np.abs(a - b), slope)  # at a gap of `slope` the formula becomes min(a, b) + slope
    return np.minimum(a, b) + (gap + np.sqrt(2 * slope * slope - gap * gap)) / 2


def _checked(slope: ArrayLike, known: ArrayLike) -> tuple[Array, Array]:
    slope, known = np.asarray(slope, float), np.asarray(known, float)
    if slope.ndim != 2 or slope.shape != known.shape:
        raise ValueError(
            f"slope and known must have the same shape (H, W), not {slope.shape} and {known.shape}"
        )
    if (slope < 0).any():
        raise ValueError("slope is the length of a gradient, so it cannot be negative")
    if np.isinf(known).any():
        raise ValueError("known must be finite at the seeds and NaN elsewhere")
    if (np.isnan(known) | np.isnan(slope)).all():
        raise ValueError("there is no seed: known needs a finite value where slope is not NaN")
    return slope, known


def solve_eikonal(slope: ArrayLike, known: ArrayLike) -> Array:
    """Solve |grad u| = slope on a unit grid, rising from the known values.

    Fast marching settles the single lowest pixel of its front, which NumPy would do slowly. This settles
    the lower part of the front at once, and reopens any pixel that a later update lowers. Both stop at
    the same solution of the upwind equations.

    Parameters
    ----------
    slope : (H, W) array
        Zero or more. NaN is off the domain, and infinity is a wall.
    known : (H, W) array
        Heights at the seeds, which are kept as they are, and NaN elsewhere.

    Returns
    -------
    (H, W) array, NaN off the domain and wherever no seed can reach.

    Notes
    -----
    For depth from the heights of peaks, use ``-solve_eikonal(slope, -peaks)``.
    """
    slope, known = (np.pad(array, 1, constant_values=np.nan) for array in _checked(slope, known))
    shape, width = slope.shape, slope.shape[1]
    slope, known = slope.ravel(), known.ravel()
    seeds = ~np.isnan(known) & ~np.isnan(slope)
    free = np.isfinite(slope) & ~seeds
    u = np.where(seeds, known, np.inf)
    around = np.array([[-1], [1], [-width], [width]])
    stamp = np.empty(u.size, np.intp)

    def distinct(pixels: Array) -> Array:  # np.unique would sort
        stamp[pixels] = order = np.arange(pixels.size)
        return pixels.compress(stamp.take(pixels) == order)

    # a.take(indices) and a.compress(mask) are a[indices] and a[mask], but faster.
    front = np.flatnonzero(seeds)  # pixels that have fallen since their neighbours last looked
    while front.size:
        heights = u.take(front)
        middle = front.size * 2 // 3
        low = heights <= np.partition(heights, middle)[middle]
        near = (front.compress(low) + around).ravel()
        near = distinct(near.compress(free.take(near)))
        left, right, above, below = u.take(near + around)
        new = upwind(np.minimum(left, right), np.minimum(above, below), slope.take(near))
        lower = new < u.take(near)
        near = near.compress(lower)
        u[near] = new.compress(lower)
        front = distinct(np.concatenate([front.compress(~low), near]))
    return np.where(np.isinf(u), np.nan, u).reshape(shape)[1:-1, 1:-1]
