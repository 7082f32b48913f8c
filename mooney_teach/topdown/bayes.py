"""Shape, light and threshold together, from a likelihood for one-bit pixels and a prior over faces.

This method is the course's own. A pixel is white when albedo * (n . l) >= T, that is, when its
margin n . l - T / albedo is positive. Noise makes that a probit likelihood, the face space gives
a Gaussian prior, and Gauss-Newton finds the most probable face. `docs/methods.md` explains the constants.
"""

from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np
from scipy import linalg, ndimage
from scipy.special import log_ndtr

from ..arrays import Array
from ..faces import MASK
from ..faces.space import face_space
from ..shading import cast_shadow, light_from
from .observation import Observation

LANDMARK_NOISE = 1.2  # pixels
LIGHT_MEAN, LIGHT_SPREAD = (0.0, 12.0), (60.0, 12.0)  # degrees to the side and up
PAINT_SPREAD = 0.7  # albedo varies this much of what it does in the face space
NOISE = 0.04  # in every pixel's margin
STRAY = 0.005  # the chance that a pixel ignores the face, like a highlight or the background
GREY_LEVELS = 7
GREY_WORTH = 2.0  # a grey image counts as this many two-tone ones
CLAY_ODDS = -3.0  # log prior odds of clay against skin
TRIAL, CAUTIOUS = 0.08, 0.04  # tempering while the material is found, and then the light


@dataclass(frozen=True)
class Material:
    """One account of how the picture was made."""

    painted: bool
    """Whether albedo varies."""
    dark: float
    """The chance that a pixel is black whatever its shading: a cast shadow, hair, a beard."""
    shape_noise: float
    """What the shape modes miss, as a share of the prior's spread at each pixel."""
    paint_noise: float
    """The same for the albedo modes."""
    tempering: float
    """Neighbouring pixels err together, so each counts as only this share of an independent one."""


CLAY = Material(painted=False, dark=0, shape_noise=0.25, paint_noise=0, tempering=0.15)
SKIN = Material(painted=True, dark=0.4, shape_noise=0.5, paint_noise=0.3, tempering=0.15)


def probit(margin: Array) -> tuple[Array, Array, Array]:
    """log Phi(margin), its derivative, and minus its second derivative."""
    log_chance = log_ndtr(margin)
    pull = np.exp(-(margin**2) / 2 - log_chance) / np.sqrt(2 * np.pi)
    return log_chance, pull, pull * (pull + margin)


