"""Running a function that draws as people do in a notebook, and collecting all that it shows.

This module is also a matplotlib backend, in which `plt.show()` sets the figures aside.
"""

import base64
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import plotly.graph_objects as go
from IPython.utils.capture import capture_output
from matplotlib import pyplot
from matplotlib._pylab_helpers import Gcf
from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from .views import View

MOST_LETTERS = 4000  # of what was printed
_shown: list[Figure] = []


class FigureManager(FigureManagerBase):
    """What pyplot asks to show a figure."""

    def show(self) -> None:
        _shown.append(self.canvas.figure)
        pyplot.close(self.canvas.figure)

    @classmethod
    def pyplot_show(cls, **_: Any) -> None:
        for number in pyplot.get_fignums():
            Gcf.figs[number].show()


class FigureCanvas(FigureCanvasAgg):
    """What pyplot draws a new figure on."""

    manager_class = FigureManager  # type: ignore[assignment]


@contextmanager
def _own_pyplot() -> Iterator[list[Figure]]:
    """Give a block a pyplot with no figures. The list then gets those that it showed, or left open."""
    backend, cells_own, start = pyplot.get_backend(), Gcf.figs.copy(), len(_shown)
    figures: list[Figure] = []
    pyplot.draw_if_interactive()  # the notebook's backend hooks itself into IPython only if it loads first
    pyplot.switch_backend(f"module://{__name__}")
    Gcf.figs.clear()
    try:
        yield figures
    finally:
        pyplot.show()
        figures += _shown[start:]
        del _shown[start:]
        Gcf.figs.update(cells_own)
        pyplot.switch_backend(backend)


def _displayed(data: dict[str, Any]) -> Any:
    """The panel or the text in one of IPython's display bundles."""
    if figure := data.get("application/vnd.plotly.v1+json"):
        return go.Figure(figure["data"], figure["layout"])
    if picture := data.get("image/png") or data.get("image/jpeg"):
        file = io.BytesIO(base64.b64decode(picture) if isinstance(picture, str) else picture)
        return np.asarray(Image.open(file).convert("RGBA"))
    return data.get("text/plain", "")


class Capture:
    """Runs a function, and lets nothing that it prints or displays reach the notebook."""

    printed = ""

    def view_of(self, draw: Callable[[], Any]) -> View:
        """All that `draw` shows, and then what it returns. Even if it raises, `printed` has its words."""
        try:
            with _own_pyplot() as figures, capture_output() as output:
                returned = draw()
        finally:
            displayed = [_displayed(one.data) for one in output.outputs]
            words = [output.stdout, *(one for one in displayed if isinstance(one, str)), output.stderr]
            lines = "\n".join(filter(None, map(str.rstrip, words))).split("\n")
            self.printed = "\n".join(line.split("\r")[-1] for line in lines)[-MOST_LETTERS:]

        shown = figures + [one for one in displayed if not isinstance(one, str)]
        view = View([] if returned is None and (shown or self.printed) else returned)
        others = [one for one in shown if not any(one is panel for panel in view.panels)]
        rows = [row for row in (others, *([slot.panel for slot in row] for row in view.rows)) if row]
        text = "\n".join(filter(None, [self.printed, view.text]))
        return View(rows, text) if others or self.printed else view
