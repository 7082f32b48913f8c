"""Drawing a matplotlib figure as a picture."""

from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

Margins = dict[Any, list[Any]]
"""Where the axes of a demo's earlier graphs were put. Finding that out takes half the time of a drawing."""


def _trimmings(figure: Figure) -> tuple[Any, ...]:
    """What takes up room round each of a figure's axes."""
    found = []
    for axes in figure.axes:
        numbers = map(str, axes.yaxis.get_major_formatter().format_ticks(list(axes.get_yticks())))
        words = axes.get_title(), axes.get_xlabel(), axes.get_ylabel()
        lines = [len(text.splitlines()) for text in words]
        found.append((*axes.get_position().bounds, max(map(len, numbers), default=0), axes.axison, *lines))
    return tuple(found)


def draw_graph(figure: Figure, size: tuple[int, int], scale: float, margins: Margins) -> Image.Image:
    """The figure, `scale` times as large as `size` pixels. It is left at its own size."""
    own_size, own_dpi, engine = figure.get_size_inches(), figure.dpi, figure.get_layout_engine()
    key = size, _trimmings(figure), bool(figure.get_suptitle()), len(figure.legends)
    figure.set(size_inches=np.divide(size, 100), dpi=100 * scale)
    try:
        if engine and key in margins:
            figure.set_layout_engine("none")
            for axes, place in zip(figure.axes, margins[key]):
                axes.set_position(place)
                axes.set_in_layout(True)  # set_position took it out
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        margins[key] = [axes.get_position(original=True) for axes in figure.axes]
        return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    finally:
        figure.set(size_inches=own_size, dpi=own_dpi)
        if engine:
            figure.set_layout_engine(engine)
