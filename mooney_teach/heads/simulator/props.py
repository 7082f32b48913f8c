"""What surrounds a head and hides parts of it: shoulders, a hat, glasses, a hand.

All are made of ellipsoids and rings. Cut to two tones, that is enough.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from ...support.arrays import Array, single
from ...surfaces.raster import rasterise, vertex_normals
from ..model.fields import waves
from ..model.morphable import head_model
from ..model.paint import Complexion
from ..pose import Camera, Pose

NAPE = np.array([0, -60.0, -55.0])  # the head turns on the body about this point


@dataclass(frozen=True, eq=False)
class Prop:
    """A mesh in the head's millimetres, with one `albedo`, or one for each vertex."""

    vertices: Array
    triangles: Array
    albedo: float | Array = 1.0
    normals: Array | None = None  # to shade it by, in place of the mesh's own
    casts_shadow: bool = True


def joined(props: list[Prop]) -> tuple[Array, Array]:
    """The vertices (N, 3) and triangles (T, 3) of one mesh that holds all these."""
    starts = np.cumsum([0] + [len(prop.vertices) for prop in props])
    triangles = np.vstack([prop.triangles + start for prop, start in zip(props, starts)])
    return np.vstack([prop.vertices for prop in props], dtype=np.float32), triangles


def props_picture(props: list[Prop], camera: Camera, size: int) -> Array:
    """Height, normal and albedo (S, S, 5) of the props; NaN off them."""
    vertices, triangles = joined(props)
    normals = np.vstack(
        [
            vertex_normals(prop.vertices, prop.triangles) if prop.normals is None else prop.normals
            for prop in props
        ]
    )
    albedo = np.concatenate([np.broadcast_to(prop.albedo, len(prop.vertices)) for prop in props])
    points = camera.project(vertices)
    carried = np.column_stack([points[:, 2], normals @ camera.pose.rotation.T, albedo])
    return rasterise(points, triangles, (size, size)).picture(carried)


