"""Two-tone pictures with a face's edges and no face: round parts of it are turned over where they fit best.

Turning a part over keeps the length, the direction and the bends of every edge in it. Only its rim is new.
Points are written x + iy, and lengths are in face radii: that of a disc with the face's area.
"""

import numpy as np
from scipy import ndimage

from ..support.arrays import Array, Mask

RADII = 0.35, 0.75  # of a part. A larger one could hold the whole face.
NEAR, SEAM = 0.04, 0.1  # how nearly two edges must meet, and the width over which they are joined
TRIES = 3000  # parts that are weighed, for each way of turning
TURNS = np.negative, np.conj  # half round, and top to bottom. Left to right would leave a face a face.
RIM = np.exp(2j * np.pi * np.arange(48) / 48)
INSIDE = np.sqrt((np.arange(48) + 0.5) / 48) * np.exp(2.4j * np.arange(48))  # a spiral, spread evenly


def scrambled(white: Mask, face: Mask, rng: np.random.Generator, parts: int = 4, slack: float = 0.01) -> Mask:
    """A two-tone picture (H, W), with some parts of its `face` (H, W) turned over.

    With more `slack`, a part need not fit its new place so well, and the picture changes more.
    """
    radius = np.sqrt(face.sum() / np.pi)
    centres = np.argwhere(face & (ndimage.gaussian_filter(1.0 * white, 0.2 * radius) > 0.2)) @ [1j, 1]
    if len(centres) < 20:
        raise ValueError("the face has too few white pixels to scramble")
    # The face should change, and the rest should not, or foils would be known by their spread.
    pixels, wanted = np.tensordot([1j, 1], np.indices(white.shape), 1), np.where(white ^ face, 1, -1)
    for _ in range(parts):
        soft = _softened(white, radius)
        best = [_best_part(soft, wanted, centres, radius, turn, slack, rng) for turn in TURNS]
        _, centre, reach, turn = max(best, key=lambda part: part[0])
        inside = (reach - abs(pixels - centre)) / (SEAM * radius)
        turned = _at(soft, centre + turn(pixels - centre))
        joined = soft + (0.5 + inside).clip(0, 1) * (turned - soft)
        rounded = ndimage.gaussian_filter(joined, NEAR * radius)  # a seam would leave sharp tips
        white = joined + np.exp(-(inside**2)) * (rounded - joined) > 0
    return white


def _softened(white: Mask, radius: float) -> Array:
    """From -1 deep in the black to 1 deep in the white, so that edges which nearly meet look alike."""
    depth = np.where(white, *(ndimage.distance_transform_edt(tone) - 0.5 for tone in (white, ~white)))
    return np.where(white, 1, -1) * np.tanh(depth / (NEAR * radius))


def _at(picture: Array, points: Array) -> Array:
    return ndimage.map_coordinates(picture, [points.imag, points.real], order=0, mode="nearest")


def _best_part(
    soft: Array,
    wanted: Array,
    centres: Array,
    radius: float,
    turn: np.ufunc,
    slack: float,
    rng: np.random.Generator,
) -> tuple[float, complex, float, np.ufunc]:
    """The part whose rim changes least, for how much nearer its inside gets to the `wanted` tones."""
    centre, reach = rng.choice(centres, (TRIES, 1)), radius * rng.uniform(*RADII, (TRIES, 1))
    rim, inside = ([_at(soft, centre + reach * way) for way in (one, turn(one))] for one in (RIM, INSIDE))
    change = np.mean((inside[1] - inside[0]) * _at(wanted, centre + reach * INSIDE), axis=1)
    merit = change * reach[:, 0] / (np.mean((rim[1] - rim[0]) ** 2, axis=1) + slack)
    best = merit.argmax()
    return merit[best], centre[best, 0], reach[best, 0], turn
