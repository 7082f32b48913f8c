"""Lit objects that are not heads, from which the networks and the confidence learn what to refuse."""

import numpy as np

from mooney_teach.heads.model.fields import waves
from mooney_teach.heads.pose import Camera, Pose
from mooney_teach.heads.simulator.grounds import ground
from mooney_teach.heads.simulator.lighting import Lighting
from mooney_teach.heads.simulator.props import Prop, ellipsoid, joined, props_picture
from mooney_teach.heads.simulator.staging import FIELD, Scene
from mooney_teach.support.arrays import Array


def _part(size: float, rng: np.random.Generator) -> Prop:
    """A ball, a box, a rod or a leaf of about this many millimetres, which may be lumpy and patterned."""
    ball, triangles = ellipsoid((0, 0, 0), (1, 1, 1), Pose(), rings=25 if size > 30 else 9)
    squared = np.sign(ball) * np.abs(ball) ** rng.choice([1, 1, 0.6, 0.3])
    points = squared * size * np.exp(rng.normal(0, 0.6, 3).clip(max=0.7))
    length = size * rng.uniform(0.15, 0.8)
    lumps = waves(points, length, rng)
    points = points + rng.exponential(0.12) * length * lumps
    albedo = rng.uniform(0.1, 0.8) * np.exp(rng.exponential(0.4) * np.tanh(3 * lumps[:, 0]))
    turn = Pose(*rng.uniform(-180, 180, 3)).rotation
    return Prop(points @ turn.T + rng.normal(0, 60 - 0.4 * size, 3), triangles, albedo)


def still_life(rng: np.random.Generator, size: int) -> Array:
    """A grey picture (size, size) of a heap of things. Some are symmetric, as animals are."""
    count = round(np.exp(rng.uniform(0.5, 4)))
    parts = [_part(rng.uniform(50, 100) / (1 + number) ** 0.5, rng) for number in range(count)]
    if rng.random() < 0.3:
        parts += [Prop(part.vertices * (-1, 1, 1), part.triangles[:, ::-1], part.albedo) for part in parts]
    camera = Camera(Pose(rng.normal(0, 25)), size / FIELD, (size - 1) / 2, (size - 1) / 2)
    heights, normals, albedo = np.split(props_picture(parts, camera, size), [1, 4], axis=-1)
    vertices, triangles = joined(parts)
    scene = Scene(
        camera,
        landmarks=np.full((5, 2), np.nan),
        chart=np.zeros_like(normals),  # this counts as face, so the exposure suits the whole heap
        head_normals=normals,
        heights=heights[..., 0],
        normals=normals,
        albedo=albedo[..., 0],
        bare=np.isfinite(heights[..., 0]),
        casters=(vertices @ camera.pose.rotation.T, triangles),
    )
    return scene.photograph(Lighting.draw(rng, Pose()), ground(rng, size))
