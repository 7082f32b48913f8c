"""Lesson 11's studio: demos that share one photograph, and follow its changes."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial, wraps
from typing import Any

import numpy as np
from ipywidgets import Button, Dropdown

from ..display import Demo, PathBox, Picture, Points, Upload, View
from ..display.demo import open_demos
from ..faces import Alignment, reference_face
from ..faces.frame import LANDMARK_NAMES
from ..pictures.files import Source
from ..studio import CLOSE_UP, SETTINGS, Crop, Studio, colours_in

SAMPLES = {
    "Eileen Collins": "collins",
    "Grace Hopper": "hopper",
    "Marie Curie": "curie",
    "Niels Bohr": "bohr",
}
MARGIN = 0.12  # of a picture's size, left round it so that a point can be placed beyond its edge
PAUSE = 0.4  # seconds without a change, after which the other demos follow


class StudioDemo(Demo):
    """A demo that is drawn again when the studio changes, and saves no still of the learner's picture.

    A control that is named after one of the studio's settings is tied to it.
    """

    def __init__(
        self, studio: Studio, draw: Callable[..., View], alt: str, needs_face: bool = True, **parts: Any
    ) -> None:
        self.studio, self._shown = studio, studio.state
        self._timer: asyncio.TimerHandle | None = None
        for name in parts.keys() & SETTINGS:
            parts[name].value = getattr(studio, name)
            parts[name].observe(partial(self._set, name), "value")

        @wraps(draw)
        def draw_or_explain(**values: Any) -> View:
            try:
                view = draw(**values)
            except ValueError as error:
                if not needs_face:
                    raise
                # An earlier picture's head must never be left showing.
                view = View(Picture("Photograph", studio.sitting.pixels), _no_result(studio, error))
            self._shown = studio.state
            return view

        super().__init__(draw_or_explain, alt, private=studio.private, **parts)
        studio.watchers.append(self._changed)

    def _set(self, name: str, change: Any) -> None:
        # The browser echoes 0.45 with a rounding error, which must not count as a step to undo.
        self.studio.set(**{name: round(change.new, 6) if isinstance(change.new, float) else change.new})

    def _changed(self) -> None:
        if self not in open_demos:
            return self.studio.watchers.remove(self._changed)
        for name in self.controls.keys() & SETTINGS:
            self.controls[name].value = getattr(self.studio, name)
        # A head takes a while, so it waits until the slider or the point has come to rest.
        if self._timer:
            self._timer.cancel()
        with suppress(RuntimeError):  # with no kernel, nobody is watching
            self._timer = asyncio.get_running_loop().call_later(PAUSE, self._follow)

    def _follow(self) -> None:
        if self._shown != self.studio.state:
            self.refresh()


def _no_result(studio: Studio, error: ValueError) -> str:
    if len(studio.landmarks) < 5:
        return "No face is marked yet. In the first demo, press Find the face, or click the five points."
    return f"There is no result: {error}."


def face_or_sample(studio: Studio) -> Crop:
    """The studio's face or, so that the rest of the lesson still runs when it has none, a sample."""
    try:
        studio.crop.head  # noqa: B018  it raises if there is no face at the points
    except ValueError as error:
        print(_no_result(studio, error), "Until then, this uses Eileen Collins.")
        return Studio().crop
    return studio.crop


def _view_of(studio: Studio) -> Alignment:
    """From the square that the learner clicks on to the picture. It closes in once there is a face."""
    size = np.array(studio.sitting.pixels.shape[1::-1])
    side = (1 + 2 * MARGIN) * size.max()
    return studio.sitting.square or Alignment(side / CLOSE_UP, complex(*(size - side) / 2))


def choose(studio: Studio) -> Demo:
    """Upload a photograph, name a file or pick a sample. Its landmarks are found, and can be dragged."""
    face, pictures = reference_face(), {**SAMPLES, "my photograph": "own"}
    guide = Picture("Guide", face.photo(), marks=[Points(face.landmarks, labels="12345")])
    menu = Dropdown(options=pictures, value=studio.sitting.name, description="Picture")
    buttons = {"find": "Find the face", "clear": "Clear the points", "undo": "Undo"}

    def load(name: str, source: Source) -> None:
        try:
            studio.load(source)
        except (OSError, ValueError) as error:
            raise ValueError(f"{name}: {getattr(error, 'strerror', None) or error}") from None

    def pick(change: Any) -> None:
        if change.new != studio.sitting.name and (studio.own or change.new != "own"):
            studio.use_sample(change.new)

    def draw(picture: str, find: bool, clear: bool, undo: bool) -> View:
        for is_pressed, step in (find, studio.find), (clear, studio.clear), (undo, studio.undo):
            if is_pressed:
                step()
        count, view, advice = len(studio.landmarks), _view_of(studio), "All five points are in place."
        if count < 5:
            advice = f"Point {count + 1} of 5: click {'the ' * (count > 1)}{LANDMARK_NAMES[count]}."
        if picture == "own" and not studio.own:
            advice = "No photograph of yours is loaded."
        menu.value = studio.sitting.name
        square = colours_in(view, studio.sitting.pixels, (CLOSE_UP, CLOSE_UP))
        photograph = Picture("Photograph", square, handles=view.to_frame(studio.landmarks))
        return View([photograph, guide], f"{studio.sitting.notice} {advice}".strip())

    menu.observe(pick, "value")
    return StudioDemo(
        studio,
        draw,
        "A portrait with five numbered points, beside a guide to where they go",
        needs_face=False,
        on_click=lambda x, y: studio.click(*_view_of(studio).to_image(np.array([x, y]))),
        on_drag=lambda number, x, y: studio.move(number, *_view_of(studio).to_image(np.array([x, y]))),
        photo=Upload("Upload a photo", load),
        path=PathBox("Or open a file", lambda path: load(path, path)),
        picture=menu,
        **{name: Button(description=words) for name, words in buttons.items()},
    )
