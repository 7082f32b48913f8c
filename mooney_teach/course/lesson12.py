"""Lesson 12: a tiny finder, and the Solvay photograph to try it on."""

from collections.abc import Callable

import numpy as np
from scipy import ndimage
from scipy.special import expit

from ..exercises import challenge, exercise
from ..faces import solvay, solvay_sitters
from ..heads.finding.confidence import clues, confidence_weights
from ..heads.finding.finder import Detection
from ..heads.finding.search import look
from ..support.arrays import Array, Mask
from .scores import scoreboard
from .toy import simulate, sitter, sketch

__all__ = [
    "confidence_weights", "score_finder", "scoreboard", "clues_to_a_face", "simulate", "sitter", "sketch",
    "solvay_in_two_tones", "tiles",
]  # fmt: skip


def _scenes() -> list[tuple[Array, Array, tuple[float, float], int]]:
    rng, corners = np.random.default_rng(0), np.argwhere(np.ones((9, 11)))
    return [
        (rng.choice([-1.0, 1], (4, 10)), np.array([[0, 1], [1, 4], [2, 8]]), (0.5, 1.5), 2),
        (rng.uniform(-1, 1, (13, 15)), corners, (4, 9), 5),  # some are exactly 2 and 6 pixels away
        (rng.uniform(-1, 1, (12, 14)), corners, (3.5, 7.5), 4),
    ]


@exercise(
    _scenes,
    [
        "A patch is `picture[row : row + side, column : column + side].ravel()`.",
        "Pixels 0 to 19 have their middle at 9.5, so a patch's middle is its corner plus (side - 1) / 2.",
        "Work out all M distances, and then `kept = (distances <= 2) | (distances >= 6)`.",
    ],
    {
        "measure from the patch's middle, and not from its corner.": lambda picture, corners, face, side: (
            labelled_patches(picture, corners, np.add(face, (side - 1) / 2), side)
        ),
        "a patch's middle is (side - 1) / 2 from its corner, and not side / 2.": (
            lambda picture, corners, face, side: labelled_patches(picture, corners, np.add(face, -0.5), side)
        ),
        "a face has the label 1, and anything else 0.": lambda *given: (
            labelled_patches(*given)[0],
            1 - labelled_patches(*given)[1],
        ),
    },
)
def labelled_patches(picture: Array, corners: Array, face: Array, side: int) -> tuple[Array, Array]:
    distances = np.linalg.norm(corners + (side - 1) / 2 - face, axis=1)
    kept = (distances <= 2) | (distances >= 6)
    patches = [picture[row : row + side, column : column + side].ravel() for row, column in corners[kept]]
    return np.array(patches), 1.0 * (distances[kept] <= 2)


def _networks() -> list[tuple[Array, Array, Array, Array]]:
    rng = np.random.default_rng(0)
    return [
        (
            rng.normal(size=(pixels, hidden)),
            rng.normal(size=hidden),
            rng.choice([-1.0, 1], (count, pixels)),
            1.0 * (np.arange(count) % 2),
        )
        for pixels, hidden, count in ((4, 2, 3), (9, 5, 12))
    ]


def _chances(W: Array, w: Array, patches: Array) -> Array:
    return expit(np.maximum(patches @ W, 0) @ w)


def _ungated(W: Array, w: Array, patches: Array, labels: Array) -> tuple[Array, Array]:
    residuals = (_chances(W, w, patches) - labels) / len(labels)
    return patches.T @ np.outer(residuals, w), loss_gradients(W, w, patches, labels)[1]


@exercise(
    _networks,
    [
        "The residuals are (M,) and the hidden units (M, units). `hidden.T @ residuals` adds them up.",
        "The blames are (M, units): `np.outer(residuals, w)`, with 0 wherever the unit was off.",
        "The gradient for W must be (pixels, units). Only one product of `patches` and the blames is.",
    ],
    {
        "the loss is a mean, so divide by the number of patches.": lambda *given: tuple(
            len(given[3]) * part for part in loss_gradients(*given)
        ),
        "a hidden unit that was off passes no blame back.": _ungated,
        "the residual is the chance minus the label.": lambda *given: tuple(
            -part for part in loss_gradients(*given)
        ),
    },
)
def loss_gradients(W: Array, w: Array, patches: Array, labels: Array) -> tuple[Array, Array]:
    hidden = np.maximum(patches @ W, 0)
    residuals = (expit(hidden @ w) - labels) / len(labels)
    blame = np.outer(residuals, w) * (hidden > 0)
    return patches.T @ blame, hidden.T @ residuals


