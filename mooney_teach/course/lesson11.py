"""Lesson 11: a new lamp, a painted head, and how far to trust one."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from ..exercises import challenge, exercise
from ..faces.reconstruction import difference
from ..heads.fitting.texture import mirror_vertices
from ..heads.model.morphable import head_model
from ..heads.pose import Pose
from ..heads.result import WholeHead
from ..heads.simulator.stimuli import Stimulus
from ..pictures.writing import png_bytes
from ..studio import Studio
from ..support.arrays import Array, Mask
from ..surfaces.shading import angle_between, light_from, unit
from .common import head_figure, laid_over, solid
from .scores import scoreboard, the_stranger
from .studio_demos import StudioDemo, choose, face_or_sample

__all__ = [
    "Studio", "StudioDemo", "choose", "difference", "face_or_sample", "head_figure", "in_the_picture",
    "laid_over", "mirror_vertices", "png_bytes", "score_lamps", "scoreboard", "solid", "the_stranger",
    "without_identity",
]  # fmt: skip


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


def _clouds() -> list[tuple[Array, float, float]]:
    few = np.array([[0.5, 0.5, 9], [1.5, 0.5, 2], [1.2, 1.9, 8.5], [2.5, 0.5, -4], [-0.5, 0.5, 1]])
    return [(few, 2, 1), (np.random.default_rng(1).uniform(-9, 9, (60, 3)).round(2), 4, 3)]


@exercise(
    _clouds,
    [
        "`np.floor(points[:, :2] / side)` names each point's square. Keep the largest z of each, in a dict.",
        "Then go through the points again, and compare each with its own square's largest z.",
    ],
    {
        "a larger z is nearer.": lambda points, *rest: is_visible(points * [1, 1, -1], *rest),
        "a point that is within the slack of the nearest is visible too.": lambda points, side, slack: (
            is_visible(points, side, 0)
        ),
        "`astype(int)` rounds -0.5 up to 0. Use `np.floor`.": lambda points, side, slack: is_visible(
            np.column_stack([np.trunc(points[:, :2] / side) * side, points[:, 2]]), side, slack
        ),
    },
)
def is_visible(points: Array, side: float, slack: float) -> Mask:
    _, square = np.unique(np.floor(points[:, :2] / side), axis=0, return_inverse=True)
    nearest = np.full(len(points), -np.inf)
    np.maximum.at(nearest, square, points[:, 2])
    return points[:, 2] >= nearest[square] - slack


def in_the_picture(result: WholeHead) -> Array:
    """The column, the row and the height (V, 3) of each vertex of a result, in the pixels of its picture."""
    return result.head.points


def without_identity(result: WholeHead) -> WholeHead:
    """The average head, with the pose and the expression of a result."""
    last = result.path[-1]
    coefficients = last.head.coefficients.copy()
    coefficients[: head_model().identities] = 0
    return replace(result, path=[replace(last, head=replace(last.head, coefficients=coefficients))])


@cache
def _sitters() -> list[tuple[Array, Array, Array]]:
    """For each of twelve faces, its greys (M,), its normals (M, 3) and its light (3,)."""
    sitters = []
    for seed, (side, up) in enumerate(np.random.default_rng(11).uniform((-75, -10), (75, 45), (12, 2))):
        sitter = Stimulus(seed, Pose(side / 4), side, up, size=128)
        face = sitter.scene.face
        sitters.append((sitter.grey()[face], sitter.scene.head_normals[face], light_from(side, up)))
    return sitters


@challenge("Your lamps are off by {:.1f} degrees on average", goal=7, lower_is_better=True)
def score_lamps(attempt: Callable[[Array, Array], Array]) -> float:
    """`attempt` gets a face's greys (M,) and true normals (M, 3), and returns a vector toward the lamp."""
    errors = []
    for greys, face_normals, true_light in _sitters():
        light = np.asarray(attempt(greys.copy(), face_normals.copy()), float)
        if light.shape != (3,):
            raise ValueError(f"Return one vector of 3 numbers, not an array of shape {light.shape}.")
        errors.append(angle_between(unit(light), true_light))
    return float(np.mean(errors))