@cache
def wrapped_grid(rows: int, columns: int) -> tuple[Array, Array, Array]:
    """Two coordinates from 0 to 1 (N,), and triangles, for a grid whose last column meets its first."""
    row, column = np.indices((rows, columns))
    number = row * columns + column
    beside = np.roll(number, -1, axis=1)
    quads = np.stack([number[:-1], number[1:], beside[1:], beside[:-1]], axis=-1)
    return row.ravel() / (rows - 1), column.ravel() / columns, quads[..., [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def ellipsoid(centre: ArrayLike, radii: ArrayLike, turn: Pose, rings: int = 13) -> tuple[Array, Array]:
    """Vertices (N, 3) and triangles (T, 3)."""
    down, around, triangles = wrapped_grid(rings, 3 * rings // 2 + 1)
    ring, angle = np.sin(np.pi * down), 2 * np.pi * around
    ball = np.column_stack([ring * np.sin(angle), np.cos(np.pi * down), ring * np.cos(angle)])
    return (ball * radii) @ turn.rotation.T + centre, triangles


def _rim(centre: Array, width: float, height: float, thickness: float) -> tuple[Array, Array]:
    """The frame of one lens."""
    down, around, triangles = wrapped_grid(5, 20)
    across, angle = 2 * np.pi * down, 2 * np.pi * around
    outward = np.column_stack([np.cos(angle), np.sin(angle), 0 * angle])
    squared = np.sign(outward) * np.abs(outward) ** 0.7 * [width, height, 0]
    tube = np.sin(across)[:, None] * outward + np.cos(across)[:, None] * [0, 0, 1]
    return centre + squared + thickness * tube, triangles


def _hand(skin: float, pose: Pose, rng: np.random.Generator) -> list[Prop]:
    """A forearm that rises to the chin or the cheek, with a palm, a thumb and four fingers."""
    parts: list[tuple[tuple[float, float, float], tuple[float, float, float], float]] = [
        ((0, -150, -5), (30, 135, 24), 0.0),
        ((0, 0, 0), (42, 52, 16), 0.0),
        ((-44, 4, 6), (11, 36, 10), 35.0),
    ]
    reach = rng.uniform(20, 44)  # from a fist to an open hand
    parts += [((x, 36 + 0.8 * reach, 2), (10, reach, 9), rng.normal(-x / 4, 4)) for x in (-29, -10, 10, 28)]
    side = rng.choice([-1, 1])
    lean = Pose(rng.normal(0, 25), 0, side * rng.uniform(0, 30)).rotation
    place = (side * rng.uniform(35, 95), rng.uniform(-150, -80), 75)
    shapes = [ellipsoid(centre, radii, Pose(roll=roll)) for centre, radii, roll in parts]
    return [Prop((vertices @ lean.T + place) @ pose.rotation, faces, skin) for vertices, faces in shapes]


def _glasses(eyes: Array, rng: np.random.Generator) -> list[Prop]:
    albedo, thickness = rng.choice([0.02, 0.02, 0.7]), rng.uniform(0.6, 2.8)
    width, height, forward = rng.uniform(22, 28), rng.uniform(13, 24), np.array([0, -2, 23])
    shapes = [ellipsoid(eyes.mean(axis=0) + forward + [0, 6, 2], (10, thickness, thickness), Pose())]
    dark_lenses = albedo < 0.1 and rng.random() < 0.15
    for side, eye in zip((-1, 1), eyes):
        centre = eye + forward + [3 * side, 0, 0]
        shapes.append(_rim(centre, width, height, thickness))
        shapes.append(ellipsoid((side * 72, eye[1] + 5, -8), (2, 1.5 * thickness, 62), Pose(-10 * side)))
        if dark_lenses:
            shapes.append(ellipsoid(centre, (1.1 * width, 1.1 * height, 2), Pose()))
    return [Prop(*shape, albedo) for shape in shapes]


def _clothes(who: Complexion, rng: np.random.Generator) -> list[Prop]:
    """Shoulders that face forward: bare, in a plain top, or in a jacket with a shirt, a collar and a tie."""
    points, triangles = ellipsoid((0, rng.uniform(-256, -238), -62), (215, 150, 120), Pose(), rings=31)
    x, y, z = points.T
    cloth = rng.choice([rng.uniform(0.01, 0.1), rng.uniform(0.1, 0.9), who.skin], p=[0.55, 0.3, 0.15])
    if cloth == who.skin:
        return [Prop(points, triangles, cloth)]
    folds = waves(points, 22, rng)
    points = points + rng.uniform(0, 4) * folds
    has_collar = rng.random() < 0.45
    under = rng.uniform(0.5, 0.9) if has_collar else rng.choice([who.skin, cloth])
    neckline = expit((70 + (y + 105) * rng.uniform(0.3, 1.2) - np.abs(x)) / 5) * expit((z + 70) / 8)
    albedo = under**neckline * (cloth * np.exp(0.2 * folds[:, 0])) ** (1 - neckline)
    props = [Prop(points, triangles, albedo)]
    if has_collar:
        down, around, triangles = wrapped_grid(2, 24)
        across, forward = np.sin(2 * np.pi * around), np.cos(2 * np.pi * around)
        radius, top = rng.uniform(54, 62) + 12 * down, rng.uniform(-100, -78) - 20 * forward
        collar = np.column_stack([radius * across, top - 45 * down, radius * forward - 55])
        props.append(Prop(collar, triangles, rng.choice([under, cloth], p=[0.75, 0.25])))
        if rng.random() < 0.5:
            props.append(Prop(*ellipsoid((0, -185, 44), (17, 70, 12), Pose(pitch=26)), 0.03))
    return props


def body_under(
    vertices: Array, who: Complexion, pose: Pose, rng: np.random.Generator
) -> tuple[Array, list[Prop]]:
    """A head's vertices (V, 3) with the neck bent to meet a body, and that body, which is turned less."""
    yaw, pitch, roll = rng.uniform((0.3, 0.2, 0), (1, 0.9, 0.6)) * pose
    to_body = pose.rotation.T @ Pose(yaw, pitch, roll + rng.normal(0, 5)).rotation

    def turned(points: Array) -> Array:
        return (points - NAPE) @ to_body.T + NAPE

    _, y, z = head_model().chart.T
    bend = ((-y - 68 - 0.45 * (z + 50)) / 45).clip(0, 1)
    bend = (3 * bend**2 - 2 * bend**3)[:, None]
    body = [Prop(turned(prop.vertices), prop.triangles, prop.albedo) for prop in _clothes(who, rng)]
    return single(vertices + bend * (turned(vertices) - vertices)), body


def accessories(who: Complexion, eyes: Array, pose: Pose, rng: np.random.Generator) -> list[Prop]:
    """Perhaps glasses, a hat or a hand, for a head in this pose whose `eyes` (2, 3) are given."""
    props = _glasses(eyes, rng) if rng.random() < 0.1 + 0.2 * who.lined else []
    if rng.random() < 0.07:
        hat, turn = rng.uniform(0.02, 0.6), Pose(0, *rng.normal(0, 9, 2))
        brim = ellipsoid((0, rng.normal(88, 7), -40), (rng.uniform(100, 150), 9, 140), turn)
        props += [Prop(*brim, hat), Prop(*ellipsoid((0, 115, -50), (96, 70, 112), turn), hat)]
    return props + (_hand(who.skin, pose, rng) if rng.random() < 0.08 else [])
