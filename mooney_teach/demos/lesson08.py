"""Lesson 08: a statistical model."""

from functools import lru_cache

import ipywidgets as widgets
import numpy as np

from ..arrays import Array
from ..display.board import progress_bar
from ..display.controls import light_side, slider, switch
from ..display.demo import Demo, View
from ..display.pictures import GREY, ORANGE, Picture, Scale
from ..display.plots import Axes, Line, Plot
from ..display.surfaces import Relief, clay, side_view
from ..faces import MASK, training_faces, unmask
from ..shading import light_from
from ..topdown import csh, observe
from ..topdown.cases import Case
from .common import degrees_apart

EXPOSURE = 0.5  # training images have a mean brightness of 1


@lru_cache(maxsize=1)
def _model(*light: float) -> csh.CoupledModel:
    return csh.train(training_faces(), np.array(light))


def _amount(label: str, value: float = 0) -> widgets.ValueWidget:
    return slider(label, -3, 3, value, 0.5)


def eigenfaces(light: Array) -> Demo:
    """Slide along one mode of the images and, separately, one of the shapes."""
    model = _model(*light)

    def draw(number: int, amount: float) -> View:
        spaces, index = (model.images, model.shapes), number - 1
        image, shape = (
            space.mean + amount * space.deviations[index] * space.modes[index] for space in spaces
        )
        shares = [space.deviations[index] ** 2 / np.sum(space.deviations**2) for space in spaces]
        mode = Scale(-0.03, 0.03, colours="RdBu_r")
        panels = [
            Picture("Image mode", unmask(model.images.modes[index]), mode),
            Picture("Mean image + mode", unmask(EXPOSURE * image)),
            Picture("Shape mode", unmask(model.shapes.modes[index]), mode),
            side_view("Mean shape + mode", unmask(shape)),
        ]
        text = f"Mode {number} holds {shares[0]:.1%} of image variance, {shares[1]:.1%} of shape variance."
        return View(panels, text)

    alt = "A mode of the images and a mode of the shapes, each beside the mean face moved along it"
    return Demo(draw, alt, number=slider("Mode", 1, 40, 1), amount=_amount("Standard deviations", 2))


def coupled(light: Array) -> Demo:
    """Three coupled coefficients, each of which moves image and shape together."""
    model = _model(*light)

    def draw(first: float, second: float, third: float) -> View:
        coefficients = np.array([first, second, third])
        image = unmask(model.images.mean + coefficients @ model.image_modes[:3])
        depth, mean = model.depth(coefficients), unmask(model.shapes.mean)
        panels = [
            Picture("Its image", EXPOSURE * image),
            Relief("Mean shape", mean),
            Relief("Its shape", depth),
        ]
        return View(
            panels,
            f"This face is {degrees_apart(depth, mean):.1f}° from the mean.",
        )

    return Demo(
        draw,
        "An image and a 3D shape that the same three numbers control",
        first=_amount("Coupled mode 1", 2),
        second=_amount("Coupled mode 2"),
        third=_amount("Coupled mode 3", -1),
    )


def fitting(case: Case) -> Demo:
    """Fit a face that the model has never seen."""

    def draw(count: int, modes: int, smoothing: float, grey: bool) -> View:
        result = case.solve("csh", grey, faces=training_faces()[:count], modes=modes, smoothing=smoothing)
        panels = [
            Picture("Input", result.observation.image),
            Picture("Result", clay(result.depth)),
            side_view("Result, turned", result.depth),
            side_view("Truth", unmask(case.face.depth[MASK])),
        ]
        errors = (degrees_apart(depth, case.face.depth) for depth in (result.depth, result.prior.depth))
        text = "The result is {:.1f}° from the truth; the mean of these faces is {:.1f}° from it.".format(
            *errors
        )
        return View(panels, f"{count} faces, {min(modes, count - 1)} modes. {text}")

    return Demo(
        draw,
        "A two-tone face, the shape fitted to it from two sides, and the true shape",
        count=slider("Training faces", 5, 77, 77, 4),
        modes=slider("Modes", 1, 76, csh.MODES),
        smoothing=slider("Smoothing, pixels", 0, 4, csh.SMOOTHING, 0.5),
        grey=switch("Use the grey image"),
    )


def wrong_light(case: Case, trained: int = 35) -> Demo:
    """Keep the model, and move the light on the face that it is shown."""
    model, sides = _model(*light_from(trained, 15)), range(-60, 61, 5)
    axes = Axes("light, degrees to the right", "error against truth, degrees", (-62, 62), (0, 30))

    def solve(side: int) -> tuple[Array, Array]:
        observation = observe(case.face.textured(light_from(side, 15)), case.face.landmarks)
        return observation.image, model.depth(csh.fit(model, observation))

    results = {side: solve(side) for side in progress_bar(sides)}
    errors = {side: degrees_apart(depth, case.face.depth) for side, (_, depth) in results.items()}
    mean = degrees_apart(unmask(model.shapes.mean), case.face.depth)

    def draw(side: int) -> View:
        image, depth = results[side]
        lines = [
            Line(sides, list(errors.values()), "CSH"),
            Line([-70, 70], [mean, mean], "mean face", GREY, "--"),
            Line([side], [errors[side]], colour=ORANGE, style="o"),
        ]
        panels = [
            Picture("Input", image),
            side_view("Result", depth),
            Plot(f"Trained at {trained}°", axes, lines),
        ]
        return View(
            panels,
            f"The light is {abs(side - trained)}° from the training light. The error is {errors[side]:.1f}°.",
        )

    alt = "A face lit from the wrong side, its distorted reconstruction, and error against light angle"
    return Demo(draw, alt, side=light_side(-10, 60))
