"""Refusing a prediction that is unlikely, or that a usual slip would make far likelier."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ...pictures.images import shrunk
from ...support.arrays import Array
from .confidence import BELIEVED, judged
from .landmarks import look_at_landmarks
from .reader import Prediction, read
from .search import SURE, NoFace, candidates, looks

FAR_LIKELIER = np.log(20)  # log odds: about one picture in twenty comes with a slip
LIKELIER = 1.0  # is enough for a negative, since the same square is read twice and less is left to chance
Rival = tuple[str, Prediction]


def _negative(image: Array) -> Array:
    return ~image if image.dtype.kind in "bu" else image.max() - image


def _turned_pictures(image: Array) -> Iterator[Rival]:
    """The likeliest face in each of the pictures that may have been meant."""
    small = shrunk(image, 660)
    slips = {
        "a negative. Invert it": _negative(small),
        "upside down. Turn it": np.rot90(small, 2),
        "on its side. Turn it anticlockwise": np.rot90(small),
        "on its side. Turn it clockwise": np.rot90(small, -1),
    }
    for slip, picture in slips.items():
        for prediction in looks(picture, next(candidates(picture, smallest=1 / 6))[:1]):
            yield f"The picture seems to be {slip}, and try again", prediction


def _moved_landmarks(image: Array, landmarks: Array) -> Iterator[Rival]:
    """The face at each set of landmarks that may have been meant."""
    slips = {
        "They seem to be (row, column), and should be (x, y)": landmarks[:, ::-1],
        "Their y seems to run up, and should run down from the top": landmarks * [1, -1]
        + [0, len(image) - 1],
        "They seem to be for a picture of half this size": 2 * landmarks,
        "They seem to be for a picture of twice this size": landmarks / 2,
    }
    for slip, points in slips.items():
        with suppress(ValueError):
            yield slip, look_at_landmarks(image, points)


def _read_as_negative(image: Array, seen: Prediction | None, landmarks: Array | None) -> Prediction | None:
    """The same square, with black and white swapped."""
    if landmarks is not None:
        return look_at_landmarks(_negative(image), landmarks)
    return seen and judged(read(_negative(image), seen.detection, seen.face_in_square, both_ways=True))


def refusal(prediction: Prediction | None, landmarks: Array | None, advice: str = "") -> NoFace:
    """The error for a face that was sought, or was marked by landmarks, and is not believed."""
    if landmarks is None:
        words, usual = "no face was found in the picture", "If there is one, crop the picture nearer to it"
    else:
        words, usual = "no face explains the picture at these landmarks", "Check that each is on its feature"
    confidence = prediction.confidence if prediction else 0
    if confidence < BELIEVED:
        words += f" (the best guess has a confidence of {int(100 * confidence) / 100:.2f})"
    return NoFace(f"{words}. {advice or usual}")


def require_no_slip(image: Array, prediction: Prediction | None, landmarks: Array | None) -> None:
    """Refuse an (H, W) image, or its landmarks (5, 2), if undoing a usual slip shows a likelier face."""
    least = max(prediction.log_odds if prediction else 0, 0)
    rivals: list[Rival] = []
    if prediction is None or prediction.confidence < SURE:
        others = _turned_pictures(image) if landmarks is None else _moved_landmarks(image, landmarks)
        rivals += [(slip, rival) for slip, rival in others if rival.log_odds > least + FAR_LIKELIER]
    with suppress(ValueError):  # a flatly lit negative can itself look sure, so this is always tried
        swapped = _read_as_negative(image, prediction, landmarks)
        if swapped and swapped.log_odds > least + LIKELIER:
            rivals.append(("The picture seems to be a negative. Invert it, and try again", swapped))
    if rivals:
        advice, _ = max(rivals, key=lambda rival: rival[1].log_odds)
        raise refusal(prediction, landmarks, advice)