@dataclass(frozen=True, eq=False)
class Bits:
    """The inequalities that an image gives, on a thinned-out set of M pixels.

    A grey image counts as several two-tone images woven together, each with a threshold of its own.
    Only the order of the greys is used, so exposure and gamma do not matter.
    """

    pixels: Array  # (M,) indices into the pixels of MASK
    sign: Array  # (M,) +1 for white and -1 for black
    level: Array  # (M, L) which threshold each pixel was compared with, one-hot
    worth: float  # how many pixels each stands for

    @classmethod
    def of(cls, observation: Observation, every: int) -> "Bits":
        """Keep one pixel in `every`, which is 1, 2 or 4."""
        row, column = np.nonzero(MASK)
        (pixels,) = np.nonzero(observation.seen[MASK] & ((column + max(every // 2, 1) * row) % every == 0))
        grey = observation.image[MASK][pixels]
        if observation.two_tone:
            return cls(pixels, np.where(grey > 0.5, 1, -1), np.ones((len(pixels), 1)), every)
        thresholds = np.quantile(grey, np.linspace(0.15, 0.9, GREY_LEVELS))
        level = (column + 3 * row)[pixels] % GREY_LEVELS
        sign = np.where(grey > thresholds[level], 1, -1)
        return cls(pixels, sign, np.eye(GREY_LEVELS)[level], every * GREY_WORTH)


@dataclass(frozen=True, eq=False)
class Estimate:
    """A point of the search, and the Gaussian that approximates the posterior round it."""

    material: Material
    unknowns: Array
    """K shape coefficients, A albedo coefficients, the light's two angles, and L log thresholds."""
    factor: Array
    """Upper Cholesky factor of the last Hessian."""
    log_evidence: float = -np.inf
    """How probable the image is under this material, by Laplace's approximation."""

    @property
    def shape(self) -> Array:
        """The (K,) coefficients in the face space."""
        return _split(self.unknowns)[0]

    @property
    def light(self) -> Array:
        """Unit vector toward the light, in the frame's axes."""
        return light_from(*_split(self.unknowns)[2])

    @property
    def albedo(self) -> Array:
        """Albedo (N,) relative to the face's median."""
        space = face_space()
        change = space.albedo_modes @ _split(self.unknowns)[1].astype(np.float32)
        return np.exp(self.material.painted * (space.albedo_mean + PAINT_SPREAD * change))

    @property
    def thresholds(self) -> Array:
        """The (L,) thresholds on albedo * (n . l)."""
        return np.exp(_split(self.unknowns)[3])


def _split(unknowns: Array) -> list[Array]:
    space = face_space()
    return np.split(unknowns, np.cumsum([space.size, space.albedo_modes.shape[1], 2]))


def _angles(light: Array) -> Array:
    return np.degrees([np.arctan2(light[0], light[2]), np.arcsin(light[1])])


def _likely_shadow(light: Array) -> Array:
    """From 0 to 1 (N,): how near each pixel is to a shadow that the mean face casts."""
    shadow = cast_shadow(face_space().mean_depth, light)
    return np.minimum(2.5 * ndimage.gaussian_filter(shadow, 3, output=float)[MASK], 1)


class Problem:
    """The posterior for one image. `start` guesses and `step` improves."""

    def __init__(self, observation: Observation, every: int, light: Array | None = None) -> None:
        self.space = space = face_space()
        self.bits = bits = Bits.of(observation, every)
        self.normal_modes = space.normal_modes[bits.pixels]
        self.albedo_modes = space.albedo_modes[bits.pixels]
        self.paint_spread = np.linalg.norm(self.albedo_modes, axis=1)
        self.light_is_given = light is not None
        self.shadowed = 0 if light is None else _likely_shadow(light)[bits.pixels]

        angles, leeway = (LIGHT_MEAN, LIGHT_SPREAD) if light is None else (_angles(light), (1e-4, 1e-4))
        coefficients, levels = space.size + space.albedo_modes.shape[1], bits.level.shape[1]
        self.prior_mean = np.r_[np.zeros(coefficients), angles, np.full(levels, np.log(0.7))]
        self.prior_precision = np.diag(np.r_[np.ones(coefficients), leeway, np.ones(levels)] ** -2.0)

        # The landmarks are linear in the shape, so they fold into the prior exactly.
        modes, shape = space.landmark_modes / LANDMARK_NOISE, np.s_[: space.size]
        offsets = (observation.landmarks.ravel() - space.landmark_mean) / LANDMARK_NOISE
        self.prior_precision[shape, shape] += modes.T @ modes
        self.prior_mean[shape] = modes.T @ np.linalg.solve(np.eye(10) + modes @ modes.T, offsets)

    def start(self, material: Material) -> Estimate:
        """The prior's face, lit from its whiter side, with thresholds that give the right share of white."""
        unknowns = self.prior_mean.copy()
        _, _, angles, log_thresholds = _split(unknowns)
        normals, bits = self.space.normal_mean[self.bits.pixels], self.bits
        if not self.light_is_given:
            trend = np.linalg.lstsq(np.column_stack([normals[:, :2], bits.level]), bits.sign)[0]
            angles[0] = np.degrees(np.arctan(trend[0] / 2))
        black = (bits.sign < 0) @ bits.level / bits.level.sum(axis=0).clip(1)
        brightness = normals @ light_from(*angles)
        log_thresholds[:] = np.log(np.quantile(brightness, black).clip(0.1))
        return Estimate(material, unknowns, np.sqrt(self.prior_precision.diagonal()) * np.eye(len(unknowns)))

    def margins(self, estimate: Estimate) -> tuple[Array, Array]:
        """How far each pixel is on the white side of its threshold (M,), and the Jacobian (M, D) of that."""
        shape, _, angles, _ = _split(estimate.unknowns)
        pixels, light, material = self.bits.pixels, estimate.light, estimate.material
        change = self.normal_modes.reshape(-1, len(shape)) @ shape.astype(np.float32)
        normals = self.space.normal_mean[pixels] + change.reshape(-1, 3)
        by_normal = np.broadcast_to(light, normals.shape)
        # Averaged normals are short in creases. Skin is darker there too, so only clay's are rescaled.
        if not material.painted:
            length = np.linalg.norm(normals, axis=1, keepdims=True)
            normals = normals / length
            by_normal = (light - (normals @ light)[:, None] * normals) / length
        needed = self.bits.level @ estimate.thresholds / estimate.albedo[pixels]

        turns = [light_from(*(angles + step)) - light_from(*(angles - step)) for step in np.eye(2) / 2]
        blocks = [
            (by_normal.astype(np.float32)[:, None, :] @ self.normal_modes)[:, 0],
            self.albedo_modes * (material.painted * PAINT_SPREAD * needed).astype(np.float32)[:, None],
            normals @ np.transpose(turns),
            -self.bits.level * needed[:, None],
        ]
        return normals @ light - needed, np.concatenate(blocks, axis=1, dtype=np.float32)

    def step(self, estimate: Estimate, blur: float = 1.0) -> Estimate:
        """One Gauss-Newton step. A `blur` over 1 widens the noise, which helps far from the answer."""
        material, sign, pixels = estimate.material, self.bits.sign, self.bits.pixels
        margin, jacobian = self.margins(estimate)
        missed = np.hypot(
            material.shape_noise * self.space.spread[pixels], material.paint_noise * self.paint_spread
        )
        noise = blur * np.hypot(NOISE, missed)
        log_chance, pull, curvature = probit(sign * margin / noise)

        # A pixel may owe its tone to something else. It counts as far as shading explains it.
        dark = material.dark and material.dark + (0.98 - material.dark) * self.shadowed
        by_shading = (1 - dark) * np.exp(log_chance)
        chance = by_shading + dark * (sign < 0) + STRAY
        worth = material.tempering * self.bits.worth
        weight = worth * by_shading / chance

        offset = estimate.unknowns - self.prior_mean
        downhill = (weight * sign * pull / noise).astype(
            np.float32
        ) @ jacobian - self.prior_precision @ offset
        stiffness = np.sqrt(weight * curvature) / noise
        near = stiffness > 1e-3 * stiffness.max()  # far from the transition curve, pixels add nothing
        rows = jacobian[near] * stiffness[near, None].astype(np.float32)
        factor = linalg.cholesky(rows.T @ rows + self.prior_precision)
        log_posterior = worth * np.log(chance).sum() - offset @ self.prior_precision @ offset / 2
        return Estimate(
            material,
            estimate.unknowns + linalg.cho_solve((factor, False), downhill),
            factor,
            log_posterior - np.log(factor.diagonal()).sum(),
        )


def _first_steps(problem: Problem) -> tuple[Material, list[Estimate]]:
    """The material, and the cautious steps that find the light."""

    def descend(material: Material) -> list[Estimate]:
        return list(accumulate((3, 2, 1.4, 1, 1), problem.step, initial=problem.start(material)))

    # The two trials differ in nothing but paint, so that their evidence can be compared.
    plain, painted = (
        descend(replace(CLAY, painted=painted, tempering=TRIAL))[-1].log_evidence for painted in (False, True)
    )
    material = CLAY if plain + CLAY_ODDS > painted else SKIN
    return material, descend(replace(material, tempering=CAUTIOUS))


def search(observation: Observation, light: Array | None = None) -> list[Estimate]:
    """Every estimate from the first guess to the answer: material, then light, then the finer shape."""
    material, path = _first_steps(Problem(observation, 4, light))
    # Left free, the light would now drift to wherever it gives the shape modes most leverage.
    fine = Problem(observation, 2, path[-1].light)
    for _ in range(4):
        path.append(fine.step(replace(path[-1], material=material)))
    return path
