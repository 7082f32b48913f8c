"""From a picture to the reader's best proposal: look everywhere, then look closely, then look again."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy.special import expit

from ..faces.frame import LANDMARK_NAMES, Alignment
from ..support.arrays import Array
from .finder import Sighting, sightings
from .layout import SPAN
from .model import head_model
from .pose import Camera, Pose
from .reader import SIZE, Reading, read

CLEAR_ENOUGH = 0.0
BORDERLINE = 1.85  # taken from every clearness, so that 0 lies between scrambled blobs and real faces
BORDERLINE_DISCORD = 5.3  # degrees; simulated faces have about 3, and scrambled ones 5 to 7
DOUBTFUL = (-1.5, 0.5)  # clearnesses at which a better aim could change the verdict
OUTSHONE = 0.35  # a square this much weaker than the finder's best could not make up the difference
SECOND_LOOKS = 3  # at each face
MOST_SIGHTINGS = 40
NEARLY = 0.7  # a different reading that is only this much less clear is fitted too
CONFIDENCE = (-2.1, 2.7)  # a logistic curve, fitted to trials 1000 to 1239 of benchmarks/confidence.py
MAX_MISFIT = 22  # millimetres by which a landmark may miss the mean head's; a nod with an open jaw takes 20
DISC = np.hypot(*(np.indices((SIZE, SIZE)) - (SIZE - 1) / 2)) < SIZE / 2  # the square less its corners
SMALLEST = 0.06  # pixels a millimetre: the eyes are then 4 pixels apart


class NoFace(ValueError):
    """The picture shows no face that the networks can find."""


def first_impression(reading: Reading) -> float:
    """How plainly a square holds a face: by the finder, the reader and its doubt, and how much is in view."""
    by_finder = 4 * (reading.strength - 0.75)
    by_reader = min(reading.log_odds, 8) / 4  # it is surer than it should be, so its odds are capped
    by_doubt = -3 * np.log(reading.doubt / 8)
    # Whatever the picture cuts off has had no chance to look wrong.
    by_cropping = -2.5 * np.isnan(reading.tones.values[DISC]).mean()
    return float(by_finder + by_reader + by_doubt + by_cropping - BORDERLINE)


def clearness(reading: Reading) -> float:
    """The first impression and, for a careful reading, whether the square's mirror image shows that face too.

    A face that is really there is read alike both ways round. One that is imagined in blobs often is not.
    """
    by_mirror = 0 if reading.discord is None else -2 * np.log(max(reading.discord, 2) / BORDERLINE_DISCORD)
    return first_impression(reading) + float(by_mirror)


def confidence_from(clear: float) -> float:
    """The chance, from 0 to 1, of a face in about that place and pose, if it is this `clear` at first."""
    return float(expit(CONFIDENCE[0] + CONFIDENCE[1] * clear))


def _one_face(first: Sighting, second: Sighting) -> bool:
    return bool(np.hypot(first.x - second.x, first.y - second.y) < 0.4 * max(first.span, second.span))


def _looks(image: Array, proposed: list[Sighting]) -> list[Reading]:
    """Readings of the best of some sightings, clearest first. Each is aimed by an earlier glance."""
    glances: list[Reading] = []
    looks: list[Reading] = []
    for sighting in proposed:
        with suppress(ValueError):  # the square is blank, or mostly off the picture
            glances.append(read(image, sighting))
    for glance in sorted(glances, key=clearness, reverse=True):
        earlier = [look.sighting for look in looks if _one_face(look.sighting, glance.sighting)]
        is_new = len(earlier) < SECOND_LOOKS and not any(glance.sighting.overlaps(one) for one in earlier)
        if is_new and (len(looks) < SECOND_LOOKS or clearness(glance) > CLEAR_ENOUGH - 1):
            with suppress(ValueError):
                looks.append(read(image, glance.sighting, glance.face_in_square))
    return sorted(looks, key=clearness, reverse=True)


def _looks_beside(image: Array, sighting: Sighting) -> list[Reading]:
    """Readings that start a little to each side of a sighting, in case the finder's aim was off."""
    looks, step = [], 0.1 * sighting.span
    for right, down in (step, 0), (-step, 0), (0, step), (0, -step):
        with suppress(ValueError):
            glance = read(image, replace(sighting, x=sighting.x + right, y=sighting.y + down))
            looks.append(read(image, glance.sighting, glance.face_in_square))
    return looks


