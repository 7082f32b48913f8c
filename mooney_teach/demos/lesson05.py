"""Lesson 05: surfaces that pass for a sphere."""

from collections.abc import Callable

import ipywidgets as widgets
import numpy as np

from ..ambiguity.sphere import (
    Impostor,
    Swinging,
    Winding,
    polar_grid,
    power_family,
    sphere_slope,
    winding_number,
)
from ..arrays import Array
from ..display.controls import slider
from ..display.demo import Demo, View
from ..display.pictures import BLUE, GREEN, GREY, ORANGE, PINK, Panel, Picture, Points
from ..display.plots import Axes, Line, Plot
from ..display.stills import show
from ..display.surfaces import Relief, side_view
from .common import differing

SIZE, MESH = 200, 90
R, THETA = polar_grid(SIZE)
LAP = np.linspace(0, 2 * np.pi, 361)
STRETCH = 2  # heights near the cap are tiny, so the 3D views exaggerate them
FIG_2 = {3: ORANGE, 6: GREEN, 10: PINK}


def _r0_slider() -> widgets.ValueWidget:
    return slider("Radius of the curve, r₀", 0.2, 0.5, 0.3, 0.05)


def _cap(title: str, r0: float, surface: Impostor | None = None, reach: float = 1.15) -> Relief:
    """The part of a surface, or of the sphere, out to just beyond its transition curve."""
    r, theta = polar_grid(MESH, reach * r0)
    r = np.where(r < reach * r0, r, np.nan)
    pixel = 2 * reach * r0 / MESH
    depth = surface.depth(r, theta) if surface else np.sqrt(1 - r**2)
    stretch = STRETCH * 0.3 / r0
    return Relief(title, stretch * depth / pixel, marked=np.abs(r - r0) < pixel, lying=True)


def _pictures(surface: Impostor) -> tuple[list[Panel], str]:
    """Its grey and two-tone images, and how the second differs from the sphere's."""
    grey = surface.image(R, THETA)
    white, disc = grey >= surface.threshold, surface.r0 >= R
    panels: list[Panel] = [Picture("Grey", grey), Picture("Two-tone", white)]
    return panels, f"{differing(white, disc, np.isfinite(R))} from the sphere's two-tone image"


def _wire(surface: Impostor) -> Array:
    return surface.alpha(np.full_like(LAP, surface.r0), LAP)


def family() -> Demo:
    """The family f(r) = r^q, beside the sphere."""

    def draw(q: int, r0: float) -> View:
        surface = power_family(q, r0)
        pictures, verdict = _pictures(surface)
        text = f"{verdict}. The orange curve rises and falls by {np.ptp(_wire(surface)):.3f}."
        return View([*pictures, _cap("Sphere", r0), _cap(f"q = {q}", r0, surface)], text)

    alt = "A star-shaped grey image, a plain white disc, and a sphere's cap beside a cap with a wavy rim"
    return Demo(draw, alt, q=slider("Power q", 2, 10, 6), r0=_r0_slider())


def figure_2() -> Demo:
    """The top row of the paper's Fig. 2: four surfaces, and their curves in 3D."""
    axes = Axes("x", "y and height, seen at a slant", (-0.55, 0.55), (-0.2, 0.65))

    def draw(r0: float) -> View:
        surfaces = {q: power_family(q, r0) for q in FIG_2}
        x, floor = r0 * np.cos(LAP), 0.3 * r0 * np.sin(LAP)
        lines = [Line(x, floor, "sphere", BLUE)]
        lines += [Line(x, floor + 2 * _wire(surfaces[q]), f"q = {q}", colour) for q, colour in FIG_2.items()]
        caps = [_cap("Sphere", r0), *(_cap(f"q = {q}", r0, surface) for q, surface in surfaces.items())]
        heights = ", ".join(f"{np.ptp(_wire(surface)):.3f}" for surface in surfaces.values())
        text = f"Seen from above, all four curves are one circle. Their waves are 0, {heights} high."
        return View([Plot("The four curves in 3D", axes, lines), *caps], text)

    return Demo(
        draw, "One level ring and three wavy ones, and the four surfaces they lie on", r0=_r0_slider()
    )


