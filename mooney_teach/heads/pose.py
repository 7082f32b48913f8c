"""Where a head is in a picture, and which way it is turned."""

from dataclasses import dataclass

import numpy as np

from ..faces.frame import Alignment
from ..support.arrays import Array, single
from ..surfaces.pose import Pose

__all__ = ["Camera", "Pose"]


@dataclass(frozen=True)
class Camera:
    """A distant view of a head, whose centre falls on the pixel (`x`, `y`) at `scale` pixels a millimetre."""

    pose: Pose
    scale: float
    x: float
    y: float

    def moved(self, alignment: Alignment) -> "Camera":
        """The same view, after its picture is shifted, turned and scaled."""
        x, y = alignment.to_image(np.array([self.x, self.y])).tolist()
        return Camera(Pose.of(alignment.rotation @ self.pose.rotation), self.scale * alignment.scale, x, y)

    def project(self, vertices: Array) -> Array:
        """From a head's millimetres (V, 3) to column, row and height toward the viewer, in pixels."""
        to_pixels = self.scale * self.pose.rotation.T * [1, -1, 1]  # rows run down
        return vertices @ to_pixels.astype(np.float32) + single([self.x, self.y, 0])