def readings(image: Array, persist: bool = False) -> list[Reading]:
    """The face-like squares of an (H, W) image, clearest first, however poor.

    With `persist`, a doubtful picture gets more looks round the finder's best square.
    """
    proposed = sightings(image, MOST_SIGHTINGS)
    looks = _looks(image, [one for one in proposed if one.strength > proposed[0].strength - OUTSHONE])
    if persist and looks and DOUBTFUL[0] < clearness(looks[0]) < DOUBTFUL[1]:
        looks = sorted(looks + _looks_beside(image, proposed[0]), key=clearness, reverse=True)
    return looks


def best_reading(image: Array) -> Reading | None:
    """The most face-like square of an (H, W) image at first impression, however poor."""
    return next(iter(readings(image)), None)


def _main_subject_first(faces: list[list[Reading]], shape: tuple[int, ...]) -> list[list[Reading]]:
    """Of the faces that are about as large and as clear as any, the one nearest the middle comes first.

    Which is clearest can change when a JPEG is saved again. The middle is taken a little up and to the left,
    so that two people side by side do not tie.
    """
    good = min(clearness(faces[0][0]) - 1.5, CLEAR_ENOUGH + 1)
    largest = max(face[0].sighting.span for face in faces if clearness(face[0]) > good)

    def rank(face: list[Reading]) -> tuple[bool, float]:
        seen = face[0].sighting
        is_minor = clearness(face[0]) <= good or seen.span < 0.65 * largest
        return is_minor, np.hypot(seen.x - 0.44 * shape[1], seen.y - 0.42 * shape[0])

    return sorted(faces, key=rank)


def _is_rival(look: Reading, earlier: list[Reading]) -> bool:
    """Whether a look is nearly as clear as the first of some `earlier` ones, and unlike them all."""
    return clearness(look) > clearness(earlier[0]) - NEARLY and all(
        not look.sighting.overlaps(one.sighting) or abs(look.pose.yaw - one.pose.yaw) > 20 for one in earlier
    )


def find_faces(image: Array) -> list[list[Reading]]:
    """For each face in an (H, W) image, its readings, clearest first.

    The main subject comes first. Only it is read carefully, and in several ways if the blobs allow.
    """
    faces: list[list[Reading]] = []
    for look in readings(image, persist=True):
        same = [face for face in faces if _one_face(face[0].sighting, look.sighting)]
        if same and _is_rival(look, same[0]):
            same[0].append(look)
        elif not same and (not faces or clearness(look) > CLEAR_ENOUGH + 0.5):
            faces.append([look])
    careful = []
    if faces and np.isfinite(clearness(faces[0][0])):
        faces = _main_subject_first(faces, image.shape)
        for look in faces[0]:
            with suppress(ValueError):
                careful.append(read(image, look.sighting, look.face_in_square, carefully=True))
    careful = sorted((one for one in careful if clearness(one) > CLEAR_ENOUGH), key=clearness, reverse=True)
    if not careful:
        raise NoFace("no face was found in the picture. If there is one, crop the picture nearer to it")
    return [careful, *faces[1:]]


def find_face(image: Array) -> Reading:
    """A careful reading of the main subject of an (H, W) image."""
    return find_faces(image)[0][0]


def places_of(faces: list[Reading]) -> Array:
    """The middle (x, y) and the height (N, 3) of each face, from forehead to chin, in the image's pixels."""
    return np.array([(seen.x, seen.y, 0.8 * seen.span) for seen in (face.sighting for face in faces)])


def sighting_of(landmarks: Array) -> Sighting:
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
    return Sighting(best.x, best.y, best.scale * SPAN, best.pose.roll)


def read_at_landmarks(image: Array, landmarks: Array) -> Reading:
    """A careful reading of the square that five landmarks (5, 2) mark out."""
    sighting = sighting_of(landmarks)
    first = read(image, sighting)
    agreed = first.sighting.overlaps(sighting)  # if so, the reader's aim is the finer of the two
    return read(image, first.sighting if agreed else sighting, first.face_in_square, carefully=True)
