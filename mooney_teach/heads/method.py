"""The "head" method: the networks predict, and the model and the pixels check. Lessons 12 and 13 build it."""

from ..support.arrays import Array
from .finding.reader import Prediction
from .fitting.fit import fit
from .result import WholeHead


def head_for(prediction: Prediction, image: Array, landmarks: Array | None, light: Array | None) -> WholeHead:
    """The whole head that fits a prediction for an (H, W) image, and any landmarks (5, 2) or light (3,)."""
    prediction.tones.require_both(prediction.face_in_square)
    square = prediction.alignment
    path = fit(
        prediction,
        None if landmarks is None else square.to_frame(landmarks),
        None if light is None else light @ square.rotation,
    )
    light = square.rotation @ path[-1].light if light is None else light
    return WholeHead("head", light, prediction, path, (image.shape[0], image.shape[1]))
