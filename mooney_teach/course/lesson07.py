"""Lesson 07: the KB method, and the bent reference."""

from collections.abc import Callable

import numpy as np

from ..ambiguity.admm import admm
from ..ambiguity.rules import brightness_limits, lookalike_rules
from ..exercises import challenge, exercise
from ..faces import MASK, reference_face, unmask
from ..support.arrays import Array, Mask
from ..support.checks import as_numbers
from ..surfaces.grid import factorise, laplacian, slope_matrices
from ..surfaces.shading import angle_between, unit
from ..topdown.cases import make_cases
from ..topdown.kb import Matrix, albedo_change, brightening, depth_change, fit_light, regulariser
from .closeup import Closeup, lined_up
from .common import near_the_curve, profiles
from .scores import error, scoreboard, the_stranger

__all__ = [
    "Closeup", "angle_between", "bend", "error", "factorise", "laplacian", "lined_up", "make_cases",
    "near_the_curve", "profiles", "regulariser", "score_no_lamp", "scoreboard", "slope_matrices",
    "the_stranger",
]  # fmt: skip


PATCH = np.ones((5, 6), bool)
LIGHTING = np.array([0.2, 0.5, -0.3, 0.7])
WEIGHTS_AND_LIGHTS = (1.0, LIGHTING), (0.01, np.array([0.1, -0.9, 0.3, 0.3]))  # the second shades below 0


def _patch() -> tuple[Array, Array, Array]:
    """Image, albedo and normals of 30 pixels. No light fits the image exactly, as none does a real one."""
    rng = np.random.default_rng(0)
    albedo, normals = rng.uniform(0.3, 1, 30), unit(rng.normal([0, 0, 2], size=(30, 3)))
    return 1.0 * (albedo * (normals @ LIGHTING[1:]) > 0.35), albedo, normals


def bend(like: Array, white: Mask, threshold: float, light: Array) -> Array:
    """Lesson 06's lookalike: the smoothest change (N,) that gives heights (N,) on MASK these tones (N,)."""
    rules = lookalike_rules(unmask(like), brightness_limits(white, threshold), light)
    return admm(np.zeros(len(like)), rules) - like


exercise(
    lambda: [_patch(), (_patch()[0][::-1], *_patch()[1:])],
    ["Each pixel gives one row: albedo * (1, nx, ny, nz).", "np.linalg.lstsq(rows, image)[0] solves them."],
    {
        "multiply each row by its albedo.": lambda image, albedo, n: fit_light(image, albedo**0, n),
        "the constant term is missing.": lambda image, albedo, n: np.linalg.lstsq(albedo[:, None] * n, image)[
            0
        ],
        "the constant term comes first.": lambda *pixels: np.roll(fit_light(*pixels), -1),
        "dividing the image by the albedo magnifies the errors of dark pixels. Multiply the rows instead.": (
            lambda image, albedo, n: fit_light(image / albedo, albedo**0, n)
        ),
    },
)(fit_light)

exercise(
    lambda: [(*_patch()[1:], lighting, *slope_matrices(PATCH)) for lighting in (LIGHTING, LIGHTING[::-1])],
    [
        "Subtract Eq. 21 for the reference from Eq. 21 for the new face. Only the terms with slopes remain.",
        "The numbers are -albedo * normals[:, 2], and the matrix is lighting[1] * Dx + lighting[2] * Dy.",
    ],
    {
        "a surface that rises toward the light turns away from it: add a minus sign.": lambda *given: (
            -brightening(*given)
        ),
        "n_z is missing: it is the frozen square root.": lambda albedo, n, *rest: brightening(
            albedo / n[:, 2], n, *rest
        ),
        "a darker pixel changes less: the albedo is missing.": lambda albedo, *rest: brightening(
            albedo**0, *rest
        ),
        "lighting[0] is the even glow. The x and y parts are lighting[1] and lighting[2].": (
            lambda albedo, n, lighting, Dx, Dy: brightening(albedo, n, np.roll(lighting, 1), Dx, Dy)
        ),
    },
)(brightening)


def _cubes(x: Array) -> Array:
    """x**3"""
    return x**3


def _running_sines(x: Array) -> Array:
    """np.sin(20 * np.cumsum(x))"""
    return np.sin(20 * np.cumsum(x))


@exercise(
    lambda: [
        (_cubes, np.array([1.0, 2]), np.array([1, -0.5])),
        (_running_sines, np.array([0.3, 0.1, -1]), np.array([4.0, 0, 3])),
    ],
    [
        "Go a small way h, such as 1e-6, along the direction, and as far back.",
        "The two results differ by 2 h times the rate, and the errors of order h squared cancel.",
    ],
    {
        "you moved 2 h in all, so divide by that.": lambda *given: 2 * measured_rate(*given),
        "a whole step is too long for a curved function. Take a tiny one.": lambda f, x, way: (
            f(x + way) - f(x)
        ),
        "leave the direction at its own length.": lambda f, x, way: measured_rate(f, x, unit(way)),
    },
    tolerance=2e-3,
)
def measured_rate(function: Callable[[Array], Array], x: Array, direction: Array) -> Array:
    h = 1e-6
    return (function(x + h * direction) - function(x - h * direction)) / (2 * h)


def _stiff(weight: float) -> Matrix:
    return regulariser(laplacian(PATCH), np.full(30, weight), 0.01)


exercise(
    lambda: [
        (*_patch(), light, *slope_matrices(PATCH), _stiff(weight)) for weight, light in WEIGHTS_AND_LIGHTS
    ],
    [
        "The reference's shading is lighting[0] + normals @ lighting[1:]. "
        "The residual is the image minus albedo times that.",
        "With A = brightening(...), solve (A.T @ A + R) d = A.T @ residual. Use spsolve, or factorise.",
    ],
    {
        "the residual is the image minus the reference's picture.": lambda *given: -depth_change(*given),
        "the reference's shading includes the even glow, lighting[0].": (
            lambda image, albedo, n, lighting, *rest: depth_change(
                image, albedo, n, lighting * [0, 1, 1, 1], *rest
            )
        ),
    },
)(depth_change)

exercise(
    lambda: [(*_patch(), light, _stiff(weight)) for weight, light in WEIGHTS_AND_LIGHTS],
    [
        "Find the shading and the residual as before. These normals are the new ones.",
        "A pixel's brightness changes by its own shading times its own change of albedo.",
        "So this time the matrix A is sparse.diags_array(shading).",
    ],
    {
        "return the change of albedo, and not the new albedo.": lambda image, albedo, *rest: (
            albedo + albedo_change(image, albedo, *rest)
        ),
        "subtract the picture that the old albedo gives.": lambda image, albedo, *rest: albedo_change(
            image, 0 * albedo, *rest
        ),
    },
)(albedo_change)


@challenge("You gain {:.1f} degrees on the reference", goal=0.4)
def score_no_lamp(change: Callable[[Mask], Array]) -> float:
    """How much nearer the truth a change (N,) brings the reference, on six clay faces under unknown lamps."""
    start, gains = reference_face().depth[MASK], []
    changes = set()
    for case in make_cases("clay")[:6]:
        found = as_numbers(change(case.white[MASK]), "the change")
        if found.shape != start.shape or not np.isfinite(found).all():
            raise ValueError("The change must be one finite number for each pixel of MASK.")
        gains.append(error(start, case) - error(start + found, case))
        changes.add(found.tobytes())
    if len(changes) == 1:
        raise ValueError("You make one change for every face. Use the tones.")
    return float(np.mean(gains))
