"""The posterior for one image, and one Gauss-Newton step toward its peak.

A pixel is white when albedo * (n . l) >= T, that is, when its margin n . l - T / albedo is positive.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import linalg, ndimage
from scipy.special import ndtr

from ..faces import MASK
from ..faces.space import face_space
from ..support.arrays import Array, single
from ..surfaces.shading import cast_shadow, light_angles, light_from, light_turns
from .bits import Bits
from .observation import Observation
from .probit import pixel_sums

LANDMARK_NOISE = 1.2  # pixels: a careful click, and what the face space cannot place
USUAL_LIGHT = (0.0, 12.0)  # degrees to the side and up: lamps are mostly a little overhead
USUAL_LIGHT_SPREAD = (60.0, 12.0)  # height is held firmly, since the face's own tilt can imitate it
USUAL_THRESHOLD = 0.7  # about the median brightness of a side-lit face
ALBEDO_SPREAD = 0.7  # of the face space's albedo; at full strength, it explains away real shading
NOISE = 0.04  # in every margin: about what half a pixel of misalignment does to a cheek
TEMPERING = 0.15  # pixels err together in patches of about seven, so each counts for this much
STRAY = 0.005  # the chance that a pixel ignores the face, so that no highlight can cost without limit
DARK_IN_SHADOW = 0.98  # in the mean face's cast shadow, black says next to nothing
SHADOW_BLUR = 3.0  # pixels: how far another face's shadow strays from the mean face's
STRIP = 600  # pixels whose modes are fetched at a time; all of them at once would take 14 MB


@dataclass(frozen=True)
class Material:
    """One account of how the picture was made."""

    has_albedo: bool
    """Whether albedo varies."""
    dark: float
    """The chance that a pixel is black whatever its shading: a cast shadow, hair, a beard."""
    shape_noise: float
    """What the shape modes miss, as a share of the prior's spread at each pixel."""
    albedo_noise: float
    """The same for the albedo modes."""


class Unknowns(NamedTuple):
    """All that is solved for. Gauss-Newton lays the four parts end to end, as one vector of length D."""

    shape: Array  # (K,) coefficients in the face space
    albedo: Array  # (A,) coefficients of log albedo
    angles: Array  # (2,) the light, in degrees to the side and up
    log_thresholds: Array  # (L,)

    def joined(self) -> Array:
        """The (D,) vector."""
        return np.concatenate(self)

    def moved(self, step: Array) -> "Unknowns":
        """These unknowns plus a (D,) step."""
        ends = np.cumsum([len(part) for part in self])
        return Unknowns(*np.split(self.joined() + step, ends[:-1]))


@dataclass(frozen=True, eq=False)
class Estimate:
    """A point of the search, and the Gaussian that approximates the posterior round it."""

    material: Material
    unknowns: Unknowns
    factor: Array
    """Upper Cholesky factor (D, D) of the last Hessian."""
    log_evidence: float = -np.inf
    """How probable the image is under this material, by Laplace's approximation."""

    @property
    def light(self) -> Array:
        """Unit vector toward the light, in the frame's axes."""
        return light_from(*self.unknowns.angles)

    @cached_property
    def albedo(self) -> Array:
        """Albedo (N,) relative to the face's median."""
        space = face_space()
        if not self.material.has_albedo:
            return np.ones_like(space.albedo_mean)
        return np.exp(space.albedo_mean + ALBEDO_SPREAD * (space.albedo_modes @ single(self.unknowns.albedo)))

    @property
    def thresholds(self) -> Array:
        """The (L,) thresholds on albedo * (n . l)."""
        return np.exp(self.unknowns.log_thresholds)


def _near_shadow(light: Array) -> Array:
    """From 0 to 1 (N,): how near each pixel is to a shadow that the mean face casts."""
    blurred = ndimage.gaussian_filter(cast_shadow(face_space().mean_depth, light), SHADOW_BLUR, output=float)
    return np.minimum(blurred[MASK] / 0.4, 1)  # full strength from the shadow's edge inward


