"""Lesson 12's exercises: a tiny finder."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from ..exercises import challenge, exercise
from ..support.arrays import Array
from .toy import simulate


def _scenes() -> list[tuple[Array, Array, tuple[float, float], int]]:
    rng, corners = np.random.default_rng(0), np.argwhere(np.ones((9, 11)))
    return [
        (rng.choice([-1.0, 1], (4, 10)), np.array([[0, 1], [1, 4], [2, 8]]), (0.5, 1.5), 2),
        (rng.uniform(-1, 1, (13, 15)), corners, (4, 9), 5),  # some are exactly 2 and 6 pixels away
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


@exercise(
    lambda: [network[:3] for network in _networks()],
    [
        "`patches @ W` matches every patch with every template.",
        "`np.maximum(matches, 0)` are the hidden units.",
    ],
    {
        "pass the score through expit, to get a chance.": lambda W, w, patches: (
            np.maximum(patches @ W, 0) @ w
        ),
        "a hidden unit that would be negative is 0.": lambda W, w, patches: expit(patches @ W @ w),
    },
)
def face_chance(W: Array, w: Array, patches: Array) -> Array:
    hidden = np.maximum(patches @ W, 0)
    return expit(hidden @ w)


def _ungated(W: Array, w: Array, patches: Array, labels: Array) -> tuple[Array, Array]:
    misses = (face_chance(W, w, patches) - labels) / len(labels)
    return patches.T @ np.outer(misses, w), loss_gradients(W, w, patches, labels)[1]


@exercise(
    _networks,
    [
        "The misses are (M,) and the hidden units (M, units). `hidden.T @ misses` adds over the patches.",
        "The blames are (M, units): `np.outer(misses, w)`, with 0 wherever the unit was off.",
        "The gradient for W must be (pixels, units). Only one product of `patches` and the blames is.",
    ],
    {
        "the loss is a mean, so divide by the number of patches.": lambda *given: tuple(
            len(given[3]) * part for part in loss_gradients(*given)
        ),
        "a hidden unit that was off passes no blame back.": _ungated,
        "the miss is the chance minus the label.": lambda *given: tuple(
            -part for part in loss_gradients(*given)
        ),
    },
)
def loss_gradients(W: Array, w: Array, patches: Array, labels: Array) -> tuple[Array, Array]:
    hidden = np.maximum(patches @ W, 0)
    misses = (face_chance(W, w, patches) - labels) / len(labels)
    blame = np.outer(misses, w) * (hidden > 0)
    return patches.T @ blame, hidden.T @ misses


def _one_gradient(W: Array, w: Array, patches: Array, labels: Array, rate: float, rounds: int) -> object:
    return train_finder(W, w, patches, labels, rate * rounds, 1)


@exercise(
    lambda: [(*network, 0.3, 4) for network in _networks()],
    ["Work out both gradients first, from the same weights.", "Then subtract rate times each."],
    {
        "go against the gradient, to make the loss smaller.": lambda *given: train_finder(
            *given[:4], -given[4], given[5]
        ),  # type: ignore[call-arg]
        "work out the gradients again in every round, since the weights have moved.": _one_gradient,
        "take a step in every round.": lambda *given: train_finder(*given[:5], 1),  # type: ignore[call-arg]
    },
)
def train_finder(
    W: Array, w: Array, patches: Array, labels: Array, rate: float, rounds: int
) -> tuple[Array, Array]:
    for _ in range(rounds):
        by_W, by_w = loss_gradients(W, w, patches, labels)
        W, w = W - rate * by_W, w - rate * by_w
    return W, w


@exercise(
    lambda: [
        (*network[:2], np.random.default_rng(1).choice([-1.0, 1], shape), side)
        for network, shape, side in zip(_networks(), ((3, 4), (9, 8)), (2, 3))
    ],
    [
        "There are H - side + 1 rows of windows, and W - side + 1 columns.",
        "picture[row : row + side, column : column + side].ravel() is one patch. "
        "Collect them all in one array.",
        "Call face_chance once, and reshape its result.",
    ],
    {
        "reshape the chances into a map.": lambda *given: scan(*given).ravel(),
        "the last window ends on the last pixel, so there is one more in each direction.": lambda *given: (
            scan(*given)[:-1, :-1]
        ),
    },
)
def scan(W: Array, w: Array, picture: Array, side: int) -> Array:
    rows, columns = picture.shape[0] - side + 1, picture.shape[1] - side + 1
    patches = [
        picture[row : row + side, column : column + side].ravel()
        for row in range(rows)
        for column in range(columns)
    ]
    return face_chance(W, w, np.array(patches)).reshape(rows, columns)


@challenge("Your finder finds {:.0f}% of new faces", goal=77)
def score_finder(attempt: Callable[[Array], tuple[Array, Array]]) -> float:
    """`attempt` gets twenty pictures (20, 60, 60), and returns the weights W and w."""
    W, w = map(np.asarray, attempt(simulate(60, True, True, True)[:60:3].copy()))
    rng, pieces = np.random.default_rng(5), []
    for picture in simulate(70, True, True, True, seed=1):
        corners = np.vstack([rng.integers(19, 22, (5, 2)), rng.integers(0, 41, (10, 2))])
        pieces.append(labelled_patches(picture, corners, np.array([29.5, 29.5]), 20))
    patches, labels = map(np.concatenate, zip(*pieces))
    chances = face_chance(W, w, patches)
    return 100 * float(np.mean(chances[labels == 1] > np.quantile(chances[labels == 0], 0.9)))
