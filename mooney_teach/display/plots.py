"""Graphs that redraw in a few milliseconds: axes and legend are drawn once, and only the lines again."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from .pictures import BLUE, Panel

_drawing = threading.Lock()  # canvases are shared, and a widget's callback may run beside a cell


@dataclass(frozen=True)
class Axes:
    """Labels and fixed limits. `square` gives equal scales, and `names` labels x = 0, 1, 2..."""

    x_label: str
    y_label: str
    x_limits: tuple[float, float]
    y_limits: tuple[float, float]
    square: bool = False
    log: bool = False
    names: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Line:
    """Points joined by "-", "--" or ":", marked by "o" or ".", or both ("o-"). NaN breaks the line."""

    x: ArrayLike
    y: ArrayLike
    label: str = ""
    colour: str = BLUE
    style: str = "-"
    width: float = 2.2


def through(points: ArrayLike, label: str = "", colour: str = BLUE, style: str = "-") -> Line:
    """A line through (M, 2) points."""
    x, y = np.transpose(points)
    return Line(x, y, label, colour, style)


def _broken(points: ArrayLike) -> tuple[Any, Any]:
    """x and y of complex strokes (M, P), with a break after each."""
    flat = np.pad(np.asarray(points), ((0, 0), (0, 1)), constant_values=np.nan).ravel()
    return flat.real, flat.imag


def arrows(
    tails: ArrayLike, vectors: ArrayLike, label: str = "", colour: str = BLUE, width: float = 2.2
) -> Line:
    """Arrows (M, 2) from `tails` (M, 2), for square axes."""
    tail, vector = np.broadcast_arrays(*(np.reshape(pairs, (-1, 2)) @ [1, 1j] for pairs in (tails, vectors)))
    outline = np.array([0, 1, 0.84 + 0.08j, 1, 0.84 - 0.08j])
    return Line(*_broken(tail[:, None] + vector[:, None] * outline), label, colour, width=width)


def intervals(x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str = BLUE) -> Line:
    """Upright bars from `low` to `high`."""
    return Line(*_broken(np.reshape(x, (-1, 1)) + 1j * np.column_stack([low, high])), colour=colour)


@lru_cache(maxsize=12)
def _backdrop(axes: Axes, legend: tuple[tuple[str, str, str], ...]) -> tuple[Any, Any, Any]:
    from matplotlib.backends.backend_agg import FigureCanvasAgg  # slow to import
    from matplotlib.figure import Figure

    width, height = (3.7 if axes.square else 4.6), 3.6
    columns = max(1, int(10.5 * width / (5 + max((len(entry[0]) for entry in legend), default=0))))
    top = height - 0.12 - 0.24 * -(-len(legend) // columns)
    figure = Figure((width, height), dpi=110)
    canvas = FigureCanvasAgg(figure)
    plot = figure.add_axes((0.78 / width, 0.58 / height, 1 - 0.95 / width, (top - 0.58) / height))
    if axes.log:
        plot.set(xscale="log", yscale="log")
    plot.set(xlim=axes.x_limits, ylim=axes.y_limits, aspect="equal" if axes.square else "auto")
    plot.set_xlabel(axes.x_label, size=12)
    plot.set_ylabel(axes.y_label, size=12)
    plot.tick_params(labelsize=11)
    if axes.names:
        plot.set_xticks(range(len(axes.names)), axes.names)
    plot.grid(color="0.92")
    plot.spines[["top", "right"]].set_visible(False)
    if legend:
        keys = [plot.plot([], [], style, color=colour, label=label)[0] for label, colour, style in legend]
        spacing = {"borderaxespad": 0, "labelspacing": 0.3, "columnspacing": 1, "handlelength": 1.4}
        figure.legend(
            handles=keys, loc="upper center", ncols=columns, frameon=False, fontsize=11.5, **spacing
        )
    canvas.draw()
    return canvas, plot, canvas.copy_from_bbox(figure.bbox)


@dataclass(frozen=True, eq=False)
class Plot(Panel):
    """Lines on axes."""

    axes: Axes
    lines: Sequence[Line]

    def draw(self) -> Image.Image:
        legend = tuple((line.label, line.colour, line.style) for line in self.lines if line.label)
        with _drawing:
            canvas, plot, empty = _backdrop(self.axes, legend)
            canvas.restore_region(empty)
            for line in self.lines:
                (artist,) = plot.plot(line.x, line.y, line.style, color=line.colour, linewidth=line.width)
                plot.draw_artist(artist)
                artist.remove()
            return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
