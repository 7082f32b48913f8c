"""Hair for the simulator.

A sheet is combed from the crown, over the skull and down. It gives the cut, and casts the shadow. Thin locks
lie loosely on it, and give the look.
"""

from itertools import combinations_with_replacement

import numpy as np
from scipy import ndimage
from scipy.special import expit

from ...support.arrays import Array
from ...surfaces.raster import vertex_normals
from ...surfaces.shading import unit
from ..model.morphable import SKIN, head_model
from ..model.paint import Complexion, beard_cover
from ..pose import Pose
from .props import Prop, wrapped_grid

CENTRE = np.array([0, 45.0, -50.0])  # of the skull
STEPS, STRANDS = 16, 150  # points along a strand, and strands round the head
LOCKS, LOCK_STEPS = 1500, 9
# For each style, the degrees from the crown at which hair leaves the skull and hangs.
LETS_GO = {"short": 125.0, "tucked": 105.0, "loose": 98.0}


def _skull_radius(cage: Array, directions: Array) -> Array:
    """How far the skull lies from its centre in some directions (N, 3), by a cubic fitted to it."""

    def terms(toward: Array) -> Array:
        columns = np.column_stack([toward, np.ones(len(toward))]).T
        return np.transpose([a * b * c for a, b, c in combinations_with_replacement(columns, 3)])

    x, y, z = head_model().cage_chart.T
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


def _cut(bearing: Array, style: str, rng: np.random.Generator) -> Array:
    """Where each strand ends, in degrees from the crown. A `bearing` (STRANDS,) of 0 is over the nose."""
    fringe = rng.uniform(68, 86) if rng.random() < 0.2 else rng.uniform(40, 60)
    temple, long = rng.uniform(56, 72), rng.uniform(140, 235)
    if style == "loose":
        at, lengths = [temple - 24, temple - 8, temple], [fringe, fringe + 12, long]
    else:  # it is trimmed round the ear, or tucked behind it
        at = [temple - 40, temple - 15, temple, 80, 88, 114, 128]
        nape = long if style == "tucked" else rng.uniform(112, 128)
        lengths = [fringe, fringe + rng.uniform(-8, 10), 86, 97, 88, 90, nape]
    return np.interp(np.abs(bearing), at, lengths) * (1 + 0.025 * _streaks(rng, 9, 1.5)[-1])


def _over_the_ears(sheet: Array, cage: Array) -> Array:
    """The points (..., 3) of a sheet of long hair, pushed out where they would pass through an ear."""
    x, y, z = head_model().cage_chart.T
    ears = cage[(np.abs(x) > 66) & (y < 48) & (y > -25) & (np.abs(z + 55) < 35)]
    over_ear = expit((np.ptp(ears[:, 2]) / 2 + 8 - np.abs(sheet[..., 2] - ears[:, 2].mean())) / 4)
    over_ear *= expit((ears[:, 1].max() + 12 - sheet[..., 1]) / 6)
    lacking = (np.abs(ears[:, 0]).max() + 7 - np.abs(sheet[..., 0])).clip(0)
    return sheet + (np.sign(sheet[..., 0]) * lacking * over_ear)[..., None] * (1, 0, 0)


def _sheet(cage: Array, who: Complexion, style: str, curl: float, rng: np.random.Generator) -> Array:
    """The points (STEPS, STRANDS, 3) of a random cut."""
    down, bearing = np.linspace(0, 1, STEPS)[:, None], np.linspace(-180, 180, STRANDS, endpoint=False)
    tips = _cut(bearing, style, rng)
    roots = np.minimum(tips, rng.uniform(50, 70)) if who.bald else 0
    travelled = roots + down * (tips - roots)

    from_parting = bearing - rng.normal(0, 20)
    swept = rng.uniform(0, 35) * np.tanh(from_parting / 8) * np.exp(-((from_parting / 50) ** 2))
    wavy = (1 + curl) * _streaks(rng, 2.5 / max(curl, 1), 5)
    turn = np.radians(bearing + (swept + wavy) * (travelled / 60).clip(max=1))
    lets_go = LETS_GO[style]
    polar = np.radians(travelled.clip(max=lets_go))
    outward = np.stack([np.sin(polar) * np.sin(turn), np.cos(polar), np.sin(polar) * np.cos(turn)], -1)

    volume = rng.uniform(1, 9) + 2.5 * curl + rng.exponential(5)
    lumps = (0.8 * _streaks(rng, 6, 1.5) + (1 + curl) * _streaks(rng, 2 / max(curl, 1), 4)) * np.sin(polar)
    height = (volume + lumps).clip(1) * (1 - down**3 * (tips < 134))  # short hair thins toward its edge
    if who.bald:
        height = np.where(tips - roots > 15, 0.5 * height * (4 * down).clip(max=1) - 2, -25)
    radius = _skull_radius(cage, outward.reshape(-1, 3)).reshape(STEPS, STRANDS) + 1.5 + height
    sheet = CENTRE + outward * radius[..., None]
    sheet[..., 1] -= 1.5 * (travelled - lets_go).clip(0)
    return _over_the_ears(sheet, cage) if style == "loose" else sheet


