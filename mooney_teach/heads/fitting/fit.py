"""Fitting the head model by Gauss-Newton: first to the reader's proposal, and then to the pixels too."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg

from ...pictures.cutting import threshold_for
from ...support.arrays import Array, single
from ...surfaces.shading import light_angles
from ..finding.reader import SIZE, Prediction
from ..model.head import Head
from ..model.morphable import EXPRESSIONS, OPENINGS, head_model
from .evidence import Rows, chart_rows, landmark_rows, normal_rows, outline_rows
from .guess import Guess
from .pixels import bit_rows, grey_rows

EXPRESSION_SPREAD = 0.12  # round the reader's guess; a looser expression imitates identity
PITCH_SPREAD = 1.5  # degrees; held firmly too, since a sloping face can imitate it
LIGHT_SPREAD, GIVEN_LIGHT_SPREAD = 10.0, 3.0  # degrees; the first is about the reader's error
SAMPLE_SPREAD = 0.75  # of the model's. On top of a fit, a person at its full spread is a caricature.
STEPS, PIXEL_STEPS = 3, 3  # without and with the pixels; more did not lower the error


def prior(
    guess: Guess, prediction: Prediction, light: Array | None, usual: Array | float = 0
) -> tuple[Array, Array]:
    """For each unknown, the step to the prior's mean, and the prior's spread.

    Identity is standard normal round the `usual` one, and paint round 0. Expression, pitch and light lie near
    the prediction. The rest have no prior. They are only held back from long steps.
    """
    identity, expression = np.split(guess.head.coefficients, [head_model().identities])
    # A dark line between the lips would part them, so a mouth that was read as shut is held shut.
    free = ~(OPENINGS & prediction.mouth_is_shut)
    believed, pitch = free * prediction.expression.clip(0), guess.head.camera.pose.pitch
    angles = light_angles(prediction.light if light is None else light)
    parts: list[tuple[ArrayLike, ArrayLike]] = [
        (usual - identity, 1),
        (believed - expression, np.where(free, EXPRESSION_SPREAD * (0.5 + believed), 1e-4)),
        (np.radians([pitch - prediction.pose.pitch]), np.radians(PITCH_SPREAD)),  # a turn about x nods
        (np.zeros(5), [0.3, 0.3, 0.3, 30, 30]),  # the other two turns, the zoom, and the shift
        (angles - guess.angles, LIGHT_SPREAD if light is None else GIVEN_LIGHT_SPREAD),
        (np.zeros(1), 0.2),  # the threshold
        (-guess.paint, 1),
    ]
    offsets, spreads = np.hstack([np.broadcast_arrays(*part) for part in parts])
    return offsets, spreads


def step(guess: Guess, evidence: Iterable[Rows], offsets: Array, spreads: Array) -> Guess:
    """One Gauss-Newton step, for some evidence and a prior."""
    hessian, downhill = np.diag(spreads**-2), offsets / spreads**2
    for jacobian, residuals in evidence:
        size = jacobian.shape[1]
        hessian[:size, :size] += jacobian.T @ jacobian
        downhill[:size] += single(residuals) @ jacobian
    return guess.moved(linalg.cho_solve(linalg.cho_factor(hessian), downhill))


def _with_threshold(guess: Guess, prediction: Prediction) -> Guess:
    """The same guess, with the threshold that gives the face its share of white."""
    shading = guess.head.coverage((SIZE, SIZE), coarse=True).picture(guess.head.normals @ guess.light)
    face = prediction.face_in_square & np.isfinite(shading + prediction.white)
    threshold = threshold_for(shading[face], np.mean(prediction.white[face] < 0.5)) if face.any() else 0.5
    return replace(guess, threshold=max(float(threshold), 0.05))


def evidence_for(guess: Guess, prediction: Prediction, number: int) -> Iterator[Rows]:
    """What step `number` is fitted to. Finer evidence waits until the head is near enough for it to help."""
    yield chart_rows(guess.head, prediction)
    if number > 0:
        yield normal_rows(guess.head, prediction)
        yield outline_rows(guess.head, prediction)
    if number >= STEPS:
        yield (bit_rows if prediction.tones.two_tone else grey_rows)(guess, prediction)


def fit(prediction: Prediction, landmarks: Array | None = None, light: Array | None = None) -> list[Guess]:
    """Every guess, from the mean head to the answer. `landmarks` and `light` are in the reader's square."""
    start = Head(np.zeros(head_model().identities + len(EXPRESSIONS)), prediction.camera)
    path = [Guess(start, light_angles(prediction.light if light is None else light))]
    for number in range(STEPS + PIXEL_STEPS):
        guess = path[-1]
        if number == STEPS:
            guess = _with_threshold(guess, prediction)
        marked = [] if landmarks is None else [landmark_rows(guess.head, landmarks)]
        evidence = chain(evidence_for(guess, prediction, number), marked)
        path.append(step(guess, evidence, *prior(guess, prediction, light)))
    return [replace(guess, head=replace(guess.head)) for guess in path]  # less their cached meshes


def another_explanation(guess: Guess, prediction: Prediction, rng: np.random.Generator) -> Guess:
    """Fit again, with a random person in place of the mean head. What the picture leaves open differs."""
    stranger = SAMPLE_SPREAD * rng.standard_normal(head_model().identities)
    for _ in range(PIXEL_STEPS):
        guess = step(guess, evidence_for(guess, prediction, STEPS), *prior(guess, prediction, None, stranger))
    return guess
