"""A prediction for a face that someone has pointed at, by giving its five landmarks."""

from dataclasses import replace

import numpy as np

from ...faces.frame import LANDMARK_NAMES, Alignment
from ...support.arrays import Array
from ..model.morphable import head_model
from ..pose import Camera, Pose
from .confidence import judged
from .finder import Detection
from .layout import SPAN
from .reader import Prediction, read

MAX_MISFIT = 22  # millimetres by which a landmark may miss the mean head's; a nod with an open jaw takes 20
SMALLEST = 0.06  # pixels a millimetre: the eyes are then 4 pixels apart
POINTED_AT = np.log(20)  # a square that a person chose is so many times likelier to hold a face, as log odds


def square_round(landmarks: Array) -> Detection:
    """The square round the head whose five landmarks (5, 2) these are, whichever way it is turned."""
    model, best, least = head_model(), Camera(Pose(), 1, 0, 0), np.inf
    for yaw in range(-90, 91, 6):
        upright = Camera(Pose(yaw), 1, 0, 0)
        expected = upright.project(model.to_landmarks @ model.mean_vertices)[:, :2]
        for order in [0, 1, 2, 3, 4], [1, 0, 2, 3, 4]:
            alignment = Alignment.between(expected, landmarks[order])
            miss = np.linalg.norm(alignment.to_image(expected) - landmarks[order], axis=1).max()
            if alignment.scale > SMALLEST and miss / alignment.scale < least:
                best, least = upright.moved(alignment), miss / alignment.scale
    if least > MAX_MISFIT:
        raise ValueError(
            "the landmarks are not laid out like a face, in any pose. They may be in the wrong order, or not "
            f"in pixels. Give (x, y) for {', '.join(LANDMARK_NAMES)}"
        )
    return Detection(best.x, best.y, best.scale * SPAN, best.pose.roll)


def look_at_landmarks(image: Array, landmarks: Array) -> Prediction:
    """The prediction for the square that five landmarks (5, 2) mark out in an (H, W) image."""
    square = square_round(landmarks)
    glance = read(image, square)
    if not glance.detection.repeats(square):  # whatever the reader sees, it is not the face that was marked
        return replace(read(image, square, glance.face_in_square, both_ways=True), log_odds=-POINTED_AT)
    prediction = judged(read(image, glance.detection, glance.face_in_square, both_ways=True))
    return replace(prediction, log_odds=prediction.log_odds + POINTED_AT)
