"""Faces to work with: a modelled population, real portraits, and the frame that aligns them."""

from .face import Face, mooney
from .frame import LANDMARKS, MASK, SHAPE, Alignment, unmask
from .population import held_out_faces, reference_face, training_faces
from .portraits import Portrait, portrait, solvay, solvay_sitters

__all__ = [
    "LANDMARKS",
    "MASK",
    "SHAPE",
    "Alignment",
    "Face",
    "Portrait",
    "held_out_faces",
    "mooney",
    "portrait",
    "reference_face",
    "solvay",
    "solvay_sitters",
    "training_faces",
    "unmask",
]
