"""Pen and paper for the lessons' diagrams. Places are complex numbers, x + iy."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..display import GREY


def blank_paper(width: float, height: float) -> Any:
    """Blank axes as wide as the page."""
    figure = Figure((10, 10 * height / width))
    figure.set_layout_engine("none")
    paper = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(0, height), autoscale_on=False)
    paper.set_axis_off()
    return paper


def toward(degrees: Any) -> Any:
    return np.exp(1j * np.radians(degrees))


def label(paper: Any, place: complex, words: str, colour: str = "black", size: float = 16) -> None:
    look = {"ha": "center", "va": "center", "math_fontfamily": "cm"}  # the same symbols as in the prose
    paper.text(place.real, place.imag, words, color=colour, size=size, **look)


def arrow(paper: Any, tail: complex, vector: complex, name: str = "", colour: str = "black") -> None:
    tip, look = tail + vector, {"arrowstyle": "-|>", "color": colour, "lw": 3, "shrinkA": 0, "shrinkB": 0}
    paper.annotate("", (tip.real, tip.imag), (tail.real, tail.imag), arrowprops=look)
    label(paper, tip + 0.17 * np.sign(vector), name, colour, 24)


def line(paper: Any, points: Any, colour: str = GREY, style: str = "-", width: float = 1.5) -> None:
    paper.plot(np.real(points), np.imag(points), style, color=colour, linewidth=width)


def square(paper: Any, centre: complex, reach: float, colour: str) -> None:
    corners = centre + reach * np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])
    paper.fill(corners.real, corners.imag, facecolor=colour, edgecolor="black")


def angle(paper: Any, centre: complex, radius: float, start: float, end: float, name: str) -> None:
    line(paper, centre + radius * toward(np.linspace(start, end, 30)), "black", width=1)
    label(paper, centre + (radius + 0.15) * toward((start + end) / 2), name, size=22)
