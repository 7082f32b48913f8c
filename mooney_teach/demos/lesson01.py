"""Lesson 01: seeing Mooney faces."""

from dataclasses import dataclass, field
from functools import cache

import numpy as np
from scipy import ndimage

from ..arrays import Array, Mask
from ..display.controls import choice, light_side, slider, switch
from ..display.demo import Demo, View
from ..display.pictures import Picture
from ..display.plots import Axes, Line, Plot, intervals
from ..display.surfaces import Relief
from ..faces import SHAPE, Portrait, held_out_faces, mooney, portrait
from ..faces.scramble import scrambled
from ..images import two_tone
from ..shading import light_from
from ..tables import wilson_interval
from ..topdown import reconstruct
from .common import black_share, degrees_apart, portrait_menu

TRIALS_EACH = 12  # for each of face or scrambled, upright or inverted
FLASH = 150  # milliseconds
CROSS = np.zeros(SHAPE)
CROSS[79:81, 56:72] = CROSS[72:88, 63:65] = 1


def guess() -> Demo:
    """Two-tone puzzles that fade into the grey pictures they came from."""
    faces = held_out_faces()

    def puzzle(grey: Array, white: float, blur: float) -> tuple[Array, Mask]:
        return grey, two_tone(grey, float(np.quantile(grey, 1 - white)), blur)

    puzzles = {
        "A": puzzle(ndimage.rotate(faces[3].photo(light_from(-65, 30)), 25, order=1), 0.14, 1.6),
        "B": puzzle(portrait("hopper").image, 0.3, 3),
        "C": puzzle(ndimage.rotate(faces[6].photo(light_from(20, -55)), -30, order=1), 0.13, 1.6),
        "D": puzzle(portrait("collins").image, 0.3, 1.6),
    }

    def draw(pictures: tuple[Array, Mask], reveal: int) -> View:
        grey, white = pictures
        mixture = white + (grey - white) * reveal / 100
        advice = (
            "Now slide back to 0. Can you stop seeing it?" if reveal else "What is it? Decide, then reveal."
        )
        return View(
            [Picture(f"{reveal}% revealed", mixture)], f"{white.mean():.0%} of the puzzle is white. {advice}"
        )

    alt = "White blobs on black, which fade into a grey picture of a face"
    return Demo(draw, alt, pictures=choice("Puzzle", puzzles), reveal=slider("Reveal, %", 0, 100, 0, 10))


def maker() -> Demo:
    """Light, blur and threshold a face, then turn it over or swap its tones."""
    face = held_out_faces()[1]

    def draw(threshold: float, blur: float, side: int, trick: str) -> View:
        photo = face.photo(light_from(side, 20))
        white = two_tone(photo, threshold, blur)
        tricked = white[::-1, ::-1] if "upside" in trick else white
        tricked = ~tricked if "negative" in trick else tricked
        panels = [Picture("Grey", photo), Picture("Two-tone", white), Picture(trick.capitalize(), tricked)]
        patches = ndimage.label(white)[1]
        return View(
            panels, f"{white[face.mask].mean():.0%} of the face is white. Separate white patches: {patches}."
        )

    return Demo(
        draw,
        "A face in grey, in two tones, and upside down or negative",
        threshold=slider("Threshold", 0.3, 0.7, 0.6, 0.02),
        blur=slider("Blur, pixels", 0, 4, 1, 0.5),
        side=light_side(45),
        trick=choice("Third picture", ["upside down", "negative", "upside down and negative"]),
    )


