"""Test cases: pictures of faces whose true shape and light we know."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..faces import MASK, Face, held_out_faces, mooney
from ..faces.reconstruction import Reconstruction
from ..support.arrays import Array, Mask
from ..support.checks import as_choice, as_generator, as_instance, as_light, as_list, as_number
from ..support.threads import one_thread
from ..surfaces.shading import angular_error, light_from, normals
from .frontal import FRONTAL_METHODS, check_options

KINDS = {"clay": Face.clay, "textured": Face.textured, "photo": Face.photo}


@dataclass(frozen=True, eq=False)
class Case:
    """A picture whose true shape and light are known.

    Parameters
    ----------
    face : Face
    light : (3,) array
    kind : {"clay", "textured", "photo"}
        Which of the face's pictures to take.
    black : float
        The share of the face that is cut to black.

    Examples
    --------
    >>> case = Case(held_out_faces()[0], light_from(35, 15))
    >>> case.error(case.solve("bayes")) < 15  # degrees
    True
    """

    face: Face
    light: Array
    kind: str = "clay"
    black: float = 0.45

    def __post_init__(self) -> None:
        as_instance(self.face, "face", Face)
        as_choice(self.kind, "kind", KINDS)
        as_number(self.black, "black", 0, 1)
        object.__setattr__(self, "light", as_light(self.light))

    @cached_property
    def grey(self) -> Array:
        """The grey image (160, 128)."""
        return KINDS[self.kind](self.face, self.light)

    @cached_property
    def white(self) -> Mask:
        """The two-tone image (160, 128)."""
        return mooney(self.grey, self.black)

    @one_thread()
    def solve(self, method: str, grey: bool = False, shift: Sequence[float] = (0, 0), **options: Any) -> Any:
        """Reconstruct by "kb", "csh" or "bayes", with the landmarks moved by `shift` (x, y).

        As in the paper, only CSH gets the light. Nothing checks that the face is at the landmarks.
        """
        method = as_choice(method, "method", FRONTAL_METHODS)
        light = options.pop("light", self.light if method == "csh" else None)
        check_options(method, options)
        image, landmarks = self.grey if grey else self.white, self.face.landmarks + shift
        return FRONTAL_METHODS[method](
            image, landmarks, None if light is None else as_light(light), **options
        )

    def error(self, result: Reconstruction) -> float:
        """Mean angle in degrees between a result's normals and the true ones."""
        return angular_error(result.normals_in_image(), normals(self.face.depth), MASK)


def make_cases(kind: str = "clay", faces: Sequence[Face] | None = None, seed: int = 0) -> list[Case]:
    """A case for each face (by default the held-out ones), lit from 20-50° to a side and 0-30° up.

    Parameters
    ----------
    kind : {"clay", "textured", "photo"}
    faces : sequence of Face, optional
    seed : int
        It fixes the lights.

    Examples
    --------
    >>> make_cases("photo")[0].white.shape
    (160, 128)
    """
    rng, kind = as_generator(seed), as_choice(kind, "kind", KINDS)
    faces = held_out_faces() if faces is None else as_list(faces, "faces", Face)
    lights = [
        light_from((-1) ** number * rng.uniform(20, 50), rng.uniform(0, 30)) for number in range(len(faces))
    ]
    return [Case(face, light, kind) for face, light in zip(faces, lights)]
