"""Shape from a coupled statistical model: Section 3.2 of the paper, after Castelan, Smith and Hancock.

The paper gives only an outline. The constants here are the course's own, and lesson 08 chooses them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from ..faces import MASK, Face, reference_face, training_faces
from ..faces.frame import unmask
from ..support.arrays import Array, single
from ..support.checks import as_count, as_list, as_number
from ..surfaces.shading import gradient
from . import kb
from .observation import Observation, observe
from .result import FrontalFace

MODES = 40
LIMIT = 0.5  # standard deviations; given more room, the fit chases the hard edges of two tones
SMOOTHING = 1.0  # pixels


def reconstruct(
    image: ArrayLike,
    landmarks: ArrayLike,
    light: Array | None = None,
    faces: Sequence[Face] | None = None,
    modes: int = MODES,
    smoothing: float = SMOOTHING,
) -> FrontalFace:
    """CSH, as lesson 08 builds it."""
    modes, smoothing = as_count(modes, "modes", 1), as_number(smoothing, "smoothing", 0, 100)
    observation = observe(image, landmarks)  # 0. line the faces up
    light = guess_light(image, landmarks) if light is None else light
    faces = training_faces() if faces is None else faces
    model = train(faces, light @ observation.alignment.rotation, modes)  # 1. couple images with shapes
    coefficients = fit(model, observation)  # 2. fit the image
    depth = model.mean_shape + smoothed(coefficients @ model.shape_modes, smoothing)  # 3. read off the shape
    return FrontalFace("csh", unmask(depth), unmask(model.mean_shape), light, observation)


def guess_light(image: ArrayLike, landmarks: ArrayLike) -> Array:
    """KB's estimate of the light. CSH knows no optics, so it cannot make one of its own."""
    observation = observe(image, landmarks, reference_face().landmarks)
    return kb.direction(observation, kb.fit_lighting(observation, reference_face()))


@dataclass(frozen=True, eq=False)
class CoupledModel:
    """An image and a shape that share K coefficients, each in units of its standard deviation.

    Attributes
    ----------
    mean_image, mean_shape : (N,) arrays
    image_modes, shape_modes : (K, N) arrays
    """

    mean_image: Array
    mean_shape: Array
    image_modes: Array
    shape_modes: Array


def train(faces: Sequence[Face], light: Array, modes: int = MODES) -> CoupledModel:
    """Couple the images of at least two `faces`, under one `light` (3,), with their shapes."""
    faces = as_list(faces, "faces", Face)
    if len(set(faces)) < 2:
        raise ValueError("a statistical model needs at least two faces")
    images, shapes = _images(faces, light), np.array([face.depth[MASK] for face in faces], float)
    shapes -= shapes.mean(axis=1, keepdims=True)
    mean_image, mean_shape = images.mean(axis=0), shapes.mean(axis=0)
    images -= mean_image
    shapes -= mean_shape

    # PCA of the joined rows, through their small Gram matrix. Dividing by the traces balances the halves.
    gram = sum(part / part.trace() for part in (images @ images.T, shapes @ shapes.T))
    variances, mixtures = np.linalg.eigh(gram)
    kept = np.flatnonzero(variances > 1e-10)[::-1][:modes]
    mixtures = mixtures[:, kept].T / np.sqrt(len(faces) - 1)  # each mode is a mixture of the faces
    return CoupledModel(mean_image, mean_shape, mixtures @ images, mixtures @ shapes)


def _images(faces: Sequence[Face], light: Array) -> Array:
    """Pictures (F, N) of the faces under one light, each exposed to a mean brightness of 1."""
    images = np.maximum([_image(face, light) for face in faces], 0, dtype=float)
    if not images.any(axis=1).all():
        raise ValueError("that light is behind the face, so there is nothing to train on")
    return images / images.mean(axis=1, keepdims=True)


def _image(face: Face, light: Array) -> Array:
    """Texture times n . l (N,)."""
    (p, q), (x, y, z) = _slopes(face), single(light)
    return face.texture[MASK] * (z - p * x - q * y) / np.sqrt(1 + p**2 + q**2)


@lru_cache(maxsize=128)
def _slopes(face: Face) -> Array:
    """A face's slopes (2, N), which take less memory than its normals."""
    return single([slope[MASK] for slope in gradient(face.depth)])


def fit(model: CoupledModel, observation: Observation) -> Array:
    """The coefficients (K,) that best explain the image, each clipped to LIMIT."""
    seen = observation.seen[MASK]
    image, mean, modes = observation.image[MASK][seen], model.mean_image[seen], model.image_modes[:, seen]
    # Black and white lie far outside the training images' range: match gain and offset first.
    image = (image - image.mean()) * mean.std() / image.std() + mean.mean()
    return np.linalg.lstsq(modes @ modes.T, modes @ (image - mean))[0].clip(-LIMIT, LIMIT)


def smoothed(change: Array, pixels: float = SMOOTHING) -> Array:
    """Blur values (N,) on MASK. Dividing by the blurred mask keeps the outline from being dragged to 0."""
    blurred, covered = (
        ndimage.gaussian_filter(part, pixels)[MASK] for part in (np.nan_to_num(unmask(change)), 1.0 * MASK)
    )
    return blurred / covered
