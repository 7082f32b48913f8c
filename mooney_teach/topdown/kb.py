"""Shape from one reference face: Section 3.1 of the paper, after Kemelmacher and Basri (KB).

The paper gives no constants or boundary conditions, so those here are the course's own.
"""

from dataclasses import dataclass, fields
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage, sparse

from ..faces import MASK, Face, reference_face
from ..faces.frame import unmask
from ..pictures.images import transition_curve
from ..support.arrays import Array
from ..support.checks import as_instance, as_number
from ..surfaces.grid import factorise, laplacian, slope_matrices
from ..surfaces.shading import FRONTAL, unit
from ..surfaces.shading import normals as normals_of
from .observation import Observation, observe
from .result import FrontalFace

Matrix: TypeAlias = sparse.csr_array


def reconstruct(
    image: ArrayLike,
    landmarks: ArrayLike,
    light: Array | None = None,
    reference: Face | None = None,
    weights: "Weights | None" = None,
) -> FrontalFace:
    """KB, as lesson 07 builds it."""
    reference = reference_face() if reference is None else as_instance(reference, "reference", Face)
    weights = Weights() if weights is None else as_instance(weights, "weights", Weights)
    observation = observe(image, landmarks, reference.landmarks)  # 0. line the faces up
    start, image = unmask(reference.depth[MASK]), observation.image[MASK]
    albedo = reference.texture[MASK] * observation.seen[MASK]  # a pixel that is off the picture says nothing
    lighting = lighting_in(observation, reference, light)  # 1. the light

    # Eq. 21 fades as the light nears the front, so the regulariser fades too, down to a floor.
    fading = np.clip(2 * reference.texture[MASK].mean() * np.hypot(*lighting[1:3]), 0.6, 1) ** 2
    R = regulariser(LAPLACIAN, weights.depth * stiffening(observation, weights.curve), weights.anchor)
    change = depth_change(
        image, albedo, normals_of(start)[MASK], lighting, DX, DY, fading * R
    )  # 2. the depth
    depth = start + unmask(change)

    find_albedo = partial(_albedo, observation, reference, lighting, depth, weights)  # 3. albedo, if asked
    light = direction(observation, lighting) if light is None else light
    return FrontalFace("kb", light, depth, start, observation, find_albedo)


DX, DY = slope_matrices(MASK)
LAPLACIAN = laplacian(MASK)


@dataclass(frozen=True)
class Weights:
    """How closely the result keeps to the reference."""

    depth: float = 1.0
    """lambda_1 of Eq. 20."""
    albedo: float = 0.03
    """lambda_2 of Eq. 20."""
    curve: float = 10.0
    """Both are 1 + `curve` times as large on the transition curve."""
    anchor: float = 0.004
    """A weak pull on every depth, which pins what the Laplacian leaves free."""

    def __post_init__(self) -> None:
        for weight in fields(self):
            as_number(getattr(self, weight.name), weight.name, 1e-9 if weight.name == "anchor" else 0)


def fit_light(image: Array, albedo: Array, normals: Array) -> Array:
    """The four coefficients of Eq. 19, from an image (N,), an albedo (N,) and normals (N, 3)."""
    harmonics = np.column_stack([np.ones(len(normals)), normals])
    return np.linalg.lstsq(albedo[:, None] * harmonics, image)[0]


def brightening(albedo: Array, normals: Array, lighting: Array, Dx: Matrix, Dy: Matrix) -> Matrix:
    """The (N, N) matrix from a change of depth to the change of brightness that Eq. 21 predicts."""
    tilt_toward_light = lighting[1] * Dx + lighting[2] * Dy
    return sparse.diags_array(-albedo * normals[:, 2]) @ tilt_toward_light


def regulariser(L: Matrix, stiffness: Array, anchor: float) -> Matrix:
    """The (N, N) matrix R for which d @ R @ d is the weighted bending of d, plus a weak anchor."""
    bending = L.T @ sparse.diags_array(stiffness) @ L
    return bending + anchor * sparse.eye_array(len(stiffness))


def depth_change(
    image: Array, albedo: Array, normals: Array, lighting: Array, Dx: Matrix, Dy: Matrix, R: Matrix
) -> Array:
    """The smooth change of depth (N,) that best explains the image."""
    shading = lighting[0] + normals @ lighting[1:]
    residual = image - albedo * shading
    A = brightening(albedo, normals, lighting, Dx, Dy)
    return factorise(A.T @ A + R)(A.T @ residual)


def albedo_change(image: Array, albedo: Array, normals: Array, lighting: Array, R: Matrix) -> Array:
    """The smooth change of albedo (N,) that best explains the image."""
    shading = lighting[0] + normals @ lighting[1:]
    residual = image - albedo * shading
    A = sparse.diags_array(shading)
    return factorise(A.T @ A + R)(A.T @ residual)


def stiffening(observation: Observation, weight: float) -> Array:
    """A factor (N,) on each pixel's stiffness: 1 + `weight` near the transition curve, and 1 elsewhere."""
    curve = transition_curve(observation.image > 0.5, observation.seen) & observation.two_tone
    return 1.0 + weight * ndimage.binary_dilation(curve, iterations=2)[MASK]


def lighting_in(observation: Observation, reference: Face, light: Array | None = None) -> Array:
    """The lighting (4,) of an image. Given its `light` (3,), only the strength and the glow are fitted."""
    normals = normals_of(unmask(reference.depth[MASK]))[MASK]
    if light is not None:  # keep only the part of each normal that lies along the light
        light = light @ observation.alignment.rotation
        normals = np.outer(normals @ light, light)
    return fit_light(observation.image[MASK], reference.texture[MASK] * observation.seen[MASK], normals)


def direction(observation: Observation, lighting: Array) -> Array:
    """Where harmonic lighting (4,) comes from, in the image's axes. We see the face, so not from behind."""
    x, y, z = lighting[1:]
    return observation.alignment.rotation @ unit([x, y, max(z, 0)] if x or y else FRONTAL)


def _albedo(
    observation: Observation, reference: Face, lighting: Array, depth: Array, weights: Weights
) -> Array:
    albedo, normals = reference.texture[MASK], normals_of(depth)[MASK]
    shading = lighting[0] + normals @ lighting[1:]
    image = np.where(observation.seen[MASK], observation.image[MASK], albedo * shading)
    R = regulariser(LAPLACIAN, weights.albedo * stiffening(observation, weights.curve), 0.01)
    # In units of the mean shading, so that the weight does not depend on the reference's skin tone.
    return unmask(albedo + albedo_change(image, albedo, normals, lighting, np.mean(shading**2) * R)).clip(0)
