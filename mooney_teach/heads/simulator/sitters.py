"""Random people: a head from the model, an expression, an age, and quirks that the model cannot express."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ...support.arrays import Array
from ..model.fields import blob, waves
from ..model.morphable import EXPRESSIONS, SKIN, head_model
from ..model.paint import Complexion
from ..pose import Pose

# The lengths of a quirk's waves and their heights, in millimetres. Each tilts the skin by a few degrees.
QUIRKS = ((45, 2.2), (18, 0.9), (8, 0.4), (4.5, 0.17))


def random_pose(rng: np.random.Generator) -> Pose:
    """Any yaw up to a little past profile, with frontal heads commonest. Some are thrown back, or bowed."""
    yaw = rng.uniform(-95, 95) if rng.random() < 0.72 else rng.normal(0, 10)
    nod = rng.uniform(-30, 45) if rng.random() < 0.25 else rng.normal(0, 6)
    # A nod is about the head's own ears, so in profile it looks like a roll.
    from_camera = Pose(yaw, float(np.clip(rng.normal(0, 9), -22, 22)), rng.normal(0, 7))
    return Pose.of(from_camera.rotation @ Pose(pitch=nod).rotation)


def random_expression(rng: np.random.Generator, smile: float | None = None) -> Array:
    """Amounts (E,) of the EXPRESSIONS: a few at random, and perhaps a smile or an open mouth."""
    amounts = dict(
        zip(EXPRESSIONS, rng.exponential(0.2, len(EXPRESSIONS)) * (rng.random(len(EXPRESSIONS)) < 0.2))
    )
    parted = rng.random() < 0.12 and smile is None
    for name, most in (("upper lip up", 0.5), ("lower lip down", 0.6), ("jaw open", 0.45)):
        amounts[name] = parted * rng.uniform(0.1, 1) * most
    amounts["mouth sideways"] = rng.normal(0, 0.08)
    amounts["eyes closed"] = rng.uniform(0.5, 1) if rng.random() < 0.06 else rng.exponential(0.08)
    if smile is None:
        smile = rng.uniform(0.25, 1.1) * (rng.random() < 0.42)
    teeth = smile * rng.uniform(0.5, 1) * (rng.random() < 0.72)
    amounts["smile"] = smile
    amounts["cheeks raised"] += smile * rng.uniform(0, 0.8)
    for name, most in (("upper lip up", 1.5), ("lower lip down", 1.4), ("jaw open", 0.27)):
        amounts[name] += teeth * rng.uniform(0.25, 1) * most
    return np.minimum(list(amounts.values()), 1.1)


def _swellings(places: list[tuple[float, ...]]) -> Array:
    """Offsets (C, 3) of the skin, for swellings given by x, y, width, height and how far they stand out."""
    model = head_model()
    x, y, z = model.cage_chart.T
    heights = sum(out * blob(np.abs(x), y, (at_x, at_y), *size) for at_x, at_y, *size, out in places)
    outward = model.mean - (0, 0, -50)
    is_face = expit((z + 25) / 8) * (model.part[: len(x)] == SKIN)
    return (heights * is_face / np.linalg.norm(outward, axis=1))[:, None] * outward


def _old_age(rng: np.random.Generator) -> Array:
    """Offsets (C, 3) that make a face old."""
    features = [
        (48, -52, 14, 16, 4.0),  # jowls
        (48, -14, 13, 15, -3.5),  # hollow cheeks
        (62, 52, 12, 16, -2.5),  # hollow temples
        (33, 21, 11, 4, 1.6),  # bags under the eyes
        (32, 12, 14, 4, -1.8),
        (36, -16, 6, 12, 2.0),  # the fold beside the nose
        (28, -24, 4, 14, -2.0),
        (30, -50, 4, 12, -2.0),  # and below the mouth
        (0, -2, 16, 12, 2.0),  # the nose grows
    ]
    x, y, z = head_model().cage_chart.T
    sunken_mouth = rng.uniform(0, 5) * blob(x, y, (0, -34), 30, 17) * expit(z / 8)
    sagging = rng.uniform(0, 4) * blob(np.abs(x), y, (42, -35), 22, 35) * expit((z + 25) / 8)
    swollen = _swellings([(*where, out * rng.uniform(0.2, 1.5)) for *where, out in features])
    return swollen - np.column_stack([0 * x, sagging, sunken_mouth])


def _childhood() -> Array:
    """Offsets (C, 3) that make a face a child's: short below the eyes, with a small nose and round cheeks."""
    x, y, z = head_model().cage_chart.T
    below_eyes = np.interp(y, (-170, -85, 25), (0, 17, 0))
    nose = 0.3 * (z - 32).clip(0) * blob(x, y, (0, 15), 26, 34)
    chin = 7 * blob(x, y, (0, -75), 45, 25) * expit(z / 10)
    rounder = _swellings([(46, -18, 22, 24, 6), (0, 85, 50, 25, 4), (20, 50, 35, 9, -2)])
    return rounder + np.column_stack([0 * x, below_eyes, -nose - chin])


def _quirks(rng: np.random.Generator) -> Array:
    """A random warp (C, 3), nearly the same on both sides."""
    chart, mirror = head_model().cage_chart, np.array([-1, 1, 1])
    offsets = np.zeros_like(chart)
    for length, height in QUIRKS:
        one, other = np.split(waves(np.vstack([chart, chart * mirror]), length, rng), 2)
        offsets += height * (0.8 * one + 0.6 * other * mirror)
    return offsets


@dataclass(frozen=True, eq=False)
class Sitter:
    """A person: K + E `coefficients` of the head model, a complexion, and any `extra` offsets (C, 3)."""

    coefficients: Array
    complexion: Complexion
    extra: Array | float = 0.0

    @classmethod
    def draw(
        cls, rng: np.random.Generator, smile: float | None = None, spread: float = 1.0, oddity: float = 0.0
    ) -> "Sitter":
        """A random person, whose identity has `spread` times the model's standard deviations.

        `oddity`, from 0 to about 1, takes the head outside the model, and makes some into children.
        """
        model = head_model()
        identity = spread * rng.standard_normal(model.identities)
        coefficients = np.concatenate([identity, random_expression(rng, smile)])
        who = Complexion.draw(rng, male=float(identity @ model.by_sex > 0))
        extra = who.lined * _old_age(rng)
        if oddity:
            extra += oddity * _quirks(rng)
            if not (who.lined or who.bearded or who.bald) and rng.random() < 0.3:
                extra += rng.random() * _childhood()
        return cls(coefficients, who, extra)
