"""What every method returns."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..pictures.cutting import cut
from ..support.arrays import Array, Mask
from ..support.saving import replace_file
from ..surfaces.meshes import file_type_of
from ..surfaces.pose import Pose
from ..surfaces.shading import angular_error, normals
from . import MASK


@dataclass(frozen=True, eq=False, repr=False)
class Reconstruction(ABC):
    """A face recovered from one image.

    Attributes
    ----------
    method : str
    light : (3,) array
        Unit vector toward the light, in the image's axes.
    confidence : float
        The chance that there is a face here, in about this pose. It is no measure of likeness.

    Examples
    --------
    >>> from mooney_teach import faces, reconstruct
    >>> photo = faces.portrait()
    >>> result = reconstruct(photo.mooney(), photo.landmarks)
    >>> result.two_tone, result.depth.shape, result.normals_in_image().shape
    (True, (160, 128), (170, 136, 3))
    """

    method: str
    light: Array
    confidence: float = field(default=np.nan, kw_only=True)
    find_faces: Callable[[], Array] = field(default=lambda: np.empty((0, 3)), kw_only=True)

    def __repr__(self) -> str:
        return f"<Reconstruction by {self.method} from a {'two-tone' if self.two_tone else 'grey'} image>"

    @cached_property
    def faces(self) -> Array:
        """x, y and height (N, 3) of every face in the picture, this one first. It is sought on first use."""
        return self.find_faces()

    @property
    @abstractmethod
    def two_tone(self) -> bool:
        """Whether the image was taken as a two-tone one."""

    @property
    @abstractmethod
    def depth(self) -> Array:
        """The face from the front (160, 128), in the face frame; NaN off it."""

    @property
    def mask(self) -> Mask:
        """Pixels (160, 128) on the face."""
        return np.isfinite(self.depth)

    @property
    @abstractmethod
    def pose(self) -> Pose:
        """Yaw, pitch and roll, in degrees."""

    @property
    @abstractmethod
    def landmarks(self) -> Array:
        """The eyes, nose tip, mouth centre and chin (5, 2), in the image's pixels."""

    @property
    @abstractmethod
    def prior(self) -> "Reconstruction":
        """The method's starting shape, in the same place: what it gives with no shading to go on."""

    @property
    @abstractmethod
    def fit(self) -> float:
        """How well this face explains the picture's tones: 1 if perfectly, and 0 if no better than chance."""

    @abstractmethod
    def normals_in_image(self) -> Array:
        """Unit normals (H, W, 3) on the input image's pixels and axes; NaN off the face."""

    @abstractmethod
    def file(self, file_type: str, texture: ArrayLike | None = None) -> bytes:
        """The contents of a "glb", "obj", "ply" or "stl" file, as `save` writes it."""

    def save(self, path: str | os.PathLike[str], texture: ArrayLike | None = None) -> None:
        """Write the face as a life-size mesh. A failure leaves the old file as it was.

        Parameters
        ----------
        path : path
            It ends in .glb, .obj or .ply or, for one solid to print, in .stl.
        texture : (H, W) or (H, W, 3) array, optional
            The picture that the face came from, or another of the same view. The file then holds it.
            Without it, the face is clay.
        """
        replace_file(path, self.file(file_type_of(path), texture))


def difference(first: Reconstruction, second: Reconstruction) -> float:
    """Mean angle in degrees between the normals of two results, seen from the front."""
    return angular_error(normals(first.depth), normals(second.depth), MASK)


def agreement(brightness: Array, white: Mask) -> float:
    """Cohen's kappa between tones (N,) and a predicted `brightness` (N,), cut to the same share of white."""
    share = white.mean()
    agreed = np.mean(cut(brightness, brightness, 1 - share) == white)
    by_chance = share**2 + (1 - share) ** 2
    return float((agreed - by_chance) / max(1 - by_chance, 1e-9))


def to_unit_length(field: Array) -> Array:
    """Rescale vectors (H, W, 3) in place, since the normals of a photograph can take 100 MB."""
    for strip in np.array_split(field, 16):
        strip /= np.sqrt(np.einsum("...i,...i", strip, strip))[..., None]
    return field
