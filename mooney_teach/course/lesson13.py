"""Lesson 13: render, compare and refine, and then fit to correspondences."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import plotly.graph_objects as go
from matplotlib import colormaps
from matplotlib.colors import to_rgb
from scipy import ndimage

from ..display import RED, Picture
from ..exercises import challenge, exercise
from ..heads.finding.finder import Detection
from ..heads.finding.layout import SPAN
from ..heads.finding.reader import read
from ..heads.model.morphable import head_model, on_face
from ..heads.model.paint import clay_colours
from ..heads.pose import Camera, Pose
from ..heads.result import WholeHead
from ..support.arrays import Array, Mask
from ..surfaces.raster import vertex_normals
from ..surfaces.shading import angle_between, angular_error, light_from
from .common import head_figure, laid_over, solid
from .scores import scoreboard, the_stranger
from .toy import plain_person, sitter, sketch

__all__ = [
    "after_round", "bare", "chessboards", "degrees_apart", "head_of", "head_with", "laid_over",
    "proposal_for", "score_search", "scoreboard", "sitter", "sketch", "solid", "the_stranger",
    "twelve_sitters",
]  # fmt: skip


Cost = Callable[[Array], float]


def _pictures() -> list[tuple[Array, Mask]]:
    rng = np.random.default_rng(0)
    pictures = [
        (rng.permutation(side * 4).reshape(side, 4) / 50, rng.random((side, 4)) < share)
        for side, share in ((2, 0.5), (10, 0.3))
    ]
    mostly_shadow = np.array([[0, 0, 0, 0.4], [0, 0, 0.2, 0.9]])  # the threshold itself is then 0
    return [*pictures, (mostly_shadow, np.array([[0, 0, 1, 1], [0, 0, 1, 1]], bool))]


@exercise(
    _pictures,
    [
        "The share of black is 1 - white.mean(), and np.quantile(brightness, that) is the threshold.",
        "Return np.mean(predicted != white).",
    ],
    {
        "that is the share that agrees.": lambda *both: 1 - mismatch(*both),
        "a pixel is white only if it is over the threshold, so that shadow stays black.": (
            lambda brightness, white: np.mean(
                (brightness >= np.quantile(brightness, 1 - white.mean())) != white
            )
        ),
        "return a share, and not a count.": lambda brightness, white: (
            mismatch(brightness, white) * white.size
        ),
        "the quantile is the share of black, not of white.": (
            lambda brightness, white: np.mean((brightness > np.quantile(brightness, white.mean())) != white)
        ),
    },
)
def mismatch(brightness: Array, white: Mask) -> float:
    predicted = brightness > np.quantile(brightness, 1 - white.mean())
    return np.mean(predicted != white)


def _bowl(guess: Array) -> float:
    """the squared distance from (13, -6.5)"""
    return float(np.sum((guess - [13, -6.5]) ** 2))


def _valley(guess: Array) -> float:
    """a slanting valley in three dimensions"""
    return float((guess[0] + guess[1] - 9.3) ** 2 + 0.3 * (guess[0] - 2.1) ** 2 + np.abs(guess[2] + 7.7))


@exercise(
    lambda: [(np.array([1.0, 2.0]), 10.0), (np.array([0.0, 5.0, -1.0]), 0.5), (np.array([3, 4]), 0.5)],
    [
        "The rows of stride * np.eye(len(guess)) are the moves.",
        "Stack guess + moves on guess - moves, with np.vstack.",
    ],
    {
        "each unknown can go down, as well as up.": lambda guess, stride: guess + stride * np.eye(len(guess)),
        "those are the moves. Add the guess.": lambda guess, stride: neighbours(0 * guess, stride),
    },
    essence=lambda rows: sorted(np.asarray(rows).tolist()),  # any order will do
)
def neighbours(guess: Array, stride: float) -> Array:
    moves = stride * np.eye(len(guess))
    return np.vstack([guess + moves, guess - moves])


def _takes_ties(cost: Cost, guess: Array, stride: float) -> tuple[Array, float]:
    best = min(neighbours(guess, stride), key=cost)
    return (best, stride) if cost(best) <= cost(guess) else (guess, stride / 2)


@exercise(
    lambda: [
        (_bowl, np.array([0.0, 0]), 4.0),
        (_bowl, np.array([13.0, -6]), 4.0),
        (_valley, np.zeros(3), 2.0),
        (_bowl, np.array([10.0, 20]), 1.0),  # two neighbours are better, and the first is not the best
        (_bowl, np.array([13.0, -6.5]), 1.0),
        (_bowl, np.array([12.0, -6.5]), 2.0),  # a tie
    ],
    [
        "min(candidates, key=cost) returns the cheapest of them.",
        "If it costs less than the guess, return it with the same stride. "
        "If not, return the guess with half the stride.",
    ],
    {
        "when no neighbour is better, stay put and halve the stride.": lambda cost, guess, stride: (
            min(neighbours(guess, stride), key=cost),
            stride,
        ),
        "a neighbour that is only as good is no improvement: you could go to and fro for ever.": _takes_ties,
        "halve the stride only when no neighbour is better.": lambda cost, guess, stride: (
            improve(cost, guess, stride)[0],
            stride / 2,
        ),
    },
)
def improve(cost: Cost, guess: Array, stride: float) -> tuple[Array, float]:
    best = min(neighbours(guess, stride), key=cost)
    if cost(best) < cost(guess):
        return best, stride
    return guess, stride / 2


@exercise(
    lambda: [(_bowl, np.array([0.0, 0]), 8.0, 2.0), (_valley, np.zeros(3), 4.0, 0.5)],
    [
        "Start with path = [guess], and loop while stride >= smallest.",
        "Append the guess after every round, moved or not.",
    ],
    {
        "the path starts with the first guess.": lambda *given: refine(*given)[1:],
        "return every guess, and not only the last.": lambda *given: refine(*given)[-1],
        "a stride of exactly `smallest` is still tried.": lambda cost, guess, stride, smallest: refine(
            cost, guess, stride, 1.01 * smallest
        ),
    },
)
def refine(cost: Cost, guess: Array, stride: float, smallest: float) -> Array:
    path = [guess]
    while stride >= smallest:
        guess, stride = improve(cost, guess, stride)
        path.append(guess)
    return np.array(path)


def _matches() -> list[tuple[Array, Array, Array]]:
    rng, cases = np.random.default_rng(0), []
    for count in 6, 30:
        points, doubts = rng.uniform(-60, 60, (count, 3)).round(), rng.uniform(1, 9, count).round()
        places = (
            points @ [[0.5, 0], [0, -0.6], [0.3, 0.1]] + 64 + doubts[:, None] * rng.normal(size=(count, 2))
        )
        cases.append((points, places.round(), doubts))
    return cases


@exercise(
    _matches,
    [
        "`np.column_stack([points, np.ones(len(points))])` has a row (x, y, z, 1) for each point.",
        "Dividing an equation by its doubt means dividing both its row and its place, by `doubts[:, None]`.",
        "`np.linalg.lstsq(rows, places)[0]` solves for both columns at once.",
    ],
    {
        "every point counts the same in your fit. Divide each equation by its doubt.": (
            lambda points, places, doubts: fit_camera(points, places, doubts**0)
        ),
        "a doubtful point should count for less, and not for more.": lambda points, places, doubts: (
            fit_camera(points, places, 1 / doubts)
        ),
        "least squares does the squaring itself. Divide by the doubt, and not by its square.": (
            lambda points, places, doubts: fit_camera(points, places, doubts**2)
        ),
        "the shift needs a fourth row. Add a column of ones.": lambda points, places, doubts: np.linalg.lstsq(
            points / doubts[:, None], places / doubts[:, None]
        )[0],
    },
)
def fit_camera(points: Array, places: Array, doubts: Array) -> Array:
    rows = np.column_stack([points, np.ones(len(points))])
    return np.linalg.lstsq(rows / doubts[:, None], places / doubts[:, None])[0]


def _shifts() -> list[tuple[Array, Array, Array]]:
    rng = np.random.default_rng(0)
    one = np.array([[[2.0], [0]]]), np.array([[6.0, 0]]), np.array([2.0])
    return [one, (rng.normal(size=(7, 2, 3)), rng.normal(size=(7, 2)), rng.uniform(0.5, 3, 7))]


@exercise(
    _shifts,
    [
        "Divide each point's two equations by its doubt, and reshape them to a (2 M, K) matrix A.",
        "The prior adds the identity to A.T @ A, just as lesson 08's penalty did.",
    ],
    {
        "the prior is missing.": lambda moves, gaps, doubts: fit_shape(moves, gaps, 1e-4 * doubts),
        "divide each equation by its doubt.": lambda moves, gaps, doubts: fit_shape(moves, gaps, doubts**0),
    },
    tolerance=1e-4,
)
def fit_shape(moves: Array, gaps: Array, doubts: Array) -> Array:
    A = (moves / doubts[:, None, None]).reshape(2 * len(moves), -1)
    b = (gaps / doubts[:, None]).ravel()
    return np.linalg.solve(A.T @ A + np.eye(A.shape[1]), A.T @ b)


@dataclass(frozen=True, eq=False)
class Proposal:
    """What the reader says of M pixels of a face.

    They show the `points` (M, 3) of the average head, which its `modes` (M, 3, K) move. They lie
    at `places` (M, 2) in the reader's square, to within `doubts` (M,), in pixels.
    """

    points: Array
    modes: Array
    places: Array
    doubts: Array


def proposal_for(white: Mask, modes: int = 30) -> Proposal:
    """The reader's proposal for a square picture (S, S) that one face fills."""
    middle, model = (len(white) - 1) / 2, head_model()
    prediction = read(white, Detection(middle, middle, len(white), roll=0), both_ways=True)
    places, vertices = prediction.correspondences(prediction.face)
    moves = np.dstack([_mode(number)[vertices] for number in range(modes)])
    doubts = prediction.chart_error[prediction.face] * prediction.camera.scale
    return Proposal(model.mean_vertices[vertices], moves, places, doubts)


