"""A face of known shape and albedo, and the pictures that can be taken of it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..pictures.cutting import cut
from ..support.arrays import Array, Mask
from ..support.checks import as_grid, as_number
from ..surfaces.shading import FRONTAL, GAMMA, render
from .frame import MASK, SHAPE


@dataclass(frozen=True, eq=False)
class Face:
    """A face in the 160 x 128 face frame. Its arrays are read-only, since every lesson shares them.

    Attributes
    ----------
    depth : (160, 128) array, NaN off the face
    albedo : (160, 128) array in (0, 1]
    landmarks : (5, 2) array of (x, y)
    """

    depth: Array
    albedo: Array
    landmarks: Array

    @property
    def mask(self) -> Mask:
        """Pixels on the face."""
        return np.isfinite(self.depth)

    @property
    def texture(self) -> Array:
        """Albedo (160, 128) with a camera's gamma, as a scanner stores it. The paper's methods use this."""
        return self.albedo ** (1 / GAMMA)

    def clay(self, light: ArrayLike = FRONTAL) -> Array:
        """A (160, 128) picture under the paper's assumptions: one colour, attached shadows only."""
        return render(self.depth, light)

    def textured(self, light: ArrayLike = FRONTAL) -> Array:
        """A (160, 128) picture with texture and attached shadows, of the kind that CSH trains on."""
        return render(self.depth, light, self.texture)

    def photo(self, light: ArrayLike = FRONTAL) -> Array:
        """A (160, 128) picture as a camera makes it: albedo, cast shadows, fill light, exposure, gamma."""
        linear = render(self.depth, light, self.albedo, shadows=True, ambient=0.06)
        return (linear / np.sqrt(linear.max())) ** (1 / GAMMA)


def mooney(picture: Array, black: float = 0.45) -> Mask:
    """Cut a (160, 128) picture in the face frame at the threshold that leaves this share of MASK black.

    Parameters
    ----------
    picture : (160, 128) array
    black : float, from 0 to 1

    Examples
    --------
    >>> from mooney_teach.faces import reference_face
    >>> print(mooney(reference_face().clay(), 0.3)[MASK].mean().round(2))
    0.7
    """
    picture = as_grid(picture, "a picture in the face frame", SHAPE)
    if not np.isfinite(picture[MASK]).all():
        raise ValueError("the picture must be finite all over MASK")
    return cut(picture, picture[MASK], as_number(black, "black", 0, 1))
