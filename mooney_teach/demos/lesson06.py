"""Lesson 06: an ambiguous face."""

from functools import cache

import numpy as np
from scipy import ndimage

from ..ambiguity.face import ambiguous_twin, boundary_conditions, extrema, outline, peaks, twin_steps
from ..arrays import Array, Mask
from ..display.board import progress_bar
from ..display.controls import Player, choice, light_side, light_up, slider, switch
from ..display.demo import Demo, View
from ..display.pictures import BLUE, ORANGE, PINK, RED, SKY, Picture, Points
from ..display.surfaces import Relief, side_view
from ..faces import Face, held_out_faces
from ..images import transition_curve
from ..shading import light_from, render
from ..threads import one_thread
from .common import degrees_apart, differing, numbered

FACE, THRESHOLD = 7, 0.88
NEAR = 4  # pixels, within which a guess counts


def guess_boundary() -> Demo:
    """Click where you think the peaks and the outline are, then reveal them."""
    depth = held_out_faces()[FACE].depth
    white, tops = render(depth) >= THRESHOLD, peaks(depth, 9) & ~outline(depth)
    targets = {"peaks": tops, "outline": outline(depth)}
    distances = {name: ndimage.distance_transform_edt(~mask) for name, mask in targets.items()}
    guesses: dict[str, list[tuple[float, float]]] = {name: [] for name in targets}

    def draw(kind: str, reveal: bool) -> View:
        marks = [Points(guesses[kind], ORANGE)]
        if not reveal:
            text = f"Click the picture to mark the {kind}. Guesses so far: {len(guesses[kind])}."
            return View([Picture(f"Find the {kind}", white, points=marks)], text)
        marks.append(Points(np.argwhere(targets[kind])[:, ::-1], SKY, radius=5 if kind == "peaks" else 1))
        misses = ndimage.map_coordinates(
            distances[kind], np.reshape(guesses[kind], (-1, 2)).T[::-1], order=1, mode="nearest"
        )
        text = (
            f"{(misses <= NEAR).sum()} of your {len(misses)} guesses lie within {NEAR} pixels of the {kind}."
        )
        text += (
            f" There are {tops.sum()} main peaks among {white.sum():,} white pixels."
            if kind == "peaks"
            else ""
        )
        pictures = {"The truth, in blue": white, "The grey image": render(depth)}
        return View([Picture(title, values, points=marks) for title, values in pictures.items()], text)

    demo: Demo = Demo(
        draw,
        "A frontally lit two-tone face, on which to click",
        on_click=lambda x, y: guesses[demo.values["kind"]].append((x, y)),
        buttons={"Clear": lambda demo: guesses[demo.values["kind"]].clear()},
        kind=choice("Guess the", list(targets)),
        reveal=switch("Reveal"),
    )
    return demo


def constraints(depth: Array, threshold: float, fixed: Mask | None = None) -> Picture:
    """Where depth is given, in blue, and the transition curve, in pink."""
    fixed = boundary_conditions(depth) if fixed is None else fixed
    curve = transition_curve(render(depth) >= threshold, np.isfinite(depth))
    dots = Points(np.argwhere(ndimage.binary_erosion(fixed))[:, ::-1], BLUE, radius=4)
    tints = [(curve, PINK), (outline(depth), BLUE)]
    return Picture("Given heights, and the curve", np.ones(depth.shape), tints=tints, points=[dots])


def _tones(depth: Array, twin: Array, threshold: float, light: Array | None = None) -> tuple[Picture, str]:
    """The twin's two-tone image, with pixels that are not the face's in red, and their count."""
    light = light_from(0) if light is None else light
    true, white = render(depth, light) >= threshold, render(twin, light) >= threshold
    picture = Picture("Twin; red where it differs", white, tints=[(white != true, RED)])
    return picture, differing(white, true, np.isfinite(depth))


def emerging() -> Demo:
    """The impostor, iteration by iteration, under either constraint."""
    depth = held_out_faces()[FACE].depth
    with one_thread():
        paths = {
            name: np.array(
                [depth, *twin_steps(depth, THRESHOLD, curve_only=curve_only, progress=progress_bar)],
                np.float32,
            )
            for name, curve_only in (("every pixel", False), ("the curve only, as in the paper", True))
        }

    def draw(path: Array, number: int) -> View:
        picture, count = _tones(depth, path[number], THRESHOLD)
        text = f"{count}; normals differ by {degrees_apart(depth, path[number]):.0f}°."
        return View([picture, Relief("True face", depth), Relief("Twin", path[number])], text)

    last = len(paths["every pixel"]) - 1
    number = slider("Iteration", 0, last, last)
    alt = "A two-tone face, the true 3D face, and a smoother twin with washed-out features"
    return Demo(draw, alt, path=choice("Constrain", paths), number=number, extras=[Player(number, 2)])


def workshop() -> Demo:
    """Choose a face, a threshold and boundary conditions, then solve for a twin."""
    solved: dict[tuple[Face, float, int], Array] = {}

    def solve(demo: Demo) -> None:
        face, threshold, count = demo.values.values()
        twin = ambiguous_twin(
            face.depth, threshold, boundary_conditions(face.depth, count), False, demo.board.progress
        )
        solved.clear()
        solved[face, threshold, count] = twin

    def draw(face: Face, threshold: float, count: int) -> View:
        given = constraints(face.depth, threshold, boundary_conditions(face.depth, count))
        panels = [given, side_view("True face", face.depth)]
        text = f"Given: the outline, and {min(count, available(face))} of {available(face)} peaks and pits."
        if (twin := solved.get((face, threshold, count))) is None:
            return View(panels, f"{text} Press Solve to find a twin.")
        picture, differ = _tones(face.depth, twin, threshold)
        text += f" {differ}; normals differ by {degrees_apart(face.depth, twin):.0f}°."
        return View([*panels, side_view("Twin", twin), picture], text)

    available = cache(lambda face: len(extrema(face.depth)))
    return Demo(
        draw,
        "The given heights and transition curve of a face, beside the face itself",
        buttons={"Solve": solve},
        face=numbered("Face", held_out_faces()[:8], start=2),
        threshold=slider("Threshold T", 0.6, 0.95, 0.8, 0.05),
        count=slider("Peaks and pits given", 0, 12, 4),
    )


def come_apart(depth: Array, twin: Array, threshold: float) -> Demo:
    """Move the light on a face and its twin."""

    def draw(side: int, up: int) -> View:
        light = light_from(side, up)
        picture, count = _tones(depth, twin, threshold, light)
        greys = [Picture("Face", render(depth, light)), Picture("Twin", render(twin, light))]
        return View([*greys, Picture("Face", render(depth, light) >= threshold), picture], f"{count}.")

    alt = "A face and its twin in grey and in two tones, with the pixels that differ in red"
    return Demo(draw, alt, side=light_side(0, 45), up=light_up(0))
