"""The course's colours, its matplotlib style and its plotly template. Importing this applies them."""

from pathlib import Path
from typing import Any

import matplotlib.style
import plotly.io

# Okabe and Ito's colours, which stay distinct under colour blindness.
BLUE, ORANGE, GREEN, PINK, SKY = "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9"
RED = "#D7191C"  # redder than their vermilion, which passes for orange
GREY, INK, GRID, GROUND, CLAY = "#777777", "#222222", "#D5D5D5", "#DDE5EE", "#D9E0EC"

AXIS = {"gridcolor": GRID, "zeroline": False, "showspikes": False, "nticks": 5, "tickfont": {"size": 13}}
CAMERA = {"eye": {"x": 1.2, "y": -1.55, "z": 0.95}, "center": {"x": 0, "y": 0, "z": -0.1}}
BOX = {"x": 1, "y": 1, "z": 0.65}  # not in the template, where it would make plotly.js throw
LIT = {
    "lighting": {"ambient": 0.45, "diffuse": 0.6, "specular": 0.05, "roughness": 0.8, "fresnel": 0.05},
    # In the camera's clip space, where z = 0 is behind an orthographic scene, and would leave it unlit.
    "lightposition": {"x": -360, "y": 720, "z": -3},
    "showscale": False,
}
TEMPLATE: dict[str, Any] = {
    "layout": {
        "font": {"size": 15, "color": INK},
        "colorway": [BLUE, ORANGE, GREEN, PINK, SKY, RED, GREY],
        "legend": {"x": 0, "y": 1, "bgcolor": "rgba(255,255,255,0.7)"},
        "scene": {"xaxis": AXIS, "yaxis": AXIS, "zaxis": AXIS, "camera": CAMERA},
    },
    "data": {
        "surface": [LIT | {"colorscale": [[0, "#A9BEDC"], [1, "#F1F3F8"]]}],
        "mesh3d": [LIT | {"color": CLAY}],
        "scatter3d": [{"line": {"width": 8}, "marker": {"size": 5}}],
    },
}

matplotlib.style.use(["default", Path(__file__).with_name("course.mplstyle")])
plotly.io.templates["mooney"] = TEMPLATE
plotly.io.templates.default = "mooney"
