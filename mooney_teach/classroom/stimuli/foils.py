"""Foils: two-tone pictures that differ from a face's in nothing simple, so that only seeing it will do."""

import numpy as np

from ...faces.scramble import scrambled
from ...heads.finding.search import evidence
from ...support.arrays import Mask

PARTS = (5, 5, 6, 6, 7, 7, 8, 8, 9, 10, 11, 12, 14, 16)  # turned in each try. Every seam is a small clue.


def foil(white: Mask, face: Mask, rng: np.random.Generator) -> Mask:
    """A scrambling of the `face` (H, W) of a two-tone picture, in which the model sees none either way up."""
    for parts in PARTS:
        candidate = scrambled(white, face, rng, parts)
        if all(evidence(seen) < 0 for seen in (candidate, np.rot90(candidate, 2))):
            return candidate
    raise ValueError("however it is scrambled, the picture still shows a face. Crop it to one face")
