"""Surfaces that turn under the mouse, drawn by plotly.js. `scene.js` is the browser half.

Plotly's own FigureWidget would do this job, but importing it takes seconds and tens of megabytes.
"""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import traitlets

from ..meshes import grid_triangles
from .pictures import ORANGE
from .surfaces import MARKED, Relief

STYLE = {
    "type": "mesh3d",
    "colorscale": [[0, "black"], [1 / MARKED, "white"], [1.05 / MARKED, ORANGE], [1, ORANGE]],
    "cmin": 0,
    "cmax": MARKED,
    "showscale": False,
    "hoverinfo": "skip",
    "lighting": {"ambient": 1, "diffuse": 0, "specular": 0, "fresnel": 0},  # we shade it ourselves
}


@cache
def _plotly_js() -> bytes:
    return Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js"))).read_bytes()


def _trace(relief: Relief, centre: float) -> dict[str, Any]:
    """A plotly mesh, with its arrays as bytes. Plotly's z is the axis that stays up."""
    (height, width), surface = relief.depth.shape, np.isfinite(relief.depth)
    row, column = np.nonzero(surface)
    x, y, z = column - width / 2 + centre, height / 2 - row, relief.depth[surface]
    points = (x, y, z - z.mean()) if relief.lying else (x, z.mean() - z, y)
    floats = zip(("x", "y", "z", "intensity"), np.array([*points, relief.paint[surface]], "<f4"))
    corners = zip("ijk", grid_triangles(surface).T.astype("<i4"))
    return STYLE | {name: array.tobytes() for name, array in (*floats, *corners)}


def _layout(reliefs: Sequence[Relief], centres: Sequence[float]) -> dict[str, Any]:
    (height, width), lying = reliefs[0].depth.shape, reliefs[0].lying
    # Fixed ranges keep the view still when a surface changes.
    spans = {"x": 1.05 * width * len(reliefs), "y": height, "z": height}
    zoom = min((1.85 if lying else 1.95) / height, 4.2 / spans["x"])
    place = {"y": -height / 2, "z": -height / 5} if lying else {"y": 0, "z": -height / 2 + 8}
    label = {"showarrow": False, "font": {"color": "white", "size": 15}, **place}
    eye = {"x": 0, "y": -1.8, "z": 1.4} if lying else {"x": -0.9, "y": -2.1, "z": 0.1}
    scene = {
        **{f"{axis}axis": {"visible": False, "range": [-span / 2, span / 2]} for axis, span in spans.items()},
        "aspectratio": {axis: span * zoom for axis, span in spans.items()},
        "annotations": [{"text": relief.title, "x": x, **label} for relief, x in zip(reliefs, centres)],
        "camera": {"eye": eye, "projection": {"type": "orthographic"}},
    }
    return {"scene": scene, "margin": dict.fromkeys("lrtb", 0), "paper_bgcolor": "black"}


class Scene(anywidget.AnyWidget):
    """Several surfaces in one figure, since a page has only 16 WebGL contexts."""

    _esm = Path(__file__).with_name("scene.js").read_text(encoding="utf-8")
    library = traitlets.Bytes().tag(sync=True)
    alt = traitlets.Unicode().tag(sync=True)
    figure: Any = traitlets.Dict().tag(sync=True)

    def __init__(self, alt: str) -> None:
        super().__init__(library=_plotly_js(), alt=alt)

    def show(self, reliefs: Sequence[Relief]) -> None:
        """Change the surfaces in place. The camera stays where the learner left it."""
        step = 1.05 * reliefs[0].depth.shape[1]
        centres = [(number - (len(reliefs) - 1) / 2) * step for number in range(len(reliefs))]
        self.figure = {"data": list(map(_trace, reliefs, centres)), "layout": _layout(reliefs, centres)}
