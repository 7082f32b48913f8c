"""From a depth map to its picture: slopes, normals, Lambert's law and shadows.

Vectors have x to the right, y up and z toward the viewer. Depth is height toward the viewer, in pixels,
indexed ``[row, column]``, and NaN off the surface.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..support.arrays import Array, Mask
from ..support.checks import (
    as_depth,
    as_grid,
    as_light,
    as_mask,
    as_normals,
    as_number,
    as_numbers,
    as_switch,
)

FRONTAL = (0.0, 0.0, 1.0)
GAMMA = 2.2  # a camera stores light to the power 1 / GAMMA
BRIGHTEST = 20  # a recovered albedo is known only up to a factor, so it may pass 1, but not as bytes do


def unit(vectors: ArrayLike) -> Array:
    """Scale vectors, shaped (..., 3), to length 1."""
    vectors = np.asarray(vectors, float)
    return vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]


def light_from(side: float | Array, up: float | Array = 0.0) -> Array:
    """Unit vector (3,) toward a light that is `side` degrees to the right and `up` degrees above the viewer.

    Parameters
    ----------
    side, up : float or array
        Arrays of angles give (3, ...) vectors.

    Examples
    --------
    >>> light_from(30).round(2)
    array([0.5 , 0.  , 0.87])
    """
    side, up = (np.radians(as_numbers(angle, "side and up"), dtype=float) for angle in (side, up))
    if not (np.isfinite(side).all() and np.isfinite(up).all()):
        raise ValueError("side and up must be finite angles")
    if side.ndim and up.ndim and side.shape != up.shape:
        raise ValueError(f"side and up must have one shape, not {side.shape} and {up.shape}")
    side, up = np.broadcast_arrays(side, up)
    return np.array([np.sin(side) * np.cos(up), np.sin(up), np.cos(side) * np.cos(up)])


def light_angles(light: Array) -> Array:
    """The two angles (2,), in degrees, that `light_from` turns into this unit vector (3,)."""
    return np.degrees([np.arctan2(light[0], light[2]), np.arcsin(np.clip(light[1], -1, 1))])


def light_turns(angles: Array) -> Array:
    """How the light's unit vector changes (3, 2) with a degree of each of its two `angles` (2,)."""
    return np.transpose(
        [light_from(*(angles + half)) - light_from(*(angles - half)) for half in np.eye(2) / 2]
    )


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
    depth : (H, W) array

    Returns
    -------
    p, q : (H, W) arrays
        dz/dx and dz/dy, with y up. NaN off the surface.
    """
    depth = as_depth(depth)
    return _derivative(depth), -_derivative(depth.T).T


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

    Examples
    --------
    >>> ramp = np.array([[0, 1], [0, 1]])  # it rises to the right, so it faces left
    >>> print(normals(ramp)[0, 0, [0, 2]].round(2))
    [-0.71  0.71]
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
    abyss = np.nanmin(depth, initial=0) - 1e4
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
    depth: ArrayLike,
    light: ArrayLike = FRONTAL,
    albedo: ArrayLike = 1.0,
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

    Examples
    --------
    >>> render(np.zeros((1, 2)), light_from(60))
    array([[0.5, 0.5]])
    """
    depth, albedo = as_depth(depth), as_numbers(albedo, "albedo")
    ambient = as_number(ambient, "ambient", 0, 1)
    if albedo.ndim:
        as_grid(albedo, "albedo", depth.shape)
    if (albedo < 0).any() or (albedo > BRIGHTEST).any():
        raise ValueError("albedo is the share of light that is reflected, so its scale is 0 to 1")
    direct = np.maximum(normals(depth) @ as_light(light), 0)
    if as_switch(shadows, "shadows"):
        direct *= np.clip(1 - shadow_depth(depth, light), 0, 1)  # a soft edge avoids staircases
    return np.nan_to_num(albedo * (ambient + (1 - ambient) * direct))


def angle_between(a: Array, b: Array) -> Array:
    """Angle in degrees between unit vectors (..., 3); NaN where either is NaN."""
    return np.degrees(np.arccos(np.clip(np.einsum("...i,...i", a, b), -1, 1)))


def angular_error(a: ArrayLike, b: ArrayLike, where: ArrayLike | None = None) -> float:
    """Mean angle in degrees between two normal maps (H, W, 3), where both are defined.

    Parameters
    ----------
    a, b : (H, W, 3) arrays
    where : (H, W) bool array, optional
        The pixels that count.

    Examples
    --------
    >>> round(angular_error(normals([[0, 1]]), normals([[0, 0]])))
    45
    """
    a, b = as_normals(a, "a"), as_normals(b, "b")
    if a.shape != b.shape and a.ndim > 1 and b.ndim > 1:
        raise ValueError(f"the two normal maps must have one shape, not {a.shape} and {b.shape}")
    angles = angle_between(a, b)
    counted = (
        np.isfinite(angles) if where is None else np.isfinite(angles) & as_mask(where, "where", angles.shape)
    )
    if not counted.any():
        raise ValueError("there is no pixel at which both normals are defined")
    return float(angles[counted].mean())
