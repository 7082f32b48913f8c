"""Lesson 08: the coupled model, and ridge regression."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..display import BLUE, ORANGE, show
from ..exercises import challenge, exercise
from ..faces import MASK, training_faces, unmask
from ..support.arrays import Array, Mask
from ..surfaces.shading import light_angles, light_from
from ..topdown.cases import Case
from ..topdown.csh import couple, fit_coefficients, pca, smoothed
from .closeup import Closeup, in_closeup
from .common import profiles
from .draw import blank_paper
from .scores import error, scoreboard, the_stranger

__all__ = [
    "Case", "Closeup", "error", "factored", "in_closeup", "joined", "light_angles", "profiles",
    "score_any_lamp", "scoreboard", "smoothed", "the_stranger",
]  # fmt: skip


def _samples(seed: int, size: int) -> Array:
    rng = np.random.default_rng(seed)
    return rng.normal(size=(4, size)) * np.linspace(2, 0.5, size) + rng.normal(size=size)


exercise(
    lambda: [(_samples(0, 5),), (_samples(1, 9),)],
    [
        "Subtract the mean of the rows, `samples.mean(axis=0)`, before you call the SVD.",
        "Keep all but the last row of `Vt`. A coefficient is the dot product of a centred row with a mode.",
    ],
    {
        "the modes are rows, so their shape is (count - 1, N).": lambda samples: (
            pca(samples)[0],
            pca(samples)[1].T,
            pca(samples)[2],
        ),
        "subtract the mean before you project.": lambda s: (*pca(s)[:2], s @ pca(s)[1].T),
        "`U` alone gives every mode coefficients of one size. Multiply it by `S`.": lambda s: (
            *pca(s)[:2],
            pca(s)[2] / np.linalg.norm(pca(s)[2], axis=0),
        ),
    },
    # A mode may point either way, so long as its coefficients change sign with it.
    essence=lambda found: (found[0], *map(np.abs, found[1:]), found[1][0][0] * found[2][0][0]),
)(pca)


def _coupled(images: Array, shapes: Array, power: float = 0.5, undo: bool = True) -> tuple[Array, Array]:
    weight = (shapes.var(axis=0).sum() / images.var(axis=0).sum()) ** power
    _, modes, coefficients = pca(np.hstack([weight * images, shapes]))
    P, Q = np.hsplit(modes * coefficients.std(axis=0, ddof=1)[:, None], 2)
    return P / weight if undo else P, Q


exercise(
    lambda: [(_samples(0, 5), 10 * _samples(1, 5)), (3 * _samples(2, 8), _samples(3, 8))],
    [
        "Multiplying the images by a weight multiplies their variance by its square.",
        "Run `pca` on `np.hstack([weight * images, shapes])`. The first N columns of a mode are its image.",
        "Scale each mode by `coefficients.std(axis=0, ddof=1)[:, None]`, and divide P by the weight.",
    ],
    {
        "weight the images, so that both halves have one total variance.": lambda a, b: _coupled(a, b, 0),
        "variance grows as the weight's square, so it needs a root.": lambda a, b: _coupled(a, b, 1),
        "divide P by the weight, to get back to brightness.": lambda *two: _coupled(*two, undo=False),
        "use `ddof=1` in the standard deviation.": lambda *two: tuple(0.75**0.5 * M for M in couple(*two)),
    },
    essence=lambda found: tuple(half * np.sign(np.asarray(found[0])[:, :1]) for half in found),
)(couple)


def _matched(image: Array, mean_image: Array) -> Array:
    return (image - image.mean()) * mean_image.std() / image.std() + mean_image.mean()


def _fits() -> list[tuple[Array, Array, Array, float]]:
    rng = np.random.default_rng(0)
    return [
        (1.0 * (rng.random(8) < 0.5), rng.normal(1, 0.3, 8), rng.normal(0, size, (3, 8)), limit)
        for size, limit in ((1, 3), (0.05, 1), (0.02, 2))
    ]


exercise(
    _fits,
    [
        "Give the image a mean of 0 and a deviation of 1. Then scale and shift it to the mean image's.",
        "The modes have to explain only how that matched image differs from the mean image.",
        "There is an equation for each pixel, so the matrix for `np.linalg.lstsq` is `P.T`. Then `np.clip`.",
    ],
    {
        "match the contrast first.": lambda image, mean, P, limit: np.clip(
            (image - mean) @ np.linalg.pinv(P), -limit, limit
        ),
        "keep each coefficient between -limit and limit.": lambda image, mean, P, _: fit_coefficients(
            image, mean, P, np.inf
        ),
        "subtract the mean image before you solve.": lambda image, mean, P, limit: np.clip(
            _matched(image, mean) @ np.linalg.pinv(P), -limit, limit
        ),
        "the rows of P are not at right angles, so dot products will not do. Use least squares.": (
            lambda image, mean, P, limit: np.clip(P @ (_matched(image, mean) - mean), -limit, limit)
        ),
    },
)(fit_coefficients)


@exercise(
    lambda: [(_samples(0, 6), _samples(1, 6)[0], 0.5), (_samples(2, 9), _samples(3, 9)[1], 20.0)],
    [
        "Subtract the mean of the known pictures, from each of them and from the new one.",
        "The normal equations are (X X^T + penalty) w = X x.",
        "X @ X.T is only (count, count). Add penalty * np.eye(count), and use np.linalg.solve.",
    ],
    {
        "the penalty is missing.": lambda known, new, _: ridge_weights(known, new, 1e-9),
        "centre the new picture too, by the mean of the known ones.": lambda known, new, penalty: (
            ridge_weights(known, new + known.mean(axis=0), penalty)
        ),
    },
    tolerance=1e-4,
)
def ridge_weights(known: Array, new: Array, penalty: float) -> Array:
    mean = known.mean(axis=0)
    X = known - mean
    return np.linalg.solve(X @ X.T + penalty * np.eye(len(X)), X @ (new - mean))


@challenge("Under unknown lamps, your method gains {:.1f} degrees on the mean face", goal=2)
def score_any_lamp(method: Callable[[Mask], Array]) -> float:
    """`method` turns tones (N,) into a shape (N,). It meets the 17 validation faces, lit from the right."""
    mean, gains = np.mean([face.depth[MASK] for face in training_faces()[:60]], axis=0), []
    lamps = np.random.default_rng(8).uniform((15, -10), (60, 40), (17, 2))
    for case in map(Case, training_faces()[60:], light_from(*lamps.T).T):
        shape = method(case.white[MASK])
        if np.shape(shape) != mean.shape or not np.isfinite(shape).all():
            raise ValueError(f"Return a finite depth for each of the {MASK.sum():,} pixels, as one row.")
        gains.append(error(mean, case) - error(shape, case))
    return float(np.mean(gains))


def _rows(paper: Any, left: float, width: float, rows: Array, title: str, colour: str = "black") -> None:
    """A matrix as a block of red and blue, over its title."""
    if rows.shape[1] > 1000:  # average runs of pixels, or the stripes of the picture's rows would flicker
        rows = np.column_stack([run.mean(axis=1) for run in np.array_split(rows, 54, axis=1)])
    reach = np.quantile(np.abs(rows), 0.97)
    look = {"cmap": "RdBu_r", "vmin": -reach, "vmax": reach, "aspect": "auto", "interpolation": "nearest"}
    paper.imshow(rows, extent=(left, left + width, 0.65, 2.45), **look)
    paper.text(left + width / 2, 0.55, title, size=14, ha="center", va="top", color=colour)


def _top_row(paper: Any, middle: float, picture: Array, words: str, cmap: str = "gray") -> None:
    """A picture (160, 128) with an arrow down to the top row of a matrix."""
    paper.imshow(picture, cmap, extent=(middle - 0.85, middle + 0.85, 2.6, 4.725), aspect="auto")
    paper.annotate(
        "", (middle, 2.45), (middle, 2.85), arrowprops={"arrowstyle": "-|>", "lw": 2, "color": "k"}
    )
    paper.text(middle, 4.6, words, size=14, ha="center")


def factored(shapes: Array, modes: Array, coefficients: Array) -> None:
    """The centred `shapes` (F, N) as `coefficients` (F, K) times `modes` (K, N)."""
    paper, centred = blank_paper(10, 4.9), shapes - shapes.mean(axis=0)
    _rows(paper, 0.1, 3.3, centred, "shapes − mean\n{} faces × {:,} pixels".format(*shapes.shape))
    _rows(paper, 4.1, 1.8, coefficients, "coefficients\n{} faces × {} modes".format(*coefficients.shape))
    _rows(paper, 6.6, 3.3, modes, "modes\n{} modes × {:,} pixels".format(*modes.shape))
    for place, sign in (3.75, "="), (6.25, "×"):
        paper.text(place, 1.55, sign, size=28, ha="center", va="center")
    for middle, row, words in (
        (1.75, centred[0], "Top row: one face − the mean"),
        (8.25, modes[0], "Top row: one mode"),
    ):
        _top_row(paper, middle, unmask(row), words, "RdBu_r")
        paper.images[-1].set_clim(-np.abs(row).max(), np.abs(row).max())
    show(
        paper, "A wide matrix of faces equals a small square matrix of coefficients times a wide one of modes"
    )


def joined(images: Array, shapes: Array) -> None:
    """The rows of `images` and `shapes` (F, N), side by side."""
    paper = blank_paper(10, 4.9)
    _rows(paper, 0.9, 4.3, images - images.mean(axis=0), "images − mean image", ORANGE)
    _rows(paper, 5.25, 4.3, shapes - shapes.mean(axis=0), "shapes − mean shape", BLUE)
    _top_row(paper, 3.05, unmask(images[0]), "One person's image")
    _top_row(paper, 7.4, unmask((shapes[0] - shapes[0].min()) / np.ptp(shapes[0])), "and their heights")
    paper.text(0.55, 1.55, "one row for\neach person", size=14, rotation=90, ha="center", va="center")
    show(paper, "Two wide matrices side by side. Each row holds one person's image, and then their shape")
