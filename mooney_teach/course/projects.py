"""The part that each project asks the learner to build."""

import numpy as np

from ..exercises import exercise
from ..faces.reconstruction import difference
from ..faces.space import face_space
from ..support.arrays import Array
from ..support.tables import summary
from ..surfaces.shading import light_from, unit
from ..topdown.cases import Case, make_cases
from .closeup import Closeup
from .common import profiles
from .lesson10 import face_margins, probit_fit

__all__ = [
    "Case", "Closeup", "difference", "face_margins", "face_space", "make_cases", "probit_fit", "profiles",
    "summary",
]  # fmt: skip


def _two_groups() -> list[tuple[Array, Array]]:
    rng = np.random.default_rng(0)
    return [
        (rng.normal(90, 50, 90), rng.normal(70, 20, 90)),
        (rng.normal(90, 20, 200), rng.normal(60, 50, 90)),
    ]


@exercise(
    _two_groups,
    [
        "Draw 2,000 new groups from each, with `rng.choice(group, (2000, len(group)))`.",
        "Subtract their means.",
    ],
    {
        "subtract the second from the first.": lambda first, second: gap_interval(second, first),
        "each group is uncertain, so draw from both.": lambda first, second: gap_interval(
            0 * first + first.mean(), second
        ),
        "each group is uncertain, so draw from the second too.": lambda first, second: gap_interval(
            first, 0 * second + second.mean()
        ),
    },
    tolerance=0.11,
    essence=lambda ends: (np.mean(ends), ends[1] - ends[0]),  # a 90% interval is a sixth narrower
)
def gap_interval(first: Array, second: Array) -> tuple[float, float]:
    rng = np.random.default_rng(0)
    means = [rng.choice(group, (2000, len(group))).mean(axis=1) for group in (first, second)]
    low, high = np.quantile(means[0] - means[1], [0.025, 0.975])
    return low, high


def _lit_faces() -> list[tuple[Array, Array, Array, Array]]:
    rng = np.random.default_rng(0)
    mean, modes, lights = (
        unit(rng.normal(size=(4, 3))),
        rng.normal(0, 0.1, (4, 3, 2)),
        np.array([light_from(30, 9), light_from(-30, 0)]),
    )
    return [(rng.normal(size=2 + count), mean, modes, lights[:count]) for count in (1, 2)]


@exercise(
    _lit_faces,
    [
        "Call `face_margins` for each light, with the shape coefficients and that picture's own threshold.",
        "Its last column belongs in that threshold's column. The other thresholds' columns are 0 there.",
    ],
    {
        "each picture has its own threshold.": lambda c, mean, modes, lights: stacked_margins(
            np.r_[c[:2], [c[2]] * len(lights)], mean, modes, lights
        ),
        "the first light's rows come first.": lambda c, mean, modes, lights: stacked_margins(
            c, mean, modes, lights[::-1]
        ),
    },
)
def stacked_margins(c: Array, mean: Array, modes: Array, lights: Array) -> tuple[Array, Array]:
    K, margins, rows = modes.shape[-1], [], []
    for number, light in enumerate(lights):
        margin, J = face_margins(np.append(c[:K], c[K + number]), mean, modes, light)
        margins.append(margin)
        rows.append(np.hstack([J[:, :-1], np.outer(J[:, -1], np.eye(len(lights))[number])]))
    return np.concatenate(margins), np.vstack(rows)


@exercise(
    lambda: [(np.array([0.1, 0.9, 0.2, 0.4]), 1), (np.random.default_rng(0).random(16) ** 2, 2)],
    ["`np.quantile` gives the edges between the groups, and `np.searchsorted` each pixel's group."],
    {
        "b bits give 2**b greys.": lambda greys, bits: with_bits(greys, bits - 1),
        "the groups have equal sizes, and not equal widths.": lambda greys, bits: (
            (np.floor(greys * 2**bits) + 0.5) / 2**bits
        ),
    },
)
def with_bits(greys: Array, bits: int) -> Array:
    edges = np.quantile(greys, np.linspace(0, 1, 2**bits + 1)[1:-1])
    group = np.searchsorted(edges, greys)
    return (np.bincount(group, greys) / np.bincount(group).clip(1))[group]


@exercise(
    lambda: [
        (np.array([[4.0, 2], [0, 3], [9, 0], [1, 1]]),),
        (np.random.default_rng(0).normal(size=(8, 5)),),
    ],
    ["Split the rows with `np.split(gains, 2)`.", "Take the `argmax` of the first half's mean."],
    {
        "choose on the first half only.": lambda gains: (gains.mean(0).argmax(), gains.mean(0).max()),
        "report on the faces that did not choose.": lambda gains: honest_best(
            np.tile(np.split(gains, 2)[0], (2, 1))
        ),
    },
)
def honest_best(gains: Array) -> tuple[int, float]:
    choosing, reporting = np.split(gains, 2)
    best = choosing.mean(axis=0).argmax()
    return best, reporting[:, best].mean()
