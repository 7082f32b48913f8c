"""Labelled controls for demos."""

from collections.abc import Mapping, Sequence
from typing import Any

import ipywidgets as widgets

_WHOLE_LABEL = {"description_width": "initial"}


def slider(label: str, low: float, high: float, value: float, step: float = 1) -> widgets.ValueWidget:
    """A slider, over whole numbers if `step` is an int."""
    settings = {"min": low, "max": high, "value": value, "step": step, "description": label}
    if isinstance(step, int):
        return widgets.IntSlider(**settings, style=_WHOLE_LABEL)
    decimals = len(f"{step:g}".partition(".")[2])
    return widgets.FloatSlider(**settings, readout_format=f".{decimals}f", style=_WHOLE_LABEL)


def steps(label: str, values: Sequence[float], value: float) -> widgets.ValueWidget:
    """A slider over listed values, for quantities that span several powers of ten."""
    options = [(f"{option:g}", option) for option in values]
    return widgets.SelectionSlider(options=options, value=value, description=label, style=_WHOLE_LABEL)


class Menu(widgets.Dropdown):
    """A menu of names, with what each stands for kept apart: ipywidgets cannot compare arrays."""

    meanings: dict[str, Any]


def choice(label: str, options: Mapping[str, Any] | Sequence[str], start: int = 0) -> widgets.ValueWidget:
    """A menu of names, or of names that stand for values, open at number `start`."""
    menu = Menu(options=list(options), index=start, description=label, style=_WHOLE_LABEL)
    menu.meanings = dict(options) if isinstance(options, Mapping) else {name: name for name in options}
    return menu


def value_of(control: widgets.ValueWidget) -> Any:
    """What a control is set to."""
    return control.meanings[control.value] if isinstance(control, Menu) else control.value


def switch(label: str, value: bool = False) -> widgets.ValueWidget:
    """A tick box."""
    return widgets.Checkbox(value, description=label, indent=False)


def text_box(label: str, placeholder: str) -> widgets.ValueWidget:
    """A line of text, which counts once Enter is pressed."""
    return widgets.Text(
        description=label, placeholder=placeholder, continuous_update=False, style=_WHOLE_LABEL
    )


def light_side(value: int = 35, limit: int = 70) -> widgets.ValueWidget:
    """The light's angle to the right of the viewer."""
    return slider("Light, degrees to the right", -limit, limit, value, 5)


def light_up(value: int = 15) -> widgets.ValueWidget:
    """The light's angle above the viewer."""
    return slider("Light, degrees up", -45, 60, value, 5)


class Player(widgets.HBox):
    """A play button that drives a slider, by `step` every `pause` milliseconds."""

    def __init__(self, driven: widgets.IntSlider, step: int = 1, pause: int = 120) -> None:
        play = widgets.Play(driven.value, min=driven.min, max=driven.max, step=step, interval=pause)
        super().__init__([play])
        self._link = widgets.jslink((play, "value"), (driven, "value"))

    def close(self) -> None:
        self._link.close()
        super().close()
