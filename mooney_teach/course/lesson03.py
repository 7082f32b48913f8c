"""Lesson 03's exercises: a fast marcher."""

import heapq
from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure
from scipy import ndimage

from ..ambiguity.boundary import peaks
from ..display import BLUE, GREY, ORANGE, SKY, show
from ..exercises import challenge, exercise
from ..faces import MASK, held_out_faces
from ..support.arrays import Array
from ..surfaces.eikonal import slope_from_brightness, solve_eikonal
from ..surfaces.shading import render
from . import draw

__all__ = ["numbered_pixels", "peaks", "score_outline", "turned_axes", "upwind_stencil"]


def _signed(slope: Array, seed: int) -> Array:
    return climb(slope, seed) * np.sign(np.arange(len(slope)) - seed)


@exercise(
    lambda: [(np.array([1.0, 2, 0.5, 3, 1, 4]), seed) for seed in (0, 2, 5)],
    ["Use two loops, one each way from the seed.", "Going left, height[i] = height[i + 1] + slope[i]."],
    {
        "the height must rise to the left of the seed too.": _signed,
        "you fill in only the right of the seed.": lambda slope, seed: _signed(slope, seed).clip(0),
        "a running sum from the left ignores the seed.": lambda slope, seed: np.cumsum(slope),
        "add the slope of the pixel that you step onto.": lambda F, seed: climb(F, seed) - F + F[seed],
        "walking left, add the slope of the pixel that you step onto.": (
            lambda F, seed: np.abs(np.cumsum(F) - np.cumsum(F)[seed])
        ),
    },
)
def climb(slope: Array, seed: int) -> Array:
    height = np.zeros(len(slope))
    for i in range(seed + 1, len(slope)):
        height[i] = height[i - 1] + slope[i]
    for i in range(seed - 1, -1, -1):
        height[i] = height[i + 1] + slope[i]
    return height


@exercise(
    lambda: [(0.5, 1.0, 1.2), (0.0, 0.0, 1.0), (3.0, 1.0, 1.5), (2.0, np.inf, 0.5), (1.0, 2.2, 1.0)],
    [
        "With the lower neighbour alone, u = min(a, b) + F. That holds if it does not pass max(a, b).",
        "Otherwise expand (u - a)**2 + (u - b)**2 = F**2 into a quadratic in u, and take the larger root.",
    ],
    {
        "when both neighbours count, solve the quadratic.": lambda a, b, F: min(a, b) + F,
        "when the neighbours differ by F or more, only the lower one counts.": (
            lambda a, b, F: (a + b + np.sqrt(2 * F**2 - (a - b) ** 2)) / 2
        ),
        "take the larger root. The smaller lies below a neighbour.": (
            lambda a, b, F: update(a, b, F) if abs(a - b) >= F else a + b - update(a, b, F)
        ),
    },
)
def update(a: float, b: float, F: float) -> float:
    if abs(a - b) >= F:
        return min(a, b) + F
    return (a + b + np.sqrt(2 * F**2 - (a - b) ** 2)) / 2


def _neighbourhoods() -> list[tuple[Array, Array, int, int]]:
    u = np.array(
        [[np.inf, 2.0, np.inf, np.inf], [1.5, np.inf, 4, np.inf], [np.inf, 3, np.inf, 3.5], [0, 1, 5, 2]]
    )
    slope = 1 + np.arange(16).reshape(4, 4) / 10
    # Between them, the lower neighbour lies on each of the four sides.
    return [(u, slope, 1, 1), (u, slope, 2, 2), (u, slope, 2, 1), (u[::-1, ::-1], slope, 2, 2)]


@exercise(
    _neighbourhoods,
    [
        "a is the lower of u[row, column - 1] and u[row, column + 1]. b is the same, above and below.",
        "Pass them to update, with the slope of this pixel.",
    ],
    {
        "take the lower neighbour on each axis.": lambda u, slope, i, j: update(
            max(u[i, j - 1], u[i, j + 1]), max(u[i - 1, j], u[i + 1, j]), slope[i, j]
        ),
        "a comes from left and right, and b from above and below.": lambda u, slope, i, j: update(
            min(u[i, j - 1], u[i - 1, j]), min(u[i, j + 1], u[i + 1, j]), slope[i, j]
        ),
        "arrays are indexed [row, column].": lambda u, slope, i, j: trial_height(u, slope, j, i),
    },
)
def trial_height(u: Array, slope: Array, row: int, column: int) -> float:
    a = min(u[row, column - 1], u[row, column + 1])
    b = min(u[row - 1, column], u[row + 1, column])
    return update(a, b, slope[row, column])


