"""Lesson 11: your own face. The demos share one Studio, and follow its changes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..display.controls import choice, light_side, slider, switch, text_box, value_of
from ..display.demo import Demo, View
from ..display.pictures import BLUE, GREY, ORANGE, Picture, Points
from ..display.surfaces import Relief, clay, painted, side_view
from ..display.transfer import Download, Upload
from ..faces import Alignment, reference_face
from ..faces.frame import LANDMARK_NAMES
from ..faces.portraits import PORTRAITS
from ..files import Source
from ..meshes import mesh_file
from ..shading import light_from
from ..studio import Studio
from ..topdown import METHOD_NAMES, Reconstruction
from ..topdown.cases import difference
from .common import black_share

NUMBERS = ("1", "2", "3", "4", "5")
FILE_TYPES = {"GLB, for 3D viewers": "glb", "OBJ": "obj", "PLY": "ply", "STL, solid, for printing": "stl"}


def _follow(studio: Studio, what: str, draw: Callable[..., View], alt: str, **parts: Any) -> Demo:
    demo = Demo(draw, alt, private=studio.private, **parts)
    studio.watchers[what].append(demo.refresh)
    return demo


def _shown(studio: Studio) -> tuple[Picture, Alignment]:
    """The picture to click on, which closes in once the face is found, and where it lies in the image."""
    if len(studio.landmarks) < 5:
        return Picture(
            "Click here", studio.image, points=[Points(studio.landmarks, labels=NUMBERS)]
        ), Alignment()
    face, placing = studio.close_up()
    return Picture("Click to adjust", face.image, points=[Points(face.landmarks, labels=NUMBERS)]), placing


def choose(studio: Studio) -> Demo:
    """Upload a photograph, name a file or pick a sample, then click its five landmarks."""
    guide = reference_face()
    guide_photo = guide.photo()

    def load(name: str, source: Source) -> None:
        try:
            studio.load(source)
        except (OSError, ValueError) as error:
            raise ValueError(f"{name}: {getattr(error, 'strerror', None) or error}") from None
        sample.index = 0

    def pick_sample(_: object) -> None:
        if name := value_of(sample):
            demo.act(partial(studio.use_sample, name))

    def open_path(_: object) -> None:
        if name := path.value.strip(" \"'"):  # file managers wrap a copied path in quotes
            demo.act(partial(load, name, name))

    def draw() -> View:
        count = len(studio.landmarks)
        marks = [
            Points(guide.landmarks, GREY if count < 5 else BLUE, NUMBERS),
            Points(guide.landmarks[count : count + 1], ORANGE, radius=8),
        ]
        text = "All five are placed. Click near a point to move it there, or press Clear to start again."
        if count < 5:
            text = f"Point {count + 1} of 5: click {'the ' * (count > 1)}{LANDMARK_NAMES[count]}."
        return View([_shown(studio)[0], Picture("Guide", guide_photo, points=marks)], text)

    sample = choice("Or a sample", {"none": None, **PORTRAITS}, start=0 if studio.private else 1)
    path = text_box("Or a file", "path, then Enter")
    upload = Upload(lambda name, data: demo.act(partial(load, name, data)))
    demo = _follow(
        studio,
        "picture",
        draw,
        "A portrait with five numbered points, beside a guide to where they go",
        on_click=lambda x, y: studio.click(*_shown(studio)[1].to_image(np.array([x, y]))),
        buttons={"Undo": lambda _: studio.undo(), "Clear": lambda _: studio.clear()},
        extras=[upload, path, sample],
    )
    sample.observe(pick_sample, "value")
    path.observe(open_path, "value")
    return demo


def tune(studio: Studio) -> Demo:
    """Choose the blur and the threshold."""

    def draw(black: int, blur: float) -> View:
        studio.cut(black / 100, blur)
        if len(studio.landmarks) < 5:
            return View([Picture("Photograph", studio.image)], "Place the five landmarks above first.")
        panels = [Picture("Photograph", studio.close_up()[0].image), Picture("Two-tone", studio.mooney())]
        if studio.is_ready_made:
            return View(panels, "This picture has two tones already, so it is used as it is.")
        return View(panels, f"{black}% of the face is black. The curve should cross the features.")

    alt = "A close-up of the face, and its two-tone image"
    blur = slider("Blur, pixels", 0, 3, studio.blur, 0.5)
    return _follow(studio, "picture", draw, alt, black=black_share(round(100 * studio.black)), blur=blur)


def _result(studio: Studio) -> Reconstruction:
    if studio.result is None:
        raise ValueError("there is no result yet; place the five landmarks, then press Reconstruct")
    return studio.result


def _made_by(studio: Studio) -> str:
    result = _result(studio)
    kind = "two-tone" if result.observation.two_tone else "grey"
    which = "an EARLIER" if studio.is_stale else "the current"
    return f"{METHOD_NAMES[result.method]}, from {which} {kind} image"


def lift(studio: Studio) -> Demo:
    """Reconstruct by any method, then turn and relight the result."""

    def solve(demo: Demo) -> None:
        for method in demo.board.progress([demo.values["method"]]):
            studio.solve(method, demo.values["grey"])

    def draw(method: str, grey: bool, side: int) -> View:
        result, light = _result(studio), light_from(side, 15)
        seen = result.observation.image
        panels = [
            Picture("What the method saw", seen),
            Relief("Prior", result.prior.depth, clay(result.prior.depth, light)),
            Relief("Result", result.depth, clay(result.depth, light)),
            Relief("With the image on it", result.depth, painted(result.depth, 0.15 + seen, light)),
        ]
        text = f"Shown: {_made_by(studio)}, {difference(result, result.prior):.0f}° from its prior."
        chosen = f"{METHOD_NAMES[method]} on the current {'grey' if grey else 'two-tone'} image"
        return View(panels, f"{text} Press Reconstruct to run {chosen}.")

    if studio.result is None and len(studio.landmarks) == 5:
        studio.solve()
    return _follow(
        studio,
        "result",
        draw,
        "A two-tone face, the prior's 3D face, and the result without and with the image on it",
        buttons={"Reconstruct": solve},
        method=choice("Method", {name: method for method, name in METHOD_NAMES.items()}, start=2),
        grey=switch("Use the grey image"),
        side=light_side(-30),
    )


def download(studio: Studio) -> Demo:
    """Save the result as a mesh, on the learner's own computer."""
    browser, sent = Download(), []

    def send(demo: Demo) -> None:
        data = mesh_file(_result(studio).depth, demo.values["file_type"])
        browser.offer(f"face.{demo.values['file_type']}", data)
        sent.append(len(data))

    def draw(file_type: str) -> View:
        result = _result(studio)
        views = [
            side_view(title, result.depth, degrees=turn)
            for title, turn in (("Left", -40), ("Front", 0), ("Right", 40))
        ]
        unit = "metres" if file_type == "glb" else "millimetres"
        done = f" Sent {sent.pop() / 1e6:.1f} MB to your browser." if sent else ""
        return View(views, f"face.{file_type}: {_made_by(studio)}. Life size, in {unit}.{done}")

    return _follow(
        studio,
        "result",
        draw,
        "The finished face from the left, the front and the right",
        buttons={"Download": send},
        extras=[browser],
        file_type=choice("Format", FILE_TYPES),
    )
