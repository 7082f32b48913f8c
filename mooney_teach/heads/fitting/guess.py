"""Everything that the fit solves for: a head, its light, the threshold, and its paint."""

from dataclasses import dataclass, field

import numpy as np

from ...support.arrays import Array
from ...surfaces.shading import light_from
from ..model.head import Head
from ..model.paint import PAINT_MODES

LOWEST_THRESHOLD = 0.02


@dataclass(frozen=True, eq=False)
class Guess:
    """A head in the reader's square, and how its picture was made.

    Attributes
    ----------
    angles : (2,) array
        The light, in degrees to the side and up.
    paint : (A,) array
        Coefficients in the `paint_space`.
    """

    head: Head
    angles: Array
    threshold: float = 0.5
    paint: Array = field(default_factory=lambda: np.zeros(PAINT_MODES))

    @property
    def light(self) -> Array:
        """Unit vector toward the light, in the square's axes."""
        return light_from(*self.angles)

    def moved(self, step: Array) -> "Guess":
        """This guess, after a step (D + 3 + A,) in the four parts, laid end to end."""
        head, angles, (threshold,), paint = np.split(step, np.array([-3, -1, 0]) - PAINT_MODES)
        threshold = max(self.threshold + threshold, LOWEST_THRESHOLD)
        return Guess(self.head.moved(head), self.angles + angles, threshold, self.paint + paint)
