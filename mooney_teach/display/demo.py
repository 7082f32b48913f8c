"""The one way a demo is made: a function from control values to a View."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython

from ..threads import one_thread
from .board import Board, close_all, live_view
from .controls import value_of
from .pictures import Panel, Picture
from .scene import Scene
from .stills import encode, publish, still
from .surfaces import Relief


@dataclass(frozen=True)
class View:
    """What a demo shows: panels in a row, and a line of text that says what they show."""

    panels: Sequence[Panel]
    text: str


class Demo(widgets.VBox):
    """Controls, and pictures that follow them.

    Parameters
    ----------
    draw : function
        Takes each control's value by name, and returns a View. Its Relief panels share one 3D scene.
    alt : str
        Describes the pictures to readers who cannot see them.
    buttons : dict of label to function, optional
        Each is called with the demo, before a redraw. Slow ones pass on ``demo.board.progress``.
    on_click : function, optional
        Called with the (x, y) pixel of a click on the first picture, before a redraw.
    extras : list of widgets, optional
        Shown after the controls.
    private : bool
        Take no still, because the first view may show the learner's own picture.
    **controls : widgets from `controls`

    Attributes
    ----------
    view : View or None
        The last one that was drawn.
    error : Exception or None
        From the last update. It is shown in the demo, since a learner would never see it in the log.
    """

    def __init__(
        self,
        draw: Callable[..., View],
        alt: str,
        *,
        buttons: Mapping[str, Callable[["Demo"], None]] | None = None,
        on_click: Callable[[float, float], None] | None = None,
        extras: Sequence[widgets.Widget] = (),
        private: bool = False,
        **controls: widgets.ValueWidget,
    ) -> None:
        super().__init__(_dom_classes=["mt-demo"])
        self._draw, self._on_click, self.alt, self.controls = draw, on_click, alt, controls
        self._busy = False
        self.view: View | None = None
        self.error: Exception | None = None
        self.scene: Scene | None = None
        self.board = Board(clickable=on_click is not None)
        self.board.on_msg(self._clicked)
        self.buttons = {label: widgets.Button(description=label) for label in buttons or {}}
        for label, action in (buttons or {}).items():
            self.buttons[label].on_click(partial(lambda action, _: self.act(partial(action, self)), action))
        for control in controls.values():
            control.observe(lambda _: self.refresh(), "value")
        row = widgets.HBox(
            [*controls.values(), *extras, *self.buttons.values()], _dom_classes=["mt-controls"]
        )
        self.children: tuple[widgets.Widget, ...] = (row, self.board)
        _close_on_rerun(self)
        self.refresh()
        # Taken once, so that what a learner loads later never lands in the saved notebook.
        self._still = still(self.view.panels, self._caption(self.view)) if self.view and not private else None

    @property
    def values(self) -> dict[str, Any]:
        """Each control's value, by name."""
        return {name: value_of(control) for name, control in self.controls.items()}

    def refresh(self) -> None:
        """Draw again."""
        self.act(lambda: None)

    def act(self, action: Callable[[], None]) -> None:
        """Do something, then draw again. If either fails, say so and leave the last pictures up."""
        if self.comm is None or self._busy:  # an action may ask for the redraw that is coming anyway
            return
        self._busy = True
        with self._reporting(), one_thread():
            action()
            self._show(self._draw(**self.values))

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            kind = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
            self.error, self.board.problem = error.with_traceback(None), f"That did not work: {kind}{error}"
        else:
            self.error, self.board.problem = None, ""
        finally:
            self._busy = False

    def _show(self, view: View) -> None:
        reliefs = [panel for panel in view.panels if isinstance(panel, Relief)]
        if reliefs:
            if self.scene is None:
                self.scene = Scene(self.alt)
                self.children = (self.children[0], self.scene, self.board)
                self.add_class("mt-with-scene")
            self.scene.show(reliefs)
        drawn = [(panel.title, panel.draw()) for panel in view.panels if not isinstance(panel, Relief)]
        with self.board.hold_sync():
            self.board.pictures = [
                {
                    "title": title,
                    "alt": f"{title}. {self.alt}",
                    "png": encode(image),
                    "aspect": image.width / image.height,
                }
                for title, image in drawn
            ]
            self.board.text = view.text
        self.view = view

    def _clicked(self, _: Board, click: dict[str, float], buffers: list[bytes]) -> None:
        if self._on_click and self.view and isinstance(first := self.view.panels[0], Picture):
            height, width = first.values.shape
            self.act(partial(self._on_click, click["x"] * width - 0.5, click["y"] * height - 0.5))

    def _caption(self, view: View) -> str:
        labels = [part.description for part in self.children[0].children if getattr(part, "description", "")]
        return f"{view.text}\nRun the lesson to use the controls: {'; '.join(labels)}."

    def _ipython_display_(self) -> None:
        if self.comm is None:
            print("This demo was closed when the cell that made it ran again.")
        else:
            publish(self._still, self.alt if self.view else self.board.problem, **live_view(self))

    def close(self) -> None:
        """Free the widgets and pictures."""
        if self.comm is not None:
            parts = (*self.children, self.layout)
            super().close()
            for part in parts:
                close_all(part)
            # IPython's `Out` keeps this object, so it must let go of everything large.
            self.children, self.controls, self.buttons = (), {}, {}
            self.board.pictures = []
            if self.scene:
                self.scene.figure = {}
            self._draw = lambda: View([], "")
            self.view = self.scene = self._still = self._on_click = self.error = None


_made_by_cell: dict[str, tuple[str, list[Demo]]] = {}


def _close_on_rerun(demo: Demo) -> None:
    """Note which cell made a demo, and close the ones that its last run made."""
    kernel = getattr(get_ipython(), "kernel", None)
    if kernel is None:
        return
    request = kernel.get_parent()
    cell = request.get("metadata", {}).get("cellId") or request.get("content", {}).get("code", "")
    run = request.get("header", {}).get("msg_id", "")
    last_run, demos = _made_by_cell.get(cell, (run, []))
    while last_run != run and demos:
        demos.pop().close()
    _made_by_cell[cell] = (run, [*demos, demo])
