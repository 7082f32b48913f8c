"""From a picture to its likeliest face: the finder proposes squares, and the confidence chooses one."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...support.arrays import Array
from ...support.threads import one_thread
from .confidence import BELIEVED, judged
from .finder import SMALLEST_FACE, Detection, distinct, pyramid
from .reader import Prediction, read

# These only save time. More work would seldom change the answer.
MOST_LOOKS = 6  # for one face
MOST_FACES = 200
SURE = 0.98  # no other square is read after a prediction as likely as this

FAR_CLEARER = np.log(20)  # log odds. With less, saving a group again could change who is chosen.
IN_COMPANY = np.log(20)  # once one face is found, others are so many times likelier, as log odds


class NoFace(ValueError):
    """The picture shows no face that the networks believe in."""


def look(image: Array, detection: Detection) -> Prediction:
    """Read a square of an (H, W) image, aim again by what was seen, and read that square both ways round."""
    glance = read(image, detection)
    return judged(read(image, glance.detection, glance.face_in_square, both_ways=True))


def looks(image: Array, detections: Iterable[Detection]) -> Iterator[Prediction]:
    """A look at each of some detections, except those that are blank or off the picture."""
    for detection in detections:
        with suppress(ValueError):
            yield look(image, detection)


def settled(image: Array, prediction: Prediction) -> Prediction:
    """A prediction for an (H, W) image, aimed and read once more. A poor first aim is slow to mend."""
    with suppress(ValueError):  # a wild guess may aim off the picture
        again = read(image, prediction.detection, prediction.face_in_square, both_ways=True)
        return replace(again, log_odds=prediction.log_odds)
    return prediction


def candidates(image: Array, smallest: float = SMALLEST_FACE) -> Iterator[list[Detection]]:
    """Squares that may hold the main subject of an (H, W) image: a few large ones, and then smaller ones."""
    found: list[Detection] = []
    for level in pyramid(image, smallest):
        was_seen = any(detection.chance > BELIEVED for detection in found)
        found += level
        if was_seen:  # smaller faces matter only if the reader refuses all of these
            yield _in_order(found, image.shape)
            found = []
    yield _in_order(found, image.shape)


def _in_order(found: list[Detection], shape: tuple[int, ...]) -> list[Detection]:
    """Of those that the finder believes in, and that are about as large as any, the most central is first."""
    found = distinct(found, MOST_FACES)
    largest = max((one.span for one in found if one.chance > BELIEVED), default=np.inf)
    main = [one for one in found if one.chance > BELIEVED and one.span > 0.65 * largest]
    # The middle is taken a little up and to the left, so that two people side by side do not tie.
    main.sort(key=lambda one: np.hypot(one.x - 0.44 * shape[1], one.y - 0.42 * shape[0]))
    return [*main, *(one for one in found if one not in main)][:MOST_LOOKS]


def best_prediction(image: Array, smallest: float = SMALLEST_FACE) -> Prediction | None:
    """The likeliest prediction for the main subject of an (H, W) image, however unlikely that is."""
    best = None
    for detections in candidates(image, smallest):
        for prediction in looks(image, detections):
            if best is None or prediction.log_odds > best.log_odds and _is_rival(prediction, best):
                best = prediction
            if best.confidence > SURE:
                break
        if best and best.confidence > BELIEVED:
            break
    return best


@one_thread()
def evidence(picture: Array) -> float:
    """The log odds of a face that fills much of a picture (H, W), and at least -10."""
    best = best_prediction(picture, smallest=1 / 4)
    return max(best.log_odds, -10.0) if best else -10.0


def _is_rival(prediction: Prediction, best: Prediction) -> bool:
    """A believed face gives way to a better account of the same pixels, or to a far clearer neighbour."""
    is_far_clearer = prediction.log_odds > best.log_odds + FAR_CLEARER
    return best.confidence < BELIEVED or is_far_clearer or prediction.detection.is_near(best.detection, 0.4)


def all_faces(image: Array, main: Detection) -> Array:
    """The x, y and height (N, 3) of every face in an (H, W) image that is believed, the `main` one first."""
    faces = [main]

    def is_new(detection: Detection) -> bool:
        return not any(detection.is_near(face, 0.4) for face in faces)

    found = distinct((one for level in pyramid(image) for one in level if one.chance > 0.25), MOST_FACES)
    for prediction in looks(image, filter(is_new, found)):
        if prediction.log_odds + IN_COMPANY > 0 and is_new(prediction.detection):
            faces.append(prediction.detection)
    return np.array([(face.x, face.y, 0.8 * face.span) for face in faces])  # from forehead to chin
