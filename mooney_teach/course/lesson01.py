"""Lesson 01's exercises."""

import numpy as np

from ..exercises import challenge, exercise
from ..faces import portrait
from ..heads.finding.search import find_face
from ..support.arrays import Array, Mask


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


@exercise(
    lambda: [(23, 24), (18, 24), (48, 48), (30, 100)],
    [
        "Try many true rates at once: `rates = np.linspace(0, 1, 2001)`. Each has its own standard error.",
        "Keep those within 1.96 of their standard errors of `right / trials`. Return the least and greatest.",
    ],
    {
        "the standard error must come from each true rate that you try, and not from the score.": (
            lambda k, n: k / n + np.array([-1.96, 1.96]) * np.sqrt(k * (n - k) / n**3)
        ),
        "that allows one standard error, and 95% needs 1.96.": (
            lambda k, n: plausible_rates(k * 1.96**2, n * 1.96**2)
        ),
        "return the low end first.": lambda k, n: plausible_rates(k, n)[::-1],
    },
    tolerance=0.012,
)
def plausible_rates(right: float, trials: float) -> tuple[float, float]:
    rates = np.linspace(0, 1, 2001)
    standard_errors = np.sqrt(rates * (1 - rates) / trials)
    plausible = rates[np.abs(right / trials - rates) <= 1.96 * standard_errors]
    return plausible.min(), plausible.max()


@challenge("The model sees her face in a curve of length {:.0f}", goal=1500, lower_is_better=True)
def score_sparse_face(white: Mask) -> float:
    """The length of curve in a two-tone picture of Eileen Collins, in which the model still finds her."""
    white, middle = np.asarray(white), 2 * portrait("collins").landmarks.mean(axis=0)
    if white.shape != (340, 272) or white.dtype != bool:  # the lesson doubles the portrait's size
        raise ValueError("Give an array of True and False, of the same shape as `photo`.")
    seen = find_face(white).detection
    if np.hypot(*(middle - (seen.x, seen.y))) > 60 or seen.span < 160:
        raise ValueError("The model sees a face, but not where hers is.")
    return curve_length(white)
