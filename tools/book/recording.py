"""Recording a lesson's demos over their controls. This runs inside the lesson's own kernel.

Each control keeps some of its settings, and every combination of those is recorded, so that moving one
control never moves another. It keeps those that the text names, and as many more as time and size allow.
A page on file:// may load a script but may not fetch a file, so every part of a recording is a script.
"""

import base64
import hashlib
import inspect
import io
import itertools
import json
import time
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from ipywidgets import Button, Play, SelectionSlider, Widget
from PIL import Image

from mooney_teach.display import Demo
from mooney_teach.display.demo import open_demos
from mooney_teach.display.entries import Entry
from mooney_teach.display.stills import compact

from .settings import current_settings, is_menu, position_of, settings_of

MOST_BYTES = 6e6  # of one demo's recording, unless the named views need more
STATEFUL = ("Download", "Undo", "Clear", "Find the face")
PRIORITY = {"menu": 4, "player": 3}  # these keep so many times as many settings as a slider does
Positions = tuple[int, ...]
named: dict[Demo, list[dict[str, Any]]] = {}


def name_settings(settings: str) -> None:
    """Note the settings, as JSON, that the text names for the newest demo."""
    named[open_demos[-1]] = json.loads(settings)


def kind_of(control: Any) -> str:
    if isinstance(control, Button | Play):
        return "button" if isinstance(control, Button) else "player"
    if is_menu(control):
        return "slider" if isinstance(control, SelectionSlider) else "menu"
    return "switch" if isinstance(control.value, bool) else "slider"


def _recordable(demo: Demo) -> dict[str, Any]:
    """The controls that work with no kernel: not uploads, paths, or buttons that save or change state."""
    taken = inspect.signature(demo.draw).parameters
    return {
        name: control
        for name, control in demo.controls.items()
        if isinstance(control, Widget)
        and not isinstance(control, Entry)
        and (
            not isinstance(control, Button) or name in taken and not control.description.startswith(STATEFUL)
        )
    }


def first_choices(controls: dict[str, Any], settings: list[dict[str, Any]]) -> list[list[int]]:
    """For each control, the positions that must be kept: its first, and those named or else one more."""
    start, choices = dict.fromkeys(controls, False) | current_settings(controls), []
    for name, control in controls.items():
        kept = list(dict.fromkeys(position_of(control, (start | one)[name]) for one in [{}, *settings]))
        choices.append(kept if len(kept) > 1 else [*kept, *next_choice(control, kept)])
    return choices


def next_choice(control: Any, kept: list[int]) -> list[int]:
    """The position that is furthest from those kept, if any is left."""
    gaps = np.abs(np.subtract.outer(np.arange(len(settings_of(control))), kept)).min(axis=1)
    return [int(gaps.argmax())] if gaps.any() else []


def _write(folder: Path, key: str, value: Any) -> int:
    return (folder / f"{key}.js").write_text(
        f"mooneyLoaded({json.dumps(key)}, {json.dumps(value)});", "utf-8"
    )


def _save_view(demo: Demo, folder: Path) -> tuple[str, int]:
    """Write the current view, and those of its parts that are new. Return its name, and the bytes written."""
    (view, blobs), size = demo.board.packed(), 0
    for key, blob in blobs.items():
        if not (folder / f"{key}.js").exists():
            smaller = compact(Image.open(io.BytesIO(blob)).convert("RGB")) if blob[1:4] == b"PNG" else blob
            size += _write(folder, key, base64.b64encode(zlib.compress(min(smaller, blob, key=len))).decode())
    saved = {"view": view | {"clickable": False}, "keys": list(blobs)}
    key = hashlib.sha256(json.dumps(saved).encode()).hexdigest()[:16]
    return key, size + _write(folder, key, saved)


def record(demo: Demo, folder: Path, seconds: float) -> None:
    """Write a demo's views, taking about this many `seconds` in all, or as long as the named ones need."""
    controls = _recordable(demo)
    every, start = [settings_of(control) for control in controls.values()], current_settings(controls)
    choices = first_choices(controls, named.get(demo, []))
    views, size, began = {}, 0, time.process_time()

    def visit(positions: Positions) -> int:
        setting = {name: values[position] for name, values, position in zip(controls, every, positions)}
        if views:  # the first is on show already
            demo.set(**setting)
        if demo.error:  # it would fail for a learner too, so the build stops
            raise RuntimeError(f"{demo.alt}, at {setting}: {demo.problem}")
        views[positions], written = _save_view(demo, folder)
        return written

    while True:
        size += sum(visit(positions) for positions in itertools.product(*choices) if positions not in views)
        growing = [(one, kept) for one, kept in zip(controls.values(), choices) if next_choice(one, kept)]
        if not growing:
            break
        control, kept = min(growing, key=lambda pair: len(pair[1]) / PRIORITY.get(kind_of(pair[0]), 1))
        growth = 1 + 1 / len(kept)
        if growth * (time.process_time() - began) > seconds or growth * size > MOST_BYTES:
            break
        kept += next_choice(control, kept)
    if start:
        demo.set(**start)  # other demos may share its state
    _write(folder, demo.name, _index(demo, controls, views))


def _label(setting: Any) -> str:
    return f"{setting:.4g}" if isinstance(setting, float) else str(setting)


def _index(demo: Demo, controls: dict[str, Any], views: dict[Positions, str]) -> dict[str, Any]:
    """What the book's page needs first: the controls, with their recorded settings, and the views."""
    kept = {name: sorted({positions[at] for positions in views}) for at, name in enumerate(controls)}
    described = []
    for name, control in controls.items():
        every = settings_of(control)
        described.append(
            {
                "name": name,
                "kind": kind_of(control),
                "description": control.description,
                "labels": [_label(every[position]) for position in kept[name]],
                "interval": max(150, getattr(control, "interval", 0)),
            }
        )
    is_thinned = len(views) < np.prod([len(settings_of(control)) for control in controls.values()])
    note = "Only some settings of these controls are recorded. " * bool(is_thinned)
    if demo.on_click or len(controls) < len(demo.controls):
        note += "Clicks, drags, uploads and downloads work only in a running notebook."
    return {
        "controls": described,
        "views": [
            {"key": key, "positions": [kept[name].index(at) for name, at in zip(kept, positions)]}
            for positions, key in views.items()
        ],
        "note": note,
        "hasScene": any(panel["kind"] == "scene" for row in demo.board.packed()[0]["rows"] for panel in row),
    }


def record_open_demos(folder: str, seconds: float) -> None:
    """Record every demo that the lesson has made, last first, since an early one may feed the later ones."""
    for demo in open_demos[::-1]:
        record(demo, Path(folder), seconds)
