"""The chance that a prediction is right: a logistic regression on a few clues.

`tools/fit_confidence.py` fits the weights, on simulated faces, scrambles, things and scenery.
"""

import json
from dataclasses import replace
from functools import cache
from importlib.resources import files

import numpy as np

from ...pictures.images import resized
from ...support.arrays import extend
from . import layout
from .finder import face_maps
from .reader import SIZE, Prediction

BELIEVED = 0.5  # a head that is less likely than this is refused
DISC = np.hypot(*(np.indices((SIZE, SIZE)) - (SIZE - 1) / 2)) < SIZE / 2  # the square less its corners


def _finders_odds(prediction: Prediction) -> float:
    """The finder's log odds of a face in the middle of the square, once that is aimed and upright."""
    side, values = round(layout.FINDER_SPAN) + 6, prediction.tones.values
    inside = resized(np.isfinite(values), (side, side)) > 0.5
    small = np.where(inside, resized(extend(values), (side, side)).clip(0, 1), np.nan)
    return float(face_maps(small)["face"][4:6, 4:6].max()) if inside.any() else -10.0


def clues(prediction: Prediction) -> dict[str, float]:
    """What the confidence rests on."""
    return {
        "the finder's odds": _finders_odds(prediction),
        "the reader's doubt": float(np.log(min(prediction.doubt, 100))),
        "share in view": float(np.isfinite(prediction.tones.values[DISC]).mean()),
        # A picture holds so many small squares that one may well look like a face by chance.
        "size": float(min(prediction.detection.span / prediction.picture_side, 1)),
    }


@cache
def confidence_weights() -> dict[str, float]:
    """A weight for each of the `clues`, and a "bias"."""
    return json.loads(files("mooney_teach").joinpath("heads/data/confidence.json").read_bytes())


def judged(prediction: Prediction) -> Prediction:
    """A prediction that was read both ways, with its log odds of being right."""
    weights = confidence_weights()
    log_odds = weights["bias"] + sum(weights[name] * clue for name, clue in clues(prediction).items())
    return replace(prediction, log_odds=log_odds)
