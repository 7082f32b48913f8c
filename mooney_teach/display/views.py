"""What a demo shows, and how its panels share the page."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import plotly.graph_objects as go
from ipywidgets import Widget
from matplotlib import pyplot, rcParams
from matplotlib.artist import Artist
from matplotlib.cbook import flatten
from matplotlib.figure import Figure
from PIL import Image
from plotly.basedatatypes import BaseFigure, BaseTraceType

from .graphs import Margins, draw_graph
from .pictures import Page, Picture, card
from .snapshot import snapshot
from .style import BOX

Panel: TypeAlias = Picture | Figure | go.Figure | Page
WIDTH, GAP, TITLE, TALLEST = 1000, 12, 28, 440  # pixels, on a page of ordinary width


def _figure_of(thing: Any) -> Any:
    """The figure, if this is a part of one or a collection of its parts, as pyplot's functions return."""
    figures = set()
    for part in flatten([thing], scalarp=lambda part: not _is_collection(part)):
        if not isinstance(part, Artist):
            return thing
        figures.add(part.get_figure(root=True))
    return figures.pop() if len(figures) == 1 else thing


def _is_collection(thing: Any) -> bool:
    return isinstance(thing, list | tuple) or isinstance(thing, np.ndarray) and thing.dtype == object


def _as_plotly(thing: Any, title: str) -> go.Figure:
    figure = thing if isinstance(thing, go.Figure) else go.Figure(thing)
    if isinstance(thing, Widget):
        thing.close()  # a FigureWidget keeps its data as widget state, which Jupyter may save
    figure.layout.title.text = title or figure.layout.title.text
    for scene in figure.select_scenes():
        if scene.aspectmode in (None, "manual"):
            scene.aspectratio = BOX | scene.aspectratio.to_plotly_json()
    for trace in figure.data:
        if "showlegend" in trace and trace.showlegend is None and not trace.name:
            trace.showlegend = False  # or it would be listed as "trace 1"
    return figure


def as_panel(thing: Any, title: str = "") -> Panel:
    """Whatever a person would return from a drawing function, as a panel."""
    thing = _figure_of(thing)
    if isinstance(thing, BaseFigure | BaseTraceType):
        return _as_plotly(thing, title)
    if isinstance(thing, Picture | Page):
        return replace(thing, title=title) if title else thing
    if isinstance(thing, Figure):
        pyplot.close(thing)  # or the notebook would show it a second time
        if title:
            thing.suptitle(title)
        return thing
    if thing is None or isinstance(thing, str):
        raise ValueError(f"there is nothing to show in {thing!r}: return an array, a figure or a View")
    if np.ndim(thing) != 1:
        return Picture(title, thing)
    axes = Figure().add_subplot(title=title)
    axes.plot(thing)
    return as_panel(axes)


def _holds_panels(thing: Any) -> bool:
    """Whether this is a list of things to show, and not of numbers, their rows, or one figure's parts."""
    if not isinstance(_figure_of(thing), list | tuple):
        return False
    numbers = flatten(thing, scalarp=lambda part: not isinstance(part, list | tuple))
    return not thing or not all(map(np.isscalar, numbers))


def _is_blank(panel: Panel) -> bool:
    """After `plt.show()`, the current figure is a new one, with nothing on it."""
    return isinstance(panel, Figure) and len(panel.get_children()) == 1


def _is_stretchy(panel: Panel) -> bool:
    if isinstance(panel, Figure):
        return tuple(panel.get_size_inches()) == tuple(rcParams["figure.figsize"])
    return not isinstance(panel, Picture)


def _aspect(panel: Panel) -> float:
    """The width that a panel needs, at a height of 1."""
    if isinstance(panel, Picture):
        return panel.image.shape[1] / panel.image.shape[0]
    if isinstance(panel, Figure) and _is_stretchy(panel):
        grids = [grid.get_geometry() for axes in panel.axes if (grid := axes.get_gridspec())]
        rows, columns = grids[0] if grids else (1, 1)
        return 1.25 * columns / rows**0.5
    if isinstance(panel, Figure):
        return panel.get_figwidth() / panel.get_figheight()
    return 2 if isinstance(panel, Page) else 1.05 * max(1, len(list(panel.select_scenes())))


