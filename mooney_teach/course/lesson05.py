"""Lesson 05's exercises: the two sphere families, and the winding number."""

from collections.abc import Callable

import numpy as np

from ..ambiguity.sphere import sphere_slope
from ..exercises import challenge, exercise
from ..support.arrays import Array

__all__ = ["score_impostor", "wanted_wire"]


Surface = Callable[[Array, Array], Array]


@exercise(
    lambda: [(0.3, 0.027, 0.27), (0.5, 0.5, 3.0), (0.4, 1.0, 10.0)],
    [
        "With phi = k theta, Eq. 12 and 15 share their squared cosine. What stands in front must agree.",
        "That gives c. Do the same with Eq. 13 and 16, and solve for k.",
    ],
    {
        "k is negative: compare the signs of Eq. 13 and 16.": lambda *given: tuple(np.abs(constants(*given))),
        "return c first, then k.": lambda *given: constants(*given)[::-1],
        "c has lost the factor 2 of Eq. 7.": lambda *given: tuple(np.multiply(constants(*given), [0.5, 1])),
        "Eq. 13 has a factor r0, which k has lost.": lambda r0, *given: tuple(
            np.divide(constants(r0, *given), [1, r0])
        ),
        "k has lost the 2 from differentiating a square.": lambda *given: tuple(
            np.multiply(constants(*given), [1, 2])
        ),
    },
)
def constants(r0: float, f: float, f_r: float) -> tuple[float, float]:
    g0 = r0 / np.sqrt(1 - r0**2)
    return 2 * g0 / f_r, -r0 * f_r / (2 * f)


X, Y = np.meshgrid(np.linspace(-0.4, 0.4, 14), np.linspace(0.4, -0.4, 14))
_HOLED = np.where(X + Y < 0.5, X, np.nan)  # the lesson's points are NaN off the sphere


def _sphere(x: Array, y: Array) -> Array:
    """the unit sphere"""
    return np.sqrt(1 - x**2 - y**2)


def _monkey_saddle(x: Array, y: Array) -> Array:
    """the surface x**3 - 3 x y**2 - x / 10"""
    return x**3 - 3 * x * y**2 - x / 10


@exercise(
    lambda: [(np.array([0.3, 0.1]), np.array([0.0, 0.2]), 3, 0.3), (X, Y, 3, 0.3), (X, Y, 6, 0.4)],
    [
        "r = np.hypot(x, y) and theta = np.arctan2(y, x).",
        "For f = r**q, the two numbers that `constants` needs are r0**q and q * r0**(q - 1).",
        "Return the sphere's height plus Eq. 14.",
    ],
    {
        "that is alpha. Add the sphere.": lambda x, y, q, r0: impostor(x, y, q, r0) - _sphere(x, y),
        "np.arctan2 takes y first.": lambda x, y, q, r0: impostor(y, x, q, r0),
        "add alpha to the sphere; do not subtract it.": lambda x, y, q, r0: (
            2 * _sphere(x, y) - impostor(x, y, q, r0)
        ),
    },
)
def impostor(x: Array, y: Array, q: int, r0: float) -> Array:
    r, theta = np.hypot(x, y), np.arctan2(y, x)
    c, k = constants(r0, r0**q, q * r0 ** (q - 1))
    return np.sqrt(1 - r**2) + c * r**q * np.cos(k * theta) ** 2


@exercise(
    lambda: [(_sphere, np.array([0.3, -0.1]), np.array([0.0, 0.2])), (_monkey_saddle, _HOLED, Y)],
    ["z_x is (surface(x + step, y) - surface(x - step, y)) / (2 * step).", "A step of 1e-6 is small enough."],
    {
        "the two points are 2 * step apart.": lambda *given: tuple(2 * np.array(slopes_of(*given))),
        "return z_x first.": lambda *given: slopes_of(*given)[::-1],
    },
    tolerance=1e-4,
)
def slopes_of(surface: Surface, x: Array, y: Array) -> tuple[Array, Array]:
    step = 1e-6
    z_x = (surface(x + step, y) - surface(x - step, y)) / (2 * step)
    z_y = (surface(x, y + step) - surface(x, y - step)) / (2 * step)
    return z_x, z_y


def _swing_times(factor: float) -> Callable[..., tuple[Array, Array]]:
    return lambda *given: (factor * swing(*given)[0], swing(*given)[1])


