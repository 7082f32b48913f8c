"""Showing panels that have no controls, and a bar for slow work."""

from collections.abc import Collection, Iterator
from typing import Any

from IPython import get_ipython
from IPython.display import display
from matplotlib.figure import Figure

from .demo import Demo, drawing
from .pictures import Page, Picture
from .stills import publish
from .views import View


def show(panels: Any, alt: str | None = None, text: str = "", *, private: bool = False) -> None:
    """Show an array, a figure, a list of them, a dict of them by title, or a `View`.

    Parameters
    ----------
    panels : as for `View`
    alt : str, optional
        Describes the pictures to readers who cannot see them.
    text : str
        Goes under them.
    private : bool
        Keep the pictures out of the saved notebook.

    Examples
    --------
    >>> show({"Checks": [[0, 1], [1, 0]]}, "Two white squares")  # doctest: +SKIP
    """
    view = View(panels, text)
    if private or not all(isinstance(panel, Picture | Figure) for panel in view.panels):
        Demo(lambda: view, alt, private=private)._ipython_display_()
    else:
        publish(view, alt or "")


def progress(steps: Collection[Any]) -> Iterator[Any]:
    """Pass the steps through, with a bar that fills: in the demo that is drawing, or else under the cell.

    Parameters
    ----------
    steps : anything with a length

    Examples
    --------
    >>> total = sum(number for number in progress(range(10)))  # doctest: +SKIP
    """
    handle = None if drawing or not get_ipython() else display({"text/html": ""}, raw=True, display_id=True)

    def report(done: float | None) -> None:
        if handle:
            bar = {"text/html": f'<progress value="{done}" style="width: 100%"></progress>'}
            handle.update({} if done is None else bar, raw=True)
        elif drawing:
            drawing[-1].board.send({"done": done})

    try:
        for number, step in enumerate(steps):
            if number % max(1, len(steps) // 25) == 0:
                report(number / len(steps))
            yield step
    finally:
        report(None)


def _show_bare(thing: Picture | Page | View) -> None:
    show(thing, private=getattr(thing, "private", False))


if shell := get_ipython():  # so that one of these, as a cell's last line, shows itself
    for kind in Picture, Page, View:
        shell.display_formatter.ipython_display_formatter.for_type(kind, _show_bare)
