"""From a depth map to its picture: slopes, normals, Lambert's law and shadows.

Vectors have x to the right, y up and z toward the viewer. Depth is height toward the viewer, in pixels,
indexed ``[row, column]``, and NaN off the surface.
"""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Mask

FRONTAL = (0.0, 0.0, 1.0)


def unit(vectors: ArrayLike) -> Array:
    """Scale vectors, shaped (..., 3), to length 1."""
    vectors = np.asarray(vectors, float)
    return vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]


def light_from(side: float | Array, up: float | Array = 0.0) -> Array:
    """Unit vector toward a light that is `side` degrees to the right and `up` degrees above the viewer."""
    side, up = np.radians(side), np.radians(up)
    return np.array([np.sin(side) * np.cos(up), np.sin(up), np.cos(side) * np.cos(up)])


def as_light(light: ArrayLike) -> Array:
    """Check a direction toward the light, and return it as a unit vector."""
    light = np.asarray(light, float)
    if light.shape != (3,) or not np.isfinite(light).all() or not light.any():
        raise ValueError("light must be three finite numbers (x, y, z), not all zero")
    return unit(light)


def _derivative(depth: Array) -> Array:
    """Along the last axis: central where both neighbours exist, one-sided on the outline."""
    step = np.diff(depth, prepend=np.nan, append=np.nan)
    exists = np.isfinite(step)
    step[~exists] = 0
    sides = exists[..., 1:].astype(np.int8) + exists[..., :-1]
    return np.where(np.isfinite(depth), (step[..., 1:] + step[..., :-1]) / np.maximum(sides, 1), np.nan)


def gradient(depth: ArrayLike) -> tuple[Array, Array]:
    """Slopes of a depth map, by central differences at one pixel a step.

    Parameters
    ----------
    depth : (..., H, W) array

    Returns
    -------
    p, q : (..., H, W) arrays
        dz/dx and dz/dy, with y up. NaN off the surface.
    """
    depth = np.asarray(depth, float)
    if depth.ndim < 2:
        raise ValueError(f"depth must have shape (H, W), not {depth.shape}")
    return _derivative(depth), -_derivative(depth.swapaxes(-1, -2)).swapaxes(-1, -2)


def normals_from_slopes(p: Array, q: Array) -> Array:
    """Unit normals (..., 3) of a surface with slopes p = dz/dx and q = dz/dy."""
    return unit(np.stack([-p, -q, np.ones_like(p)], axis=-1))


def normals(depth: ArrayLike) -> Array:
    """Unit normals of a depth map, by central differences (one-sided on the outline).

    Parameters
    ----------
    depth : (H, W) array

    Returns
    -------
    (H, W, 3) array, NaN off the surface.
    """
    return normals_from_slopes(*gradient(depth))


def shadow_depth(depth: Array, light: ArrayLike) -> Array:
    """How far each point lies below the lowest ray that reaches it; positive in a cast shadow.

    Parameters
    ----------
    depth : (H, W) array
    light : (3,) array

    Returns
    -------
    (H, W) array in pixels, NaN off the surface.
    """
    x, y, z = as_light(light)
    if np.hypot(x, y) < 1e-6:
        return depth * 0 - 1e6 * z
    if abs(y) > abs(x):
        return shadow_depth(depth.T, (-y, -x, z)).T
    if x > 0:
        return shadow_depth(depth[:, ::-1], (-x, y, z))[:, ::-1]

    # The light is now on the left. Carry the roof of the shadow across, one column at a time.
    rows = np.arange(len(depth))
    abyss = np.nanmin(depth) - 1e4
    ground = np.nan_to_num(depth, nan=abyss)
    roof = np.full(depth.shape, abyss)
    for column in range(1, depth.shape[1]):
        blocker = np.maximum(roof[:, column - 1], ground[:, column - 1])
        roof[:, column] = np.interp(rows + y / x, rows, blocker, abyss, abyss) + z / x
    return roof - depth


def cast_shadow(depth: Array, light: ArrayLike) -> Mask:
    """Pixels (H, W) that another part of the surface hides from the light."""
    return shadow_depth(depth, light) > 0


def render(
    depth: Array,
    light: ArrayLike = FRONTAL,
    albedo: Array | float = 1.0,
    *,
    shadows: bool = False,
    ambient: float = 0.0,
) -> Array:
    """Picture of a matte surface under one distant light, by Lambert's law.

    Parameters
    ----------
    depth : (H, W) array
    light : (3,) array
        Direction toward the light.
    albedo : float or (H, W) array
    shadows : bool
        Add cast shadows. Attached shadows are always there.
    ambient : float
        Share of the light that comes from all round.

    Returns
    -------
    (H, W) array in [0, 1], black off the surface.
    """
    direct = np.maximum(normals(depth) @ as_light(light), 0)
    if shadows:
        direct *= np.clip(1 - shadow_depth(depth, light), 0, 1)  # a soft edge avoids staircases
    return np.nan_to_num(albedo * (ambient + (1 - ambient) * direct))


def angle_between(a: Array, b: Array) -> Array:
    """Angle in degrees between unit vectors (..., 3); NaN where either is NaN."""
    return np.degrees(np.arccos(np.clip(np.einsum("...i,...i", a, b), -1, 1)))


def angular_error(a: Array, b: Array, where: Mask | None = None) -> float:
    """Mean angle in degrees between two normal maps (H, W, 3), where both are defined."""
    angles = angle_between(a, b)
    return float(np.nanmean(angles if where is None else angles[where]))
