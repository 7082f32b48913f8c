"""Foils: two-tone pictures that differ from a face's in nothing simple, so that only seeing it will do."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
from scipy import ndimage

from ...faces.scramble import scrambled
from ...heads.finding.search import evidence
from ...pictures.cutting import cut
from ...support.arrays import Array, Mask

SCRAMBLINGS, ROUNDS = 6, 6
# How much is mixed into a scrambling: of the face's rough layout of white, and of its own mirror image.
MIXES = (0, 0), (3, 0), (3, -0.3), (2, 0.25), (1, 0.38)
LAYOUT, BLURS = 0.25, (0, 0.03)  # blurs, in face radii. No feature survives the first.
LEAST_CHANGE = 0.35  # or the nearest candidate would be the face itself, with a wobble
SPECK = 4  # pixels in the smallest blob that anyone would count
MARGIN = 0.5  # by which a foil's log odds must fall short of evens, to leave room for near misses

# What could give a foil away, with how much of a difference is easy to notice.
CUES: dict[str, tuple[Callable[[Mask], Any], float]] = {
    "symmetry": (lambda white: np.corrcoef(white.ravel(), white[:, ::-1].ravel())[0, 1], 0.04),
    "blobs": (lambda white: np.log(_blobs(white).max()), 0.15),
    "edge": (lambda white: np.log1p(np.diff(white, axis=0).sum() + np.diff(white, axis=1).sum()), 0.06),
    "black": (lambda white: np.mean(~white), 0.015),
    "width": (
        lambda white: np.log1p(np.std(np.append(np.nonzero(np.diff(white))[1], len(white.T) / 2))),
        0.1,
    ),
    "frame": (lambda white: np.mean(np.concatenate([white[0], white[-1], white[:, 0], white[:, -1]])), 0.03),
}


def foil(smooth: Array, white: Mask, face: Mask, rng: np.random.Generator) -> Mask:
    """Of many scramblings of a face, the nearest to it in all the CUES in which the model sees no face.

    Parameters
    ----------
    smooth, white : (H, W) arrays
        A blurred grey picture, and the two tones into which it was cut.
    face : (H, W) bool array
        The pixels to scramble.
    """
    wanted, share = _cues(white), white[face].mean()
    unrelated = 2 * share * (1 - share)  # how much of the face would change tone in a shuffle of its pixels

    def fault(candidate: Mask) -> tuple[bool, float]:
        is_a_copy = np.mean(candidate[face] != white[face]) < LEAST_CHANGE * unrelated
        return bool(is_a_copy), np.sum((_cues(candidate) - wanted) ** 2)

    for _ in range(ROUNDS):
        best = min(_candidates(smooth, white, face, rng), key=fault)
        # A foil is shown either way up.
        if all(evidence(seen) < -MARGIN for seen in (best, np.rot90(best, 2))):
            return best
    raise ValueError("however it is scrambled, the picture still shows a face. Crop it to one face")


def _cues(white: Mask) -> Array:
    return np.array([measure(white) / noticeable for measure, noticeable in CUES.values()])


def _candidates(smooth: Array, white: Mask, face: Mask, rng: np.random.Generator) -> Iterator[Mask]:
    """Scramblings, each mixed in several ways, and cut as black as `white`."""
    radius, black, most = np.sqrt(face.sum() / np.pi), float(np.mean(~white)), _blobs(white).max()
    both_sides = ndimage.gaussian_filter(5.0 * (face & face[:, ::-1]), 0.3 * radius).clip(0, 1)
    layout = ndimage.gaussian_filter(1.0 * white, LAYOUT * radius) * np.std(smooth[face])
    for _ in range(SCRAMBLINGS):
        picture = scrambled(smooth, face, rng)
        for (guidance, mirroring), blur in product(MIXES, BLURS):
            mixed = picture + guidance * layout + mirroring * both_sides * (picture[:, ::-1] - picture)
            mixed = ndimage.gaussian_filter(mixed, blur * radius)
            candidate = cut(mixed, mixed, black)
            # Seams leave specks. The smallest change tone, until there are no more blobs than the face has.
            blobs = _blobs(candidate)
            sizes = np.bincount(blobs.ravel())
            specks = sizes < max(np.sort(sizes)[-most:][0], SPECK)
            yield candidate ^ specks[blobs]


def _blobs(white: Mask) -> Array:
    """Each pixel's blob, of either tone, numbered from 1."""
    light, count = ndimage.label(white)
    return np.where(white, light, count + ndimage.label(~white)[0])


def cue_areas(faces: Sequence[Mask], foils: Sequence[Mask]) -> dict[str, float]:
    """For each cue, the area under its ROC curve: how often a face has more of it than a foil has."""
    more = np.sign(np.array([*map(_cues, faces)])[:, None] - np.array([*map(_cues, foils)]))
    return dict(zip(CUES, (0.5 + more.mean(axis=(0, 1)) / 2).tolist()))