def _maps() -> list[tuple[Array, Array]]:
    small, known = np.full((2, 3), np.nan), np.full((7, 9), np.nan)
    small[0, 0], known[1, 1], known[5, 7] = 0, 4, 0
    # The 12 is above another seed's climb, and the 0 would lie buried in a list that is no heap.
    uneven = np.array([[9, np.nan, 6, np.nan, 3, np.nan, 0, np.nan, 12]])
    rough = np.random.default_rng(0).uniform(0.5, 3, known.shape)
    walled = np.ones(known.shape)
    walled[:5, 4] = np.nan
    walled[[4, 5, 6], [0, 1, 0]] = np.nan  # these shut one pixel in
    return [(np.ones((2, 3)), small), (np.ones((1, 9)), uneven), (rough, known), (walled, known)]


def _lowering_seeds(slope: Array, known: Array) -> Array:
    for seed in map(tuple, np.argwhere(np.isfinite(known))):
        others = known.copy()
        others[seed] = np.nan
        if fast_march(slope, others)[seed] < known[seed]:
            known = others
    return fast_march(slope, known)


@exercise(
    _maps,
    [
        "np.pad(slope, 1, constant_values=np.nan) adds the border; "
        "pad `known` too, and return u[1:-1, 1:-1]. "
        "The front starts as [(known[i, j], i, j) for i, j in np.argwhere(np.isfinite(known))].",
        "Call heapq.heapify(front) once. Then, while front: height, row, column = heapq.heappop(front). "
        "If u[row, column] is finite already, continue.",
        "Settle the pixel first. Then for each of its four neighbours (i, j) with np.isinf(u[i, j]), "
        "np.isfinite(slope[i, j]) and np.isnan(known[i, j]), push (trial_height(u, slope, i, j), i, j).",
    ],
    {
        "take the border off again.": lambda *given: np.pad(fast_march(*given), 1, constant_values=np.nan),
        "unreached pixels should be NaN.": lambda *given: np.nan_to_num(fast_march(*given), nan=np.inf),
        "a seed keeps its height, so push no trial for one. (An older lesson allowed it.)": _lowering_seeds,
        "each seed starts at its own height.": lambda slope, known: fast_march(slope, 0 * known),
    },
)
def fast_march(slope: Array, known: Array) -> Array:
    slope, known = (np.pad(array, 1, constant_values=np.nan) for array in (slope, known))
    u = np.full(slope.shape, np.inf)  # infinite until settled
    front = [(known[i, j], i, j) for i, j in np.argwhere(np.isfinite(known))]
    heapq.heapify(front)
    while front:
        height, row, column = heapq.heappop(front)
        if np.isfinite(u[row, column]):
            continue  # settled already, by a lower trial
        u[row, column] = height
        for i, j in (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
            if np.isinf(u[i, j]) and np.isfinite(slope[i, j]) and np.isnan(known[i, j]):
                heapq.heappush(front, (trial_height(u, slope, i, j), i, j))
    return np.where(np.isinf(u), np.nan, u)[1:-1, 1:-1]


def _images() -> list[tuple[Array, Array]]:
    rng, peaks = np.random.default_rng(0), np.full((6, 7), np.nan)
    peaks[1, 2], peaks[4, 5] = 5, 4
    whole, cut_out = rng.uniform(0.5, 0.95, (2, *peaks.shape))
    cut_out[4:, :2], cut_out[1, 2] = np.nan, 1
    return [(whole, peaks), (cut_out, peaks)]


@exercise(
    _images,
    [
        "Eq. 2 turns the image into slopes.",
        "Marching rises. Negate the peaks going in, and the result coming out.",
    ],
    {
        "your surface rises from its peaks.": lambda image, z: solve_eikonal(slope_from_brightness(image), z),
        "negate the peaks too.": lambda image, z: -solve_eikonal(slope_from_brightness(image), z),
        "the slope is the square root of E.": lambda image, z: -solve_eikonal(1 / image**2 - 1, -z),
    },
)
def depth_from_image(image: Array, peaks: Array) -> Array:
    slope = np.sqrt(1 / image**2 - 1)
    return -fast_march(slope, -peaks)


@challenge("Your heights are off by {:.1f} pixels", goal=1, lower_is_better=True)
def score_outline(method: Callable[[Array, Array], Array]) -> float:
    """`method` gets a picture (H, W) and the heights on its outline, NaN elsewhere. It meets six faces."""
    outline, errors = MASK & ~ndimage.binary_erosion(MASK), []
    for face in held_out_faces()[:6]:
        found = method(np.where(MASK, render(face.depth), np.nan), np.where(outline, face.depth, np.nan))
        if np.shape(found) != MASK.shape or not np.isfinite(found[MASK]).all():
            raise ValueError("Return a depth map of the picture's shape, with a height all over the face.")
        errors.append(np.abs(found - face.depth)[MASK].mean())
    return float(np.mean(errors))


def upwind_stencil() -> None:
    """A pixel, its four neighbours, and the two that it learns from."""
    paper, centre = draw.blank_paper(7.2, 3), 1.7 + 1.5j
    for step, words in {0: "$u$ = ?", -1: "0.5", 1: "2.4", 1j: "∞", -1j: "1.0"}.items():
        draw.square(paper, centre + 0.95 * step, 0.45, SKY if step in (-1, -1j) else "0.95")
        draw.label(paper, centre + 0.95 * step, words, size=20)
    draw.arrow(paper, centre - 0.7, 0.36)
    draw.arrow(paper, centre - 0.7j, 0.42j)
    draw.label(paper, 5.1 + 2j, "$a$ = the lower of left and right = 0.5", size=17)
    draw.label(paper, 5.1 + 1.5j, "$b$ = the lower of up and down = 1.0", size=17)
    draw.label(paper, 5.1 + 1j, "∞ means not known yet", GREY, 17)
    show(paper, "A pixel and its four neighbours. Arrows come in from the lower neighbour on each axis")


def numbered_pixels(settled: Array, trial: Array) -> Figure:
    """Heights (H, W) written in their pixels, blue if settled and orange if on trial. The rest are inf."""
    paper = draw.blank_paper(2.4 * len(trial), len(trial) + 0.1)
    for (row, column), height in np.ndenumerate(np.minimum(settled, trial)):
        place = 0.6 + column + (len(trial) - row - 0.45) * 1j
        colour = "white" if np.isinf(height) else SKY if np.isfinite(settled[row, column]) else "#f7d58f"
        draw.square(paper, place, 0.48, colour)
        draw.label(paper, place, "∞" if np.isinf(height) else f"{height:.2f}", size=20)
    for row, (words, colour) in enumerate([("not reached", "white"), ("trial", "#f7d58f"), ("settled", SKY)]):
        place = trial.shape[1] + 1 + (0.3 + 0.2 * row) * len(trial) * 1j
        draw.square(paper, place, 0.05 * len(trial), colour)
        paper.text(place.real + 0.1 * len(trial), place.imag, words, size=18, va="center")
    return paper.figure


def turned_axes() -> None:
    """A dome, the camera's axes and the light's, and the place in the picture of a point on the dome."""
    paper, origin, omega = draw.blank_paper(7.5, 3.3), 3.4 + 1.5j, 25
    x = np.linspace(-2.3, 1.5, 100)
    dome = origin + x + 1j * (-x * np.tan(np.radians(omega)) - x**2 / 4)
    paper.fill_between(dome.real, 0.1, dome.imag, color="0.9")
    draw.line(paper, dome, "black", width=2)
    draw.line(paper, [0.6 + 3.05j, 6.5 + 3.05j], BLUE, width=5)
    draw.label(paper, 7 + 3.05j, "picture", BLUE)
    for degrees, colour, names in (0, BLUE, ("$x$", "$z$")), (-omega, ORANGE, (r"$\tilde x$", r"$\tilde z$")):
        draw.arrow(paper, origin, 2.2 * draw.toward(degrees), names[0], colour)
        draw.arrow(paper, origin, 1.15 * draw.toward(degrees + 90), names[1], colour)
    draw.angle(paper, origin, 0.65, 90 - omega, 90, r"$\omega$")
    draw.label(paper, origin + 1.55 * draw.toward(90 - omega) + 0.33, "☼ lamp", ORANGE, 18)
    point = dome[8]
    foot = origin + ((point - origin) / draw.toward(-omega)).real * draw.toward(-omega)
    draw.line(paper, [origin, foot, point], ORANGE, "--")
    draw.label(paper, (foot + point) / 2 + 0.2 - 0.08j, r"$\tilde z$", ORANGE, 18)
    draw.label(paper, (foot + origin) / 2 + 0.2j, r"$\tilde x$", ORANGE, 18)
    draw.line(paper, [point, point.real + 3.05j], BLUE, ":")
    paper.plot([point.real] * 2, [point.imag, 3.05], "o", color="black", markersize=9)
    draw.label(paper, point.real + 0.75 + 2.8j, "read $I$ here", BLUE)
    show(paper, "A dome with upright axes for the camera and axes turned to the lamp, and one point in both")
