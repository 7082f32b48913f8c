"""What the two networks take and give. Training and inference both read it from here.

A network's picture is +1 for white, -1 for black, and 0 beyond the picture's edge. Both take greys between
them too. The reader's are scaled so that the face's 90th percentile is at BRIGHT.
"""

import numpy as np
from scipy import ndimage

from ...faces.frame import Alignment
from ...support.arrays import Array
from ..model.morphable import EXPRESSIONS

BRIGHT = 0.6

SPAN = 208.0
"""Millimetres across the square round a face. A face's `span` is that length in a picture's pixels."""

FINDER_STRIDE = 8  # input pixels to one cell of the finder's maps
FINDER_SPAN = 50.0  # pixels; it is trained on faces from 0.7 to 1.4 times this
FINDER_MAPS = {"face": 1, "offset": 2, "log_span": 1, "roll": 1}

READER_SIZE = 128  # pixels across one SPAN; its maps have half as many
TO_MAPS = Alignment(0.5, -0.25 - 0.25j)  # from the reader's square to its maps
READER_MAPS = {
    "head": 1,
    "bare": 1,
    "chart": 3,
    "normals": 3,
    "log_chart_error": 1,
    "log_normal_error": 1,
    "log_albedo": 1,
}
READER_SUMMARY = {"face": 1, "clay": 1, "pose": 3, "light": 3, "expression": len(EXPRESSIONS)}
CHART_UNIT = 40.0  # millimetres
ANGLE_UNIT = 30.0  # degrees


def finder_channels(pictures: Array) -> Array:
    """What the finder is shown (..., h, w, 2) of pictures (..., h, w) that run from 0 to 1.

    It sees each pixel's tone, and its contrast with its surroundings, which is alike for any skin.
    """
    logs = np.log(pictures + 0.05)
    contrast = logs - ndimage.uniform_filter(logs, 21, axes=(-2, -1))
    return np.stack([2 * pictures - 1, np.tanh(2 * contrast)], axis=-1)
