"""Finds every control of a demo by itself, and works it through its range."""

import io
import re
import warnings
from dataclasses import dataclass

import ipywidgets
import numpy as np
import plotly.graph_objects as go
from book.settings import current_settings, settings_of
from matplotlib.figure import Figure
from PIL import Image

from mooney_teach.display import PathBox, Picture, Upload
from mooney_teach.faces import portrait

GUIDE = (0.4, 0.42), (0.6, 0.42), (0.5, 0.52), (0.5, 0.62), (0.5, 0.76)


@dataclass
class Handle:
    name: str
    settings: list[dict]
    is_event: bool = False


def photo_file():
    file = io.BytesIO()
    Image.fromarray(np.uint8(255 * portrait("hopper").image)).save(file, "PNG")
    return file.getvalue()


def find_controls(demo, folder):
    """What can be done to each control. Files come first, since a menu may offer them."""
    found = []
    for name, control in demo.controls.items():
        if isinstance(control, PathBox):
            (folder / "photo.png").write_bytes(photo_file())
            found.insert(0, Handle(name, [{name: str(folder / "photo.png")}], True))
        elif isinstance(control, Upload):
            found.insert(0, Handle(name, [{name: ("photo.png", photo_file())}], True))
        elif isinstance(control, ipywidgets.Button):
            found.append(Handle(name, [{name: True}], True))
        else:
            every = settings_of(control)
            tried = every if len(every) <= 5 else [every[0], every[len(every) // 2], every[-1]]
            found.append(Handle(name, [{name: setting} for setting in tried]))
    return found


def shown(demo):
    """All that the learner sees, as one comparable value."""
    return demo.view.text, demo.board.packed()[0]["rows"]


def check_healthy(demo, after):
    where = f"{demo.alt!r}, after {after}"
    assert demo.error is None, f"{where}: {demo.error!r}"
    assert not re.search(r"\b(nan|inf)\b", demo.view.text.lower()), where
    for panel in demo.view.panels:
        if isinstance(panel, Figure):
            heights = [line.get_xydata()[:, 1] for axes in panel.axes for line in axes.lines]
            assert not heights or any(np.isfinite(line).any() for line in heights), f"{where}: a graph is NaN"
        elif isinstance(panel, go.Figure):
            heights = [np.asarray(trace.z, float) for trace in panel.data if "z" in trace]
            assert not heights or any(np.isfinite(z).any() for z in heights), f"{where}: a scene is NaN"
        elif isinstance(panel, Picture):
            values = np.asarray(panel.image, float)
            assert np.isfinite(values).any() and not np.isinf(values).any(), f"{where}: {panel.title} is NaN"
            is_plain = np.nanmax(values) == np.nanmin(values)
            assert not is_plain or panel.tints or panel.marks or panel.cmap, (
                f"{where}: {panel.title} is blank"
            )


def drive(demo, folder, named=(), seed=0):
    """Work each control through its range, then the `named` settings, then a random combination."""
    controls, rng = find_controls(demo, folder), np.random.default_rng(seed)
    start = current_settings(demo.controls)
    effective = set()

    def play(name, act):
        before = shown(demo)
        act()
        check_healthy(demo, name)
        if shown(demo) != before:
            effective.add(name)

    def work(control):
        demo.offer = lambda *file: effective.add(control.name)  # a download changes no picture
        for setting in control.settings:
            play(control.name, lambda setting=setting: demo.set(**setting))

    with warnings.catch_warnings(action="error"):
        check_healthy(demo, "opening")
        if demo.on_click:
            size = next(panel for panel in demo.view.panels if isinstance(panel, Picture)).image.shape[1::-1]
            for place in GUIDE:
                play("clicks", lambda place=place: demo.answer({"click": np.multiply(place, size).tolist()}))
        for control in controls:
            work(control)
        # A control may act only after a later one has, or only before an earlier one has.
        for settings in {}, start:
            for control in (control for control in controls if control.name not in effective):
                demo.set(**settings)
                work(control)
        chosen = [rng.choice(control.settings) for control in controls if not control.is_event]
        for settings in [*named, {name: value for one in chosen for name, value in one.items()}]:
            play(str(settings), lambda settings=settings: demo.set(**start | settings))
    idle = {control.name for control in controls} - effective
    assert not idle, f"{demo.alt!r}: {idle} changed nothing"
