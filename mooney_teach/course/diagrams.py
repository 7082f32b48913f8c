"""The drawn diagrams of lessons 02 to 04."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from matplotlib.figure import Figure

from ..display import BLUE, GREEN, GREY, ORANGE, PINK, RED, SKY, show
from ..support.arrays import Array
from .common import blank_paper


def _toward(degrees: Any) -> Any:
    return np.exp(1j * np.radians(degrees))


def _label(paper: Any, place: complex, words: str, colour: str = "black", size: float = 16) -> None:
    look = {"ha": "center", "va": "center", "math_fontfamily": "cm"}  # the same symbols as in the prose
    paper.text(place.real, place.imag, words, color=colour, size=size, **look)


def _arrow(paper: Any, tail: complex, vector: complex, name: str = "", colour: str = "black") -> None:
    tip, look = tail + vector, {"arrowstyle": "-|>", "color": colour, "lw": 3, "shrinkA": 0, "shrinkB": 0}
    paper.annotate("", (tip.real, tip.imag), (tail.real, tail.imag), arrowprops=look)
    _label(paper, tip + 0.17 * np.sign(vector), name, colour, 24)


def _line(paper: Any, points: Any, colour: str = GREY, style: str = "-", width: float = 1.5) -> None:
    paper.plot(np.real(points), np.imag(points), style, color=colour, linewidth=width)


def _square(paper: Any, centre: complex, reach: float, colour: str) -> None:
    corners = centre + reach * np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])
    paper.fill(corners.real, corners.imag, facecolor=colour, edgecolor="black")


def _angle(paper: Any, centre: complex, radius: float, start: float, end: float, name: str) -> None:
    _line(paper, centre + radius * _toward(np.linspace(start, end, 30)), "black", width=1)
    _label(paper, centre + (radius + 0.15) * _toward((start + end) / 2), name, size=22)


def camera_and_light() -> None:
    """The axes, a surface, a normal and the light, seen from above."""
    paper = blank_paper(7, 3)
    x = np.linspace(1.4, 6.3, 200)
    height = 0.35 + 1.05 * np.exp(-(((x - 3.4) / 1.1) ** 2))
    paper.fill_between(x, 0.1, height, color="0.88")
    _line(paper, x + 1j * height, "black", width=2)
    _label(paper, 3.3 + 0.55j, "surface $z(x, y)$")
    for at in (35, 60):
        _line(paper, [x[at] + 2.6j, x[at] + 1j * height[at]], style=":")
    _label(paper, 2.55 + 2.8j, "camera, far away: parallel lines of sight", GREY)
    point, facing = x[105] + 1j * height[105], 90 + np.degrees(np.arctan(np.gradient(height, x)[105]))
    _arrow(paper, point, 1.15 * _toward(facing), r"$\mathbf{n}$", BLUE)
    _arrow(paper, point, 1.3 * _toward(10), r"$\mathbf{l}$")
    _angle(paper, point, 0.6, 10, facing, r"$\beta$")
    _label(paper, point + 2.3 * _toward(10), "☼ lamp", ORANGE, 20)
    _arrow(paper, 0.4 + 0.6j, 0.6, "$x$")
    _arrow(paper, 0.4 + 0.6j, 0.6j, "$z$")
    _label(paper, 0.7 + 0.25j, "($y$ is left out)", size=13)

    show(paper, "A hill faces a distant camera. Its normal n and the way l to the lamp make an angle beta")


def turned_solid(title: str, r: Array, heights: Array, r0: float) -> go.Figure:
    """The solid that has `heights` (N,) at the distances `r` (N,) from its axis, ringed at the radius r0."""
    turn = _toward(np.arange(0, 361, 6))
    places, ring, level = np.outer(turn, r), r0 * turn, np.full(len(turn), np.interp(r0, r, heights))
    surface = go.Surface(x=places.real, y=places.imag, z=np.tile(heights, (len(turn), 1)))
    scene = go.Figure(surface, {"title": title})
    scene.add_scatter3d(x=ring.real, y=ring.imag, z=level, mode="lines", line_color=ORANGE)
    ranges = {"xaxis_range": (-1, 1), "yaxis_range": (-1, 1), "zaxis_range": (0, 1.3)}
    camera = {"eye": {"x": 0, "y": -1.6, "z": 0.5}}
    return scene.update_scenes(camera=camera, yaxis_visible=False, zaxis_visible=False, **ranges)


def four_pixels(measured: Array, heights: Array) -> None:
    """The four rises (4,) round a square of pixels, and the heights (4,) that come nearest to them."""
    paper = blank_paper(7.4, 3)
    steps = [(0, 1), (1, 3), (0, 2), (2, 3)]
    fitted = np.array([heights[end] - heights[start] for start, end in steps])
    panels = [
        ("Measured rises", measured, ["0", "1", "1", "2 or 3?"]),
        ("Least squares", fitted, [f"{height:.3g}" for height in heights]),
    ]
    for number, (title, rises, names) in enumerate(panels):
        corners = 1.05 + 3.7 * number + 0.5j + 1.6 * np.array([0, 1, 1j, 1 + 1j])
        _label(paper, corners.mean() + 1.5j, title, size=18)
        for corner, name in zip(corners, names):
            _square(paper, corner, 0.4, "#e4f1f9")
            _label(paper, corner, name, RED if "?" in name else "black", 17)
        for (start, end), rise in zip(steps, rises):
            step, middle = corners[end] - corners[start], (corners[end] + corners[start]) / 2
            _arrow(paper, corners[start] + 0.27 * step, 0.46 * step, colour=BLUE)
            _label(paper, middle + 0.43 * (middle - corners.mean()), f"+{rise:.3g}", BLUE, 17)
    show(paper, "Four pixels whose measured rises disagree about the far corner, and heights that compromise")


def upwind_stencil() -> None:
    """A pixel, its four neighbours, and the two that it learns from."""
    paper, centre = blank_paper(7.2, 3), 1.7 + 1.5j
    for step, words in {0: "$u$ = ?", -1: "0.5", 1: "2.4", 1j: "∞", -1j: "1.0"}.items():
        _square(paper, centre + 0.95 * step, 0.45, SKY if step in (-1, -1j) else "0.95")
        _label(paper, centre + 0.95 * step, words, size=20)
    _arrow(paper, centre - 0.7, 0.36)
    _arrow(paper, centre - 0.7j, 0.42j)
    _label(paper, 5.1 + 2j, "$a$ = the lower of left and right = 0.5", size=17)
    _label(paper, 5.1 + 1.5j, "$b$ = the lower of up and down = 1.0", size=17)
    _label(paper, 5.1 + 1j, "∞ means not known yet", GREY, 17)
    show(paper, "A pixel and its four neighbours. Arrows come in from the lower neighbour on each axis")


def numbered_pixels(settled: Array, trial: Array) -> Figure:
    """Heights (H, W) written in their pixels, blue if settled and orange if on trial. The rest are inf."""
    paper = blank_paper(2.4 * len(trial), len(trial) + 0.1)
    for (row, column), height in np.ndenumerate(np.minimum(settled, trial)):
        place = 0.6 + column + (len(trial) - row - 0.45) * 1j
        colour = "white" if np.isinf(height) else SKY if np.isfinite(settled[row, column]) else "#f7d58f"
        _square(paper, place, 0.48, colour)
        _label(paper, place, "∞" if np.isinf(height) else f"{height:.2f}", size=20)
    for row, (words, colour) in enumerate([("not reached", "white"), ("trial", "#f7d58f"), ("settled", SKY)]):
        place = trial.shape[1] + 1 + (0.3 + 0.2 * row) * len(trial) * 1j
        _square(paper, place, 0.05 * len(trial), colour)
        paper.text(place.real + 0.1 * len(trial), place.imag, words, size=18, va="center")
    return paper.figure


def turned_axes() -> None:
    """A dome, the camera's axes and the light's, and the place in the picture of a point on the dome."""
    paper, origin, omega = blank_paper(7.5, 3.3), 3.4 + 1.5j, 25
    x = np.linspace(-2.3, 1.5, 100)
    dome = origin + x + 1j * (-x * np.tan(np.radians(omega)) - x**2 / 4)
    paper.fill_between(dome.real, 0.1, dome.imag, color="0.9")
    _line(paper, dome, "black", width=2)
    _line(paper, [0.6 + 3.05j, 6.5 + 3.05j], BLUE, width=5)
    _label(paper, 7 + 3.05j, "picture", BLUE)
    for degrees, colour, names in (0, BLUE, ("$x$", "$z$")), (-omega, ORANGE, (r"$\tilde x$", r"$\tilde z$")):
        _arrow(paper, origin, 2.2 * _toward(degrees), names[0], colour)
        _arrow(paper, origin, 1.15 * _toward(degrees + 90), names[1], colour)
    _angle(paper, origin, 0.65, 90 - omega, 90, r"$\omega$")
    _label(paper, origin + 1.55 * _toward(90 - omega) + 0.33, "☼ lamp", ORANGE, 18)
    point = dome[8]
    foot = origin + ((point - origin) / _toward(-omega)).real * _toward(-omega)
    _line(paper, [origin, foot, point], ORANGE, "--")
    _label(paper, (foot + point) / 2 + 0.2 - 0.08j, r"$\tilde z$", ORANGE, 18)
    _label(paper, (foot + origin) / 2 + 0.2j, r"$\tilde x$", ORANGE, 18)
    _line(paper, [point, point.real + 3.05j], BLUE, ":")
    paper.plot([point.real] * 2, [point.imag, 3.05], "o", color="black", markersize=9)
    _label(paper, point.real + 0.75 + 2.8j, "read $I$ here", BLUE)
    show(paper, "A dome with upright axes for the camera and axes turned to the lamp, and one point in both")


def mirror(old: Array, t: Array, new: Array) -> Figure:
    """The gradients `old` and `new` (2,), of length 1, and the mirror at right angles to `t` (2,)."""
    paper, centre = blank_paper(5.8, 2.9), 2.9 + 1.4j
    before, way, after = (complex(*vector) for vector in (old, t, new))
    _line(paper, centre + _toward(np.arange(361)), "0.8", width=2)
    _line(paper, centre + np.array([-1.2j, 1.2j]) * way, style="--")
    _label(paper, centre - 1.33j * way + 0.4, r"mirror, along $\mathbf{s}$", GREY)
    _line(paper, [centre, centre - 1.3 * before], style=":")
    _label(paper, centre - 1.65 * before, "downhill", GREY)
    _angle(paper, centre, 0.4, 0, np.angle(way, deg=True), r"$\phi$")
    _arrow(paper, centre, way, r"$\mathbf{t}$", GREEN)
    _arrow(paper, centre, before, r"$\nabla z$", BLUE)
    _arrow(paper, centre, after, r"$\nabla z'$", ORANGE)
    _arrow(paper, centre + before, after - before, colour=PINK)
    _label(paper, centre + 0.7 * before + 0.3 * after + 0.15j * way, r"$\nabla\alpha$", PINK, 20)
    return paper.figure