def _locks(sheet: Prop, curl: float, toward_camera: Array, rng: np.random.Generator) -> Prop:
    """Narrow, pointed ribbons that follow a sheet loosely. Each turns its flat side to the camera."""
    along = np.linspace(0, 1, LOCK_STEPS)
    start, end = rng.uniform(-0.2, 0.6, (LOCKS, 1)).clip(0), rng.uniform(0.75, 1.05, (LOCKS, 1)).clip(max=1)
    step = (STEPS - 1) * (start + along * (end - start))
    strand = rng.uniform(0, STRANDS, (LOCKS, 1)) + along * rng.normal(0, 0.8 + 0.5 * curl, (LOCKS, 1))
    fields = np.column_stack([sheet.vertices, vertex_normals(sheet.vertices, sheet.triangles), sheet.albedo])
    followed = [
        ndimage.map_coordinates(field.reshape(STEPS, STRANDS), [step, strand], order=1, mode="grid-wrap")
        for field in fields.T
    ]
    spine, normals, albedo = np.split(np.dstack(followed), [3, 6], axis=-1)

    straying = rng.exponential(rng.uniform(0.5, 1.5) * (1 + curl), (LOCKS, 1)) * along**2
    curls = 0.6 * curl * rng.standard_normal(spine.shape)
    spine = spine + (rng.uniform(0, 2, (LOCKS, 1)) + straying)[..., None] * normals + curls
    normals = unit(normals + rng.normal(0, 0.17, (LOCKS, 1, 3)) + 0.15 * curls)
    albedo = albedo * np.exp(rng.normal(0.3, 0.25, (LOCKS, 1, 1)))

    sideways = unit(np.cross(toward_camera, np.gradient(spine, axis=1)) + 1e-6)
    half_width = rng.uniform(0.5, 1.6, (LOCKS, 1, 1)) * np.sqrt(1 - along**2)[:, None]
    edges = np.stack([spine - half_width * sideways, spine + half_width * sideways], axis=2)
    first = np.arange(edges.size // 3).reshape(LOCKS, LOCK_STEPS, 2)[:, :-1, :1]
    triangles = (first + [0, 2, 3, 0, 3, 1]).reshape(-1, 3)
    normals = normals.reshape(-1, 3).repeat(2, axis=0)
    return Prop(edges.reshape(-1, 3), triangles, albedo.repeat(2), normals, casts_shadow=False)


def scalp_hair(cage: Array, who: Complexion, pose: Pose, rng: np.random.Generator) -> list[Prop]:
    """A random head of hair, for the head in this pose whose cage (C, 3) this is."""
    is_long = not who.bald and rng.random() < 0.65 - 0.55 * who.male
    style = rng.choice(["loose", "tucked"], p=[0.65, 0.35]) if is_long else "short"
    curl = rng.choice([0.2, 1, 3], p=[0.45, 0.35, 0.2])
    points, triangles = _sheet(cage, who, style, curl, rng).reshape(-1, 3), wrapped_grid(STEPS, STRANDS)[2]
    albedo = 0.7 * who.hair * np.exp(0.15 * _streaks(rng, 5, 0.6) + 0.2 * _streaks(rng, 4, 3)).ravel()
    locks = _locks(Prop(points, triangles, albedo), curl, pose.rotation[2], rng)
    triangles = triangles[: -2 * 2 * STRANDS]  # the sheet stops two steps short, so that the tips are ragged
    lining = Prop(points, triangles[:, ::-1], 0.5 * albedo)  # seen behind the neck
    return [Prop(points, triangles, albedo), locks, *([lining] if is_long else [])]


def thick_beard(cage: Array, who: Complexion, rng: np.random.Generator) -> Prop:
    """A beard that stands off the chin, and so hides its true outline."""
    model = head_model()
    x, y, z = model.cage_chart.T
    cover = beard_cover(np.abs(x), y, z, rng) * expit((np.hypot(x / 27, (y + 37) / 9) - 1.1) / 0.1)
    cover *= model.part[: len(cage)] == SKIN
    tufts = rng.standard_normal(len(cage))
    hanging = rng.uniform(0, 28) * expit((-62 - y) / 6) * expit((z + 5) / 8) * (1 + 0.1 * tufts)
    outward = vertex_normals(cage, model.coarse_triangles) * (rng.uniform(3, 9) + 0.5 * tufts)[:, None]
    vertices = cage + (cover - 0.3)[:, None] * (outward - hanging[:, None] * (0, 1, -0.2))
    triangles = model.coarse_triangles[cover[model.coarse_triangles].max(axis=1) > 0.3]
    return Prop(vertices, triangles, who.hair * np.exp(0.25 * tufts))
