"""From triangles to pixels: which point of a mesh each pixel sees, and which points a lamp reaches."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import ndimage

from ..support.arrays import Array

BATCH = 50_000  # pixels that are tested at a time; all of a large picture's at once would take 100 MB


@dataclass(frozen=True, eq=False)
class Coverage:
    """The point of a mesh behind each of the P pixels that it covers.

    Attributes
    ----------
    shape : (H, W)
    pixels : (P,) array of indices into the flattened picture
    corners, weights : (3, P) arrays
        The vertices of the triangle that a pixel sees, and their shares in its point.
    """

    shape: tuple[int, int]
    pixels: Array
    corners: Array
    weights: Array

    def picture(self, values: Array, ground: float = np.nan) -> Array:
        """Spread values at the vertices, (V,) or (V, C), over the picture, (H, W) or (H, W, C)."""
        columns = values.reshape(len(values), -1).astype(np.float32)
        flat = np.full((self.shape[0] * self.shape[1], columns.shape[1]), ground, np.float32)
        flat[self.pixels] = sum(
            columns.take(corner, axis=0) * weight[:, None]
            for corner, weight in zip(self.corners, self.weights)
        )
        return flat.reshape(*self.shape, *values.shape[1:])


def rasterise(points: Array, triangles: Array, shape: tuple[int, int]) -> Coverage:
    """Find the nearest triangle that faces the viewer, at every pixel.

    Parameters
    ----------
    points : (V, 3) array
        Column, row, and height toward the viewer.
    triangles : (T, 3) array
        Vertex numbers, anticlockwise as the viewer sees a front face.
    shape : (H, W)
    """
    x, y, z = np.ascontiguousarray(points.T, np.float32)
    xs, ys = x.take(triangles.T), y.take(triangles.T)
    area = (xs[2] - xs[0]) * (ys[1] - ys[0]) - (xs[1] - xs[0]) * (ys[2] - ys[0])
    left, top = np.ceil(xs.min(axis=0)).clip(0), np.ceil(ys.min(axis=0)).clip(0)
    width = np.floor(xs.max(axis=0)).clip(max=shape[1] - 1) - left + 1
    height = np.floor(ys.max(axis=0)).clip(max=shape[0] - 1) - top + 1
    drawn = np.flatnonzero((area > 1e-9) & (width > 0) & (height > 0))

    counts = (width * height).take(drawn).astype(int)

    def covered(batch: slice) -> tuple[Array, Array, Array, Array]:
        """The pixels inside some of the triangles, with their corners, weights and heights."""
        # List every pixel in the bounding box of every triangle.
        sizes = counts[batch]
        owner = np.repeat(drawn[batch], sizes)
        place_in_box = (np.arange(len(owner)) - np.repeat(sizes.cumsum() - sizes, sizes)).astype(np.float32)
        down = np.floor((place_in_box + 0.5) / width.take(owner))
        row, column = top.take(owner) + down, left.take(owner) + place_in_box - down * width.take(owner)

        # A corner's weight is the area that the pixel makes with the other two. All are positive inside.
        dx, dy = xs.take(owner, axis=1) - column, ys.take(owner, axis=1) - row
        weights = np.stack([dx[k - 1] * dy[k - 2] - dx[k - 2] * dy[k - 1] for k in range(3)])
        inside = np.flatnonzero(weights.min(axis=0) >= 0)
        weights = weights.take(inside, axis=1)
        weights /= weights.sum(axis=0).clip(1e-12)
        corners = triangles.take(owner.take(inside), axis=0).T
        pixels = row.take(inside).astype(int) * shape[1] + column.take(inside).astype(int)
        return pixels, corners.astype(np.int32), weights, (z.take(corners) * weights).sum(axis=0)

    ends = [0, *np.searchsorted(counts.cumsum(), np.arange(BATCH, counts.sum(), BATCH)), len(drawn)]
    batches = (covered(slice(start, end)) for start, end in pairwise(ends))
    pixels, corners, weights, heights = (np.concatenate(part, axis=-1) for part in zip(*batches))
    highest = np.full(shape[0] * shape[1], -np.inf, heights.dtype)
    np.maximum.at(highest, pixels, heights)
    seen = np.flatnonzero(heights == highest.take(pixels))
    return Coverage(shape, pixels.take(seen), corners.take(seen, axis=1), weights.take(seen, axis=1))


def vertex_normals(vertices: Array, triangles: Array) -> Array:
    """Unit normals (V, 3): the mean of the triangles round each vertex, weighted by area."""
    a, b, c = (vertices.take(corner, axis=0) for corner in triangles.T)
    facets = np.cross(b - a, c - a)
    sums = np.column_stack(
        [np.bincount(triangles.ravel(), np.repeat(part, 3), len(vertices)) for part in facets.T]
    )
    return (sums / np.sqrt(np.einsum("vi,vi->v", sums, sums)).clip(1e-12)[:, None]).astype(np.float32)


def sunlit(
    points: Array, normals: Array, vertices: Array, triangles: Array, light: Array, step: float = 2.5
) -> Array:
    """How much of a distant light reaches each point, from 0 to 1, past a mesh that casts shadows.

    The lamp takes a picture of the mesh. A point is lit when nothing in that picture stands before it.

    Parameters
    ----------
    points, normals : (P, 3) arrays, in millimetres
    vertices, triangles : (V, 3) and (T, 3) arrays
    light : (3,) unit vector
    step : float
        Millimetres to one of the lamp's pixels. Shadows come out about that much too small.
    """
    size = round(320 / step)
    right = np.cross([0.01, 1, 0], light)
    right /= np.linalg.norm(right)
    axes = np.column_stack([right, np.cross(right, light), light]).astype(np.float32) / step
    from_lamp = vertices @ axes + size / 2
    roof = rasterise(from_lamp, triangles, (size, size)).picture(from_lamp[:, 2], ground=-1e4)
    # Lift each point off its own surface, which would otherwise shade it in stripes.
    column, row, height = ((points + 0.6 * step * normals) @ axes + size / 2).T
    gap = height - ndimage.map_coordinates(roof, [row, column], order=1, cval=-1e4)
    return (1.3 + gap).clip(0, 1)