@dataclass
class Experiment:
    """Face or scrambled? Each trial is (is it a face, is it upright), in shuffled order."""

    rng: np.random.Generator
    trials: list[tuple[bool, bool]] = field(default_factory=list)
    answers: list[bool] = field(default_factory=list)
    picture: Array = field(default_factory=lambda: CROSS)

    @property
    def running(self) -> bool:
        """Whether a trial is waiting for its answer."""
        return len(self.answers) < len(self.trials)

    def start(self) -> None:
        """Begin again, with a new order and new pictures."""
        kinds = [(is_face, upright) for is_face in (True, False) for upright in (True, False)] * TRIALS_EACH
        self.trials, self.answers = [kinds[index] for index in self.rng.permutation(len(kinds))], []
        self._next_picture()

    def answer(self, saw_face: bool) -> None:
        """Record one answer, and move on."""
        if self.running:
            self.answers.append(saw_face)
            self._next_picture()

    def score(self, upright: bool) -> tuple[int, int]:
        """Right answers, and all answers, for upright or for inverted pictures."""
        marks = [said == is_face for (is_face, up), said in zip(self.trials, self.answers) if up == upright]
        return sum(marks), len(marks)

    def _next_picture(self) -> None:
        self.picture = CROSS
        if self.running:
            rng, (is_face, upright) = self.rng, self.trials[len(self.answers)]
            face = held_out_faces()[rng.integers(len(held_out_faces()))]
            photo = face.photo(light_from(rng.choice([-1, 1]) * rng.uniform(35, 70), rng.uniform(0, 45)))
            photo = ndimage.gaussian_filter(photo if is_face else scrambled(photo, rng), 2.2)
            tilt = rng.uniform(-25, 25) + 180 * (not upright)
            self.picture = ndimage.rotate(
                1.0 * mooney(photo, rng.uniform(0.5, 0.68)), tilt, reshape=False, order=1
            )


def experiment(seed: int | None = None) -> Demo:
    """A two-minute experiment on yourself. Give a `seed` for the same trials on every machine."""
    state = Experiment(np.random.default_rng(seed))
    axes = Axes("", "your accuracy, %", (-0.6, 1.6), (0, 104), names=("upright", "upside down"))

    def draw() -> View:
        lines = [Line([-1, 2], [50, 50], "guessing", "grey", ":")]
        text = f"Press Start. Each of the {4 * TRIALS_EACH} pictures flashes once."
        if state.running:
            text = f"Picture {len(state.answers) + 1} of {len(state.trials)}: face or scrambled?"
        elif state.answers:
            scores = [state.score(upright) for upright in (True, False)]
            low, high = 100 * np.transpose([wilson_interval(*score) for score in scores])
            accuracy = [100 * right / count for right, count in scores]
            lines += [
                intervals([0, 1], low, high),
                Line([0, 1], accuracy, "you, with 95% interval", style="o"),
            ]
            text = "Upright: {} of {} right. Upside down: {} of {} right.".format(*scores[0], *scores[1])
        return View([Picture("Watch here", state.picture), Plot("Results, at the end", axes, lines)], text)

    buttons = {
        "Start": lambda _: state.start(),
        "Face": lambda _: state.answer(True),
        "Scrambled": lambda _: state.answer(False),
    }
    demo = Demo(draw, "A dark screen for flashed pictures, and a plot of your accuracy", buttons=buttons)
    demo.board.flash = FLASH
    return demo


def lift() -> Demo:
    """A real photograph, thresholded and lifted into 3D beside the reference that it started from."""
    solve = cache(lambda photo, black: reconstruct(photo.mooney(black / 100), photo.landmarks, method="kb"))

    def draw(photo: Portrait, black: int, painted: bool) -> View:
        result = solve(photo, black)
        paint = 0.15 + 0.85 * result.observation.image if painted else None
        panels = [
            Picture("What the method saw", photo.mooney(black / 100)),
            Relief("Reference: someone else", result.prior.depth),
            Relief("Result", result.depth, paint),
        ]
        moved = degrees_apart(result.depth, result.prior.depth)
        return View(
            panels, f"The image turned the surface by {moved:.0f}° on average. Drag the faces to turn them."
        )

    return Demo(
        draw,
        "A two-tone portrait, a 3D reference face, and the 3D face recovered from the portrait",
        photo=portrait_menu(),
        black=black_share(40),
        painted=switch("Paint the image on the result"),
    )
