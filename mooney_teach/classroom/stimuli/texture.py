"""An observer that knows only texture: how much there is of each kind of edge, and never where."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from ...support.arrays import Array, Mask

BLURS = (0.005, 0.012, 0.03)  # of the picture's side


def texture(white: Mask) -> Array:
    """Measures (13,) of a two-tone picture (S, S), which turning it upside down does not change."""
    measures = [white.mean()]
    for blur in BLURS:
        smooth = ndimage.gaussian_filter(1.0 * white, blur * len(white))
        down, across = np.gradient(smooth)
        edge, direction = np.hypot(down, across) + 1e-12, np.arctan2(down, across)
        bending = np.gradient(down / edge, axis=0) + np.gradient(across / edge, axis=1)
        kinds = np.cos(2 * direction), np.cos(4 * direction), np.tanh(abs(bending) * blur * len(white) * 5)
        measures += [np.log(edge.sum()), *(np.average(kind, weights=edge) for kind in kinds)]
    return np.array(measures)


def texture_evidence(faces: Sequence[Mask], foils: Sequence[Mask]) -> tuple[Array, Array]:
    """The evidence (N,) for N faces and for their N foils, from their texture."""
    measures = np.array([[texture(white) for white in kind] for kind in (faces, foils)])
    return learnt_evidence(measures, measures)


def learnt_evidence(taught: Array, shown: Array) -> tuple[Array, Array]:
    """The evidence (N,) for each pair that is shown, by ridge regression on all the others that are taught.

    Both hold K measures (2, N, K) of N faces, and then of their foils.
    """
    taught, shown = (np.array([taught, shown]) - taught.mean(axis=(0, 1))) / (taught.std(axis=(0, 1)) + 1e-9)
    count = taught.shape[1]
    evidence = []
    for pair in range(count):
        known = np.vstack(np.delete(taught, pair, axis=1))
        known, labels = known - known.mean(axis=0), np.repeat([1, -1], count - 1)
        weights = np.linalg.solve(
            known.T @ known + 0.2 * len(known) * np.eye(known.shape[1]), known.T @ labels
        )
        evidence.append(shown[:, pair] @ weights)
    return tuple(np.transpose(evidence))


def roc_area(faces: Array, foils: Array) -> float:
    """How often a face (N,) has more evidence than a foil (M,). A tie counts a half."""
    differences = faces[:, None] - foils
    return np.mean(differences > 0) + np.mean(differences == 0) / 2
