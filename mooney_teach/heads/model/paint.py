"""Skin, brows, lips, eyes and beards, painted on the chart so that they follow each head's own features."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ...support.arrays import Array, single
from ...surfaces.meshes import CLAY
from ...surfaces.raster import vertex_normals
from ...surfaces.shading import light_from
from .fields import blob
from .morphable import EXPRESSIONS, EYEBALL, MOUTH, SKIN, TEETH, head_model, on_face

PUPIL = (30.8, 33.6)  # on the chart, in millimetres
LIP_LINE = -33.9
PAINT_MODES = 30
DARKEST = -1.2  # log albedo; any darker is black under every lamp
# Where skin tends to be lighter or darker: x, y, width and height on the chart, and by how much.
SHINY_AND_DULL = (
    (0, 12, 6, 22, 0.9),  # the ridge of the nose
    (0, 66, 38, 20, 0.7),  # the forehead
    (34, 6, 18, 13, 0.8),  # the cheekbone
    (0, -60, 14, 9, 0.3),  # the chin
    (16, 33, 7, 11, -0.8),  # between the eye and the nose
    (30, 22, 14, 4, -0.5),  # under the eye
    (20, -8, 5, 8, -0.6),  # beside the nostril
    (0, -50, 18, 4, -0.6),  # under the lip
    (30, -40, 14, 20, -0.4),  # beside the mouth
)


@dataclass(frozen=True)
class Complexion:
    """The albedos of `skin` and `hair`, and how `male`, `lined` and `bearded` it is, from 0 to 1."""

    skin: float
    hair: float
    male: float
    lined: float = 0.0
    bearded: float = 0.0
    bald: bool = False

    @classmethod
    def draw(cls, rng: np.random.Generator, male: float) -> "Complexion":
        skin = np.exp(rng.uniform(np.log(0.1), np.log(0.75)))
        lined = rng.uniform(0.3, 1) * (rng.random() < 0.27)
        fair = rng.random() < 0.2 + 0.6 * lined
        hair = rng.uniform(0.4, 1.5) * skin if fair else rng.uniform(0.01, 0.2) * np.sqrt(skin)
        bearded = rng.random() * (rng.random() < 0.6 * male)
        return cls(float(skin), float(hair), male, lined, bearded, rng.random() < (0.1 + 0.4 * lined) * male)


def _brows(x: Array, y: Array, male: float, rng: np.random.Generator) -> Array:
    along = (x - rng.normal(9, 2.5)) / rng.normal(46, 3)
    arch = (
        rng.normal(49, 3.5) + rng.uniform(0, 6) * (1 - ((along - 0.55) / 0.5) ** 2) + rng.normal(0, 2) * along
    )
    thickness = rng.uniform(1.8, 5.5) * (1 + 0.5 * male) * (1.15 - 0.6 * along.clip(0, 1))
    return expit((thickness - np.abs(y - arch)) / 1.1) * expit(along / 0.06) * expit((1 - along) / 0.06)


def _patches(x: Array, y: Array, rng: np.random.Generator) -> Array:
    """Log albedo that is alike on both sides: shine, make-up, tired eyes, and patches anywhere."""
    shine, logs = rng.uniform(0, 0.8), np.zeros_like(x)
    for *at, width, height, share in SHINY_AND_DULL:
        logs += shine * share * rng.uniform(0.3, 1.7) * blob(x, y, rng.normal(at, 2.5), width, height)
    for at in rng.uniform((0, -75), (65, 75), (8, 2)):
        logs += rng.normal(0, 0.14) * blob(x, y, at, *rng.uniform(6, 24, 2))
    return logs


def _lips(x: Array, y: Array, rng: np.random.Generator) -> Array:
    fullness = np.sqrt((1 - (x / 26.5) ** 2).clip(0))
    above, below = LIP_LINE + rng.normal(8.5, 1) * fullness**1.6, LIP_LINE - rng.normal(11, 1) * fullness**1.3
    return expit((above - y) / 0.7) * expit((y - below) / 0.9) * (fullness > 0)


def wrinkles(x: Array, y: Array, rng: np.random.Generator) -> Array:
    """Lines across the forehead, round the eyes, between the brows, and from the nose down past the mouth."""
    phase = rng.uniform(0, np.pi)
    forehead = np.cos((y + 0.003 * x**2) / rng.uniform(2.5, 4) + phase) ** 8 * blob(x, y, (0, 72), 50, 15)
    crows_feet = np.cos(6 * np.arctan2(y - 33, x - 40) + phase) ** 4 * blob(x, y, (56, 30), 8, 12)
    bags = np.exp(-(((np.hypot((x - 32) / 1.2, y - 35) - rng.uniform(13, 19)) / 1.8) ** 2).clip(max=30))
    fold = x - 19 - rng.uniform(11, 17) * np.sin(np.clip(-y / 42, 0, 2) * np.pi / 2)
    lines = forehead, crows_feet, bags * expit((28 - y) / 2), blob(x, y, (6, 51), 1.6, 9)
    return np.tensordot(rng.uniform(0.2, 1, 5), [*lines, blob(fold, y, (0, -25), 2.4, 26)], 1)


def beard_cover(x: Array, y: Array, z: Array, rng: np.random.Generator) -> Array:
    """From 0 to 1, at points of the chart with x >= 0: a full beard, a goatee or a moustache."""
    full = expit((-15 + rng.uniform(0.3, 1.0) * (x - 33).clip(0) - 0.005 * x**2 - y) / 3)
    full *= (
        expit((z + 45) / 5) * expit((y + rng.normal(90, 6)) / 4) * (1 - 0.7 * blob(x, y, (20, -50), 14, 8))
    )
    kind = rng.random()
    if kind < 0.55:
        return full
    return full * expit((32 - x) / 3) * (1 if kind < 0.75 else expit((y + 38) / 2))


def _scalp(x: Array, y: Array, z: Array, rng: np.random.Generator) -> Array:
    """Millimetres inside the hairline."""
    top = y - rng.normal(92, 13) + rng.uniform(0, 1) * (10 - z).clip(0)
    back = np.minimum(-z - 45 - 1.2 * (40 - y).clip(0, 30), y + 25)
    return np.where((x > 76) & (y < 42), -30, np.maximum(top, back))


def _eyes(x: Array, y: Array, skin: float, rng: np.random.Generator) -> Array:
    gaze = rng.normal(0, (2.5, 1.0))
    from_pupil = np.hypot(np.abs(x - gaze[0]) - PUPIL[0], y - PUPIL[1] - gaze[1])
    iris = rng.uniform(0.02, 0.3 * skin + 0.03) * expit((from_pupil - 2.4) / 0.4)
    white = rng.uniform(0.3, 0.9) * np.sqrt(skin) * (1 - 0.7 * expit((y - PUPIL[1] - 3.5) / 0.8))
    return iris + (white - iris) * expit((from_pupil - 6) / 0.5)


def paint(chart: Array, parts: Array, noise: Array, who: Complexion, rng: np.random.Generator) -> Array:
    """Albedo (P,) of P points on a head.

    Parameters
    ----------
    chart : (P, 3) array
    parts : (P, 4) array
        Each point's shares of SKIN, EYEBALL, TEETH and MOUTH.
    noise : (3, P) array
        Random fields of unit spread: broad, medium and fine.
    """
    broad, medium, fine = noise
    # Colour follows shape only roughly, so a network cannot read the one straight off the other.
    slip = 0.3 + 1.9 * rng.random() ** 2
    x, z = np.abs(chart[:, 0]) * rng.normal(1, 0.04 * slip) + 0.5 * medium, chart[:, 2]
    y = chart[:, 1] + slip * (0.8 * broad + rng.normal(0, 0.7))
    front, roughness = expit(z / 4), rng.uniform(0.3, 2.2)
    skin = who.skin * np.exp(roughness * (0.05 * broad + 0.03 * medium + 0.015 * fine))
    skin *= np.exp(front * _patches(x, y, rng))
    lips = _lips(x, y, rng) * front
    lipstick = rng.random() < 0.3 * (1 - who.male)
    skin *= 1 - rng.uniform(0.5, 0.85) * lips if lipstick else 1 - rng.uniform(0, 0.5) * lips
    skin *= 1 + rng.uniform(0, 0.8) * front * blob(x, y, (0, LIP_LINE - 5), 12, 2.5)  # a moist lower lip
    parting = blob(x, chart[:, 1], (0, LIP_LINE - 0.5), 32, rng.uniform(1, 2.6))
    skin *= 1 - rng.uniform(0.2, 0.9) * front * parting
    skin *= 1 - rng.uniform(0.3, 0.85) * blob(x, y, (9.5, -9), 4.5, 2.8)  # nostrils
    skin *= 1 - rng.uniform(0, 0.5) * front * blob(x, y, (rng.normal(28, 3), 34), 20, rng.uniform(8, 14))
    skin *= 1 - rng.uniform(0.3, 0.95) * front * blob(x, y, (32, 36), 16, rng.uniform(3.5, 7)) ** 0.7
    skin *= 1 - rng.uniform(0, 0.55) * expit((x - rng.normal(52, 6)) / 9)  # cheeks darken toward the ears

    if who.lined:
        skin *= np.exp(-0.6 * who.lined * front * wrinkles(x, y + 0.6 * medium, rng))

    brow_tone = min(who.hair, 0.7 * who.skin)
    skin += (brow_tone - skin) * (rng.uniform(0.45, 1.2) * front * _brows(x, y, who.male, rng)).clip(0, 1)
    if who.bearded:
        beard = 1.2 * who.bearded * beard_cover(x, y + 2 * medium, z, rng) * (1 - lips) * (1 + 0.2 * fine)
        skin += (who.hair - skin) * beard.clip(0, 1)
    if not who.bald:
        hair = expit((_scalp(x, y, z, rng) + 2 * medium + fine) / rng.uniform(1, 4))
        skin += (who.hair * np.exp(0.1 * fine) - skin) * hair

    others = {
        EYEBALL: _eyes(chart[:, 0], chart[:, 1], who.skin, rng),
        MOUTH: rng.uniform(0.05, 0.3) * who.skin,
    }
    others[TEETH] = rng.uniform(0.5, 1) * np.sqrt(who.skin) * expit((chart[:, 2] - 20) / 6)
    for part, albedo in others.items():
        skin += (albedo - skin) * parts[:, part]
    return skin.clip(0.01, 1)


def strangers_shading(rng: np.random.Generator) -> Array:
    """How bright each vertex (V,) of a random head is, about 1, in a studio's soft light from the front."""
    model = head_model()
    vertices = model.vertices(np.pad(1.2 * rng.standard_normal(model.identities), (0, len(EXPRESSIONS))))
    facing = (vertex_normals(vertices, model.triangles) @ single(light_from(0, rng.normal(12, 10)))).clip(0)
    sheen = rng.exponential(0.45) * facing.clip(0.5) ** rng.uniform(8, 25)
    return 0.25 + 0.8 * facing ** rng.uniform(1, 2) + sheen


