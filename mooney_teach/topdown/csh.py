"""Shape from a coupled statistical model: Section 3.2 of the paper, after Castelan, Smith and Hancock.

The paper gives only an outline. The constants here are the course's own, and lesson 08 chooses them.
"""

from collections.abc import Sequence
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
from .observation import observe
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
    faces = training_faces() if faces is None else as_list(faces, "faces", Face)
    if len(set(faces)) < 2:
        raise ValueError("a statistical model needs at least two faces")
    images, shapes = as_rows(list(dict.fromkeys(faces)), light @ observation.alignment.rotation)
    P, Q = couple(images, shapes)  # 1. couple images with shapes

    seen, mean_shape = observation.seen[MASK], shapes.mean(axis=0, dtype=float)
    image, mean_image = observation.image[MASK][seen], images.mean(axis=0)[seen]
    c = fit_coefficients(image, mean_image, P[:modes, seen], LIMIT)  # 2. fit the image
    depth = mean_shape + smoothed(c @ Q[:modes], smoothing)  # 3. read off the shape
    return FrontalFace("csh", light, unmask(depth), unmask(mean_shape), observation)


def guess_light(image: ArrayLike, landmarks: ArrayLike) -> Array:
    """KB's estimate of the light. CSH knows no optics, so it cannot make one of its own."""
    observation = observe(image, landmarks, reference_face().landmarks)
    return kb.direction(observation, kb.lighting_in(observation, reference_face()))


def pca(samples: Array) -> tuple[Array, Array, Array]:
    """The mean (N,), modes (F - 1, N) and coefficients (F, F - 1) of some samples (F, N)."""
    mean = samples.mean(axis=0)
    U, S, Vt = np.linalg.svd(samples - mean, full_matrices=False)
    modes = Vt[: len(samples) - 1]
    return mean, modes, (samples - mean) @ modes.T


def couple(images: Array, shapes: Array) -> tuple[Array, Array]:
    """The image halves and the shape halves (F - 1, N) of the joint modes, a standard deviation long."""
    weight = np.sqrt(shapes.var(axis=0).sum() / images.var(axis=0).sum())
    _, modes, coefficients = pca(np.hstack([weight * images, shapes]))
    modes = modes * coefficients.std(axis=0, ddof=1)[:, None]
    N = images.shape[1]
    return modes[:, :N] / weight, modes[:, N:]


def fit_coefficients(image: Array, mean_image: Array, P: Array, limit: float) -> Array:
    """The coefficients (K,) of the modes P (K, N) that best explain an image (N,), clipped to a limit."""
    standard = (image - image.mean()) / image.std()
    matched = mean_image.mean() + mean_image.std() * standard
    c = np.linalg.lstsq(P.T, matched - mean_image)[0]
    return np.clip(c, -limit, limit)


def as_rows(faces: Sequence[Face], light: Array) -> tuple[Array, Array]:
    """Pictures (F, N) of some faces under one light, with a mean of 1, and their shapes, with a mean of 0."""
    images = single(np.maximum([_image(face, light) for face in faces], 0))
    if not images.any(axis=1).all():
        raise ValueError("that light is behind the face, so there is nothing to train on")
    shapes = single([face.depth[MASK] for face in faces])
    return images / images.mean(axis=1, keepdims=True), shapes - shapes.mean(axis=1, keepdims=True)


def _image(face: Face, light: Array) -> Array:
    """Texture times n . l (N,)."""
    (p, q), (x, y, z) = _slopes(face), single(light)
    return face.texture[MASK] * (z - p * x - q * y) / np.sqrt(1 + p**2 + q**2)


@lru_cache(maxsize=128)
def _slopes(face: Face) -> Array:
    """A face's slopes (2, N), which take less memory than its normals."""
    return single([slope[MASK] for slope in gradient(face.depth)])


def smoothed(change: Array, pixels: float = SMOOTHING) -> Array:
    """Blur values (N,) on MASK. Dividing by the blurred mask keeps the outline from being dragged to 0."""
    blurred, covered = (
        ndimage.gaussian_filter(part, pixels)[MASK] for part in (np.nan_to_num(unmask(change)), 1.0 * MASK)
    )
    return blurred / covered
