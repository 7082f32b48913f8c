"""Faces to work with: a modelled population, two real portraits, and the frame that aligns them."""

from .frame import LANDMARKS, MASK, SHAPE, Alignment, unmask
from .population import Face, held_out_faces, mooney, reference_face, training_faces
from .portraits import Portrait, portrait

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
    "training_faces",
    "unmask",
]