class Problem:
    """The prior and the likelihood, on one pixel in `every`.

    With a `light` (3,), the prior keeps the light within about `leeway` degrees of it.
    """

    def __init__(
        self, observation: Observation, every: int, light: Array | None = None, leeway: float = 1e-4
    ) -> None:
        self.space = space = face_space()
        self.bits = bits = Bits.of(observation, every)
        self.albedo_spread = np.linalg.norm(space.albedo_modes[bits.pixels], axis=1)
        self.light_is_known = light is not None
        self.near_shadow = np.zeros(len(bits.pixels)) if light is None else _near_shadow(light)[bits.pixels]

        # The landmarks are linear in the shape, so they fold into its prior exactly.
        modes = space.landmark_modes / LANDMARK_NOISE
        offsets = (observation.landmarks.ravel() - space.landmark_mean) / LANDMARK_NOISE
        shape_precision = np.eye(space.size) + modes.T @ modes
        albedos, levels = space.albedo_modes.shape[1], bits.level.shape[1]
        angles, spread = (
            (USUAL_LIGHT, USUAL_LIGHT_SPREAD) if light is None else (light_angles(light), [leeway] * 2)
        )
        self.prior_mean = Unknowns(
            shape=modes.T @ np.linalg.solve(np.eye(len(modes)) + modes @ modes.T, offsets),
            albedo=np.zeros(albedos),
            angles=np.array(angles),
            log_thresholds=np.full(levels, np.log(USUAL_THRESHOLD)),
        )
        light_precision = np.diag(1 / np.square(spread))
        self.prior_precision = linalg.block_diag(
            shape_precision, np.eye(albedos), light_precision, np.eye(levels)
        )

    def start(self, material: Material) -> Estimate:
        """The prior's face, lit from its whiter side, with thresholds that give the right share of white."""
        bits, angles = self.bits, self.prior_mean.angles.copy()
        normals = self.space.normal_mean[bits.pixels]
        if not self.light_is_known:
            columns = np.column_stack([normals[:, :2], bits.level])
            whiter_to_the_right = np.linalg.lstsq(columns, bits.sign)[0][0]
            angles[0] = np.degrees(np.arctan(whiter_to_the_right / 2))
        black = (bits.sign < 0) @ bits.level / bits.level.sum(axis=0).clip(1)
        thresholds = np.quantile(normals @ light_from(*angles), black).clip(0.1)
        unknowns = self.prior_mean._replace(angles=angles, log_thresholds=np.log(thresholds))
        return Estimate(material, unknowns, np.diag(np.sqrt(self.prior_precision.diagonal())))

    def margins(self, estimate: Estimate) -> tuple[Array, Array]:
        """How far each pixel is on the white side of its threshold (M,), and the Jacobian (M, D) of that."""
        count = len(self.bits.pixels)
        margin, jacobian = np.empty(count), np.empty((count, len(self.prior_precision)), np.float32)
        for strip in (slice(start, start + STRIP) for start in range(0, count, STRIP)):
            margin[strip], jacobian[strip] = self._margins(estimate, strip)
        return margin, jacobian

    def _margins(self, estimate: Estimate, strip: slice) -> tuple[Array, Array]:
        unknowns, light = estimate.unknowns, estimate.light
        pixels, level = self.bits.pixels[strip], self.bits.level[strip]
        normal_modes, albedo_modes = self.space.normal_modes[pixels], self.space.albedo_modes[pixels]
        change = normal_modes.reshape(-1, self.space.size) @ single(unknowns.shape)
        normals = self.space.normal_mean[pixels] + change.reshape(-1, 3)
        needed = level @ estimate.thresholds / estimate.albedo[pixels]

        # Averaged normals are short in creases. Skin is darker there too, so only clay's are rescaled.
        if estimate.material.has_albedo:
            by_normal = np.broadcast_to(light, normals.shape)
            by_albedo = albedo_modes * single(ALBEDO_SPREAD * needed[:, None])
        else:
            length = np.linalg.norm(normals, axis=1, keepdims=True)
            normals = normals / length
            by_normal = (light - (normals @ light)[:, None] * normals) / length
            by_albedo = np.zeros_like(albedo_modes)
        by_shape = (by_normal.astype(np.float32)[:, None, :] @ normal_modes)[:, 0]
        by_angles, by_thresholds = normals @ light_turns(unknowns.angles), -level * needed[:, None]
        jacobian = np.hstack([by_shape, by_albedo, by_angles, by_thresholds], dtype=np.float32)
        return normals @ light - needed, jacobian

    def noise(self, material: Material) -> Array:
        """The sigma (M,) of each margin: larger where faces differ more, since the modes miss more there."""
        missed_shape = material.shape_noise * self.space.spread[self.bits.pixels]
        missed_albedo = material.albedo_noise * self.albedo_spread
        return np.sqrt(NOISE**2 + missed_shape**2 + missed_albedo**2)

    def _chances(self, material: Material, safety: Array) -> tuple[Array, Array]:
        """The chance (M,) of each pixel's tone, and the share of that chance which is owed to shading."""
        dark = np.zeros(len(safety))
        if material.dark > 0:
            dark = material.dark + (DARK_IN_SHADOW - material.dark) * self.near_shadow
        by_shading = (1 - dark) * ndtr(safety)
        chance = by_shading + np.where(self.bits.sign < 0, dark, 0) + STRAY
        return chance, by_shading / chance

    def step(self, estimate: Estimate, tempering: float = TEMPERING, widening: float = 1.0) -> Estimate:
        """One Gauss-Newton step. `widening` multiplies the noise, which helps far from the answer."""
        material, sign = estimate.material, self.bits.sign
        margin, jacobian = self.margins(estimate)
        noise = widening * self.noise(material)
        safety, weight = sign * margin / noise, tempering * self.bits.weight
        chance, share = self._chances(material, safety)
        near = np.abs(safety) < 5  # the rest are slack, or too wrong to be the shading's doing
        pulls, curvature = pixel_sums(
            margin[near], jacobian[near], sign[near] > 0, noise[near], weight * share[near]
        )

        offset = estimate.unknowns.joined() - self.prior_mean.joined()
        factor = linalg.cholesky(curvature + self.prior_precision)
        downhill = pulls - self.prior_precision @ offset
        log_posterior = weight * np.log(chance).sum() - offset @ self.prior_precision @ offset / 2
        moved = estimate.unknowns.moved(linalg.cho_solve((factor, False), downhill))
        return Estimate(material, moved, factor, log_posterior - np.log(factor.diagonal()).sum())
