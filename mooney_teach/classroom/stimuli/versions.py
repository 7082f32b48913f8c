"""One grey face, and the five pictures that an experiment shows of it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import ndimage

from ...pictures.cutting import threshold_for
from ...support.arrays import Array, Mask
from .foils import foil

VERSIONS = ("grey", "upright", "inverted", "negative", "scrambled")
FIELD = 256.0  # millimetres across a stimulus, for a head of average size
BLACK, BLUR = 0.65, 3.0  # a share of the face, and millimetres: Mooney's own faces are mostly shadow
LEAST_BLUR = 0.5  # pixels. With less, too many pixels share each grey for any threshold to be right.
SIDES, UPS = (60.0, 100.0), (10.0, 35.0)  # degrees from the camera to the lamp: round, and up
PAST_THE_NOSE = 75.0  # degrees. A lamp farther round than this lights only the ear.
TOLERANCE = 0.005  # by which the share of black may miss

Range = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Original:
    """A face, centred and level in a square picture.

    Attributes
    ----------
    grey : (S, S) array in [0, 1]
    face : (S, S) bool array
        The pixels over which the share of black is counted.
    facts : dict
        What is known of it, as columns of the CSV.
    truth : dict
        Files of its true shape, by extension. A photograph has none.
    """

    grey: Array
    face: Mask
    facts: dict[str, Any]
    truth: dict[str, bytes] = field(default_factory=dict)


def versions(
    original: Original, black: float, blur: float, rng: np.random.Generator
) -> tuple[dict[str, Array], dict[str, float]]:
    """Cut a face in every version.

    Parameters
    ----------
    black : float
        The share of the face that is black in the upright version.
    blur : float
        Standard deviation, in millimetres, of a Gaussian blur before the cut.

    Returns
    -------
    pictures : dict of (S, S) arrays
        One for each of VERSIONS: uint8 for the grey one, and bool for the others.
    settings : dict
        The blur in pixels, and the threshold on the scale 0 to 255.
    """
    grey = np.round(255 * original.grey.clip(0, 1))  # as it is saved, so that anyone can repeat the cut
    pixels = max(blur * len(grey) / FIELD, LEAST_BLUR)
    smooth = ndimage.gaussian_filter(grey, pixels)
    threshold = float(threshold_for(smooth[original.face], black))
    white = smooth > threshold
    if abs(np.mean(~white[original.face]) - black) > TOLERANCE:
        raise ValueError(f"so much of the face is one flat tone that no threshold leaves {black:.0%} black")
    scrambled = foil(white, original.face, rng)
    pictures = dict(zip(VERSIONS, [grey.astype(np.uint8), white, np.rot90(white, 2), ~white, scrambled]))
    return pictures, {"blur_pixels": pixels, "threshold": threshold}


def lamp(rng: np.random.Generator, yaw: float, sides: Range | None = None) -> tuple[float, float]:
    """Degrees right and up. Unless `sides` is given, the lamp is far round, on the nose's side."""
    toward = np.sign(yaw) if abs(yaw) > 10 else rng.choice([-1, 1])
    farthest = min(SIDES[1], abs(yaw) + PAST_THE_NOSE)
    return rng.uniform(*sides) if sides else toward * rng.uniform(SIDES[0], farthest), rng.uniform(*UPS)
