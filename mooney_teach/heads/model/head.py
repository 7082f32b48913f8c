"""One head before one camera: its picture, and how that picture changes with each unknown."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from scipy import sparse

from ...support.arrays import Array, Mask, single
from ...surfaces.raster import Coverage, rasterise, sunlit, vertex_normals
from ...surfaces.shading import unit
from ..pose import Camera, Pose
from .morphable import head_model

CAMERA_UNKNOWNS = 6  # three small turns, the logarithm of the scale, and a shift in x and y
ROWS_DOWN = single([1, -1])
XY, XYZ = np.eye(2, dtype=np.float32), np.eye(3, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Head:
    """K + E `coefficients` of the head model, seen by a `camera`.

    Together they are D = K + E + 6 unknowns.
    """

    coefficients: Array
    camera: Camera

    @cached_property
    def vertices(self) -> Array:
        """The mesh (V, 3), in the head's own millimetres."""
        return head_model().vertices(self.coefficients)

    @cached_property
    def points(self) -> Array:
        """Column, row and height (V, 3) of each vertex in the picture."""
        return self.camera.project(self.vertices)

    @cached_property
    def normals(self) -> Array:
        """Unit normals (V, 3), in the picture's axes."""
        return vertex_normals(self.vertices, head_model().triangles) @ single(self.camera.pose.rotation.T)

    @property
    def landmarks(self) -> Array:
        """The five landmarks (5, 2) in the picture."""
        return (head_model().to_landmarks @ self.points)[:, :2].astype(float)

    def coverage(self, shape: tuple[int, int], coarse: bool = False) -> Coverage:
        """What each pixel of a picture of this shape sees."""
        return rasterise(
            self.points, head_model().coarse_triangles if coarse else head_model().triangles, shape
        )

    def lit(self, light: Array) -> Array:
        """How much of a light (3,) reaches each vertex (V,), past the head's own shadows."""
        turned = self.vertices @ single(self.camera.pose.rotation.T)
        return sunlit(turned, self.normals, turned, head_model().coarse_triangles, light)

    def moved(self, step: Array) -> "Head":
        """This head, after a step (D,) in its unknowns."""
        change, (*turn, zoom, right, down) = step[:-CAMERA_UNKNOWNS], step[-CAMERA_UNKNOWNS:]
        left, _, right_vectors = np.linalg.svd(np.eye(3) + np.cross(np.eye(3), turn))  # the nearest rotation
        camera = self.camera
        pose = Pose.of(left @ right_vectors @ camera.pose.rotation)
        return Head(
            (self.coefficients + change).clip(*head_model().limits),
            Camera(pose, camera.scale * np.exp(zoom), camera.x + right, camera.y + down),
        )

    def seen_by(self, camera: Camera) -> "Head":
        """The same head before another camera."""
        return replace(self, camera=camera)


@cache
def _normal_modes() -> Array:
    """How the normals at the cage's points (C, 3, K + E) change with each coefficient, near the mean head."""
    model = head_model()
    cage_points, triangles = len(model.mean), model.coarse_triangles
    corners = model.mean_vertices[triangles]
    sums = np.zeros((cage_points, 3))
    np.add.at(
        sums, triangles, np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, None]
    )

    # A triangle's area vector grows by (the opposite edge) x (the step) when one of its corners takes a step.
    opposite = np.roll(corners, 1, axis=1) - np.roll(corners, -1, axis=1)
    owners, movers = np.repeat(triangles, 3, axis=1).ravel(), np.tile(triangles, 3).ravel()
    edges = (
        np.tile(opposite, (1, 3, 1)).reshape(-1, 3) / np.linalg.norm(sums, axis=1).clip(1e-3)[owners, None]
    )
    by_axis = [
        sparse.csr_array((single(part), (owners, movers))) @ model.smoothing[:cage_points] for part in edges.T
    ]
    modes = np.empty_like(model.modes)
    for axis in range(3):
        second, third = (axis + 1) % 3, (axis + 2) % 3
        modes[:, axis] = by_axis[second] @ model.modes[:, third] - by_axis[third] @ model.modes[:, second]
    normals = single(unit(sums + 1e-9))
    return modes - normals[:, :, None] * np.einsum("ci,cik->ck", normals, modes)[:, None]  # lengths stay 1


