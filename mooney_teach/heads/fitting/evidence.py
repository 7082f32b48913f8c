"""What a head is fitted to: the reader's proposal, and any landmarks. `pixels.py` adds the picture itself.

Each kind of evidence gives rows of one least-squares problem, scaled so that every row has noise 1.
"""

import numpy as np
from scipy import ndimage, sparse
from scipy.special import logit

from ...support.arrays import Array, single
from ..finding.layout import TO_MAPS
from ..finding.reader import Prediction
from ..model.head import Head, SurfacePoints
from ..model.morphable import head_model

# Tempering, as in lesson 10: neighbouring pixels err together, so each counts as only a part of one.
CHART_WEIGHT = 0.005  # least, since the reader misplaces a whole cheek at a time
NORMAL_WEIGHT = 0.045
OUTLINE_WEIGHT = 0.1
OFF_FACE = 0.3  # hair often hides the skull, ears and neck, so the reader is partly guessing there
LANDMARK_NOISE = 0.6  # pixels of the square, or 1 mm: a careful click
LANDMARK_SLIP = 6.0  # a landmark that misses by this many times its noise counts half

Rows = tuple[Array, Array]
"""A Jacobian (M, D) and the residuals (M,) that a step should explain."""


def weighted(jacobian: Array, residuals: Array, weights: Array) -> Rows:
    """Rows from a Jacobian (M, C, D) and residuals (M, C), with a weight (M,) for each point."""
    roots = single(np.sqrt(weights))[:, None]
    rows = (jacobian * roots[..., None]).reshape(residuals.size, jacobian.shape[2])
    return rows, (residuals * roots).ravel()


def robust_weights(residuals: Array, noise: Array, slip: float = 1.7) -> Array:
    """Weights (M,) for residuals (M, C) with this noise (M,). One of `slip` times its noise counts half."""
    return 1 / (noise**2 + np.sum(residuals**2, axis=1) / slip**2)


def chart_rows(head: Head, prediction: Prediction) -> Rows:
    """Each point of the head should lie where the reader saw it."""
    where = (prediction.head > 0.5) & (np.indices(prediction.head.shape).sum(axis=0) % 2 == 0)
    places, vertices = prediction.correspondences(where)
    points = SurfacePoints.on_vertices(head, vertices)
    misses = places - points.places
    weights = robust_weights(misses, head.camera.scale * prediction.chart_error[where])
    return weighted(
        points.motion(), misses, 2 * CHART_WEIGHT * weights * np.where(prediction.face[where], 1, OFF_FACE)
    )


def normal_rows(head: Head, prediction: Prediction) -> Rows:
    """Each pixel's normal should be the one that the reader saw. A feature may turn, or slide into place."""
    coverage = head.seen_by(head.camera.moved(TO_MAPS)).coverage(prediction.head.shape, coarse=True)
    points, pixels = SurfacePoints.at(
        head, coverage, (prediction.head > 0.8) & (prediction.chart[..., 2] > -45)
    )
    down, across = (slope[pixels] / 2 for slope in np.gradient(single(prediction.normals), axis=(0, 1)))
    jacobian = points.turning()
    jacobian -= points.motion(np.stack([across, down], axis=-1))
    misses = prediction.normals[pixels] - points.normals
    weights = robust_weights(misses, prediction.normal_error[pixels]) * np.where(
        prediction.face[pixels], 1, OFF_FACE
    )
    return weighted(jacobian, misses, NORMAL_WEIGHT * weights)


def landmark_rows(head: Head, landmarks: Array) -> Rows:
    """The five landmarks should lie where they were given (5, 2), with the eyes in either order."""
    points = SurfacePoints(head, sparse.csr_array(head_model().to_landmarks))
    misses = min(
        (landmarks[order] - points.places for order in ([0, 1, 2, 3, 4], [1, 0, 2, 3, 4])), key=np.linalg.norm
    )
    noise = LANDMARK_NOISE * np.array([1, 1, 1, 1, 2])  # a chin has no point to aim at
    return weighted(points.motion(), misses, robust_weights(misses, noise, LANDMARK_SLIP))


def outline_rows(head: Head, prediction: Prediction) -> Rows:
    """The head's outline should lie where the reader's does. That edge is sharp only where it can be seen."""
    in_maps = head.seen_by(head.camera.moved(TO_MAPS))
    column, row = in_maps.points[:, :2].T
    inside = ndimage.distance_transform_edt(
        in_maps.coverage(prediction.head.shape, coarse=True).picture(0 * row, 1) < 1
    )
    log_odds = logit(prediction.head.clip(1e-4, 1 - 1e-4))
    depth, level, down, across = (
        ndimage.map_coordinates(picture, [row, column], order=1, cval=np.nan)
        for picture in (inside, log_odds, *np.gradient(log_odds))
    )
    sharpness = np.hypot(across, down) / 2  # log odds to a pixel of the square
    on_rim = (np.abs(head.normals[:, 2]) < 0.12) & (depth < 0.9) & (head_model().chart[:, 2] > -35)
    rim = np.flatnonzero(on_rim & (sharpness > 0.3))
    inward = np.column_stack([across, down])[rim] / (2 * sharpness[rim, None])
    jacobian = SurfacePoints.on_vertices(head, rim).motion(inward[:, None])
    misses = -(level / sharpness.clip(1e-6))[rim, None]
    return weighted(jacobian, misses, OUTLINE_WEIGHT * robust_weights(misses, 1.2 / sharpness[rim]))
