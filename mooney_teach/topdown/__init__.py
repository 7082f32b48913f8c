"""Section 3 of the paper and beyond: recovering a face with knowledge of other faces."""

from .methods import METHOD_NAMES, METHODS, reconstruct
from .observation import Observation, observe
from .result import Reconstruction

__all__ = ["METHODS", "METHOD_NAMES", "Observation", "Reconstruction", "observe", "reconstruct"]
