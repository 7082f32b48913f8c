"""The simulator's way in: draw a `Sitter`, `stage` them, and photograph that `Scene` under a `Lighting`."""

from .simulator.lighting import Lighting
from .simulator.sitters import Sitter
from .simulator.staging import Scene, stage

__all__ = ["Lighting", "Scene", "Sitter", "stage"]