def _in_rows(panels: list[Panel]) -> list[list[Panel]]:
    """At most three to a row, and fewer if they are wide. Four go two by two."""
    rows: list[list[Panel]] = []
    for panel in panels:
        if (
            not rows
            or len(rows[-1]) == (2 if len(panels) == 4 else 3)
            or sum(map(_aspect, [*rows[-1], panel])) > 4
        ):
            rows.append([])
        rows[-1].append(panel)
    return rows


@dataclass(frozen=True)
class Slot:
    """A panel, and its size in pixels without its title."""

    panel: Panel
    width: int
    height: int

    @property
    def title(self) -> str:
        """A matplotlib figure draws its own."""
        if isinstance(self.panel, go.Figure):
            return self.panel.layout.title.text or ""
        return "" if isinstance(self.panel, Figure) else self.panel.title

    def draw(self, scale: float = 1, margins: Margins | None = None) -> Image.Image:
        """The panel as a picture, `scale` times as large."""
        panel, size = self.panel, (round(self.width * scale), round(self.height * scale))
        if isinstance(panel, Picture):
            return panel.draw(size, scale)
        if isinstance(panel, Page):
            return card(panel.words, size, scale)
        if isinstance(panel, go.Figure):
            return snapshot(panel, size, scale)
        return draw_graph(panel, (self.width, self.height), scale, {} if margins is None else margins)


def _slots(row: list[Panel], tallest: float) -> list[Slot]:
    """Panels of one height. Graphs and scenes take the width that pictures leave."""
    aspects, stretchy = np.array([*map(_aspect, row)], float), np.array([*map(_is_stretchy, row)])
    room = WIDTH - GAP * (len(row) - 1)
    height = min(room / aspects.sum(), tallest if len(row) > 1 or stretchy[0] else 1.15 * tallest)
    widths = aspects * height
    if stretchy.any():
        widths[stretchy] *= min(1.7, (room - widths[~stretchy].sum()) / widths[stretchy].sum())
    heights = [height + TITLE * (isinstance(one, Figure) and _is_stretchy(one)) for one in row]
    return [
        Slot(one, max(1, int(width)), max(1, int(tall))) for one, width, tall in zip(row, widths, heights)
    ]


def _lined_up(rows: list[list[Slot]]) -> list[list[Slot]]:
    """Scenes narrow to the width of the pictures above or below them, so that a reader can pair them."""
    pictures = [row for row in rows if all(isinstance(slot.panel, Picture) for slot in row)]
    if not pictures or len(pictures[0]) < 2:
        return rows
    widths = [slot.width for slot in pictures[0]]
    return [
        [replace(slot, width=width) for slot, width in zip(row, widths)]
        if len(row) == len(widths) and all(_is_stretchy(slot.panel) for slot in row)
        else row
        for row in rows
    ]


def _groups(panels: Any) -> list[list[Panel]]:
    """What was given to a View, as lists of panels that each start a row."""
    if isinstance(panels, View):
        return [[slot.panel for slot in row] for row in panels.rows]
    if isinstance(panels, Mapping):
        return [[as_panel(thing, str(title)) for title, thing in panels.items()]]
    if not _holds_panels(panels):
        groups = [[panels]]
    elif any(map(_holds_panels, panels)):
        groups = [one if _holds_panels(one) else [one] for one in panels]
    else:
        groups = [panels]
    return [[panel for panel in map(as_panel, group) if not _is_blank(panel)] for group in groups]


class View:
    """Panels, and a line of text that says what they show.

    Parameters
    ----------
    panels : panel, list of panels, list of rows of panels, or dict of title to panel
        A panel is an array, a `Picture`, a matplotlib figure or a plotly figure.
    text : str

    Examples
    --------
    >>> View({"Eye": np.eye(3)}, "Three white pixels").panels[0].title
    'Eye'
    """

    private = False
    """Whether a demo drew it, so that it may show an upload. On a cell's last line it saves no still."""

    def __init__(self, panels: Any, text: str = "") -> None:
        rows = [row for group in _groups(panels) for row in _in_rows(group)]
        self.rows = _lined_up([_slots(row, TALLEST if len(rows) == 1 else 0.8 * TALLEST) for row in rows])
        self.panels = [panel for row in rows for panel in row]
        self.text = str(text)
        if isinstance(panels, View):
            self.text = "\n".join(filter(None, [panels.text, self.text]))