@cache
def clay_colours() -> Array:
    """Clay (V, 3), with just enough tint that eyes read as eyes, and teeth as teeth."""
    model = head_model()
    x, y, _ = model.chart.T
    from_pupil = np.hypot(np.abs(x) - PUPIL[0], y - PUPIL[1])
    colours = np.array([CLAY, (0.95, 0.94, 0.92), (1, 1, 0.97), 0.4 * CLAY])[model.part]
    colours *= np.where(
        model.part == EYEBALL, np.interp(from_pupil, (1.8, 2.6, 5.4, 6.4), (0.3, 0.58, 0.5, 1)), 1
    )[:, None]
    colours.flags.writeable = False
    return colours


class PaintSpace(NamedTuple):
    """Log albedo at the C points of the cage, relative to the person's own skin.

    It is the `mean` (C,), plus `modes` (C, A) with standard normal coefficients, give or take `rest` (C,).
    """

    mean: Array
    modes: Array
    rest: Array


@cache
def paint_space() -> PaintSpace:
    """The principal components of many painted heads."""
    model, rng = head_model(), np.random.default_rng(0)
    chart, part = model.chart[: len(model.mean)], model.part[: len(model.mean)]
    parts, still = np.eye(4, dtype=np.float32)[part], np.zeros((3, len(part)), np.float32)
    people = [Complexion.draw(rng, male) for male in np.linspace(0, 1, 100)]
    logs = np.log([paint(chart, parts, still, who, rng) / who.skin for who in people], dtype=np.float32)
    usual = logs.clip(DARKEST).mean(axis=0)
    # Soft light from the front darkens the sides and creases, and a fit with one lamp must call that paint.
    shadings = np.log([strangers_shading(rng)[: len(part)] for _ in range(20)])
    logs += rng.uniform(0, 1.3, (len(people), 1)) * shadings[rng.integers(len(shadings), size=len(people))]
    logs = logs.clip(DARKEST)
    changes = (logs - logs.mean(axis=0)) / np.sqrt(len(people), dtype=np.float32)
    seen = changes[:, on_face(chart) & (part == SKIN) & model.outside[: len(part)]]
    modes = changes.T @ np.linalg.eigh(seen @ seen.T)[1][:, -PAINT_MODES:]
    rest = np.sqrt((logs.var(axis=0) - np.sum(modes**2, axis=1)).clip(0))
    return PaintSpace(usual, modes, rest)
