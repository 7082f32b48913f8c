"""Other surfaces with the same two-tone image as a face: its smooth twin (Fig. 3), and its lookalikes."""

import numpy as np
from numpy.typing import ArrayLike

from ..pictures.images import transition_curve
from ..support.arrays import Array
from ..support.checks import as_depth, as_grid, as_light, as_mask, as_number, as_switch
from ..support.progress import Progress, checked, text_bar
from ..support.threads import one_thread
from ..surfaces.shading import FRONTAL, render
from .admm import admm
from .boundary import boundary_conditions, outline
from .rules import brightness_limits, lookalike_rules, twin_rules

MAX_PIXELS = 300_000


@one_thread()
def ambiguous_twin(
    depth: ArrayLike,
    threshold: float,
    fixed: ArrayLike | None = None,
    curve_only: bool = False,
    progress: Progress = text_bar,
    *,
    light: ArrayLike = FRONTAL,
    like: ArrayLike | None = None,
) -> Array:
    """Another surface with the same two-tone image: a smoother one, or one that is `like` someone else.

    Parameters
    ----------
    depth : (H, W) array
        NaN off the surface, which may have up to 300,000 pixels.
    threshold : float
        Between 0 and 1. A pixel is white where n . light is at least this.
    fixed : (H, W) bool array, optional
        Where depth is held, besides the outline. By default, at the peaks and pits.
    curve_only : bool
        Constrain the brightness only on the transition curve, as the paper does. Other pixels may then
        change tone.
    light : (3,) array
        Direction toward the lamp under which the two images agree. Cast shadows are left out.
    like : (H, W) array, optional
        Another depth map, lined up with the first. It is bent as little as possible, and no height is held.

    Returns
    -------
    (H, W) array, on the pixels that `depth` and any `like` both cover
        A few pixels on a held outline may change tone, where they were all but on the threshold.

    Examples
    --------
    >>> from mooney_teach import render
    >>> y, x = np.mgrid[-15:16, -15:16]
    >>> hill = 9 * np.exp(-(x**2 + y**2) / 60)
    >>> twin = ambiguous_twin(hill, 0.85, progress=iter)
    >>> np.array_equal(render(twin) >= 0.85, render(hill) >= 0.85), np.allclose(twin, hill, atol=0.1)
    (True, False)
    """
    depth, threshold, light = as_depth(depth), as_number(threshold, "threshold"), as_light(light)
    like = None if like is None else as_depth(as_grid(like, "like", depth.shape), "like")
    surface = np.isfinite(depth if like is None else depth + like)
    if not 0 < threshold < 1:
        raise ValueError(f"threshold must lie strictly between 0 and 1, not {threshold}")
    if surface.sum() > MAX_PIXELS:
        raise ValueError(f"the surface has over {MAX_PIXELS:,} pixels; shrink it first")
    if like is not None and fixed is not None:
        raise ValueError("give fixed or like, and not both: a lookalike is told no true height")
    fixed = boundary_conditions(depth) if fixed is None else as_mask(fixed, "fixed", depth.shape)
    if not (surface & ~outline(depth) & ~fixed).any():
        raise ValueError("the surface has no pixel that is free to move")

    grey = render(depth, light)
    limits = brightness_limits(grey[surface] >= threshold, threshold)
    if as_switch(curve_only, "curve_only"):
        curve = transition_curve(grey >= threshold, surface)[surface]
        limits = np.where(curve, grey[surface], -np.inf), np.where(curve, grey[surface], np.inf)
    if like is None:
        rules = twin_rules(depth, fixed, limits, light)
    else:
        rules = lookalike_rules(np.where(surface, like, np.nan), limits, light)
    twin = np.full(depth.shape, np.nan)
    twin[surface] = admm(np.where(rules.free, 0, depth[surface]), rules, checked(progress))
    return twin
