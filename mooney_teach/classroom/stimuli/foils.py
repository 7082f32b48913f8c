"""Foils: two-tone pictures with much the same texture as a face's, in which the model sees no face."""

import numpy as np

from ...faces.scramble import scrambled
from ...heads.finding.search import evidence
from ...support.arrays import Mask

TRIES = 20


def foil(white: Mask, face: Mask, rng: np.random.Generator) -> Mask:
    """A scrambling of the `face` (H, W) of a two-tone picture, in which the model sees none either way up."""
    share = white[face].mean()
    by_chance = 2 * share * (1 - share)  # of the pixels would change, if they were shuffled
    for number in range(TRIES):  # each is rougher than the last, since every seam is a small clue
        candidate = scrambled(white, face, rng, parts=4 + number // 4, slack=0.01 * 1.3**number)
        has_changed = np.mean((candidate != white)[face]) > by_chance / 2  # or people may still see a face
        if has_changed and all(evidence(seen) < 0 for seen in (candidate, np.rot90(candidate, 2))):
            return candidate
    raise ValueError("however it is scrambled, the picture still shows a face. Crop it to one face")
