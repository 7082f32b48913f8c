"""Small, quick versions of the simulator, on which lessons 12 and 13 run the learner's own code."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from ..heads.finding.layout import SPAN
from ..heads.model.morphable import head_model
from ..heads.pose import Camera, Pose
from ..heads.simulator.grounds import ground
from ..heads.simulator.sitters import random_pose
from ..heads.simulator.staging import FIELD, Lighting, Sitter, stage
from ..pictures.cutting import cut
from ..support.arrays import Array, Mask, single
from ..surfaces.raster import rasterise, vertex_normals
from ..surfaces.shading import light_from

SKETCH = 96  # pixels across a sketch, which spans one face


def simulate(heads: int, lights: bool, poses: bool, looks: bool, seed: int = 0, size: int = 60) -> Array:
    """Three pictures of each of some random heads, (3 * heads, size, size), from -1 for black to +1.

    A face is in the middle of each, and a third as wide. With no kind of variety, the heads are frontal clay,
    under one lamp, on black. `looks` adds skin, hair, clothes and a ground.
    """
    return _simulated(heads, bool(lights), bool(poses), bool(looks), seed, size)


@lru_cache(32)
def _simulated(heads: int, lights: bool, poses: bool, looks: bool, seed: int, size: int) -> Array:
    rng, canvas, pictures = np.random.default_rng(seed), 2 * size, []
    side = round(canvas / 3 * FIELD / SPAN)
    middle = (slice((canvas - side) // 2, (canvas - side) // 2 + side),) * 2
    for _ in range(heads):
        pose = random_pose(rng) if poses else Pose()
        scene = stage(Sitter.draw(rng), pose, rng, side, painted=looks, dressed=looks)
        for _ in range(3):
            lighting = Lighting.draw(rng, pose) if lights else Lighting(light_from(35, 15))
            grey = ground(rng, canvas).copy() if looks else np.zeros((canvas, canvas))
            grey[middle] = scene.photograph(lighting, grey[middle])
            grey = ndimage.gaussian_filter(grey, side / 130)
            white = cut(grey, grey[middle][scene.face], rng.uniform(0.3, 0.6))
            pictures.append(2 * white.reshape(size, 2, size, 2).mean(axis=(1, 3)) - 1)
    drawn = single(pictures)
    drawn.flags.writeable = False
    return drawn


@lru_cache(64)
def _turned_normals(yaw: float, pitch: float, size: int) -> Array:
    model, middle = head_model(), (size - 1) / 2
    camera = Camera(Pose(yaw, pitch), size / SPAN, middle, middle)
    cage = model.mean_vertices[: len(model.mean)]
    normals = vertex_normals(cage, model.coarse_triangles) @ single(camera.pose.rotation.T)
    return rasterise(camera.project(cage), model.coarse_triangles, (size, size)).picture(normals, 0)


def sketch(guess: ArrayLike, size: int = SKETCH) -> Array:
    """The brightness (size, size) of the mean head as clay, with 0 off it.

    `guess` is four angles in degrees: its yaw and pitch, and the light's to the side and up.
    """
    yaw, pitch, side, up = np.asarray(guess, float)
    return (_turned_normals(yaw, pitch, size) @ light_from(side, up)).clip(0)


def plain_person(rng: np.random.Generator) -> Sitter:
    """A random person who does not smile."""
    return Sitter.draw(rng, 0, spread=0.7)


def sitter(seed: int, angles: ArrayLike, size: int = SKETCH) -> Mask:
    """A Mooney image (size, size) of a random clay head, framed as a `sketch` of the same four angles is."""
    rng, (yaw, pitch, side, up) = np.random.default_rng(seed), np.asarray(angles, float)
    margin = round(size * (FIELD / SPAN - 1) / 2)
    person, whole = plain_person(rng), size + 2 * margin
    scene = stage(person, Pose(yaw, pitch), rng, whole, painted=False, dressed=False)
    grey = ndimage.gaussian_filter(
        scene.photograph(Lighting(light_from(side, up), shadows=False)), size / 130
    )
    return cut(grey, grey[scene.face], 0.45)[margin:-margin, margin:-margin]
