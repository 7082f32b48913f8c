"""Lesson 06: twins and lookalikes, by ADMM."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from ..ambiguity.admm import best_surface, brightness_and_gradient, project_slopes, solver
from ..ambiguity.boundary import boundary_conditions
from ..ambiguity.rules import Rules, brightness_limits
from ..exercises import challenge, exercise
from ..faces import MASK
from ..support.arrays import Array
from ..support.checks import as_grid
from ..surfaces.grid import difference_matrix, slope_matrices
from ..surfaces.shading import light_angles, light_from, render
from .closeup import Closeup
from .scores import error, scoreboard, the_stranger

__all__ = [
    "Closeup", "Rules", "boundary_conditions", "brightness_limits", "error", "light_angles",
    "rules_for_a_line", "score_two_lamps", "scoreboard", "slope_matrices", "solver", "the_stranger",
]  # fmt: skip


LAMP = light_from(40, 15)
ISLAND = np.array([[0, 1, 1, 0], [1, 1, 1, 1], [1, 1, 0, 1]], bool)


def rules_for_a_line(z: Array, threshold: float, light: Array) -> Rules:
    """The rules for a row of heights (N,), whose two ends and highest point are given."""
    steps = sparse.csr_array(np.diff(np.eye(len(z)), axis=0))
    D, free = sparse.vstack([steps, 0 * steps], "csr"), np.ones(len(z), bool)
    free[[0, int(z.argmax()), -1]] = False
    white = brightness_and_gradient((D @ z).reshape(2, -1), light)[0] >= threshold
    return Rules(steps[1:] - steps[:-1], D, free, *brightness_limits(white, threshold), light, 0 * z)


def _slopes() -> list[tuple[Array, Array]]:
    slopes = np.array([[0.0, 0.3, -0.9, 2.5, -0.4], [0.0, -0.4, 0.2, 1, 1.5]])
    return [(slopes, LAMP), (slopes[:, :3], light_from(0)), (slopes[::-1], light_from(-60, 30))]


exercise(
    _slopes,
    [
        "With root = np.sqrt(1 + z_x**2 + z_y**2), the brightness is (l_z - l_x z_x - l_y z_y) / root.",
        "Use the quotient rule. The root's own derivative in z_x is z_x / root.",
        "The derivative in z_x is -l_x / root - brightness * z_x / root**2, and likewise in z_y.",
    ],
    {
        "the root changes with the slopes too. Use the quotient rule.": lambda slopes, light: (
            brightness_and_gradient(slopes, light)[0],
            -light[:2, None] / np.sqrt(1 + np.sum(slopes**2, axis=0)),
        ),
        "the normal is (-z_x, -z_y, 1) over its length. Check its signs.": lambda slopes, light: (
            brightness_and_gradient(slopes, light * [-1, -1, 1])
        ),
    },
    tolerance=1e-4,
)(brightness_and_gradient)


def _newton(steps: int, longest: float) -> Callable[..., Array]:
    def project(slopes: Array, least: Array, most: Array, light: Array) -> Array:
        for _ in range(steps):
            brightness, gradient = brightness_and_gradient(slopes, light)
            rate = np.linalg.norm(gradient, axis=0) + 1e-12
            distance = (np.clip(brightness, least, most) - brightness) / rate
            slopes = slopes + distance.clip(-longest, longest) * gradient / rate
        return slopes

    return project


exercise(
    lambda: [(slopes, *brightness_limits(slopes[0] > 0.1, 0.7), light) for slopes, light in _slopes()],
    [
        "np.clip(brightness, least, most) - brightness is what each pixel lacks. It is 0 if the pixel obeys.",
        "Along the gradient, brightness grows at the rate np.linalg.norm(gradient, axis=0). Add 1e-12 to it.",
        "The distance is what is lacking over the rate, clipped to 0.5. The way is gradient / rate.",
    ],
    {
        "one step falls short, since the brightness is not linear. Take four.": _newton(1, 0.5),
        "where the brightness is nearly level, your step is far too long. Clip it to 0.5.": _newton(
            4, np.inf
        ),
    },
    tolerance=1e-4,
)(project_slopes)

exercise(
    lambda: [(ISLAND, 0, 1), (ISLAND, -1, 0), (ISLAND[:2, 1:], 1, 0), (ISLAND, 0, -1)],
    [
        "Make an array of -1, one pixel larger on every side, and put np.arange(N) at the mask's own pixels.",
        "With rows, columns = np.nonzero(mask), look up number[rows + 1 + down, columns + 1 + right].",
        "Keep the pixels whose neighbour is not -1. Each one's row has +1 for it, and -1 for the pixel.",
    ],
    {
        "subtract the pixel from its neighbour.": lambda *given: -difference_matrix(*given),
        "`down` counts rows, and `right` columns.": lambda mask, a, b: difference_matrix(mask, b, a),
        "a pixel with no neighbour should have a row of zeros.": lambda *given: (
            difference_matrix(*given).maximum(0) - sparse.eye_array(given[0].sum())
        ),
    },
    essence=lambda matrix: (matrix, sparse.issparse(matrix)),
)(difference_matrix)


def _targets() -> list[tuple[Array, Array, float, Rules]]:
    x = np.linspace(-1, 1, 25)
    lines = [
        (z, rules_for_a_line(z, 0.8, LAMP)) for z in (6 * (1 - x**2) + np.sin(9 * x), np.cos(2 * x[::3]))
    ]
    return [(z, 0.5 * (rules.D @ z), mu, rules) for (z, rules), mu in zip(lines, (2.0, 0.3))]


exercise(
    _targets,
    [
        "We would like L_free @ d to equal -L @ z, and D_free @ d to equal target - D @ z.",
        "A wish A @ d = e adds A.T @ e to the right side. The second wish is weighted by mu.",
        "L_free is rules.L[:, rules.free]. Copy z, and add d to its free entries.",
    ],
    {
        "add the change; the minus sign is in the right side already.": lambda z, *rest: (
            2 * z - best_surface(z, *rest)
        ),
        "the target's part of the right side is weighted by mu.": lambda z, target, mu, rules: best_surface(
            z, rules.D @ z + (target - rules.D @ z) / mu, mu, rules
        ),
        "the change need only supply what the slopes lack, target - D @ z.": lambda z, target, mu, rules: (
            best_surface(z, target + rules.D @ z, mu, rules)
        ),
        "return the whole new surface, and not only the change.": lambda z, target, mu, rules: (
            best_surface(z, target, mu, rules) - z
        )[rules.free],
    },
)(best_surface)


@challenge("Under the two lamps, {:.0f} pixels have the wrong tone", goal=40, lower_is_better=True)
def score_two_lamps(twin: Array) -> float:
    """The wrong tones of a lookalike (160, 128) of the stranger, under their lamp and its mirror image."""
    stranger, twin = the_stranger(), as_grid(twin, "the lookalike", MASK.shape)
    if not np.isfinite(twin[MASK]).all():
        raise ValueError("It must have a height at every pixel of MASK.")
    if error(twin, stranger) < 5:
        raise ValueError("It is within 5 degrees of the stranger, so it is not someone else.")
    truth, lamps = np.where(np.isfinite(twin), stranger.face.depth, np.nan), np.tile(stranger.light, (2, 1))
    lamps[1, 0] *= -1
    T = np.quantile(stranger.grey[MASK], stranger.black)
    return sum(((render(twin, lamp) >= T) != (render(truth, lamp) >= T))[MASK].sum() for lamp in lamps)
