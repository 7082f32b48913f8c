"""A demo's controls, which are ipywidgets."""

import inspect
from collections.abc import Callable, Collection, Mapping
from typing import Any

from ipywidgets import Box, Button, HBox, IntSlider, Play, Widget, interactive, jslink

from .entries import Entry, Upload


def light_side(value: int = 35, limit: int = 70) -> IntSlider:
    """A slider for the light's angle to the right of the viewer, from -`limit` to `limit` degrees."""
    return IntSlider(value, -limit, limit, 5, description="Light, degrees to the right")


def light_up(value: int = 15) -> IntSlider:
    """A slider for the light's angle above the viewer."""
    return IntSlider(value, -45, 60, 5, description="Light, degrees up")


def as_control(name: str, given: Any) -> Any:
    """A widget as it is, or the one that `interact` makes of a short form such as (0.5, 2.0)."""
    control = given if isinstance(given, Widget) else interactive.widget_from_abbrev(given)
    if control is None:
        raise ValueError(f"{name}={given!r:.40} is no control: give a widget, (low, high), a list or a bool")
    if not control.description:
        control.description = name
    if hasattr(getattr(control, "style", None), "description_width"):
        control.style.description_width = "initial"
    return control


def row_of(controls: Collection[Any]) -> tuple[Box, list[Widget]]:
    """A box that holds the controls, and the other widgets made for it. A player gets a slider."""
    shown, made = [], []
    for control in controls:
        if isinstance(control, Play):
            limits = control.min, control.max, control.step
            slider = as_control(control.description, IntSlider(control.value, *limits))
            shown.append(HBox([slider, control]))
            made += [shown[-1], slider, jslink((control, "value"), (slider, "value"))]
        elif isinstance(control, Widget):  # `fixed` is not
            shown.append(control)
    return Box(shown).add_class("mt-controls"), made


def arguments_for(
    draw: Callable[..., Any], controls: Mapping[str, Any], pressed: Collection[Button]
) -> dict[str, Any]:
    """The values that `draw` takes. It need not take a button or an entry that has its own callback."""
    taken = inspect.signature(draw).parameters
    takes_all = any(one.kind is one.VAR_KEYWORD for one in taken.values())
    arguments = {}
    for name, control in controls.items():
        if isinstance(control, Upload) and control.value:
            control.value.seek(0)
        if takes_all or name in taken or not isinstance(control, Button | Entry):
            arguments[name] = control in pressed if isinstance(control, Button) else control.value
    return arguments


def move(control: Any, setting: Any) -> None:
    """Set a control to a value, or a menu to one of its labels."""
    if isinstance(control, Entry):
        control.accept(setting)
    elif isinstance(setting, str) and setting in getattr(control, "_options_labels", ()):
        control.label = setting
    elif not isinstance(control, Button):
        control.value = setting


def close(widget: Any) -> None:
    """Close a widget, with its layout and its style. Ipywidgets keeps every one until then."""
    for part in getattr(widget, "layout", None), getattr(widget, "style", None), widget:
        if isinstance(part, Widget):
            part.close()
