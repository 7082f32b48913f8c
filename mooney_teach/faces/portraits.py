"""Two real photographs in the public domain, which come with scikit-image and matplotlib."""

from dataclasses import dataclass
from importlib.metadata import distribution

import numpy as np
from scipy import ndimage

from ..arrays import Array, Mask
from ..files import load_image
from .frame import MASK, Alignment

# Package, file, crop (left, top, width, height) and model-labelled landmarks on the whole photograph.
_SOURCES = {
    "collins": (
        "scikit-image",
        "skimage/data/astronaut.png",
        (156, 40, 136, 170),
        [(203.0, 100.4), (245.8, 103.0), (223.8, 124.5), (222.0, 145.5), (220.3, 177.0)],
    ),
    "hopper": (
        "matplotlib",
        "matplotlib/mpl-data/sample_data/grace_hopper.jpg",
        (153, 85, 224, 280),
        [(222.6, 189.0), (304.4, 186.8), (266.0, 237.0), (267.1, 279.7), (264.8, 331.8)],
    ),
}
PORTRAITS = {"Eileen Collins": "collins", "Grace Hopper": "hopper"}


@dataclass(frozen=True, eq=False)
class Portrait:
    """A grey `image` (H, W) in [0, 1] and its five `landmarks` (5, 2), which are model-labelled."""

    image: Array
    landmarks: Array

    def mooney(self, black: float = 0.4, blur: float = 1.0) -> Mask:
        """The two-tone image (H, W) with this share of the face black, after a blur in frame pixels."""
        alignment = Alignment.fit(self.landmarks)
        blurred = ndimage.gaussian_filter(self.image, blur * alignment.scale)
        return blurred > np.nanquantile(alignment.pull(blurred)[MASK], black)


def portrait(name: str = "collins") -> Portrait:
    """The astronaut Eileen Collins ("collins") or the computer scientist Grace Hopper ("hopper")."""
    if name not in _SOURCES:
        raise ValueError(f"no portrait is called {name!r}; choose from {', '.join(_SOURCES)}")
    package, path, (left, top, width, height), landmarks = _SOURCES[name]
    image = load_image(str(distribution(package).locate_file(path)))
    return Portrait(image[top : top + height, left : left + width], np.array(landmarks) - (left, top))
