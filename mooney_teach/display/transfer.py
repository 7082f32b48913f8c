"""Files to and from the browser, without touching the server's disk. `transfer.js` is the other half."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

MAX_BYTES = 200 * 10**6
_SCRIPT = Path(__file__).with_name("transfer.js").read_text(encoding="utf-8")


class Upload(anywidget.AnyWidget):
    """A file chooser that sends its file in pieces, since one message over 10 MB drops the connection.

    `receive` is called with the file's name and bytes.
    """

    _esm = _SCRIPT + "export default { render: renderUpload };"
    description = traitlets.Unicode("Upload a photo").tag(sync=True)
    limit = traitlets.Int(MAX_BYTES).tag(sync=True)

    def __init__(self, receive: Callable[[str, bytes], None]) -> None:
        super().__init__()
        self._receive, self._pieces = receive, bytearray()
        self.on_msg(self._piece)

    def _piece(self, _: "Upload", message: dict[str, Any], buffers: list[bytes]) -> None:
        if message["start"] == 0:
            self._pieces = bytearray()
        self._pieces += buffers[0] if buffers else b""
        if message["last"]:
            data, self._pieces = bytes(self._pieces), bytearray()
            self._receive(message["name"], data)
        self.send({"received": message["start"]})


class Download(anywidget.AnyWidget):
    """An invisible widget that hands files to the browser."""

    _esm = _SCRIPT + "export default { initialize: listenForDownloads, render() {} };"

    def offer(self, name: str, data: bytes) -> None:
        """Have the browser save `data` under this name."""
        self.send({"name": name}, [data])
