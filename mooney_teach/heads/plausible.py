"""Is there really an upright face where it is said to be? If not, what is the likely slip?"""

from collections.abc import Iterator

import numpy as np

from ..pictures.images import shrunk
from ..support.arrays import Array, extend
from .finder import Sighting, sightings
from .reader import SIZE, Reading, read
from .search import CLEAR_ENOUGH, NoFace, clearness, first_impression, sighting_of

MOST_YAW, MOST_PITCH = 22, 28  # degrees; beyond these, a frontal method flattens the nose into the cheek
PLAIN = CLEAR_ENOUGH + 1.5  # a face this clear needs no second opinion
BLANK = CLEAR_ENOUGH - 2.0  # and one this unclear is refused, whatever the cause
PLAIN_IN_MIRROR = PLAIN + 0.5  # the same for a careful reading, which a true face's mirror image raises
MUCH_CLEARER = 1.0  # by which a turned or reversed picture must win, to be named as the cause
SUSPECTS = 4  # squares that are read, of all that the finder proposes in the turned and reversed pictures
ADRIFT = 0.13  # of the span, or about 27 mm: the face that the reader sees is not the one marked


def _negative(image: Array) -> Array:
    return ~image if image.dtype.kind in "bu" else image.max() - image


def require_positive(reading: Reading) -> None:
    """Refuse a face that is plainly clearer with its tones swapped. A grey negative can itself look plain."""
    square, middle = extend(reading.tones.values), (SIZE - 1) / 2
    whole = Sighting(middle, middle, SIZE, 0, reading.strength)
    swapped = read(_negative(square), whole, reading.face_in_square)
    if clearness(swapped) > max(first_impression(reading) + 0.4, PLAIN):
        raise NoFace(
            "no face was found in the picture, which seems to be a negative. Invert it, and try again"
        )


def _clearness_at(image: Array, sighting: Sighting) -> float:
    """How clearly a careful second look finds a face there."""
    try:
        first = read(image, sighting)
        return clearness(read(image, first.sighting, first.face_in_square, carefully=True))
    except ValueError:
        return -np.inf


def require_upright(image: Array, clear: float) -> None:
    """Refuse a picture whose face is only this `clear`, if it is much clearer when turned or reversed."""
    if clear > PLAIN_IN_MIRROR:
        return
    small = shrunk(image, 660)
    slips = {"a negative. Invert it": _negative(small), "upside down. Turn it": np.rot90(small, 2)}
    if clear < CLEAR_ENOUGH:  # a face on its side is seldom taken for an upright one
        slips["on its side. Turn it anticlockwise"] = np.rot90(small)
        slips["on its side. Turn it clockwise"] = np.rot90(small, -1)
    proposed = [(sighting, cause) for cause in slips for sighting in sightings(slips[cause], SUSPECTS)]
    suspects = sorted(proposed, key=lambda pair: -pair[0].strength)[:SUSPECTS]
    verdicts = [(_clearness_at(slips[cause], sighting), cause) for sighting, cause in suspects]
    best, cause = max(verdicts, default=(-np.inf, ""))
    if best > max(clear, CLEAR_ENOUGH) + MUCH_CLEARER:
        raise NoFace(f"no face was found in the picture, which seems to be {cause}, and try again")


def glance(image: Array, landmarks: Array) -> tuple[float, Reading | None]:
    """How clearly the reader sees a face at these landmarks (5, 2), and its reading."""
    try:
        marked = sighting_of(landmarks)
        reading = read(image, marked)
    except ValueError:
        return -np.inf, None
    seen = reading.sighting
    shifted = np.hypot(seen.x - marked.x, seen.y - marked.y) / marked.span
    adrift = shifted + abs(np.log(seen.span / marked.span)) / 3
    return (-np.inf if adrift > ADRIFT else clearness(reading)), reading


def _slips(image: Array, landmarks: Array) -> Iterator[tuple[str, Array, Array]]:
    """The usual mistakes, each with the picture and the landmarks that were meant."""
    from_the_top = landmarks * [1, -1] + [0, len(image) - 1]
    yield "They seem to be (row, column), and should be (x, y)", image, landmarks[:, ::-1]
    yield "Their y seems to run up, and should run down from the top", image, from_the_top
    yield "They seem to be for a picture of half this size", image, 2 * landmarks
    yield "They seem to be for a picture of twice this size", image, landmarks / 2
    yield "The picture seems to be a negative", _negative(image), landmarks


def require_plausible(image: Array, landmarks: Array, method: str) -> tuple[float, Reading | None]:
    """Refuse landmarks (5, 2) that are a known slip, or a head turned too far. Return the `glance`."""
    clear, reading = glance(image, landmarks)
    if clear < PLAIN:
        slips = _slips(image, landmarks)
        best, cause = max((glance(picture, points)[0], cause) for cause, picture, points in slips)
        if best > max(CLEAR_ENOUGH, clear + 1):
            raise ValueError(f"no face explains the picture at these landmarks. {cause}")
    if reading and clear > CLEAR_ENOUGH:
        require_positive(reading)
        if method != "head":
            require_frontal(reading.pose.yaw, reading.pose.pitch, method)
    return clear, reading


def require_face(clear: float) -> None:
    """Refuse landmarks at which a face is only this `clear`."""
    if clear < BLANK:
        raise NoFace("no face explains the picture at these landmarks. Check that each is on its feature")


def require_frontal(yaw: float, pitch: float, method: str) -> None:
    """Refuse a head that is turned too far for a frontal method."""
    if abs(yaw) > MOST_YAW or abs(pitch) > MOST_PITCH:
        turn = abs(yaw) if abs(yaw) > MOST_YAW else abs(pitch)
        raise ValueError(
            f'this head is turned by about {turn:.0f}°, which is too far for "{method}". '
            'Choose the "head" method'
        )
