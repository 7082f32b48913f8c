"""Test cases: pictures of faces whose true shape and light we know."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Array, Mask
from ..faces import MASK, Face, held_out_faces, mooney
from ..shading import angular_error, light_from, normals
from .methods import reconstruct
from .result import Reconstruction

KINDS = {"clay": Face.clay, "textured": Face.textured, "photo": Face.photo}


@dataclass(frozen=True, eq=False)
class Case:
    """A `face` under a `light` (3,), pictured in one of the KINDS, with a share `black` cut to black."""

    face: Face
    light: Array
    kind: str = "clay"
    black: float = 0.45

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise ValueError(f"kind must be one of {', '.join(KINDS)}, not {self.kind!r}")

    @cached_property
    def grey(self) -> Array:
        """The grey image (160, 128)."""
        return KINDS[self.kind](self.face, self.light)

    @cached_property
    def white(self) -> Mask:
        """The two-tone image (160, 128)."""
        return mooney(self.grey, self.black)

    def solve(
        self, method: str, grey: bool = False, shift: Sequence[float] = (0, 0), **options: Any
    ) -> Reconstruction:
        """Reconstruct, with landmarks moved by `shift` (x, y). As in the paper, only CSH gets the light."""
        options.setdefault("light", self.light if method == "csh" else None)
        return reconstruct(self.grey if grey else self.white, self.face.landmarks + shift, method, **options)

    def error(self, result: Reconstruction) -> float:
        """Mean angle in degrees between a result's normals and the true ones."""
        return angular_error(result.normals_in_image(), normals(self.face.depth), MASK)


def make_cases(kind: str = "clay", faces: Sequence[Face] | None = None, seed: int = 0) -> list[Case]:
    """A case for each face (by default the held-out ones), lit from 20-50° to a side and 0-30° up."""
    rng, faces = np.random.default_rng(seed), held_out_faces() if faces is None else faces
    lights = [
        light_from((-1) ** number * rng.uniform(20, 50), rng.uniform(0, 30)) for number in range(len(faces))
    ]
    return [Case(face, light, kind) for face, light in zip(faces, lights)]


def difference(first: Reconstruction, second: Reconstruction) -> float:
    """Mean angle in degrees between the normals of two results, in the face frame."""
    return angular_error(normals(first.depth), normals(second.depth))
