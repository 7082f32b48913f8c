"""From a mesh to a depth map."""

import numpy as np
from scipy import ndimage

from mooney_teach.arrays import Array
from mooney_teach.faces.frame import MASK, SHAPE
from mooney_teach.shading import unit

SUPERSAMPLE = 2
STEEPEST = 3.5


def rasterise(vertices: Array, triangles: Array, values: Array) -> Array:
    """Depth and `values` (V, C) of the nearest surface, on a grid finer than the frame; NaN off it."""
    shape = np.array(SHAPE) * SUPERSAMPLE
    points = (vertices[:, 0] + 1j * vertices[:, 1] + 0.5 + 0.5j) * SUPERSAMPLE - 0.5 - 0.5j
    corners = points[triangles.T]
    area = ((corners[1] - corners[0]).conj() * (corners[2] - corners[0])).imag
    left, top = (np.ceil(part.min(axis=0)).clip(0).astype(int) for part in (corners.real, corners.imag))
    width = (np.floor(corners.real.max(axis=0)).clip(max=shape[1] - 1).astype(int) - left + 1).clip(0)
    height = (np.floor(corners.imag.max(axis=0)).clip(max=shape[0] - 1).astype(int) - top + 1).clip(0)

    # List every pixel in the bounding box of every triangle that faces the camera.
    counts = width * height * (area < 0)
    owner = np.repeat(np.arange(len(triangles)), counts)
    row, column = np.divmod(np.arange(counts.sum()) - (np.cumsum(counts) - counts)[owner], width[owner])
    row, column = row + top[owner], column + left[owner]
    spokes = corners[:, owner] - (column + 1j * row)
    weights = (spokes[[1, 2, 0]].conj() * spokes[[2, 0, 1]]).imag / area[owner]
    hit = (weights >= -1e-9).all(axis=0)
    carried = np.column_stack([vertices[:, 2], values])[triangles[owner[hit]]]
    samples = np.einsum("kn,nkc->nc", weights[:, hit], carried)

    pixel = (row * shape[1] + column)[hit]
    order = np.argsort(-samples[:, 0])
    nearest = order[np.unique(pixel[order], return_index=True)[1]]
    picture = np.full((shape.prod(), samples.shape[1]), np.nan)
    picture[pixel[nearest]] = samples[nearest]
    return picture.reshape(*shape, -1)


def shrink(fine: Array) -> Array:
    """Average a supersampled picture down to the frame."""
    return fine.reshape(SHAPE[0], SUPERSAMPLE, SHAPE[1], SUPERSAMPLE, *fine.shape[2:]).mean(axis=(1, 3))


def depth_map(fine: Array) -> Array:
    """Frame depth with the lips closed, no cliffs, and all of the frame's MASK covered."""
    outline = ndimage.binary_opening(ndimage.binary_fill_holes(np.isfinite(shrink(fine))), iterations=2)
    depth = np.nan_to_num(fine, nan=-300)
    depth = shrink(np.maximum(depth, ndimage.grey_closing(depth, size=(4, 1)) - 1))
    cone = -STEEPEST * np.hypot(*np.mgrid[-2:3, -2:3])
    for _ in range(8):
        depth = ndimage.grey_dilation(depth, structure=cone)
    return np.where(outline | MASK, ndimage.gaussian_filter(depth, 0.5), np.nan)


def vertex_normals(vertices: Array, triangles: Array) -> Array:
    """Unit normals (V, 3), with y up."""
    a, b, c = (vertices * [1, -1, 1])[triangles.T]
    facets = np.repeat(np.cross(b - a, c - a), 3, axis=0)
    sums = [np.bincount(triangles.ravel(), part, len(vertices)) for part in facets.T]
    return unit(np.column_stack(sums) + [0, 0, 1e-12])
