"""What every method starts from: the image, checked and moved into the face frame."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Mask
from ..faces.frame import LANDMARKS, MASK, Alignment, checked_landmarks
from ..images import checked_image, is_two_tone

MIN_EYE_DISTANCE = 4  # pixels; below it the landmarks are most likely fractions of the image


@dataclass(frozen=True, eq=False)
class Observation:
    """An image of a face, in the face frame.

    Attributes
    ----------
    image : (160, 128) array
        Brightness, scaled so that white is about 1; only 0 and 1 if `two_tone`.
    seen : (160, 128) bool array
        Pixels of the face that the image covers. The others give no evidence.
    landmarks : (5, 2) array
        In the frame.
    """

    image: Array
    seen: Mask
    two_tone: bool
    landmarks: Array
    alignment: Alignment
    image_shape: tuple[int, int]


def observe(image: ArrayLike, landmarks: ArrayLike, target: Array = LANDMARKS) -> Observation:
    """Align an (H, W) image so that its (5, 2) landmarks come as near as they can to `target`."""
    image, points = checked_image(image), checked_landmarks(landmarks)
    height, width = image.shape
    if not ((points >= -0.5) & (points <= [width - 0.5, height - 0.5])).all(axis=1).any():
        raise ValueError(f"the landmarks are all off the image, which is {width} wide and {height} high")
    alignment = Alignment.fit(points, target)
    if np.linalg.norm(points[0] - points[1]) < MIN_EYE_DISTANCE:
        raise ValueError(f"the eyes are under {MIN_EYE_DISTANCE} pixels apart; give landmarks in pixels")

    aligned = alignment.pull(image)
    seen = MASK & np.isfinite(aligned)
    if seen.sum() < 0.05 * MASK.sum():
        raise ValueError("the landmarks put almost all of the face off the image")
    darkest, brightest = aligned[seen].min(), aligned[seen].max()
    if brightest - darkest <= 1e-6 * abs(brightest):
        raise ValueError("the image has one tone only where the face is, so it says nothing about shape")

    aligned = np.nan_to_num(aligned, nan=darkest)
    # Enlarging a small two-tone image widens its edges, so look at its own pixels too.
    two_tone = image.dtype == bool or is_two_tone(aligned, seen)
    two_tone = two_tone or (alignment.scale < 1 and is_two_tone(image[alignment.window(image.shape)]))
    if two_tone:
        aligned = (aligned > (darkest + brightest) / 2).astype(float)
    else:
        aligned = aligned - min(darkest, 0)
        aligned /= np.percentile(aligned[seen], 99) or aligned[seen].max()
    return Observation(aligned * seen, seen, two_tone, alignment.to_frame(points), alignment, (height, width))
