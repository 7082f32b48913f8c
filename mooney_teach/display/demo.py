"""A demo: a function from the values of some controls to what they show."""

import secrets
import threading
import time
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Any

from IPython import get_ipython
from IPython.display import display
from ipywidgets import Button, VBox

from ..support.threads import one_thread
from .board import Board
from .capturing import Capture
from .controls import arguments_for, as_control, close, move, row_of
from .entries import Entry
from .stills import publish, still
from .views import View

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
INTERRUPTED = "it was interrupted. If it seemed never to end, look for a loop that cannot stop."

open_demos: list["Demo"] = []
drawing: list["Demo"] = []
_lock = threading.RLock()  # a message from the browser may arrive while a cell is running


class Demo:
    """Controls, and pictures that follow them.

    Parameters
    ----------
    draw : function
        Takes each control's value by name, and returns an array, a figure, a list of them or a `View`.
        Whatever else it prints, displays or plots is shown in the demo too.
    alt : str, optional
        Describes the pictures to readers who cannot see them.
    on_click : function, optional
        Called with the (x, y) pixel of a click on the first `Picture`, before a redraw.
    on_drag : function, optional
        Called with the number of one of a picture's `handles`, and the (x, y) that it was moved to.
    private : bool
        Save no still in the notebook, because the first view may show the learner's own picture.
    **controls : widget, or one of `interact`'s short forms
        A `Button` is True for the one drawing that follows a press.

    Attributes
    ----------
    view : View
        The last one that was drawn.
    error : BaseException or None
        From the last drawing. It is shown in the demo, since a learner would never see it in the log.

    Examples
    --------
    >>> demo = Demo(lambda n: View([], f"{n * n} pixels"), n=(1, 9))
    >>> demo.set(n=3).text
    '9 pixels'
    """

    def __init__(
        self,
        draw: Callable[..., Any],
        alt: str | None = None,
        *,
        on_click: Callable[[float, float], object] | None = None,
        on_drag: Callable[[int, float, float], object] | None = None,
        private: bool = False,
        **controls: Any,
    ) -> None:
        self.draw, self.alt, self.on_click, self.on_drag = draw, alt or "", on_click, on_drag
        self.controls = {name: as_control(name, given) for name, given in controls.items()}
        self.name = f"mt-still-{secrets.token_hex(6)}"
        self.error: BaseException | None = None
        self._interrupted = -1.0

        self.board = Board(alt=self.alt, still=self.name, clickable=on_click is not None)
        self.board.on_msg(lambda _, request, buffers: self.answer(request))
        row, self._made = row_of(self.controls.values())
        self.widget = VBox([row, self.board]).add_class("mt-demo")
        self._made += [self.board, row, self.widget]
        for control in self.controls.values():
            self._listen(control)

        self._cell, self._run = _running_cell()
        open_demos.append(self)
        for demo in [demo for demo in open_demos if demo._cell == self._cell and demo._run != self._run]:
            demo.close()
        self.refresh()
        # Only the first view is ever saved, so that nothing a learner loads later lands in the notebook.
        self._first: tuple[View | None, str] = self.view, self.problem
        if private:
            self._first = None, "That did not work." if self.error else ""

    def _listen(self, control: Any, remove: bool = False) -> None:
        if isinstance(control, Button):
            control.on_click(self._pressed, remove)
        elif isinstance(control, Entry):
            control.on_msg(self._entered, remove)
        else:
            (control.unobserve if remove else control.observe)(self._moved, "value")

    def _moved(self, change: Any) -> None:
        if time.monotonic() > self._interrupted + 1:  # a move that waited behind a loop would repeat it
            self.refresh()

    def _pressed(self, button: Button) -> None:
        self.act(lambda: None, [button])

    def _entered(self, entry: Entry, message: dict[str, Any], buffers: list[bytes]) -> None:
        if entered := entry.assemble(message, buffers):
            self.act(partial(entry.accept, entered))
        entry.send({"ticket": message.get("ticket")})

    @property
    def view(self) -> View:
        return self.board.view

    @property
    def values(self) -> dict[str, Any]:
        """Each control's value, by name. A button's is False."""
        return {name: getattr(control, "value", False) for name, control in self.controls.items()}

    @property
    def problem(self) -> str:
        """The last error, in words for the learner."""
        kind = "" if isinstance(self.error, ValueError) else f"{type(self.error).__name__}: "
        reason = INTERRUPTED if isinstance(self.error, KeyboardInterrupt) else f"{kind}{self.error}"
        return f"That did not work: {reason}" if self.error else ""

    def set(self, **settings: Any) -> View:
        """Move controls to a value or a menu's label, or press buttons with True. Return the new view."""
        chosen = [(self.controls[name], setting) for name, setting in settings.items()]

        def move_all() -> None:
            for control, setting in chosen:
                move(control, setting)

        self.act(move_all, [one for one, setting in chosen if isinstance(one, Button) and setting])
        return self.view

    def refresh(self) -> None:
        """Draw again."""
        self.act(lambda: None)

    def act(self, action: Callable[[], object], pressed: Collection[Button] = ()) -> None:
        """Do something, then draw again. If either fails, say so and leave the last pictures up."""

        def act_and_draw() -> Any:
            action()
            return self.draw(**arguments_for(self.draw, self.controls, pressed))

        with _lock, one_thread():
            if self not in open_demos or self in drawing:  # an action may ask for the drawing that is coming
                return
            drawing.append(self)
            capture = Capture()
            try:
                self.board.put_up(capture.view_of(act_and_draw))
                self.view.private, self.error = True, None
            except (Exception, KeyboardInterrupt) as error:
                self.error = error.with_traceback(None)
                if isinstance(error, KeyboardInterrupt):
                    self._interrupted = time.monotonic()
            finally:
                drawing.remove(self)
            self.board.problem = f"{capture.printed}\n{self.problem}".strip() if self.error else ""
            self.board.send_view()

    def answer(self, request: dict[str, Any]) -> None:
        """Act on a request from the browser."""
        with _lock:
            if "click" in request and self.on_click:
                self.act(partial(self.on_click, *request["click"]))
            elif "drag" in request and self.on_drag:
                self.act(partial(self.on_drag, *request["drag"]))
            self.board.reply(request)

    def offer(self, name: str, data: bytes) -> None:
        """Have the browser save `data` as a file of this name."""
        self.board.offer(name, data)

    def save(self, path: str | Path, dpi: int = 300) -> None:
        """Save the current view as a picture ten inches wide, in the format that `path` ends with."""
        still(self.view, dpi / 100).save(Path(path).expanduser(), dpi=(dpi, dpi))

    def close(self) -> None:
        """Free the widgets and the pictures. A control that the notebook still names stays open."""
        if self not in open_demos:
            return
        open_demos.remove(self)
        named = list(getattr(get_ipython(), "user_ns", {}).values())
        kept = {id(one) for one in named + [one for demo in open_demos for one in demo.controls.values()]}
        for control in self.controls.values():
            self._listen(control, remove=True)
        for widget in [*self._made, *self.controls.values()]:
            if id(widget) not in kept:
                close(widget)
        # IPython's `Out` keeps this object, so it must let go of everything large.
        self.board.put_up(View([]))
        self.draw, self._first, self.widget.children = View, (None, ""), ()
        self.controls, self._made, self.on_click, self.on_drag, self.error = {}, [], None, None, None

    def _ipython_display_(self) -> None:
        if self not in open_demos:
            print("This demo was closed when the cell that made it ran again.")
            return
        publish(self._first[0], self.alt, self._first[1], self.name)
        bundle = {WIDGET_VIEW: self.widget._repr_mimebundle_()[WIDGET_VIEW]}  # without the widget's own repr
        display(bundle, raw=True, metadata=(self.board._repr_mimebundle_() or ({}, {}))[1])  # Colab needs it


def _running_cell() -> tuple[str, str]:
    """The names of the cell that is running, and of this run of it."""
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    cell = request.get("metadata", {}).get("cellId") or request.get("content", {}).get("code", "")
    return cell, request.get("header", {}).get("msg_id", "")