def _pictures() -> list[tuple[Array, Array]]:
    rng = np.random.default_rng(1)
    return [
        (np.arange(12.0).reshape(3, 4), np.array([[1.0, 0], [2, -1]])),
        (rng.random((9, 8)), rng.random((3, 3))),
    ]


@exercise(
    _pictures,
    [
        "There are H - side + 1 rows of windows, and W - side + 1 columns. Start with zeros of that shape.",
        "Pixel (i, j) of every window at once is one slice: `picture[i : i + rows, j : j + columns]`.",
        "Loop over the template's pixels, and add each slice times `template[i, j]`.",
    ],
    {
        "the last window ends on the last pixel, so there is one more each way.": lambda *given: convolve(
            *given
        )[:-1, :-1],
        "your template is turned half round. Lay it on as it is.": lambda picture, template: convolve(
            picture, template[::-1, ::-1]
        ),
    },
)
def convolve(picture: Array, template: Array) -> Array:
    rows, columns = np.array(picture.shape) - len(template) + 1
    matches = np.zeros((rows, columns))
    for (i, j), weight in np.ndenumerate(template):
        matches += weight * picture[i : i + rows, j : j + columns]
    return matches


@exercise(
    lambda: [
        (np.array([[1.0, 9, 8, 2, 7], [0, 3, 4, 5, 6]]), 2, 1),
        (np.random.default_rng(2).normal(size=(12, 14)), 5, 2),
        # Scores below 0, with a runner-up that is just in reach.
        (-np.array([[2.0, 9], [3, 8], [4, 7], [6, 5]]), 2, 2),
    ],
    [
        "`np.unravel_index(scores.argmax(), scores.shape)` is the row and column of the best.",
        "Set the square round it to `-np.inf`, in a copy. A slice must not start below 0.",
    ],
    {
        "those are all one peak. Rule out each winner's neighbours.": lambda scores, count, reach: (
            best_places(scores, count, 0)
        ),
        "return each place as (row, column).": lambda *given: best_places(*given)[:, ::-1],
    },
)
def best_places(scores: Array, count: int, reach: int) -> Array:
    scores, places = scores.astype(float), []
    for _ in range(count):
        row, column = np.unravel_index(scores.argmax(), scores.shape)
        places.append((row, column))
        scores[max(row - reach, 0) : row + reach + 1, max(column - reach, 0) : column + reach + 1] = -np.inf
    return np.array(places)


@challenge("Your finder finds {:.0f}% of the faces lit from the left", goal=70)
def score_finder(attempt: Callable[[Array], tuple[Array, Array]]) -> float:
    """`attempt` gets scenes (180, 60, 60) that are all lit from the right, and returns W and w."""
    W, w = map(np.asarray, attempt(simulate(60, False, True, True).copy()))
    rng, pieces = np.random.default_rng(5), []
    for picture in simulate(70, False, True, True, seed=1)[:, :, ::-1]:
        corners = np.vstack([rng.integers(19, 22, (5, 2)), rng.integers(0, 41, (10, 2))])
        pieces.append(labelled_patches(picture, corners, np.array([29.5, 29.5]), 20))
    patches, labels = map(np.concatenate, zip(*pieces))
    chances = _chances(W, w, patches)
    return 100 * float(np.mean(chances[labels == 1] > np.quantile(chances[labels == 0], 0.9)))


def solvay_in_two_tones() -> tuple[Mask, Array]:
    """The sitters' part (H, W) of the Solvay photograph, and the middles (29, 2) of their faces."""
    left, top = 120, 440
    blurred = ndimage.gaussian_filter(solvay()[top:920, left:2040], 1)
    middles = np.array([points[:4].mean(axis=0) for _, points in solvay_sitters().values()]) - (left, top)
    on_faces = [blurred[y - 20 : y + 25, x - 18 : x + 18] for x, y in middles.astype(int)]
    return blurred >= np.median(on_faces), middles


def clues_to_a_face(picture: Array, x: float, y: float, span: float) -> dict[str, float]:
    """What the package's confidence rests on, for one square of a picture (H, W)."""
    return clues(look(picture, Detection(x, y, span, roll=0)))


def tiles(patches: Array, across: int) -> Array:
    """Square patches (M, side * side) from -1 to 1, laid out as one picture from 0 to 1."""
    side = round(patches.shape[1] ** 0.5)
    padding = (0, -len(patches) % across), (1, 1), (1, 1)
    framed = np.pad(patches.reshape(-1, side, side) / 2 + 0.5, padding, constant_values=np.nan)
    return np.vstack([np.hstack(list(line)) for line in framed.reshape(-1, across, side + 2, side + 2)])
