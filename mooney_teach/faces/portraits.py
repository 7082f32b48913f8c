"""Real photographs: two portraits, and the 29 physicists of the 1927 Solvay conference."""

import csv
from dataclasses import dataclass
from functools import cache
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
CLOSE_UP = 288, 256  # pixels in a portrait that is cut from the Solvay photograph
ZOOM = 2.4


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
    """The astronaut Eileen Collins, the computer scientist Grace Hopper, or a sitter of `solvay`.

    Parameters
    ----------
    name : str
        "collins", "hopper", or a key of `solvay_sitters()`, such as "einstein" or "curie".

    Examples
    --------
    >>> photo = portrait("hopper")
    >>> photo.image.shape, photo.landmarks.shape
    ((280, 224), (5, 2))
    """
    if as_choice(name, "a portrait's name", [*_LANDMARKS, *solvay_sitters()]) in _LANDMARKS:
        return Portrait(_load(f"{name}.png"), np.array(_LANDMARKS[name]))
    landmarks = solvay_sitters()[name][1]
    middle = landmarks[:2].mean(axis=0) / 2 + landmarks[2] / 2
    left, top = middle - np.array(CLOSE_UP[::-1]) / (2 * ZOOM)
    rows, columns = np.indices(CLOSE_UP) / ZOOM
    near = _solvay_bytes()[int(top) : int(top) + 130, int(left) : int(left) + 130] / np.float32(255)
    image = ndimage.map_coordinates(near, [rows, columns]).clip(0, 1)
    return Portrait(image, ZOOM * (landmarks - (int(left), int(top))))


def portrait_colours(name: str = "collins") -> Array:
    """The same view as `portrait` gives, in colour (H, W, 3)."""
    return _load(f"{name}.png", colour=True) if name in _LANDMARKS else np.dstack(3 * [portrait(name).image])


def solvay() -> Array:
    """Benjamin Couprie's photograph (1463, 2126) of the Solvay conference of 1927, in grey."""
    return _solvay_bytes() / np.float32(255)


@cache
def _solvay_bytes() -> Array:
    return np.round(255 * _load("solvay.jpg")).astype(np.uint8)


def solvay_sitters() -> dict[str, tuple[str, Array]]:
    """By surname, in lower case: each sitter's name, and model-labelled landmarks (5, 2) in `solvay`."""
    _, *rows = csv.reader(files(__package__).joinpath("data/solvay.csv").read_text("utf-8").splitlines())
    return {name.split()[-1].lower(): (name, np.array(points, float).reshape(5, 2)) for name, *points in rows}


def _load(name: str, colour: bool = False) -> Array:
    return load_image(BytesIO(files(__package__).joinpath(f"data/{name}").read_bytes()), colour=colour)
