"""The one entry point to the three methods."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from numpy.typing import ArrayLike

from ..arrays import Array
from ..faces import MASK, Face, reference_face, training_faces
from ..faces.frame import unmask
from ..faces.space import face_space
from ..shading import FRONTAL, as_light, unit
from ..threads import one_thread
from . import bayes, csh, kb
from .observation import Observation, observe
from .result import Reconstruction


@one_thread()
def reconstruct(
    image: ArrayLike,
    landmarks: ArrayLike,
    method: str = "bayes",
    light: ArrayLike | None = None,
    **options: Any,
) -> Reconstruction:
    """Recover a 3D face from one two-tone or grey image.

    Parameters
    ----------
    image : (H, W) array of bool, uint8 or float
    landmarks : (5, 2) array
        (x, y) pixels from the top left: the two eyes in either order, nose tip, mouth centre and bottom
        of the chin. Some may lie off the image.
    method : {"bayes", "kb", "csh"}
        The course's own method, or those of the paper's Sections 3.1 and 3.2.
    light : (3,) array, optional
        Direction toward the light, in the image's axes. It is estimated unless given.
    **options
        For "kb": `reference` (a Face) and `weights` (kb.Weights).
        For "csh": `faces` (a sequence of Face), `modes` and `smoothing`.

    Returns
    -------
    Reconstruction
    """
    if method not in METHODS:
        raise ValueError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
    return METHODS[method](image, landmarks, None if light is None else as_light(light), **options)


def _into_frame(light: Array | None, observation: Observation) -> Array | None:
    return None if light is None else light @ observation.alignment.rotation


def _direction(lighting: Array) -> Array:
    """Where harmonic lighting (4,) comes from. We see the face, so the light is not behind it."""
    x, y, z = lighting[1:]
    return unit([x, y, max(z, 0)] if x or y else FRONTAL)


def _kb(
    image: ArrayLike,
    landmarks: ArrayLike,
    light: Array | None,
    reference: Face | None = None,
    weights: kb.Weights | None = None,
) -> Reconstruction:
    reference, weights = reference or reference_face(), weights or kb.Weights()
    observation = observe(image, landmarks, reference.landmarks)
    lighting = kb.fit_lighting(observation, reference, _into_frame(light, observation))
    depth = kb.fit_depth(observation, reference, lighting, weights)
    albedo = partial(kb.fit_albedo, observation, reference, lighting, depth, weights)
    if light is None:
        light = observation.alignment.rotation @ _direction(lighting)
    return Reconstruction("kb", depth, light, observation, unmask(reference.depth[MASK]), albedo)


def _csh(
    image: ArrayLike,
    landmarks: ArrayLike,
    light: Array | None,
    faces: Sequence[Face] | None = None,
    modes: int = csh.MODES,
    smoothing: float = csh.SMOOTHING,
) -> Reconstruction:
    observation = observe(image, landmarks)
    if light is None:
        reference = reference_face()
        lighting = kb.fit_lighting(observe(image, landmarks, reference.landmarks), reference)
        light = observation.alignment.rotation @ _direction(lighting)
    model = csh.train(training_faces() if faces is None else faces, light @ observation.alignment.rotation)
    depth = model.depth(csh.fit(model, observation, modes), smoothing)
    return Reconstruction("csh", depth, light, observation, unmask(model.shapes.mean))


def _bayes(image: ArrayLike, landmarks: ArrayLike, light: Array | None) -> Reconstruction:
    observation, space = observe(image, landmarks), face_space()
    start, *_, estimate = bayes.search(observation, _into_frame(light, observation))
    prior = space.depth(start.shape)  # it has seen the landmarks, but no pixel
    if light is None:
        light = observation.alignment.rotation @ estimate.light
    depth, albedo = space.depth(estimate.shape), partial(unmask, estimate.albedo)
    return Reconstruction("bayes", depth, light, observation, prior, albedo, estimate)


METHODS: dict[str, Callable[..., Reconstruction]] = {"kb": _kb, "csh": _csh, "bayes": _bayes}
METHOD_NAMES = {"kb": "KB", "csh": "CSH", "bayes": "Bayes"}
