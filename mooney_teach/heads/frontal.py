"""A second opinion on a two-tone face that looks at the camera, from lesson 10's method.

That method has another prior and no network, so it errs in other places than the reader does. It is asked
only when landmarks are given. From the head's own it gains less, and would slow every frontal picture.
"""

from dataclasses import replace

import numpy as np

from ..faces.frame import MASK, SHAPE, Alignment, unmask
from ..faces.space import face_space
from ..faces.tones import MOST_OF_ONE_TONE
from ..support.arrays import Array
from ..surfaces.shading import light_angles
from ..topdown import bayes
from ..topdown.observation import Observation
from .evidence import LANDMARK_NOISE, LANDMARK_SLIP
from .head import Head
from .layout import TO_MAPS
from .model import EXPRESSIONS
from .reader import SIZE, Reading

TRUST = 3.0  # of its normals, against the reader's
TURNS, SMILES = (7, 14), (0.25, 0.5)  # the trust fades over these, since it knows only frontal faces at rest
SIDES = (12, 16)  # and grows over these degrees of side light, since flat light shows it only paint


def trust_in_bayes(head: Head, reading: Reading) -> float:
    """How much its normals should count for this head, from 0 to TRUST."""
    if not (reading.tones.two_tone and reading.mouth_is_shut):
        return 0.0
    turn, smile = np.hypot(*head.camera.pose[:2]), reading.expression[EXPRESSIONS.index("smile")]
    at_rest = np.interp(turn, TURNS, (1, 0)) * np.interp(smile, SMILES, (1, 0))
    return float(TRUST * at_rest * np.interp(abs(light_angles(reading.light)[0]), SIDES, (0, 1)))


def _checked(landmarks: Array, head: Head) -> Array:
    """The given landmarks (5, 2), or the head's own in place of any that are swapped or slipped."""
    is_near = np.linalg.norm(landmarks - head.landmarks, axis=1) < LANDMARK_SLIP * LANDMARK_NOISE
    return np.where(is_near[:, None], landmarks, head.landmarks)


def _normals_by_bayes(landmarks: Array, reading: Reading) -> Array:
    """Normals (64, 64, 3) on the reader's maps; NaN where that method says nothing."""
    alignment = Alignment.fit(landmarks)
    white = alignment.pull(np.where(reading.face_in_square, reading.white, np.nan), SHAPE)
    seen, normals = MASK & np.isfinite(white), np.full((*SHAPE, 3), np.nan)
    white = seen & (white > 0.5)
    if min(white.sum(), (seen & ~white).sum()) > (1 - MOST_OF_ONE_TONE) * MASK.sum():
        observed = Observation(
            1.0 * white, seen, True, alignment.to_frame(landmarks), alignment, (SIZE, SIZE)
        )
        shape = bayes.search(observed)[-1].unknowns.shape
        normals = np.moveaxis(unmask(face_space().normals(shape).T), 0, -1) @ alignment.rotation.T
    return TO_MAPS.after(alignment).push(normals, reading.head.shape)


def second_opinions(head: Head, reading: Reading, landmarks: Array) -> list[tuple[Reading, float]]:
    """The reading with that method's normals in place of its own, and the trust in it; or nothing."""
    trust = trust_in_bayes(head, reading)
    if not trust:
        return []
    normals = _normals_by_bayes(_checked(landmarks, head), reading)
    known = np.isfinite(normals).all(axis=-1)
    normals = np.where(np.isfinite(normals), normals, reading.normals)
    return [(replace(reading, normals=normals, head=known * reading.head), trust)]
