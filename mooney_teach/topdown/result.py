"""What the frontal methods return: a depth map in the face frame."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..faces.frame import Alignment
from ..faces.reconstruction import Reconstruction, agreement, to_unit_length
from ..pictures.images import as_colours
from ..support.arrays import Array, extend
from ..support.threads import one_thread
from ..surfaces.meshes import depth_file
from ..surfaces.pose import Pose
from ..surfaces.shading import normals, render
from .observation import Observation


@dataclass(frozen=True, eq=False, repr=False)
class FrontalFace(Reconstruction):
    """A face that looks at the camera.

    Attributes
    ----------
    heights, prior_heights : (160, 128) arrays
        The depth map after the method looked at the image, and before.
    observation : Observation
        The image as the method saw it.
    """

    heights: Array
    prior_heights: Array
    observation: Observation
    find_albedo: Callable[[], Array] | None = None

    @property
    def two_tone(self) -> bool:
        return self.observation.two_tone

    @property
    def depth(self) -> Array:
        return self.heights

    @property
    def pose(self) -> Pose:
        return Pose.of(self.observation.alignment.rotation)

    @property
    def landmarks(self) -> Array:
        return self.observation.alignment.to_image(self.observation.landmarks)

    @property
    def prior(self) -> "FrontalFace":
        return FrontalFace(self.method, self.light, self.prior_heights, self.prior_heights, self.observation)

    @cached_property
    def albedo(self) -> Array | None:
        """Albedo (160, 128) up to one factor, solved when first asked for. CSH gives none."""
        with one_thread():
            return self.find_albedo() if self.find_albedo else None

    @cached_property
    def fit(self) -> float:
        # KB's albedo could copy any picture, so only the shading counts.
        return self._agreement(render(self.depth, self.light @ self.observation.alignment.rotation))

    def _agreement(self, brightness: Array) -> float:
        seen = self.observation.seen & np.isfinite(brightness)
        return agreement(brightness[seen], self.observation.white[seen])

    def normals_in_image(self) -> Array:
        alignment = self.observation.alignment
        return to_unit_length(
            alignment.push(normals(self.depth) @ alignment.rotation.T, self.observation.image_shape)
        )

    def file(self, file_type: str, texture: ArrayLike | None = None) -> bytes:
        if texture is None:
            return depth_file(self.depth, file_type)
        photo = as_colours(texture, "texture", self.observation.image_shape)
        alignment = Alignment.resizing(self.observation.image_shape, photo.shape).after(
            self.observation.alignment
        )
        return depth_file(
            self.depth, file_type, extend(np.dstack([alignment.pull(photo[..., k]) for k in range(3)]))
        )
