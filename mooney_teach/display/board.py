"""The widget that shows a demo's pictures and its line of text. `board.js` is its browser half."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import anywidget
import traitlets
from IPython.display import display
from ipywidgets import Widget

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class Board(anywidget.AnyWidget):
    """Pictures that change in place. All text is shown as text, never as HTML."""

    _esm = Path(__file__).with_name("board.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("board.css").read_text(encoding="utf-8")
    pictures: Any = traitlets.List().tag(sync=True)
    """One dict a picture: title, alt, png and aspect."""
    text = traitlets.Unicode().tag(sync=True)
    problem = traitlets.Unicode().tag(sync=True)
    done = traitlets.Float(None, allow_none=True).tag(sync=True)
    """The share of slow work that is finished, or None when there is none."""
    clickable = traitlets.Bool(False).tag(sync=True)
    """Whether the first picture sends {"x": ..., "y": ...}, as shares of its size, when clicked."""
    flash = traitlets.Int(0).tag(sync=True)
    """If set, the first picture shows for only this many milliseconds after each change."""

    def progress(self, steps: Collection[Any]) -> Iterator[Any]:
        """Pass the steps through, with a bar that fills."""
        try:
            for number, step in enumerate(steps):
                self.done = round(number / len(steps) * 25) / 25
                yield step
        finally:
            self.done = None


def live_view(widget: Widget) -> dict[str, Any]:
    """The part of a display bundle that points to a live widget."""
    return {WIDGET_VIEW: {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}}


def close_all(widget: Widget) -> None:
    """Close a widget and all that it is made of, which ipywidgets would otherwise keep for ever."""
    for part in (*getattr(widget, "children", ()), getattr(widget, "layout", 0), getattr(widget, "style", 0)):
        if isinstance(part, Widget):
            close_all(part)
    widget.close()


def progress_bar(steps: Collection[Any]) -> Iterator[Any]:
    """A `progress` argument for use in a notebook cell. The bar leaves nothing in the saved notebook."""
    board = Board()
    handle = display(live_view(board), raw=True, display_id=True)
    try:
        yield from board.progress(steps)
    finally:
        if handle:
            handle.update({}, raw=True)
        close_all(board)
