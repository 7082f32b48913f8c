"""Two real photographs in the public domain, cropped from scikit-image's and matplotlib's samples."""

from dataclasses import dataclass
from importlib.resources import files
from io import BytesIO

import numpy as np
from scipy import ndimage

from ..pictures.cutting import cut
from ..pictures.files import load_image
from ..support.arrays import Array, Mask
from ..support.checks import as_choice, as_number
from .frame import MASK, Alignment

# Model-labelled, in the pixels of each file
_LANDMARKS = {
    "collins": [(47.0, 60.4), (89.8, 63.0), (67.8, 84.5), (66.0, 105.5), (64.3, 137.0)],
    "hopper": [(69.6, 104.0), (151.4, 101.8), (113.0, 152.0), (114.1, 194.7), (111.8, 246.8)],
}
PORTRAITS = {"Eileen Collins": "collins", "Grace Hopper": "hopper"}


@dataclass(frozen=True, eq=False)
class Portrait:
    """A grey `image` (H, W) in [0, 1] and its five `landmarks` (5, 2), which are model-labelled."""

    image: Array
    landmarks: Array

    def mooney(self, black: float = 0.4, blur: float = 1.0) -> Mask:
        """The two-tone image (H, W) with this share of the face black, after a blur in frame pixels."""
        alignment, black = Alignment.fit(self.landmarks), as_number(black, "black", 0, 1)
        blurred = ndimage.gaussian_filter(self.image, as_number(blur, "blur", 0, 50) * alignment.scale)
        return cut(blurred, alignment.pull(blurred)[MASK], black)


def portrait(name: str = "collins") -> Portrait:
    """The astronaut Eileen Collins ("collins") or the computer scientist Grace Hopper ("hopper").

    Parameters
    ----------
    name : {"collins", "hopper"}

    Examples
    --------
    >>> photo = portrait("hopper")
    >>> photo.image.shape, photo.landmarks.shape
    ((280, 224), (5, 2))
    """
    return Portrait(_load(name, colour=False), np.array(_LANDMARKS[name]))


def portrait_colours(name: str = "collins") -> Array:
    """The same view as `portrait` gives, in colour (H, W, 3)."""
    return _load(name, colour=True)


def _load(name: str, colour: bool) -> Array:
    as_choice(name, "a portrait's name", _LANDMARKS)
    file = files("mooney_teach") / f"faces/data/{name}.png"
    return load_image(BytesIO(file.read_bytes()), colour=colour)
