"""Lesson 10: one bit is an inequality."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..display.controls import Player, choice, slider, steps, switch
from ..display.demo import Demo, View
from ..display.pictures import BLUE, ERROR_SCALE, ORANGE, RED, SKY, Picture, Points
from ..display.plots import Axes, Line, Plot
from ..display.surfaces import Relief, side_view
from ..faces import MASK, held_out_faces, unmask
from ..faces.space import face_space
from ..shading import angle_between, light_from, normals
from ..threads import one_thread
from ..topdown import METHOD_NAMES, METHODS, Reconstruction, bayes
from ..topdown.cases import Case
from .common import degrees_apart, differing, numbered


def feasible_lights() -> Demo:
    """The lights that agree with the first few pixels of a two-tone image."""
    true, counts = (30, 15), [2**power for power in range(1, 11)]
    face, other = held_out_faces()[2], held_out_faces()[7]
    white = Case(face, light_from(*true)).white
    chosen = np.random.default_rng(1).permutation(np.argwhere(MASK))[: counts[-1]]
    is_white = white[tuple(chosen.T)]
    sides, ups = (angles.ravel() for angles in np.meshgrid(np.arange(-90, 91, 3), np.arange(-60, 76, 3)))
    axes = Axes("light, degrees to the right", "degrees up", (-90, 90), (-60, 75))

    def fits(depth: Array) -> dict[int, Array]:
        """Some threshold works if every white pixel is brighter than every black one, and than 0."""
        brightness = np.matmul(normals(depth)[tuple(chosen.T)], light_from(sides, ups), dtype=np.float32)
        return {
            count: brightness[:count][is_white[:count]].min(axis=0, initial=2)
            > brightness[:count][~is_white[:count]].max(axis=0, initial=0)
            for count in counts
        }

    def draw(count: int, allowed: dict[int, Array]) -> View:
        dots = [
            Points(chosen[:count][is_white[:count] == tone, ::-1], colour, radius=4 if count < 100 else 2)
            for tone, colour in ((True, BLUE), (False, SKY))
        ]
        region = Line(sides[allowed[count]], ups[allowed[count]], "still possible", colour=SKY, style=".")
        lines = [region, Line([true[0]], [true[1]], "true light", ORANGE, "o")]
        panels = [Picture("The pixels used", white, points=dots), Plot("Lights that fit them", axes, lines)]
        return View(
            panels, f"After {count} pixels, {allowed[count].sum():,} of {len(sides):,} trial lights remain."
        )

    return Demo(
        draw,
        "A two-tone face with a few pixels marked, and a patch of possible lights round the true one",
        count=steps("Pixels", counts, 16),
        allowed=choice(
            "Assume the shape of", {"the right person": fits(face.depth), "someone else": fits(other.depth)}
        ),
    )


def _redrawn(result: Reconstruction, depth: Array, title: str) -> tuple[Picture, str]:
    """The two-tone image that a shape gives, with its disagreements with the input in red."""
    seen, white, drawn = result.observation.seen, result.observation.image > 0.5, result.redrawn(depth)
    return Picture(title, drawn, tints=[(seen & (drawn != white), RED)]), differing(drawn, white, seen)


def iterations(case: Case) -> Demo:
    """The Bayesian search, step by step."""
    with one_thread():
        final = case.solve("bayes")
        path = [
            replace(final, depth=face_space().depth(estimate.shape), estimate=estimate)
            for estimate in bayes.search(final.observation)
        ]
    truth = normals(case.face.depth)

    def draw(number: int) -> View:
        result = path[number]
        picture, count = _redrawn(result, result.depth, "Redrawn; red is wrong")
        panels = [
            picture,
            side_view("Estimate", result.depth),
            side_view("Truth", unmask(case.face.depth[MASK])),
            Picture("Error", angle_between(normals(result.depth), truth), ERROR_SCALE),
        ]
        light = angle_between(result.posterior.light, case.light)
        error = degrees_apart(result.depth, case.face.depth)
        return View(panels, f"{count}. The light is off by {light:.0f}°, and the shape by {error:.1f}°.")

    number = slider("Iteration", 0, len(path) - 1, 0)
    alt = "A redrawn two-tone face with wrong pixels in red, the estimate, the truth and an error map"
    return Demo(draw, alt, number=number, extras=[Player(number, pause=700)])


def samples(result: Reconstruction, count: int = 6) -> Demo:
    """Faces drawn from the posterior, with the two-tone image that each gives."""
    depths = result.samples(count + 1)

    def draw(number: int) -> View:
        first, other = depths[0], depths[number]
        pictures = [
            _redrawn(result, depth, title)[0]
            for depth, title in ((first, "Sample 0"), (other, f"Sample {number}"))
        ]
        text = f"Their normals are {degrees_apart(first, other):.0f}° apart. Between their two-tone images, "
        text += f"{differing(result.redrawn(first), result.redrawn(other), MASK)}."
        return View([*pictures, Relief("Sample 0", first), Relief(f"Sample {number}", other)], text)

    alt = "Two nearly identical two-tone images, and the two different 3D faces that give them"
    return Demo(draw, alt, number=slider("Other sample", 1, count, 1))


def three_methods(cases: Sequence[Case]) -> Demo:
    """All three methods beside the truth."""
    solved: dict[Case, dict[str, Reconstruction]] = {}
    errors: dict[str, float] = {}

    def solve(case: Case, methods: Iterable[str]) -> None:
        results = {METHOD_NAMES[method]: case.solve(method) for method in methods}
        solved.clear()
        solved[case] = results
        errors.update({name: case.error(result) for name, result in results.items()})

    def draw(case: Case, as_errors: bool) -> View:
        truth = unmask(case.face.depth[MASK])
        panels = [Picture("Input", case.white), side_view("Truth", truth)]
        if case not in solved:
            return View(panels, f"Press Solve to see the three {'error maps' if as_errors else 'shapes'}.")
        for name, result in solved[case].items():
            error = angle_between(normals(result.depth), normals(truth))
            panels.append(Picture(name, error, ERROR_SCALE) if as_errors else side_view(name, result.depth))
        return View(
            panels,
            "Error against truth: "
            + ", ".join(f"{name} {error:.1f}°" for name, error in errors.items())
            + ".",
        )

    solve(cases[2], METHODS)
    return Demo(
        draw,
        "A two-tone face, its true shape, and the shapes that KB, CSH and Bayes recover",
        buttons={"Solve": lambda demo: solve(demo.values["case"], demo.board.progress(METHODS))},
        case=numbered("Face", cases, start=2),
        as_errors=switch("Show error maps"),
    )
