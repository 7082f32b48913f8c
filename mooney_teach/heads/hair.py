"""Hair for the simulator: sheets of strands that are combed from the crown, over the skull and down."""

from itertools import combinations_with_replacement

import numpy as np
from scipy import ndimage
from scipy.special import expit

from ..support.arrays import Array
from ..surfaces.raster import vertex_normals
from .model import SKIN, head_model
from .paint import Complexion, beard_cover
from .props import Prop, wrapped_grid

CENTRE = np.array([0, 45.0, -50.0])  # of the skull
STEPS, STRANDS = 16, 150  # points along a strand, and strands round the head
LETS_GO = 98.0  # degrees from the crown, at which hair leaves the skull and hangs


def _skull_radius(cage: Array, directions: Array) -> Array:
    """How far the skull lies from its centre in some directions (N, 3), by a cubic fitted to it."""

    def terms(unit: Array) -> Array:
        columns = np.column_stack([unit, np.ones(len(unit))]).T
        return np.transpose([a * b * c for a, b, c in combinations_with_replacement(columns, 3)])

    x, y, z = head_model().chart[: len(cage)].T
    skull = (
        cage[(y > 52) | (y > 0) & (np.abs(x) > 55) & (np.abs(z + 60) > 25) | (y > -10) & (z < -90)] - CENTRE
    )
    radius = np.linalg.norm(skull, axis=1)
    return terms(directions) @ np.linalg.lstsq(terms(skull / radius[:, None]), radius, rcond=1e-3)[0]


def _streaks(rng: np.random.Generator, along: float, across: float) -> Array:
    """A random field (STEPS, STRANDS) of unit spread, smooth over so many points and strands."""
    field = ndimage.gaussian_filter(
        rng.standard_normal((STEPS, STRANDS)), (along, across), mode=("reflect", "wrap")
    )
    return field / field.std()


def scalp_hair(cage: Array, who: Complexion, rng: np.random.Generator) -> list[Prop]:
    """A random cut of hair for the head whose cage (C, 3) this is."""
    down, around, triangles = wrapped_grid(STEPS, STRANDS)
    down, bearing = down.reshape(STEPS, STRANDS), 360 * around[:STRANDS] - 180  # 0 is over the nose
    is_long, curl = rng.random() < 0.7 - 0.6 * who.male, rng.choice([0.3, 1, 3], p=[0.45, 0.35, 0.2])
    fringe = rng.uniform(68, 84) if rng.random() < 0.25 else rng.uniform(38, 58)
    side, back = (rng.uniform(130, 230),) * 2 if is_long else (rng.uniform(82, 104), rng.uniform(108, 128))
    temple = rng.uniform(52, 100) if is_long else rng.uniform(55, 75)
    length = np.interp(
        np.abs(bearing), (temple - 22, temple - 6, temple, 105, 135), (fringe, fringe + 12, side, side, back)
    )
    parting, sweep = rng.normal(0, 18), rng.uniform(0, 40)
    volume = rng.uniform(2, 12) + 3 * curl + rng.exponential(6)

    props = []
    for layer in range(2):
        tips = length * (1 - 0.14 * layer + (0.03 + 0.04 * layer) * _streaks(rng, 9, 1.2)[-1])
        travelled = down * tips
        swept = sweep * np.tanh((bearing - parting) / 8) * np.exp(-(((bearing - parting) / 55) ** 2))
        waves = (1 + 1.2 * curl) * _streaks(rng, 2.5 / max(curl, 1), 5)
        turn = np.radians(bearing + (swept + waves) * (travelled / 60).clip(max=1))
        polar = np.radians(travelled.clip(max=LETS_GO))
        outward = np.stack([np.sin(polar) * np.sin(turn), np.cos(polar), np.sin(polar) * np.cos(turn)], -1)
        locks = 0.7 * _streaks(rng, 6, 1.2) + curl * _streaks(rng, 2 / max(curl, 1), 2)
        height = 1.5 + (volume + 1.5 * layer + locks * np.sin(polar)) * (1 - down**4 * (length < 125))
        points = (
            outward * (_skull_radius(cage, outward.reshape(-1, 3)).reshape(down.shape) + height)[..., None]
        )
        points[..., 1] -= 1.5 * (travelled - LETS_GO).clip(0)
        strands = 0.25 * _streaks(rng, 5, 0.4) + 0.15 * _streaks(rng, 5, 3)
        props.append(Prop(CENTRE + points.reshape(-1, 3), triangles, who.hair * np.exp(strands).ravel()))
    lining = Prop(props[0].vertices, triangles[:, ::-1], 0.5 * props[0].albedo)  # seen behind the neck
    return [*props, lining] if is_long else props


def thick_beard(cage: Array, who: Complexion, rng: np.random.Generator) -> Prop:
    """A beard that stands off the chin, and so hides its true outline."""
    model = head_model()
    x, y, z = model.chart[: len(cage)].T
    cover = beard_cover(np.abs(x), y, z, rng) * expit((np.hypot(x / 27, (y + 37) / 9) - 1.1) / 0.1)
    cover *= model.part[: len(cage)] == SKIN
    tufts = rng.standard_normal(len(cage))
    hanging = rng.uniform(0, 28) * expit((-62 - y) / 6) * expit((z + 5) / 8) * (1 + 0.1 * tufts)
    outward = vertex_normals(cage, model.coarse_triangles) * (rng.uniform(3, 9) + 0.5 * tufts)[:, None]
    vertices = cage + (cover - 0.3)[:, None] * (outward - hanging[:, None] * (0, 1, -0.2))
    triangles = model.coarse_triangles[cover[model.coarse_triangles].max(axis=1) > 0.3]
    return Prop(vertices, triangles, who.hair * np.exp(0.25 * tufts))
