"""The settings that a control can have, in the form that `Demo.set` takes."""

import math
from collections.abc import Mapping
from typing import Any

from ipywidgets import Button, FloatLogSlider

from mooney_teach.display.entries import Entry


def is_menu(control: Any) -> bool:
    return control.has_trait("index")


def settings_of(control: Any) -> list[Any]:
    """Every setting of a slider, menu, tick box or button, in order. A menu's are its labels."""
    if is_menu(control):
        return list(control._options_labels)
    if isinstance(control, Button) or isinstance(control.value, bool):
        return [False, True]
    notches = range(math.floor((control.max - control.min) / control.step + 1e-6) + 1)
    places = [round(control.min + notch * control.step, 10) for notch in notches]
    return [control.base**place for place in places] if isinstance(control, FloatLogSlider) else places


def current_settings(controls: Mapping[str, Any]) -> dict[str, Any]:
    """Where each control stands, but for buttons, uploads and paths."""
    steady = {name: one for name, one in controls.items() if not isinstance(one, Button | Entry)}
    # A SelectionSlider that starts on its first option has an empty `label`.
    return {name: settings_of(one)[one.index] if is_menu(one) else one.value for name, one in steady.items()}


def position_of(control: Any, setting: Any) -> int:
    """The place of a setting in `settings_of`. One that the control cannot reach is a ValueError."""
    every = settings_of(control)
    if is_menu(control) and setting in every:
        return every.index(setting)
    for position, value in enumerate(control._options_values if is_menu(control) else every):
        if isinstance(value, int | float) and isinstance(setting, int | float):
            if math.isclose(value, setting, rel_tol=1e-6, abs_tol=1e-9):
                return position
        elif isinstance(value, str) and value == setting:
            return position
    raise ValueError(f"{control.description!r} cannot be set to {setting!r}")
