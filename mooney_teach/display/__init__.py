"""Pictures, graphs, 3D scenes and demos."""

from .board import progress_bar
from .controls import Player, choice, light_side, light_up, slider, steps, switch, text_box
from .demo import Demo, View
from .pictures import BLUE, ERROR_SCALE, GREEN, GREY, ORANGE, PINK, RED, SKY, Picture, Points, Scale
from .plots import Axes, Line, Plot, arrows, intervals, through
from .stills import show
from .surfaces import Relief, clay, painted, side_view

__all__ = [
    "Axes",
    "BLUE",
    "Demo",
    "ERROR_SCALE",
    "GREEN",
    "GREY",
    "Line",
    "ORANGE",
    "PINK",
    "Picture",
    "Player",
    "Plot",
    "Points",
    "RED",
    "Relief",
    "SKY",
    "Scale",
    "View",
    "arrows",
    "choice",
    "clay",
    "intervals",
    "light_side",
    "light_up",
    "painted",
    "progress_bar",
    "show",
    "side_view",
    "slider",
    "steps",
    "switch",
    "text_box",
    "through",
]
