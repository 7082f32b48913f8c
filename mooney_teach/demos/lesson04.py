"""Lesson 04: ambiguity on the transition curve."""

import numpy as np

from ..ambiguity.curve import alpha_along, reflect
from ..ambiguity.sphere import polar_grid, sphere_slope
from ..arrays import Array
from ..display.controls import slider
from ..display.demo import Demo, View
from ..display.pictures import GREEN, GREY, ORANGE, PINK, Picture
from ..display.plots import Axes, Line, Plot, arrows, through
from ..display.surfaces import Relief
from ..shading import render

R0 = 0.5
ROUND = np.linspace(0, 2 * np.pi, 721)


def _toward(angle: Array | float) -> Array:
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def mirror() -> Demo:
    """Eq. 7 as a reflection of the gradient."""
    axes = Axes("slope in x", "slope in y", (-1.3, 1.3), (-1.3, 1.3), square=True)

    def draw(t_degrees: int, uphill: int) -> View:
        t, old = _toward(np.radians(t_degrees)), _toward(np.radians(uphill))
        new = reflect(old, t)
        lines = [
            through(_toward(ROUND), colour="#cccccc"),
            through(np.outer([-3, 3], [-t[1], t[0]]), "mirror", GREY, "--"),
            through(np.outer([0, 1.3], t), "t", GREEN, ":"),
            arrows(old, new - old, "∇α", PINK, 1.5),
            arrows([0, 0], old, "∇z", width=3.5),
            arrows([0, 0], new, "∇z′", ORANGE),
        ]
        text = f"z_t = {old @ t + 1e-9:.2f}, so α_t = {(new - old) @ t + 1e-9:.2f}."
        text += f" Lengths: |∇z| = {np.hypot(*old):.2f} and |∇z′| = {np.hypot(*new):.2f}."
        return View([Plot("The two gradients at one point", axes, lines)], text)

    return Demo(
        draw,
        "Two arrows of equal length, each the other's image in a dashed mirror line",
        t_degrees=slider("Direction of t, degrees", 0, 180, 15, 5),
        uphill=slider("Direction of ∇z, degrees", -90, 90, 55, 5),
    )


def closing() -> Demo:
    """Choose directions round a sphere's transition curve, and see whether Eq. 8 closes."""
    plan = Axes("x", "y", (-0.95, 0.95), (-0.95, 0.95), square=True)
    outward = _toward(ROUND)
    points, slopes = R0 * outward, -sphere_slope(R0) * outward

    def draw(start: int, half_turns: float, wobble: int) -> View:
        phi = np.radians(start + wobble * np.sin(3 * ROUND)) + half_turns * ROUND / 2
        t = _toward(ROUND + phi)
        alpha, some = alpha_along(points, slopes, t), np.s_[:-1:30]
        ticks = (points[some, None] + np.array([[-0.07], [0.07], [np.nan]]) * t[some, None]).reshape(-1, 2)
        field = [
            through(points, colour="#cccccc"),
            arrows(points[some], 0.55 * reflect(slopes, t)[some], "∇z′", ORANGE, 1.4),
            through(ticks, "line of t", GREEN),
        ]
        gap = [Line([0, 360], [0, 0], colour=GREY, style=":"), Line(np.degrees(ROUND), alpha, colour=ORANGE)]
        reach = 0.5 if np.abs(alpha).max() < 0.5 else 2
        heights = Axes("angle round the curve, degrees", "α", (0, 360), (-reach, reach))
        text = f"α comes back to {round(alpha[-1], 2) + 0:.2f}"
        if abs(alpha[-1]) > 1e-4:
            text += (
                ", not quite 0: the surface would tear."
                if abs(alpha[-1]) < 0.005
                else ": the surface would tear."
            )
        elif half_turns % 1:
            text += ", but t does not come back to its own line: the surface would have a crease."
        elif np.ptp(alpha) < 1e-4:
            text += ", and never leaves it: this is the same level circle."
        else:
            text += ", and t to its own line: this is another shape for the curve."
        return View(
            [Plot("Round the curve", plan, field), Plot("Change of height, by Eq. 8", heights, gap)], text
        )

    return Demo(
        draw,
        "Direction marks round a circle, and a graph of height that waves and returns to zero",
        start=slider("φ at the start, degrees", -90, 90, 0, 5),
        half_turns=slider("Half-turns of φ in one lap", -4, 4, -3, 0.25),
        wobble=slider("Wobble of φ, degrees", 0, 60, 0, 5),
    )


def switching() -> Demo:
    """In a grey image, changing from one branch of Eq. 5 to the other leaves a crease, except where level."""
    x = np.linspace(-2, 2, 401)
    ground = 0.8 * np.exp(-2 * x**2)
    profile, shading = (
        Axes("x", "height", (-2, 2), (-0.9, 1.7)),
        Axes("x", "brightness", (-2, 2), (0.6, 1.05)),
    )

    def draw(where: float) -> View:
        slope = -4 * x * ground
        other = np.where(x < where, ground, 2 * np.interp(where, x, ground) - ground)
        other_slope = np.where(x < where, slope, -slope)

        def pair(old: Array, new: Array) -> list[Line]:
            return [
                Line(x, old, "z", width=6),
                Line(x, new, "z′", ORANGE),
                Line([where] * 2, [-1, 2], "", GREY, ":"),
            ]

        images = pair(1 / np.hypot(1, slope), 1 / np.hypot(1, other_slope))
        jump = 2 * abs(np.interp(where, x, slope))
        text = f"The slope jumps by {jump:.2f} at the switch: {'a crease' if jump > 0.005 else 'no crease'}."
        return View(
            [Plot("Two profiles", profile, pair(ground, other)), Plot("One image", shading, images)], text
        )

    alt = "A hill, a copy that is flipped beyond one point, and their identical brightness curves"
    return Demo(draw, alt, where=slider("Switch branch at x", -1, 1, -0.5, 0.1))


def grey_twins() -> Demo:
    """A bowl, a cap and a saddle with one grey image."""
    r, theta = polar_grid(90)

    def draw(turn: int, steepness: float) -> View:
        bowl = 24 * steepness * r**2
        saddle = bowl * np.cos(2 * (theta - np.radians(turn)))
        shapes = {"Bowl": bowl, "Cap": -bowl, "Saddle": saddle}
        gap = max(np.abs(render(depth) - render(bowl))[r < 0.95].max() for depth in shapes.values())
        panels = [Relief(name, depth, lying=True) for name, depth in shapes.items()]
        text = f"Under frontal light their images differ by at most {gap:.3f}. The 3D view is side-lit."
        return View([Picture("The image of each", render(saddle)), *panels], text)

    return Demo(
        draw,
        "One round grey image, and a bowl, a cap and a saddle that all give it",
        turn=slider("Turn the saddle, degrees", 0, 165, 30, 15),
        steepness=slider("Slope at the rim", 0.4, 1.6, 1.2, 0.2),
    )
