"""The one entry point to the four methods."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .faces.frame import as_points, checked_landmarks
from .heads.finding.confidence import BELIEVED
from .heads.finding.finder import Detection
from .heads.finding.landmarks import look_at_landmarks
from .heads.finding.reader import Prediction
from .heads.finding.refusing import refusal, require_no_slip
from .heads.finding.search import NoFace, all_faces, best_prediction, settled
from .heads.method import head_for
from .pictures.images import shrunk
from .support.arrays import Array
from .support.checks import as_choice, as_image, as_light, as_switch
from .support.threads import one_thread
from .surfaces.shading import light_from
from .topdown.frontal import FRONTAL_METHODS, check_options

METHODS = (*FRONTAL_METHODS, "head")
MOST_YAW, MOST_PITCH = 22, 28  # degrees; beyond these, a frontal method flattens the nose into the cheek
KEPT_SIDE = 1600  # pixels of the copy in which a result seeks the other faces


@one_thread()
def reconstruct(
    image: ArrayLike,
    landmarks: ArrayLike | None = None,
    method: str | None = None,
    light: ArrayLike | None = None,
    *,
    check: bool = True,
    **options: Any,
) -> Any:
    """Recover a 3D face from one two-tone or grey image.

    Parameters
    ----------
    image : (H, W) array of bool, uint8 or float
    landmarks : (5, 2) array, optional
        (x, y) pixels from the top left: the two eyes in either order, nose tip, mouth centre and bottom
        of the chin. Some may lie off the image. Without them, the face is found.
    method : {"head", "bayes", "kb", "csh"}
        "head" takes any pose, and is the default without landmarks. The others need a frontal face.
        "bayes" is the default with landmarks, and "kb" and "csh" are the paper's Sections 3.1 and 3.2.
    light : (3,) array, optional
        Direction toward the light, in the image's axes. It is estimated unless given.
    check : bool
        Refuse a face whose confidence is under 0.5, a picture that seems to be a negative or not upright, and
        a head that is turned too far for the method. False gives the best guess, however unlikely.
    **options
        For "kb": `reference` (a Face) and `weights` (kb.Weights).
        For "csh": `faces` (a sequence of Face), `modes` and `smoothing`.

    Returns
    -------
    Reconstruction

    Raises
    ------
    ValueError
        If there is no face, if it is turned too far for the method, or if an argument is wrong.

    Examples
    --------
    >>> from mooney_teach.faces import portrait
    >>> result = reconstruct(portrait("hopper").mooney())
    >>> result
    <Reconstruction by head from a two-tone image>
    >>> len(result.faces), result.confidence > 0.9
    (1, True)
    """
    image, check = as_image(image), as_switch(check, "check")
    points = None if landmarks is None else as_points(landmarks)
    if method is None:
        method = "head" if points is None else "bayes"
    check_options(as_choice(method, "method", METHODS), options)
    direction = None if light is None else as_light(light)
    if method != "head":
        _require_in_front(direction, yaw=0)
        if points is not None and not check:
            return FRONTAL_METHODS[method](image, points, direction, **options)

    try:
        prediction = _predict(image, points, check)
    except NoFace:
        if method != "head" and points is not None:
            checked_landmarks(points)  # a fault in them is the likelier cause
        raise
    if check and method != "head":
        _require_frontal(prediction.pose.yaw, prediction.pose.pitch, method)
    if method == "head":
        result = head_for(prediction, image, points, direction)
        _require_in_front(direction, result.pose.yaw)
    else:
        points = head_for(prediction, image, None, None).landmarks if points is None else points
        result = FRONTAL_METHODS[method](image, points, direction, **options)
    return replace(
        result, confidence=prediction.confidence, find_faces=_face_finder(image, prediction.detection)
    )


def _predict(image: Array, points: Array | None, check: bool) -> Prediction:
    """The networks' account of the main face, or of the one at some landmarks. A refusal names its cause."""
    try:
        prediction = best_prediction(image) if points is None else look_at_landmarks(image, points)
    except ValueError:
        if check and points is not None:  # landmarks that are off the picture may be a known slip
            require_no_slip(image, None, points)
        raise
    if check:
        require_no_slip(image, prediction, points)
    if prediction and points is not None:
        prediction.tones.require_both(prediction.face_in_square)
    if prediction is None or check and prediction.confidence < BELIEVED:
        raise refusal(prediction, points)
    return settled(image, prediction) if points is None else prediction


def _face_finder(image: Array, main: Detection) -> Callable[[], Array]:
    """Few callers want every face, and the small ones take a while, so they are sought later, in a copy."""
    small = np.array(shrunk(image, KEPT_SIDE))
    zoom = max(image.shape) / max(small.shape)
    main = replace(main, x=main.x / zoom, y=main.y / zoom, span=main.span / zoom)
    return partial(_faces_in, small, main, zoom)


@one_thread()
def _faces_in(small: Array, main: Detection, zoom: float) -> Array:
    return zoom * all_faces(small, main)


def _require_frontal(yaw: float, pitch: float, method: str) -> None:
    if abs(yaw) > MOST_YAW or abs(pitch) > MOST_PITCH:
        turn = abs(yaw) if abs(yaw) > MOST_YAW else abs(pitch)
        raise ValueError(
            f'this head is turned by about {turn:.0f}°, which is too far for "{method}". '
            'Choose the "head" method'
        )


def _require_in_front(light: Array | None, yaw: float) -> None:
    if light is not None and light[2] < -1e-9 and light @ light_from(yaw) <= 0:
        raise ValueError(
            "that light is behind the face. It should point toward the lamp, with z toward the viewer"
        )
