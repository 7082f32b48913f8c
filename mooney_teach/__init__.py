"""The maths behind a notebook course on recovering 3D faces from two-tone (Mooney) images."""

from .ambiguity.face import ambiguous_twin
from .eikonal import solve_eikonal
from .files import load_image
from .images import transition_curve, two_tone
from .shading import angular_error, light_from, normals, render
from .topdown import Reconstruction, reconstruct

__all__ = [
    "Reconstruction",
    "ambiguous_twin",
    "angular_error",
    "light_from",
    "load_image",
    "normals",
    "reconstruct",
    "render",
    "solve_eikonal",
    "transition_curve",
    "two_tone",
]
