"""A small picture round a fitted head, in which it is quick to draw however large the photograph is."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from ...faces.frame import Alignment
from ...support.arrays import Array, Mask
from ...surfaces.raster import Coverage
from ..model.head import Head

FINEST = 2.0  # pixels a millimetre; a larger picture is interpolated
MARGIN = 16  # millimetres of ground round the head
RIM = 14  # millimetres inside the outline, within which a pixel may really be ground


@dataclass(frozen=True, eq=False)
class Canvas:
    """A `head` in a picture of `shape` (h, w), and the `placing` of that picture in the image."""

    head: Head
    shape: tuple[int, int]
    placing: Alignment
    image_shape: tuple[int, int]

    @classmethod
    def round(cls, head: Head, image_shape: tuple[int, int], scale: float | None = None) -> "Canvas":
        """A canvas of `scale` pixels a millimetre. By default it has the image's own, up to FINEST."""
        step = head.camera.scale / (scale or min(head.camera.scale, FINEST))
        places, margin = head.points[:, :2], MARGIN * head.camera.scale
        placing = Alignment(step, complex(*np.floor(places.min(axis=0) - margin)))
        width, height = np.ceil(placing.to_frame(places.max(axis=0) + margin)).astype(int).tolist()
        return cls(head.seen_by(head.camera.moved(placing.inverse)), (height, width), placing, image_shape)

    @cached_property
    def coverage(self) -> Coverage:
        """What each pixel sees."""
        return self.head.coverage(self.shape)

    @cached_property
    def covered(self) -> Mask:
        """Pixels (h, w) on the head."""
        return np.isfinite(self.draw(self.head.points[:, 2]))

    def draw(self, values: Array) -> Array:
        """Values (V,) or (V, C) at the vertices, as a picture with NaN off the head."""
        return self.coverage.picture(values)

    def blurred(self, picture: Array, millimetres: float) -> Array:
        """A picture (h, w) or (h, w, C), blurred among its pixels that are not NaN."""
        known, sigma = np.isfinite(picture), millimetres * self.head.camera.scale
        total, weight = (
            ndimage.gaussian_filter(values.astype(np.float32), sigma, axes=(0, 1))
            for values in (np.where(known, picture, 0), known)
        )
        return np.where(known, total / weight.clip(1e-6), np.nan)

    def from_frame(self, picture: Array, alignment: Alignment) -> Array:
        """A picture (m, n), which `alignment` places in the image, on the canvas; NaN beyond its edge."""
        return alignment.inverse.after(self.placing).pull(picture, self.shape)

    def to_image(self, picture: Array) -> Array:
        """A picture (h, w) or (h, w, C) on the image's pixels; NaN beyond the canvas."""
        pushed = self.placing.push(np.atleast_3d(picture), self.image_shape)
        return pushed[..., 0] if picture.ndim == 2 else pushed

    def is_person(self, photo: Array) -> Mask:
        """Pixels (h, w) of the head, less those near its outline at which a photo (h, w, C) shows ground.

        The fit's outline misses by a few millimetres, and at the ears by more. So a pixel near it counts only
        if its colour is more like that further in than that further out.
        """
        scale, known = self.head.camera.scale, np.isfinite(photo).all(axis=-1)
        deep = ndimage.distance_transform_edt(self.covered) > RIM * scale
        far = ndimage.distance_transform_edt(~self.covered) > 0.6 * MARGIN * scale
        soft = self.blurred(photo, 2)

        def difference_from(region: Mask) -> Array:
            nearest = ndimage.distance_transform_edt(
                ~(region & known), return_distances=False, return_indices=True
            )
            return np.linalg.norm(photo - soft[tuple(nearest)], axis=-1)

        is_ground = ~deep & (difference_from(far) < difference_from(deep) - 0.03)
        return self.covered & known & ~is_ground
