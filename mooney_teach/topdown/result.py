"""What every method returns."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Array, Mask
from ..faces import unmask
from ..faces.space import face_space
from ..meshes import save_mesh
from ..shading import normals, render
from ..threads import one_thread
from .bayes import Estimate
from .observation import Observation
from .posterior import normal_deviations, sample_shapes


@dataclass(frozen=True, eq=False, repr=False)
class Reconstruction:
    """A face recovered from one image.

    Attributes
    ----------
    method : str
    depth : (160, 128) array
        In the face frame; NaN off the face.
    light : (3,) array
        Unit vector toward the light, in the image's axes.
    observation : Observation
        The image as the method saw it.
    prior_depth : (160, 128) array
    estimate : Estimate or None
        The posterior, which only "bayes" has.
    """

    method: str
    depth: Array
    light: Array
    observation: Observation
    prior_depth: Array
    find_albedo: Callable[[], Array] | None = None
    estimate: Estimate | None = None

    def __repr__(self) -> str:
        kind = "two-tone" if self.observation.two_tone else "grey"
        return f"<Reconstruction by {self.method} from a {kind} image>"

    @property
    def mask(self) -> Mask:
        """Pixels (160, 128) on the face."""
        return np.isfinite(self.depth)

    @cached_property
    def albedo(self) -> Array | None:
        """Albedo (160, 128) up to one factor, solved when first asked for. CSH gives none."""
        with one_thread():
            return self.find_albedo() if self.find_albedo else None

    @property
    def prior(self) -> "Reconstruction":
        """The shape before the method looked at the image."""
        return replace(self, depth=self.prior_depth, find_albedo=None, estimate=None)

    def normals_in_image(self) -> Array:
        """Unit normals (H, W, 3) on the input image's pixels and axes; NaN off the face."""
        alignment = self.observation.alignment
        field = alignment.push(normals(self.depth) @ alignment.rotation.T, self.observation.image_shape)
        for strip in np.array_split(field, 16):  # in place, since a photograph's normals can take 100 MB
            strip /= np.sqrt(np.einsum("...i,...i", strip, strip))[..., None]
        return field

    @cached_property
    def uncertainty(self) -> Array:
        """Standard deviations (160, 128, 3) of the components of the normals, in the face frame."""
        return normal_deviations(self.posterior)

    def samples(self, count: int, rng: np.random.Generator | int = 0) -> Array:
        """Depth maps (count, 160, 128) drawn from the approximate posterior."""
        shapes = sample_shapes(self.posterior, self.observation, count, np.random.default_rng(rng))
        return np.array([face_space().depth(shape) for shape in shapes])

    def redrawn(self, depth: Array | None = None) -> Mask:
        """The two-tone image (160, 128) that the fitted light, albedo and threshold give for `depth`."""
        estimate = self.posterior
        shading = render(self.depth if depth is None else depth, estimate.light, unmask(estimate.albedo))
        return shading >= np.median(estimate.thresholds)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the face as .glb, .obj or .ply, or as a watertight .stl for printing."""
        save_mesh(self.depth, path)

    @property
    def posterior(self) -> Estimate:
        """`estimate`, or a ValueError if there is none."""
        if self.estimate is None:
            raise ValueError('only a reconstruction by method="bayes" has a posterior')
        return self.estimate