def head_with(weights: Array) -> Array:
    """The vertices (V, 3) of the head that has these first few weights (K,), and no expression."""
    return head_model().vertices(np.pad(weights, (0, head_model().modes.shape[-1] - len(weights))))


def head_of(seed: int) -> Array:
    """The true vertices (V, 3) of the `sitter` with this seed."""
    return head_model().vertices(plain_person(np.random.default_rng(seed)).coefficients)


def degrees_apart(first: Array, second: Array) -> float:
    """The mean angle, over the face, between the normals of two heads (V, 3)."""
    model = head_model()
    ours, theirs = vertex_normals(first, model.triangles), vertex_normals(second, model.triangles)
    return angular_error(ours, theirs, on_face(model.chart) & model.outside)


def bare(title: str, vertices: Array, against: Array | None = None) -> go.Figure:
    """A head (V, 3) as clay. Its face reddens where its normals differ from another's, fully at 15°."""
    model, colours = head_model(), clay_colours()
    if against is not None:
        ours, theirs = vertex_normals(vertices, model.triangles), vertex_normals(against, model.triangles)
        angles = angle_between(ours, theirs)
        redness = on_face(model.chart) * (angles / 15).clip(0, 1) ** 2
        colours = colours + redness[:, None] * (to_rgb(RED) - colours)
    return head_figure(title, vertices, model.triangles, colours, light=light_from(-30, 25))


