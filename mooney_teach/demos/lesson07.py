"""Lesson 07: one reference face."""

from functools import lru_cache

import numpy as np
from scipy import ndimage

from ..arrays import Array
from ..display.controls import light_side, slider, steps, switch
from ..display.demo import Demo, View
from ..display.pictures import BLUE, ORANGE, Picture, Points, Scale
from ..display.surfaces import Relief, clay, painted, side_view
from ..faces import MASK, Alignment, Face, portrait, reference_face, unmask
from ..shading import light_from, render
from ..topdown import kb, observe
from ..topdown.cases import Case
from .common import degrees_apart, reference_menu

CHIN = np.outer([0, 0, 0, 0, 1], [1, 0])
CHANGE = Scale(-0.3, 0.3, colours="RdBu_r")


def alignment() -> Demo:
    """Turn a photograph, misplace a landmark, and see what reaches the face frame."""
    photo, reference = portrait("collins"), reference_face()
    padded = np.pad(photo.image, ((20, 20), (37, 37)))
    centre = complex(*np.subtract(padded.shape[::-1], 1)) / 2

    def draw(degrees: int, slip: int) -> View:
        turn = np.exp(1j * np.radians(degrees))
        image = ndimage.rotate(padded, -degrees, reshape=False, order=1)
        landmarks = Alignment(turn, centre * (1 - turn)).to_image(photo.landmarks + [37, 20] + slip * CHIN)
        fit = Alignment.fit(landmarks, reference.landmarks)
        moved = fit.to_frame(landmarks)
        marks = [Points(reference.landmarks, BLUE, radius=7), Points(moved, ORANGE, radius=4)]
        panels = [
            Picture("Photograph", image, points=[Points(landmarks, radius=4)]),
            Picture("In the face frame", fit.pull(image), points=marks),
            Picture("Reference, in blue", reference.photo(), points=marks[:1]),
        ]
        text = f"Scale {fit.scale:.2f}, turn {np.angle(fit.factor, deg=True):.0f}° clockwise."
        gap = np.linalg.norm(moved - reference.landmarks, axis=1).mean()
        return View(panels, f"{text} The landmarks miss the reference's by {gap:.1f} pixels on average.")

    return Demo(
        draw,
        "A tilted portrait with five landmarks, the same face set upright, and the reference face",
        degrees=slider("Turn the photograph, degrees", -90, 90, 25, 5),
        slip=slider("Misplace the chin, pixels", -20, 20, 0, 2),
    )


def harmonics() -> Demo:
    """What first-order harmonic lighting captures, and what it misses."""
    depth = reference_face().depth
    basis = kb.harmonics(depth)

    def draw(side: int, second: bool, shadows: bool) -> View:
        lights = [light_from(side, 10), light_from(-60, 40)][: 1 + second]
        image = np.mean([render(depth, light, shadows=shadows)[MASK] for light in lights], axis=0)
        lighting = np.linalg.lstsq(basis, image)[0]
        miss = basis @ lighting - image
        panels = [
            Picture("True image", unmask(image)),
            Picture("Best four numbers", unmask(basis @ lighting)),
            Picture("Fit minus truth", unmask(miss), CHANGE),
        ]
        numbers = ", ".join(f"{round(value, 2) + 0:.2f}" for value in lighting)
        return View(panels, f"l = ({numbers}) explains {1 - miss.var() / image.var():.1%} of the variance.")

    return Demo(
        draw,
        "A side-lit clay face, its smooth four-number approximation, and their difference",
        side=light_side(60, 85),
        second=switch("Add a second light"),
        shadows=switch("Cast shadows"),
    )


def weights(case: Case) -> Demo:
    """The depth step, with its reference and weights open to change."""

    def draw(reference: Face, stiffness: float, curve: float, grey: bool) -> View:
        observation = observe(case.grey if grey else case.white, case.face.landmarks, reference.landmarks)
        lighting = kb.fit_lighting(observation, reference)
        depth = kb.fit_depth(observation, reference, lighting, kb.Weights(depth=stiffness, curve=curve))
        start = unmask(reference.depth[MASK])
        panels = [
            Picture("Input", observation.image),
            Picture("Reference", clay(start)),
            Picture("Result, lit from the left", clay(depth)),
            side_view("Result, turned", depth),
        ]
        text = f"The normals moved {degrees_apart(depth, start):.1f}° from the reference."
        return View(panels, text + " A grey image has no transition curve to weight." * grey)

    return Demo(
        draw,
        "A two-tone face, the reference face, and two views of the reference bent toward the image",
        reference=reference_menu(),
        stiffness=steps("Stiffness λ₁", [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100], 1),
        curve=steps("Extra weight on the curve", [0, 1, 3, 10, 30, 100], 10),
        grey=switch("Use the grey image"),
    )


def relight() -> Demo:
    """Shape alone and with its albedo, under a new light."""
    photo, reference = portrait("collins"), reference_face()

    @lru_cache(maxsize=16)
    def solve(stiffness: float, grey: bool) -> tuple[Array, Array, Array]:
        observation = observe(photo.image if grey else photo.mooney(), photo.landmarks, reference.landmarks)
        lighting, chosen = kb.fit_lighting(observation, reference), kb.Weights(albedo=stiffness)
        depth = kb.fit_depth(observation, reference, lighting, chosen)
        return observation.image, depth, kb.fit_albedo(observation, reference, lighting, depth, chosen)

    def draw(side: int, stiffness: float, grey: bool) -> View:
        image, depth, albedo = solve(stiffness, grey)
        light, paint = light_from(side, 15), albedo / np.nanpercentile(albedo, 98)
        panels = [
            Picture("Input", image),
            Picture("Albedo", paint),
            Relief("Shape alone", depth, clay(depth, light)),
            Relief("With albedo", depth, painted(depth, albedo, light)),
        ]
        change = np.mean(np.abs(albedo - reference.texture)[MASK]) / reference.texture[MASK].mean()
        return View(
            panels, f"Lit from {side}°. The albedo differs from the reference's by {change:.0%} on average."
        )

    return Demo(
        draw,
        "A portrait, its recovered albedo, and its 3D shape without and with that albedo",
        side=light_side(20),
        stiffness=steps("Stiffness of albedo λ₂", [0.003, 0.03, 0.3, 3, 30, 300], 0.03),
        grey=switch("Use the grey image", True),
    )
