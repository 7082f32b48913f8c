"""Lesson 11's exercises: a new lamp, a painted head, and where the old lamp was."""

from collections.abc import Callable
from functools import cache

import numpy as np

from ..exercises import challenge, exercise
from ..heads.pose import Pose
from ..heads.simulator.stimuli import Stimulus
from ..support.arrays import Array
from ..surfaces.shading import angle_between, light_from, unit


def _facing(side: Array, up: Array | float = 0) -> Array:
    return np.moveaxis(light_from(*np.broadcast_arrays(side, up)), 0, -1)


def _photographs() -> list[tuple[Array, Array, Array, Array]]:
    rng, cases = np.random.default_rng(0), []
    for shape, old, new in ((1, 3), (0, 0), (70, 0)), ((6, 5), (-60, 20), (40, 30)):
        normals = _facing(rng.uniform(-85, 85, shape), rng.uniform(-40, 40, shape))
        normals[0, 0] = np.nan
        cases.append((rng.uniform(0.3, 1, shape).round(2), normals, light_from(*old), light_from(*new)))
    return cases


@exercise(
    _photographs,
    [
        "`grey ** 2.2` is the light that reached the camera. It is the albedo times the old shading.",
        "Divide by `0.6 + 0.4 * np.maximum(normals @ old_light, 0)`, and multiply by the new shading.",
        "Raise that to the power 1 / 2.2. Then `np.nan_to_num` and `.clip(0, 1)` tidy it.",
    ],
    {
        "shading multiplies light, and not greys. Undo the gamma first, and put it back at the end.": (
            lambda grey, *rest: relight(grey ** (1 / 2.2), *rest) ** 2.2
        ),
        "that is light. Put the gamma back, to get greys.": lambda *given: relight(*given) ** 2.2,
        "the old shading is still in your picture. Divide it out.": lambda grey, normals, old, new: (
            np.nan_to_num(grey * (normals @ new).clip(0) ** (1 / 2.2))
        ),
        "the ground is NaN in your picture, and should be black.": lambda grey, normals, *lights: np.where(
            np.isnan(normals[..., 0]), np.nan, relight(grey, normals, *lights)
        ),
    },
)
def relight(grey: Array, normals: Array, old_light: Array, new_light: Array) -> Array:
    albedo = grey**2.2 / (0.6 + 0.4 * np.maximum(normals @ old_light, 0))
    light = albedo * np.maximum(normals @ new_light, 0)
    return np.nan_to_num(light ** (1 / 2.2)).clip(0, 1)


def _meshes() -> list[tuple[Array, Array, Array, Array]]:
    rng = np.random.default_rng(1)
    few = np.array([[0.2, 1.1], [1.8, 0.1], [0.9, 0.2], [2.1, 0.9]])
    many = rng.uniform(-1.4, 7.4, (40, 2)).round(2)  # some are off the picture, as a neck often is
    return [
        (rng.random((3, 3, 3)).round(1), few, _facing(np.array([0, 85, 20, -30.0])), np.arange(4) ^ 1),
        (rng.random((7, 7, 3)), many, _facing(rng.uniform(-130, 130, 40)), np.arange(40)[::-1]),
        (rng.random((6, 8, 3)), many, _facing(rng.uniform(-90, 90, 40)), np.arange(40) ^ 1),
    ]


def _without_edges(picture: Array, places: Array, normals: Array, twins: Array) -> Array:
    return vertex_paint(picture, places.clip(0, np.subtract(picture.shape[1::-1], 1)), normals, twins)


@exercise(
    _meshes,
    [
        "`column, row = np.round(places).astype(int).T`. A vertex is `seen` if it passes all the tests.",
        "Fill an array with the median of `picture[row[seen], column[seen]]`, then put in the seen colours.",
        "`seen[twins]` says whose twin is seen, and `colours[twins]` gives each vertex its twin's colour.",
    ],
    {
        "places are (x, y), but a picture is indexed by [row, column].": lambda picture, places, *rest: (
            vertex_paint(picture, places[:, ::-1], *rest)
        ),
        "`astype(int)` rounds down. Round to the nearest pixel first.": lambda picture, places, *rest: (
            vertex_paint(picture, np.trunc(places), *rest)
        ),
        "a vertex that is not seen should borrow from its twin.": lambda *given: vertex_paint(
            given[0], given[1], given[2], np.arange(len(given[3]))
        ),
        "a vertex that falls outside the picture is not seen.": _without_edges,
    },
)
def vertex_paint(picture: Array, places: Array, normals: Array, twins: Array) -> Array:
    column, row = np.round(places).astype(int).T
    inside = (row >= 0) & (row < picture.shape[0]) & (column >= 0) & (column < picture.shape[1])
    seen = inside & (normals[:, 2] > 0.3)
    sampled = picture[row[seen], column[seen]]
    colours = np.full((len(places), 3), np.median(sampled, axis=0))
    colours[seen] = sampled
    return np.where(seen[:, None], colours, colours[twins])


@exercise(
    lambda: [(light_from(side, up),) for side, up in ((0, 0), (35, 20), (-50, 40), (20, -15), (110, 10))],
    [
        "Only the height of the lamp decides y, which is the sine of `up`.",
        "Seen from above, the light is (x, z), and `np.arctan2` gives its angle from the z axis.",
    ],
    {
        "those are radians.": lambda light: tuple(np.radians(light_angles(light))),
        "your y axis points down.": lambda light: light_angles(light * [1, -1, 1]),
        "x also shrinks as the light rises. Compare it with z.": lambda light: tuple(
            np.degrees(np.arcsin(light[:2]))
        ),
        "`np.arctan` cannot tell a lamp behind the head from one in front. Use `np.arctan2`.": lambda light: (
            np.degrees(np.arctan(light[0] / light[2])),
            light_angles(light)[1],
        ),
        "return the sideways angle first.": lambda light: light_angles(light)[::-1],
    },
)
def light_angles(light: Array) -> tuple[float, float]:
    x, y, z = light
    return np.degrees(np.arctan2(x, z)), np.degrees(np.arcsin(y))


@cache
def _sitters() -> list[tuple[Array, Array, Array]]:
    """For each of twelve faces, its greys (M,), its normals (M, 3) and its light (3,)."""
    sitters = []
    for seed, (side, up) in enumerate(np.random.default_rng(11).uniform((-75, -10), (75, 45), (12, 2))):
        sitter = Stimulus(seed, Pose(side / 4), side, up, size=128)
        face = sitter.scene.face
        sitters.append((sitter.grey()[face], sitter.scene.head_normals[face], light_from(side, up)))
    return sitters


@challenge("Your lamps are off by {:.1f} degrees on average", goal=6, lower_is_better=True)
def score_lamps(attempt: Callable[[Array, Array], Array]) -> float:
    """`attempt` gets a face's greys (M,) and true normals (M, 3), and returns a vector toward the lamp."""
    errors = []
    for greys, face_normals, true_light in _sitters():
        light = np.asarray(attempt(greys.copy(), face_normals.copy()), float)
        if light.shape != (3,):
            raise ValueError(f"Return one vector of 3 numbers, not an array of shape {light.shape}.")
        errors.append(angle_between(unit(light), true_light))
    return float(np.mean(errors))
