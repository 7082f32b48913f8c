"""Finds every control of a lesson's demos by itself, and works them as a learner might."""

import contextlib
import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import ipywidgets as widgets
import nbformat
import numpy as np
from ipywidgets.widgets.widget import _instances
from PIL import Image

from mooney_teach.display import Demo, Picture, Player, Plot
from mooney_teach.display.transfer import Download, Upload
from mooney_teach.faces import portrait


def code_cells(lesson):
    return [cell.source for cell in nbformat.read(lesson, 4).cells if cell.cell_type == "code"]


def open_demos():
    """Every demo that is open in this process, oldest first."""
    return [widget for widget in _instances.values() if isinstance(widget, Demo)]


def run_cell(source, names):
    """Run a cell here, and return what it prints."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(source, names)
    return printed.getvalue()


@dataclass
class Control:
    name: str
    moves: list[Callable[[], None]]
    is_button: bool = False


def photo_file():
    file = io.BytesIO()
    Image.fromarray(np.uint8(255 * portrait("hopper").image)).save(file, "PNG")
    return file.getvalue()


def find_controls(demo, folder):
    """What can be done to each widget in the demo. A widget of an unknown kind is an error."""
    found = []
    for part in demo.children[0].children:
        name, setter = getattr(part, "description", ""), partial(partial, setattr, part)
        if isinstance(part, Player | Download):
            continue  # these act in the browser, where test_browser.py works them
        if isinstance(part, widgets.Button):
            moves = [part.click]
        elif hasattr(part, "options"):
            moves = [setter("index", index) for index in range(len(part.options))]
        elif isinstance(part, widgets.Checkbox):
            moves = [setter("value", value) for value in (False, True)]
        elif isinstance(part, widgets.IntSlider | widgets.FloatSlider):
            count = round((part.max - part.min) / part.step)
            notches = sorted({0, count // 4, count // 2, 3 * count // 4, count})
            moves = [setter("value", part.min + notch * part.step) for notch in notches]
        elif isinstance(part, widgets.Text):
            (folder / "photo.png").write_bytes(photo_file())
            moves = [setter("value", text) for text in ("", str(folder / "photo.png"))]
        elif isinstance(part, Upload):
            message = {"name": "photo.png", "start": 0, "last": True}
            moves = [partial(part._handle_custom_msg, message, [photo_file()])]
        else:
            raise AssertionError(f"cannot drive a {type(part).__name__}")
        assert name, f"a {type(part).__name__} has no label"
        found.append(Control(name, moves, isinstance(part, widgets.Button | Upload | widgets.Text)))
    if demo.board.clickable:
        found.append(Control("clicks", [partial(click_landmarks, demo)], True))
    return found


def click_landmarks(demo):
    for x, y in (0.3, 0.37), (0.68, 0.37), (0.5, 0.53), (0.5, 0.69), (0.5, 0.88):
        demo.board._handle_custom_msg({"x": x, "y": y}, [])


def shown(demo):
    """All that the learner sees, as one comparable value."""
    traces = demo.scene.figure["data"] if demo.scene else ()
    meshes = [trace[axis] for trace in traces for axis in ("x", "y", "z", "intensity")]
    return hash((demo.board.text, *(picture["png"] for picture in demo.board.pictures), *meshes))


def check_healthy(demo, after):
    where = f"{demo.alt!r}, after {after}"
    assert demo.error is None, f"{where}: {demo.error!r}"
    assert demo.board.text and "nan" not in demo.board.text.lower().replace(".", " ").split(), where
    assert "nan°" not in demo.board.text, where
    for panel in demo.view.panels:
        if isinstance(panel, Plot):
            assert all(np.size(line.y) == 0 or np.isfinite(line.y).any() for line in panel.lines), where
        else:
            values = np.asarray(panel.values if isinstance(panel, Picture) else panel.depth, float)
            assert np.isfinite(values).any() and not np.isinf(values).any(), f"{where}: {panel.title} is NaN"
        assert np.ptp(panel.draw().convert("L")) > 0, f"{where}: {panel.title} is blank"


def drive(demo, folder, seed=0, combinations=6):
    """Work each control through its range, then in random combinations. Return how many there are."""
    controls, rng = find_controls(demo, folder), np.random.default_rng(seed)
    effective = set()

    def play(control, move):
        before = shown(demo)
        move()
        check_healthy(demo, f"{control.name} with {getattr(move, 'args', ('', ''))[-1]!r:.40}")
        if shown(demo) != before:
            effective.add(control.name)

    with warnings.catch_warnings(action="error"):
        check_healthy(demo, "opening")
        for control in [*controls, *reversed(controls)]:
            if control.name not in effective:
                for move in control.moves:
                    play(control, move)
        for _ in range(combinations):
            for control in rng.permutation(controls):
                if not control.is_button or rng.random() < 0.4:
                    play(control, rng.choice(control.moves))
    idle = {control.name for control in controls} - effective
    assert not idle, f"{demo.alt!r}: {idle} changed nothing"
    return len(controls)