@cache
def _mode(number: int) -> Array:
    return head_with(np.eye(number + 1)[-1]) - head_model().mean_vertices


def _chessboard(chart: Array) -> Array:
    """A colour for each point (x, y, z) of the head, in squares that wrap round it."""
    round_it, y = np.degrees(np.arctan2(chart[..., 0], chart[..., 2] + 35)), chart[..., 1]
    colours = colormaps["turbo"](0.5 + round_it / 260)[..., :3]
    return np.where(((round_it // 15 + y // 18) % 2 == 0)[..., None], colours, 0.7 + 0.3 * colours)


def chessboards(result: WholeHead) -> list[Picture]:
    """A chessboard on the average head, where the reader saw its squares, and its doubt of them."""
    average = result.prior.head.seen_by(Camera(Pose(), 256 / SPAN, 127.5, 127.5))
    board = _chessboard(average.coverage((256, 256)).picture(head_model().chart))
    shading = 0.55 + 0.45 * sketch([0, 0, -25, 20], 256)[..., None]

    said = result.prediction
    tones = ndimage.zoom(np.nan_to_num(said.tones.values), 2, order=1)[..., None]
    on_head, doubt = (ndimage.zoom(one, 4, order=1) for one in (said.head, said.chart_error))
    seen = _chessboard(ndimage.zoom(said.chart, (4, 4, 1), order=1)) * (0.68 + 0.32 * tones)
    return [
        Picture("The average head", board * shading, ground="black"),
        Picture("Where the reader sees them", np.where(on_head[..., None] > 0.5, seen, tones)),
        Picture("Its doubt", np.where(on_head > 0.5, doubt, np.nan), "magma", (0, 15), " mm"),
    ]


def after_round(result: WholeHead, number: int) -> WholeHead:
    """The same result, as it was after some rounds of its fit."""
    return replace(result, path=result.path[: number + 1])


def twelve_sitters() -> list[tuple[Mask, Array]]:
    """Mooney images (96, 96) of turned heads, each with its true yaw, pitch, and light's two angles."""
    rng, yaws = np.random.default_rng(16), np.linspace(-75, 75, 12)
    sides = 0.7 * yaws + rng.uniform(-50, 50, 12)
    angles = np.column_stack([yaws, rng.uniform(-15, 15, 12), sides, rng.uniform(0, 40, 12)]).round()
    return [(sitter(seed, truth), truth) for seed, truth in enumerate(angles)]


@challenge("You found {:.0f} of the 12 yaws", goal=10)
def score_search(attempt: Callable[[Cost], Array]) -> float:
    """`attempt` gets a picture's cost, which it may ask of 100 guesses, and returns four angles."""

    def is_found(white: Mask, truth: Array) -> bool:
        tried = set()

        def cost(guess: Array) -> float:
            tried.add(tuple(guess))
            if len(tried) > 100:
                raise ValueError("You tried more than 100 guesses for one picture.")
            return mismatch(sketch(guess), white)

        return abs(attempt(cost)[0] - truth[0]) <= 5

    return sum(is_found(*case) for case in twelve_sitters())