@cache
def normal_spread() -> Array:
    """About how far the normal at each of the cage's points (C,) differs from person to person."""
    modes = _normal_modes()[..., : head_model().identities]
    return np.sqrt(np.einsum("cik,cik->c", modes, modes)).clip(max=1)


class SurfacePoints:
    """M points on a head, each a mixture of vertices: the rows of `shares` (M, V) sum to 1."""

    def __init__(self, head: Head, shares: sparse.csr_array) -> None:
        self.head, self.shares = head, shares
        self.rotation = single(head.camera.pose.rotation)

    @classmethod
    def on_vertices(cls, head: Head, vertices: Array) -> "SurfacePoints":
        """One point on each of these vertices (M,)."""
        return cls(head, sparse.eye_array(len(head.vertices), format="csr", dtype=np.float32)[vertices])

    @classmethod
    def at(cls, head: Head, coverage: Coverage, where: Mask) -> tuple["SurfacePoints", tuple[Array, ...]]:
        """The points that a coarse coverage shows in a mask (H, W), and their rows and columns."""
        chosen = where.ravel()[coverage.pixels]
        corners, weights = coverage.corners[:, chosen].T, coverage.weights[:, chosen].T
        starts = np.arange(0, corners.size + 1, 3)
        shares = sparse.csr_array(
            (weights.ravel(), corners.ravel(), starts), (len(corners), len(head.vertices))
        )
        return cls(head, shares), np.unravel_index(coverage.pixels[chosen], coverage.shape)

    @cached_property
    def places(self) -> Array:
        """Where they are in the picture (M, 2)."""
        return self.shares @ self.head.points[:, :2]

    @cached_property
    def normals(self) -> Array:
        """Their unit normals (M, 3)."""
        return single(unit(self.shares @ self.head.normals))

    def mixed(self, values: Array) -> Array:
        """Values (C, ...) at the corners of the coarse triangles, carried to the points (M, ...)."""
        return _mixed(self.shares[:, : len(values)], values)

    def motion(self, along: Array = XY) -> Array:
        """The Jacobian (M, C, D) of their places, measured `along` C directions (C, 2) or (M, C, 2)."""
        model, camera = head_model(), self.head.camera
        modes = _mixed(self.shares @ model.smoothing, model.modes)
        turned = self.shares @ self.head.vertices @ self.rotation.T
        by_turn = np.cross(XYZ, turned[:, None]).swapaxes(1, 2)
        to_pixels = single(along * camera.scale * ROWS_DOWN)
        by_shape, by_zoom = to_pixels @ self.rotation[:2] @ modes, to_pixels @ turned[:, :2, None]
        by_shift = np.broadcast_to(single(along), (*by_zoom.shape[:2], 2))
        return np.dstack([by_shape, to_pixels @ by_turn[:, :2], by_zoom, by_shift])

    def turning(self, along: Array = XYZ) -> Array:
        """The Jacobian (M, C, D) of their normals, measured `along` C directions (C, 3) or (M, C, 3)."""
        by_shape = single(along) @ self.rotation @ self.mixed(_normal_modes())
        by_turn = single(along) @ np.cross(XYZ, self.normals[:, None]).swapaxes(1, 2)
        return np.dstack([by_shape, by_turn, np.zeros_like(by_turn)])


def _mixed(shares: sparse.csr_array, modes: Array) -> Array:
    return (shares @ modes.reshape(len(modes), -1)).reshape(shares.shape[0], *modes.shape[1:])
