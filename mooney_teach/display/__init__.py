"""Demos, and helpers that turn arrays into pictures and plotly figures."""

from .controls import light_side, light_up
from .demo import Demo
from .entries import PathBox, Upload
from .pictures import Curve, Page, Picture, Points
from .showing import progress, show
from .style import BLUE, GREEN, GREY, ORANGE, PINK, RED, SKY
from .surfaces import Mesh, Relief, clay, painted
from .views import View

__all__ = [
    "BLUE",
    "GREEN",
    "GREY",
    "ORANGE",
    "PINK",
    "RED",
    "SKY",
    "Curve",
    "Demo",
    "Mesh",
    "Page",
    "PathBox",
    "Picture",
    "Points",
    "Relief",
    "Upload",
    "View",
    "clay",
    "light_side",
    "light_up",
    "painted",
    "progress",
    "show",
]
