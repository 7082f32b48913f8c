"""Whole pictures for the search, with and without a face, that no network was trained on."""

import numpy as np
import torch

from mooney_teach.heads.finding.reader import Prediction
from mooney_teach.heads.model.head import Head
from mooney_teach.heads.model.morphable import head_model
from mooney_teach.heads.scenes import Lighting, Scene, Sitter, stage
from mooney_teach.heads.simulator.grounds import ground, scenery
from mooney_teach.heads.simulator.sitters import random_pose
from mooney_teach.heads.simulator.staging import FIELD
from mooney_teach.support.arrays import Array

from .batches import scramble
from .fields import plane, sample
from .things import still_life
from .tones import cut, develop

SIZE = 224
# Most pictures that people try do hold a face.
KINDS = ("face",) * 7 + ("scramble", "thing", "scenery")
Truth = tuple[Array, Array] | None
"""A face's landmarks (5, 2) and the direction (3,) that it looks in, or None if there is no face."""


def _scene(rng: np.random.Generator) -> Scene:
    sitter = Sitter.draw(rng, spread=rng.uniform(0.7, 1.25), oddity=rng.uniform(0.2, 1.2))
    scene = stage(sitter, random_pose(rng), rng, SIZE, disguise=rng.uniform(0, 0.6))
    return scene if scene.face.sum() > 1000 else _scene(rng)


def _among_clutter(picture: Array, two_tone: bool, rng: np.random.Generator) -> tuple[Array, Array]:
    """A far larger picture with this one somewhere in it, and the (x, y) of its top left corner."""
    across = range(rng.integers(2, 6))
    wide = np.block([[scenery(rng, SIZE) for _ in across] for _ in across])
    wide = 1.0 * (wide > np.quantile(wide, rng.uniform(0.3, 0.7))) if two_tone else wide
    x, y = corner = rng.integers(len(wide) - SIZE, size=2)
    wide[y : y + picture.shape[0], x : x + picture.shape[1]] = picture
    return wide, corner


def trial(number: int) -> tuple[Array, Truth]:
    """A picture (H, W), cropped to anything from a face to a bust.

    Four in five have two tones. One in four is only a small part of a wide and cluttered picture.
    """
    rng, kind = np.random.default_rng([26, number]), KINDS[number % len(KINDS)]
    torch.manual_seed(number)
    scene = _scene(rng)
    if kind in ("thing", "scenery"):
        picture = (still_life if kind == "thing" else scenery)(rng, SIZE)
    else:
        picture = scene.photograph(Lighting.draw(rng, scene.camera.pose), ground(rng, SIZE))
    grey, face = (torch.tensor(np.float32(one))[None, None] for one in (picture, scene.face))
    if kind == "scramble":
        grey = torch.where(torch.tensor(scene.figure), sample(grey, scramble(plane(SIZE)[None, None])), grey)
    millimetre = torch.full((1, 1, 1, 1), SIZE / FIELD)
    two_tone = rng.random() >= 0.2
    tones = cut(grey, face, millimetre).round() if two_tone else develop(grey, millimetre).clamp(max=1)

    left, right, top, bottom = (rng.random(4) * (0.3, 0.3, 0.27, 0.2) * SIZE).astype(int)
    picture, landmarks = (
        tones[0, 0, top : SIZE - bottom, left : SIZE - right].numpy(),
        scene.landmarks - (left, top),
    )
    if rng.random() < 0.25:
        picture, corner = _among_clutter(picture, two_tone, rng)
        landmarks = landmarks + corner
    return picture, (landmarks, scene.camera.pose.rotation[:, 2]) if kind == "face" else None


def is_right(prediction: Prediction, truth: Truth) -> bool:
    """Whether its nose and mouth are within 0.3 of the eye-to-mouth distance, and it faces within 30°."""
    if truth is None:
        return False
    (landmarks, facing), camera = truth, prediction.camera.moved(prediction.alignment)
    found = Head(np.zeros(head_model().modes.shape[-1]), camera).landmarks
    size = np.linalg.norm(landmarks[:2].mean(axis=0) - landmarks[3])
    is_in_place = np.linalg.norm(found - landmarks, axis=1)[2:4].max() <= 0.3 * size
    return bool(is_in_place and camera.pose.rotation[:, 2] @ facing > np.cos(np.radians(30)))
