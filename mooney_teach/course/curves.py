"""The transition curve as a line through the picture, to a fraction of a pixel."""

import numpy as np
from scipy import ndimage
from skimage.measure import find_contours

from ..support.arrays import Array
from ..surfaces.shading import gradient, render


def _pieces(image: Array, brightness: float) -> list[Array]:
    return [piece[:, ::-1] for piece in find_contours(image, brightness)]


def isophote(image: Array, brightness: float) -> Array:
    """Points (M, 2), as (column, row), where an (H, W) image has this brightness.

    A row of NaN follows each piece, which lifts the pen when they are drawn. NaN pixels are left out.
    """
    gap = np.full((1, 2), np.nan)
    return np.vstack([np.vstack([piece, gap]) for piece in _pieces(image, brightness)] or [gap])


def true_wire(depth: Array, threshold: float, count: int = 361) -> tuple[Array, Array, Array]:
    """The longest closed transition curve of a clay surface under frontal light, in 3D.

    Parameters
    ----------
    depth : (H, W) array
    threshold : float
    count : int
        How many points to space evenly along it. The last is the first again.

    Returns
    -------
    points : (count, 2) array of x and y, which are the column and minus the row
    gradients : (count, 2) array
    heights : (count,) array
    """
    pieces = _pieces(np.where(np.isfinite(depth), render(depth), np.nan), threshold)
    loops = [piece for piece in pieces if np.array_equal(piece[0], piece[-1])]
    if not loops:
        raise ValueError(f"no transition curve closes at the threshold {threshold}: try another")
    loop = max(loops, key=len)
    walked = np.append(0, np.linalg.norm(np.diff(loop, axis=0), axis=1).cumsum())
    column, row = (np.interp(np.linspace(0, walked[-1], count), walked, part) for part in loop.T)
    heights, z_x, z_y = (
        ndimage.map_coordinates(np.nan_to_num(field), [row, column], float, order=1)
        for field in (depth, *gradient(depth))
    )
    return np.column_stack([column, -row]), np.column_stack([z_x, z_y]), heights