@exercise(
    lambda: [(np.linspace(0, 2, 5), 0.5, 4, 0.3), (np.arctan2(Y, _HOLED), 0.8, 3, 0.5)],
    [
        "The sphere is level round the circle, so that slope is all alpha's. A radian is r0 long.",
        "Integrate r0 * g0 * A * sin(q theta) over theta to get the height.",
        "The impostor's two slopes have squares that add up to g0**2. Take the negative root for the outward "
        "one, and then subtract the sphere's outward slope, which is -g0.",
    ],
    {
        "the integral of a sine is minus a cosine.": _swing_times(-1),
        "integrating sin(q theta) divides by q.": lambda theta, A, q, r0: _swing_times(q)(theta, A, q, r0),
        "one radian of the curve is r0 long, so the height needs a factor r0.": lambda *given: _swing_times(
            1 / given[3]
        )(*given),
        "that is the impostor's outward slope. Subtract the sphere's to get alpha's.": lambda *given: (
            swing(*given)[0],
            swing(*given)[1] - sphere_slope(given[3]),
        ),
        "that impostor climbs outward. Take the negative root.": lambda *given: (
            swing(*given)[0],
            2 * sphere_slope(given[3]) - swing(*given)[1],
        ),
    },
)
def swing(theta: Array, A: float, q: int, r0: float) -> tuple[Array, Array]:
    g0 = r0 / np.sqrt(1 - r0**2)
    height = -r0 * g0 * A * np.cos(q * theta) / q
    around = g0 * A * np.sin(q * theta)
    outward = -np.sqrt(g0**2 - around**2)
    return height, outward + g0


def _loops() -> list[tuple[Array, Array]]:
    lap = np.linspace(0, 2 * np.pi, 200)
    loops = [np.exp(1j * count * lap) * (2 + np.sin(lap)) for count in (1, -2, 3)] + [2 + np.exp(1j * lap)]
    loops += [-np.exp(1j * count * lap) for count in (1, 2)]  # these start half a turn round
    loops += [np.exp(-5j * lap * (1 - 1e-12))]  # rounding can leave a lap a hair short
    return [(loop.real, loop.imag) for loop in loops]


@exercise(
    _loops,
    [
        "np.arctan2(z_y, z_x) is each arrow's angle, and np.unwrap removes the jumps.",
        "Compare the two ends, since the first angle need not be 0.",
    ],
    {
        "anticlockwise is positive, and np.arctan2 takes y first.": lambda *slopes: -turns(*slopes),
        "the angle jumps back each turn. Unwrap it.": lambda *slopes: 0,
        "that is in radians. Divide by 2 pi.": lambda *slopes: 2 * np.pi * turns(*slopes),
        "keep the sign: clockwise is negative.": lambda *slopes: abs(turns(*slopes)),
        "`int` cuts 4.999999 down to 4. Use `round`.": lambda z_x, z_y: int(
            np.diff(np.unwrap(np.arctan2(z_y, z_x))[[0, -1]])[0] / (2 * np.pi)
        ),
    },
)
def turns(z_x: Array, z_y: Array) -> int:
    angle = np.unwrap(np.arctan2(z_y, z_x))
    return round((angle[-1] - angle[0]) / (2 * np.pi))


def wanted_wire(theta: Array) -> Array:
    """How far above the sphere's own the challenge's wire lies, at each angle."""
    return 0.009 * np.cos(3 * theta) + 0.005 * np.sin(5 * theta)


@challenge("{:,.0f} of 144,400 points have the wrong tone", goal=0, lower_is_better=True)
def score_impostor(surface: Surface) -> float:
    """The wrong tones of a smooth surface through the `wanted_wire`, at r0 = 0.3."""
    r, theta = np.meshgrid((np.arange(400) + 0.5) / 400, np.linspace(0, 2 * np.pi, 361) + 0.001)
    x, y = r * np.cos(theta), r * np.sin(theta)
    heights, (z_x, z_y) = surface(x, y), slopes_of(surface, x, y)
    lap, level = theta[:, 0], np.sqrt(1 - 0.3**2)
    on_curve = heights[:, 119:121].mean(axis=1)  # the two rings beside it, so that a spike will not do
    if not np.allclose(on_curve, level + wanted_wire(lap), atol=1e-4):
        raise ValueError("It does not pass through the wanted wire.")
    for axis in 0, 1:  # a step between two points would not show in the slopes at either
        run_x, run_y, rise, change_x, change_y = (
            np.diff(one, axis=axis) for one in (x, y, heights, z_x, z_y)
        )
        start = np.s_[: rise.shape[0], : rise.shape[1]]
        expected = (z_x[start] + change_x / 2) * run_x + (z_y[start] + change_y / 2) * run_y
        if np.abs(rise - expected)[r[start] < 0.9].max() > 2e-4:
            raise ValueError("It has a step or a seam.")
    return float(np.sum((np.hypot(z_x, z_y) <= sphere_slope(0.3)) != (r <= 0.3)))
