"""Lesson 01's puzzles, which are kept here so that prediction a cell gives none away."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import ndimage

from ..display import Picture
from ..heads.pose import Pose
from ..heads.result import WholeHead
from ..heads.simulator.stimuli import Stimulus
from ..pictures.cutting import cut
from ..support.arrays import Array, Mask
from ..surfaces.shading import angle_between, angular_error, light_from, unit

HEADS = {
    "A": Stimulus(7, Pose(-50, -10, -26), 30, 20, smile=0.5, black=0.68, size=400),
    "B": Stimulus(21, Pose(38, 8, -24), 85, 30, smile=0.9, black=0.75, size=400),
    "C": Stimulus(9, Pose(60, 10, 28), 110, 40, smile=0.3, black=0.76, size=400),
    "D": Stimulus(3, Pose(-35, 22, 25), -90, 45, black=0.76, size=400),
}


@dataclass(frozen=True, eq=False)
class Puzzle:
    """A simulated head: `grey`, `white` and `face` are (S, S), and its true `normals` (S, S, 3)."""

    grey: Array
    white: Mask
    face: Mask
    normals: Array


@cache
def puzzle(letter: str) -> Puzzle:
    """One of the HEADS: tilted, hard lit, and mostly in shadow."""
    head, crop = HEADS[letter], np.s_[40:-40, 40:-40]
    grey, face = head.grey()[crop], head.scene.face[crop]
    blurred = ndimage.gaussian_filter(grey, 3.5)
    return Puzzle(grey, cut(blurred, blurred[face], head.black), face, unit(head.scene.normals[crop]))


def beside_the_truth(result: WholeHead, truth: Puzzle) -> tuple[list[Picture], float, float]:
    """Pictures of a puzzle's face and of a result, then the errors of its first guess and its fit."""
    start, found = result.prior.normals_in_image(), result.normals_in_image()
    face = truth.face & np.isfinite(start + found).all(axis=-1)
    box = ndimage.find_objects(face.astype(int))[0]
    faces = {"The true face": truth.normals, "The fitted one": found}
    clay = {name: 0.1 + 0.8 * (normals @ light_from(-15, 35)).clip(0) for name, normals in faces.items()}
    panels = [Picture(name, np.where(face, grey, np.nan)[box]) for name, grey in clay.items()]
    angles = angle_between(found, truth.normals)
    panels.append(Picture("Its error", np.where(face, angles, np.nan)[box], "magma", (0, 60), "°"))
    return panels, angular_error(start, truth.normals, face), angular_error(found, truth.normals, face)
