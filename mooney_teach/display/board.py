"""The widget that shows a demo's panels. They travel as messages, which Jupyter never saves."""

import secrets
from pathlib import Path
from typing import Any

import anywidget
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from .graphs import Margins
from .packing import Blobs, pack
from .stills import compact
from .views import View


def browser_files(*names: str) -> str:
    """The text of some files in `browser/`, end to end."""
    return "\n".join(Path(__file__).with_name("browser").joinpath(name).read_text("utf-8") for name in names)


PANELS_SCRIPT = browser_files("pictures.js", "scenes.js", "panels.js")


class Board(anywidget.AnyWidget):
    """Holds a `view`, and keeps the browser's copy of it up to date. `about` goes with every view."""

    _esm = PANELS_SCRIPT + browser_files("board.js")
    _css = browser_files("demo.css")

    def __init__(self, **about: Any) -> None:
        super().__init__()
        self.about, self.problem = about, ""
        self._margins: Margins = {}
        self._sent: set[str] | None = None  # the blobs that the browser has, once there is a browser
        self.put_up(View([]))

    def put_up(self, view: View) -> None:
        """Take a new view. If it cannot be drawn, the old one stays."""
        self._rows, self._blobs = pack(view, self._margins)
        self.view = view

    def packed(self) -> tuple[dict[str, Any], Blobs]:
        """What the browser needs to draw the view."""
        return self.about | {"rows": self._rows, "text": self.view.text, "problem": self.problem}, self._blobs

    def send_view(self) -> None:
        """Send the view, with only those of its parts that the last one lacked."""
        if self._sent is not None:
            view, blobs = self.packed()
            fresh = [key for key in blobs if key not in self._sent]
            self.send({"view": view, "keys": list(blobs), "fresh": fresh}, [blobs[key] for key in fresh])
            self._sent = set(blobs)

    def reply(self, request: dict[str, Any]) -> None:
        """Answer a request from `browser/board.js`, which waits for its ticket to come back."""
        buffers = []
        if "hello" in request:
            self._sent = set()
            self.send_view()
        elif "plotly" in request:
            buffers = [get_plotlyjs().encode()]
        elif "snapshots" in request:  # for a browser without WebGL
            slots = [slot for row in self.view.rows for slot in row]
            buffers = [compact(slot.draw()) for slot in slots if isinstance(slot.panel, go.Figure)]
        self.send({"ticket": request.get("ticket")}, buffers)

    def offer(self, name: str, data: bytes) -> None:
        """Have the browser save `data` as a file of this name."""
        self.send({"download": name, "once": secrets.token_hex(6)}, [data])
