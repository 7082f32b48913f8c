"""Lesson 09: the paper's figures, live, and the control that it lacks."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from ..arrays import Array
from ..display.controls import choice, slider, switch
from ..display.demo import Demo, View
from ..display.pictures import ERROR_SCALE, GREY, ORANGE, PINK, RED, Picture, Points
from ..display.plots import Axes, Line, Plot
from ..display.surfaces import Relief, painted, side_view
from ..faces import MASK, Face, Portrait, unmask
from ..shading import angle_between, normals
from ..tables import Table
from ..topdown import Reconstruction, reconstruct
from ..topdown.cases import Case, difference
from .common import black_share, numbered, portrait_menu, reference_menu

MOUTH = np.s_[94:124, 34:94]


def _painted(result: Reconstruction) -> Array:
    """The shape with its albedo or, for CSH, which gives none, with the input image."""
    return painted(result.depth, result.observation.image if result.albedo is None else result.albedo)


def figure_4(cases: Sequence[Case]) -> Demo:
    """Both methods, on the grey and the two-tone image of one face."""
    solve = lru_cache(maxsize=12)(Case.solve)

    def draw(case: Case, method: str, paint: bool) -> View:
        panels, results = [], [solve(case, method, grey) for grey in (True, False)]
        for name, result in zip(("Grey", "Two-tone"), results):
            colour = _painted(result) if paint else None
            panels += [Picture(name, result.observation.image), side_view("Its result", result.depth, colour)]
        text = f"The paper's measure: the two results differ by {difference(*results):.1f}°."
        return View(
            panels, text + " CSH finds no albedo, so the input is painted on." * (paint and method == "csh")
        )

    return Demo(
        draw,
        "A grey face and a two-tone face, each beside the 3D shape recovered from it",
        case=numbered("Face", cases),
        method=choice("Method", {"KB": "kb", "CSH": "csh"}),
        paint=switch("With albedo"),
    )


def figure_5() -> Demo:
    """KB on real photographs, from a reference that does not smile."""

    @cache
    def solve(photo: Portrait, black: int) -> Reconstruction:
        return reconstruct(photo.mooney(black / 100), photo.landmarks, "kb")

    def draw(photo: Portrait, black: int) -> View:
        result = solve(photo, black)
        moved = angle_between(normals(result.depth), normals(result.prior.depth))
        panels = [
            Picture("Input", result.observation.image),
            Picture("Change", moved, ERROR_SCALE),
            Relief("Reference", result.prior.depth),
            Relief("Shape", result.depth),
            Relief("With albedo", result.depth, _painted(result)),
        ]
        return View(
            panels,
            f"Moved {np.nanmean(moved[MOUTH]):.0f}° round the mouth, and {np.nanmean(moved):.0f}° overall.",
        )

    alt = "A smiling two-tone portrait, the unsmiling reference, and the result without and with albedo"
    return Demo(draw, alt, photo=portrait_menu(), black=black_share(40))


def figures_6_and_7(case: Case, sweep: Table) -> Demo:
    """Move all five landmarks, beside the curves from `experiments.shifted_landmarks`."""
    grey, axes = (
        case.solve("kb", grey=True),
        Axes("shift, pixels", "paper's measure, degrees", (-26, 26), (0, 20)),
    )

    def draw(direction: str, shift: int) -> View:
        step = (shift, 0) if direction == "right" else (0, shift)
        result = case.solve("kb", shift=step)
        lines = [
            Line(sweep["shift"], sweep["right"], "right", style="o-"),
            Line(sweep["shift"], sweep["down"], "down", PINK, "--"),
            Line([shift], [difference(result, grey)], "now", ORANGE, "o"),
        ]
        panels = [
            Picture("Landmarks as given", case.white, points=[Points(case.face.landmarks + step, RED)]),
            side_view("Result", result.depth),
            Plot("Fig. 7", axes, lines),
        ]
        return View(panels, f"{difference(result, grey):.1f}° from the well-aligned grey result.")

    alt = "A two-tone face with shifted landmarks, the result, and curves that dip at zero shift"
    return Demo(draw, alt, direction=choice("Shift", ["right", "down"]), shift=slider("Pixels", -25, 25, 5))


def figure_8(case: Case, sweep: Table) -> Demo:
    """Move the threshold, beside the curve from `experiments.thresholds`."""
    grey, axes = (
        case.solve("kb", grey=True),
        Axes("% of face black", "paper's measure, degrees", (10, 80), (0, 12)),
    )

    def draw(black: int) -> View:
        result = replace(case, black=black / 100).solve("kb")
        now = Line([black], [difference(result, grey)], colour=ORANGE, style="o")
        curve = Plot("Fig. 8", axes, [Line(sweep["black"], sweep["paper"], colour=GREY), now])
        panels = [Picture("Input", result.observation.image), side_view("Result", result.depth), curve]
        return View(panels, f"{difference(result, grey):.1f}° from the grey result.")

    return Demo(
        draw, "A two-tone face, its result, and a curve of error against threshold", black=black_share()
    )


def swap(cases: Sequence[Case]) -> Demo:
    """Change the reference or the image, and see which the result follows."""

    def draw(case: Case, reference: Face) -> View:
        result = case.solve("kb", reference=reference)
        panels = [
            Picture("Input", case.white),
            side_view("Reference", result.prior.depth),
            side_view("Result", result.depth),
            side_view("Truth", unmask(case.face.depth[MASK])),
        ]
        text = f"The result is {difference(result, result.prior):.1f}° from the reference"
        return View(panels, f"{text}, and {case.error(result):.1f}° from the truth.")

    return Demo(
        draw,
        "A two-tone face, the reference, a result that resembles the reference, and the true face",
        case=numbered("Image of face", cases, start=2),
        reference=reference_menu(start=1),
    )
