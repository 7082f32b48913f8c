"""Two controls of our own, for a file and for a path. What is entered travels as messages.

Jupyter can save widget state in the notebook, and a learner's photograph must not get there.
"""

import io
from collections.abc import Callable
from typing import Any

import anywidget
import traitlets

from .board import browser_files

MAX_BYTES = 200 * 10**6


class Entry(anywidget.AnyWidget):
    """A control whose `value` stays in the kernel."""

    _esm = browser_files("entries.js")
    kind = traitlets.Unicode().tag(sync=True)
    description = traitlets.Unicode().tag(sync=True)

    def __init__(self, description: str, receive: Callable[..., object] | None = None) -> None:
        super().__init__(description=description, kind=type(self).__name__)
        self.receive = receive or (lambda *_: None)
        self.value: Any = None

    def assemble(self, message: dict[str, Any], buffers: list[bytes]) -> Any:
        """What the learner has entered, or None if more of it is to come."""
        raise NotImplementedError

    def accept(self, entered: Any) -> None:
        """Hand on what was entered, and keep it as the value unless that fails."""
        raise NotImplementedError


class Upload(Entry):
    """A file chooser. Its value is None, then the last file, as a `BytesIO` with a `name`.

    Parameters
    ----------
    description : str
    receive : function, optional
        Called with each file's name and bytes, which never touch the server's disk.

    Examples
    --------
    >>> Upload("Your photograph").value is None
    True
    """

    limit = traitlets.Int(MAX_BYTES).tag(sync=True)
    _pieces: bytes | bytearray = b""

    def assemble(self, message: dict[str, Any], buffers: list[bytes]) -> tuple[str, bytes] | None:
        self._pieces = self._pieces if message["start"] else bytearray()
        self._pieces += b"".join(buffers)
        if len(self._pieces) < message["size"]:
            return None
        data, self._pieces = bytes(self._pieces), b""
        return message["name"], data

    def accept(self, entered: tuple[str, bytes]) -> None:
        self.receive(*entered)
        self.value = io.BytesIO(entered[1])
        self.value.name = entered[0]


class PathBox(Entry):
    """A box for a path. Its value is None, then the text at the last press of Enter.

    Parameters
    ----------
    description : str
    receive : function, optional
        Called with each path.

    Examples
    --------
    >>> PathBox("Or open a file").value is None
    True
    """

    def assemble(self, message: dict[str, Any], buffers: list[bytes]) -> str | None:
        return message["text"].strip(" \"'") or None  # file managers wrap a copied path in quotes

    def accept(self, entered: str) -> None:
        self.receive(entered)
        self.value = entered