def show_surface(f: Callable[[Array], Array], r0: float = 0.3) -> None:
    """Draw the surface that Eq. 14 makes from your own f(r)."""
    surface = Winding(r0, f)
    pictures, verdict = _pictures(surface)
    show(
        [_cap("Near the cap", r0, surface), *pictures], "Your surface, its grey image and its two-tone image"
    )
    print(f"c = {surface.c:.3f}, k = {surface.k:.1f}; {verdict}")


def _level_points(q: int, r0: float) -> tuple[Array, Array]:
    """Radii of the saddles and of the new peaks: the roots of g = 2h."""
    r = 1 - np.geomspace(0.9999, 1e-9, 40_000)
    roots = r[1:][np.diff(sphere_slope(r) > 2 * sphere_slope(r0) * (r / r0) ** (q - 1))]
    return roots[roots < r0], roots[roots > r0]


def winding() -> Demo:
    """Count the turns of the gradient round a circle, and the level points inside it."""
    axes = Axes("slope in x", "slope in y", (-1.6, 1.6), (-1.6, 1.6), square=True)
    level = {q: _level_points(q, 0.3) for q in (2, 3)}

    def draw(q: int, radius: float) -> View:
        surface, angles = power_family(q), 2 * np.pi * np.arange(q) / q
        saddles, tops = (np.outer(radii, np.exp(1j * angles)).ravel() for radii in level[q])
        saddles, tops = (np.zeros(1), tops) if q == 2 else (saddles, np.append(tops, 0))
        outward, around = surface.gradient(np.full_like(LAP, radius), LAP)
        slopes = (outward + 1j * around) * np.exp(1j * LAP)
        slopes *= 1.5 / np.abs(slopes).max()

        def marks(points: Array, colour: str, size: float) -> Points:
            return Points(
                SIZE / 2 * np.column_stack([1 + points.real, 1 - points.imag]) + 7.5, colour, radius=size
            )

        points = [marks(radius * np.exp(1j * LAP), ORANGE, 1), marks(saddles, PINK, 4), marks(tops, BLUE, 4)]
        lines = [Line(slopes.real, slopes.imag, "tip of ∇z′", ORANGE), Line([0], [0], "level", GREY, "o")]
        panels = [
            Picture("Peaks in blue, saddles in pink", np.pad(surface.image(R, THETA), 8), points=points),
            Plot("The gradient on one lap, rescaled", axes, lines),
        ]
        inside = [int((np.abs(found) < radius).sum()) for found in (tops, saddles)]
        text = f"The gradient winds {winding_number(surface, radius):+d} times."
        return View(panels, f"{text} Inside the circle, peaks − saddles = {inside[0]} − {inside[1]}.")

    return Demo(
        draw,
        "A grey image with its level points marked, and the loop that the gradient traces round zero",
        q=slider("Power q", 2, 3, 3),
        radius=slider("Radius of the circle", 0.035, 0.995, 0.415, 0.02),
    )


def swinging() -> Demo:
    """The family without new maxima, within the range where it works."""
    axes = Axes("angle round the curve, degrees", "α, in thousandths", (0, 360), (-18, 18))

    def draw(swing: float, lobes: int) -> View:
        surface = Swinging(0.3, swing, lobes)
        pictures, verdict = _pictures(surface)
        pictures[0] = side_view("Lit from the side", SIZE / 2 * surface.depth(R, THETA), degrees=0)
        wire = Plot(
            "The curve is not level", axes, [Line(np.degrees(LAP), 1000 * _wire(surface), colour=ORANGE)]
        )
        return View(
            [*pictures, wire], f"{verdict}. The gradient winds {winding_number(surface, 0.3):+d} times."
        )

    return Demo(
        draw,
        "A gently rippled sphere, a plain white disc, and the wavy height of its curve",
        swing=slider("Swing a", 0.1, 0.5, 0.5, 0.05),
        lobes=slider("Lobes m", 3, 8, 6),
    )
