"""Lesson 01: the puzzles, two tones and their curve."""

import numpy as np
import plotly.graph_objects as go

from ..classroom.experiment.designs import make_experiment
from ..classroom.experiment.page import page_of
from ..display import Mesh, Picture
from ..exercises import challenge, exercise
from ..faces import portrait, solvay_sitters
from ..heads.pose import Camera, Pose
from ..heads.result import WholeHead
from ..methods import reconstruct
from ..support.arrays import Array, Mask
from ..surfaces.shading import light_from

__all__ = ["around_the_face", "in_3d", "line_up", "make_experiment", "page_of", "puzzle", "score_sparse_face"]


# Each is a sitter, and the share of the face that is black. In a cell, they would give the game away.
PUZZLES = {"A": ("pauli", 0.72), "B": ("einstein", 0.55), "C": ("curie", 0.66), "D": ("richardson", 0.74)}


def puzzle(letter: str) -> tuple[str, Array, Mask]:
    """The name, the photograph (H, W) and the Mooney image (H, W) of one of the PUZZLES."""
    sitter, black = PUZZLES[letter]
    photo = portrait(sitter)
    return solvay_sitters()[sitter][0], photo.image, photo.mooney(black, blur=2.4)


def around_the_face(image: Array) -> Array:
    """The part of a photograph (H, W) that runs from the hair to the neck of its main face."""
    points = reconstruct(image).landmarks
    eyes = points[:2].mean(axis=0)
    size = np.linalg.norm(points[4] - eyes)  # from the eyes to the chin
    left, top, right, bottom = np.r_[eyes - 0.9 * size, eyes + [0.9 * size, 1.4 * size]].clip(0).astype(int)
    return image[top:bottom, left:right]


def in_3d(title: str, head: WholeHead, paint: Array | None = None, degrees: float = 0) -> go.Figure:
    """A head as its picture shows it, or from `degrees` aside. It is bare, or wears a picture (H, W)."""
    turn, light = head.pose.rotation.T, light_from(-25, 25) if paint is None else None
    vertices, centre = head.vertices @ turn, (0, 10, -35) @ turn
    return Mesh(
        title,
        vertices,
        head.triangles,
        head.colours(paint),
        light=light,
        degrees=degrees,
        centre=centre,
        radius=145,
    )


def line_up(photographs: dict[str, Array], heads: list[WholeHead]) -> list[list[Picture]]:
    """Two strips: some photographs (288, 256), and under each a bare head from the front."""
    fronts = [one.head.seen_by(Camera(Pose(), 1.05, 127.5, 158)) for one in heads]
    clay = [front.coverage((288, 256)).picture(front.normals @ light_from(-30, 25)) for front in fronts]
    above = Picture(", ".join(photographs), np.hstack(list(photographs.values())))
    return [[above], [Picture("The heads from their blobs", 0.1 + 0.8 * np.hstack(clay).clip(0))]]


def _images() -> list[tuple[Array, float]]:
    rng = np.random.default_rng(0)
    cases = [(rng.random((10, 20)) ** power, share) for power, share in ((1, 0.25), (3, 0.4), (0.5, 0.7))]
    return [*cases, (np.array([[0.1, 0.2, 0.5, 0.5], [0.5, 0.5, 0.8, 0.9]]), 0.5)]


@exercise(
    _images,
    ["Which brightness has `share` of the pixels below it?", "Sort the pixels, or let `np.quantile` do it."],
    {
        "your tones are swapped. True means white.": lambda image, share: ~keep_black(image, share),
        "that leaves `share` white, not black.": lambda image, share: keep_black(image, 1 - share),
        "`share` counts pixels. It is not itself a brightness.": lambda image, share: image >= share,
        "a pixel that ties with the threshold is white, so compare with >=.": (
            lambda image, share: image > np.quantile(image, share)
        ),
        "`np.percentile` counts to 100.": lambda image, share: keep_black(image, share / 100),
    },
)
def keep_black(image: Array, share: float) -> Mask:
    return image >= np.quantile(image, share)


def _changes(white: Mask, axis: int) -> int:
    return int(np.diff(white, axis=axis).sum())


@exercise(
    lambda: [(np.array([[True, False, False], [True, True, False]]),), (keep_black(*_images()[1]),)],
    [
        "`white[:, 1:]` and `white[:, :-1]` hold each pixel and its left neighbour, at the same place.",
        "Count where those differ, with `!=`. Then do the same for the rows.",
    ],
    {
        "you count only left and right neighbours.": lambda white: _changes(white, 1),
        "you count only neighbours above and below.": lambda white: _changes(white, 0),
        "you count each pair twice, once from each side.": lambda white: 2 * curve_length(white),
        "`np.roll` wraps round, but opposite borders are not neighbours.": (
            lambda white: sum(np.sum(white != np.roll(white, 1, axis)) for axis in (0, 1))
        ),
    },
)
def curve_length(white: Mask) -> int:
    across = white[:, 1:] != white[:, :-1]
    down = white[1:] != white[:-1]
    return across.sum() + down.sum()


@challenge("The program sees the face in a curve of length {:.0f}", goal=1000, lower_is_better=True)
def score_sparse_face(white: Mask) -> float:
    """The length of curve in a two-tone picture of puzzle B, in which the model still finds that face."""
    white, photo = np.asarray(white), portrait(PUZZLES["B"][0])
    if white.shape != photo.image.shape or white.dtype != bool:
        raise ValueError("Give an array of True and False, of the same shape as `original`.")
    if not white.any() or np.mean(photo.image[white] > np.median(photo.image)) < 0.8:
        raise ValueError(
            "That is not a cut of `original`. Much of its white lies where the photograph is dark."
        )
    seen = reconstruct(white, check=False)
    if seen.confidence < 0.5:
        raise ValueError("The program no longer sees a face.")
    if np.abs(seen.landmarks - photo.landmarks).mean() > 15:
        raise ValueError("The program sees a face, but not where this one is.")
    return curve_length(white)
