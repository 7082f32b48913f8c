"""Fitting a head to the picture's own pixels: to their signs if it has two tones, and else to their greys."""

import numpy as np
from scipy import ndimage
from scipy.special import ndtr

from ...support.arrays import Array, extend, single
from ...surfaces.shading import GAMMA, light_turns
from ...topdown.probit import pull_and_stiffness
from ..finding.reader import SIZE, Prediction
from ..model.head import SurfacePoints, normal_spread
from ..model.morphable import head_model, on_face
from ..model.paint import paint_space
from .evidence import Rows, robust_weights, weighted
from .guess import Guess

BIT_WEIGHT = (0.35, 0.5)  # tempering, on skin and on clay
GREY_WEIGHT = 0.28
NOISE = 0.05  # in every margin: what half a pixel of misalignment does to a cheek
GREY_NOISE = 0.025
SHAPE_NOISE = 0.5  # what the modes miss, as a share of the normals' spread from person to person
PAINT_SPREAD = 0.7  # of the paint space; at full strength, paint explains away real shading
DARK = 0.2  # the chance that a pixel of skin is black whatever its shading
CHESSBOARD = np.indices((SIZE, SIZE)).sum(axis=0) % 2 == 0  # neighbours say much the same, so half will do


class Rendering:
    """A guess, drawn in the reader's square. Its attributes are pictures (128, 128)."""

    def __init__(self, guess: Guess, prediction: Prediction) -> None:
        head, self.skin, paints = guess.head, 1 - prediction.clay, paint_space()
        self.coverage = head.coverage((SIZE, SIZE), coarse=True)
        self.paint_modes = self.skin * PAINT_SPREAD * paints.modes
        read = ndimage.zoom(prediction.log_albedo, 2, order=1, grid_mode=True, mode="nearest")
        self.albedo = np.exp(read + self.draw(self.paint_modes @ guess.paint))
        self.normals, self.lit = self.draw(head.normals), self.coverage.picture(head.lit(guess.light), 1)
        self.shading = self.normals @ single(guess.light)
        self.missed_shape = SHAPE_NOISE * self.draw(normal_spread())
        self.missed_paint = self.skin * PAINT_SPREAD * self.draw(paints.rest)
        self.face = prediction.face_in_square & np.isfinite(prediction.tones.values)
        self.face &= self.draw(on_face(head_model().chart)) > 0.5

    def draw(self, values: Array) -> Array:
        """Values at the vertices, as a picture with 0 off the head."""
        return self.coverage.picture(values, 0)


def _by_sliding(picture: Array, points: SurfacePoints, pixels: tuple[Array, ...]) -> Array:
    """How a picture painted on the head changes at its pixels (M, D), as other points slide under them."""
    down, across = (slope[pixels] for slope in np.gradient(ndimage.gaussian_filter(picture, 0.5)))
    return -points.motion(np.column_stack([across, down])[:, None])[:, 0]


def bit_rows(guess: Guess, prediction: Prediction) -> Rows:
    """Lesson 10's likelihood: each pixel's margin, n . l - T / albedo, should have the sign of its tone."""
    drawn = Rendering(guess, prediction)
    needed = guess.threshold / drawn.albedo.clip(1 / 3)
    margin = drawn.shading - needed
    noise = np.sqrt(NOISE**2 + drawn.missed_shape**2 + (needed * drawn.missed_paint) ** 2)

    # A black pixel may be hair or cast shadow, so only a share of its tone is owed to shading.
    shadow = ndimage.gaussian_filter(1 - drawn.lit, 1.5) * (drawn.shading > 0)
    dark = drawn.skin * (DARK + (0.98 - DARK) * np.minimum(2 * shadow, 1))
    sign = np.where(prediction.white > 0.5, 1, -1)
    safety = (sign * margin / noise).clip(-8, 8)
    pull, stiffness = pull_and_stiffness(safety)
    by_shading = (1 - dark) * ndtr(safety)
    share = by_shading / (by_shading + dark * (sign < 0) + 0.01)
    points, pixels = SurfacePoints.at(guess.head, drawn.coverage, drawn.face & (share * stiffness > 0.02))

    by_head = points.turning(guess.light[None])[:, 0] + _by_sliding(margin, points, pixels)
    by_angles, level = points.normals @ light_turns(guess.angles), needed[pixels][:, None]
    by_threshold, by_paint = -level / guess.threshold, level * points.mixed(drawn.paint_modes)
    jacobian = np.hstack([by_head, by_angles, by_threshold, by_paint], dtype=np.float32)
    wanted = sign * noise * pull / stiffness.clip(1e-6)  # the change of margin that Newton asks for
    weights = np.interp(prediction.clay, (0, 1), BIT_WEIGHT) * share * stiffness / noise**2
    return weighted(jacobian[:, None], wanted[pixels][:, None], weights[pixels])


def grey_rows(guess: Guess, prediction: Prediction) -> Rows:
    """Each grey should be (albedo x light) ** (1 / gamma), for one lamp and a soft light from any side."""
    drawn, grey = Rendering(guess, prediction), extend(prediction.tones.values)
    gamma = 1 + drawn.skin * (GAMMA - 1)  # a clay picture is a rendering, and has none
    reached = (drawn.shading > 0) * (1 - drawn.skin * (1 - ndimage.gaussian_filter(drawn.lit, 1)))
    lights = np.dstack([reached * drawn.shading, np.ones(grey.shape), drawn.normals])
    points, pixels = SurfacePoints.at(guess.head, drawn.coverage, drawn.face & CHESSBOARD)

    # The lights' strengths enter linearly. Each pixel counts by what it would change in the greys.
    columns, counts = (drawn.albedo[..., None] * lights)[pixels], 1 / (grey[pixels] + 0.15) ** (gamma - 1)
    strengths = np.linalg.lstsq(counts[:, None] * columns, counts * grey[pixels].clip(0) ** gamma)[0]
    light = (lights @ strengths).clip(0.01)
    predicted = (drawn.albedo * light) ** (1 / gamma)

    by_light = (predicted / (gamma * (light + 0.02)))[pixels][:, None]
    toward = strengths[0] * reached[pixels][:, None] * guess.light + strengths[2:]
    by_turning = points.turning((by_light * toward)[:, None])[:, 0]
    by_head = by_turning + _by_sliding(predicted, points, pixels)
    # A lamp of negative strength would be steered toward the shade.
    lamp = max(strengths[0], 0) * reached[pixels][:, None]
    by_angles = by_light * lamp * (points.normals @ light_turns(guess.angles))
    by_paint = predicted[pixels][:, None] / gamma * points.mixed(drawn.paint_modes)
    jacobian = np.hstack([by_head, by_angles, 0 * by_light, by_paint], dtype=np.float32)

    misses = (grey - ndimage.gaussian_filter(predicted, 0.4))[pixels][:, None]
    by_shape = np.linalg.norm(by_light * toward, axis=1) * drawn.missed_shape[pixels]
    noise = np.sqrt(GREY_NOISE**2 + by_shape**2 + (predicted * drawn.missed_paint / gamma)[pixels] ** 2)
    weights = GREY_WEIGHT * robust_weights(misses, noise)
    jacobian, misses = weighted(jacobian[:, None], misses, weights)

    # Whatever the lights' strengths or the camera's tone curve could explain says nothing about the head.
    others = np.column_stack([by_light * lights[pixels], np.ones(len(weights)), predicted[pixels] ** 2])
    basis = single(np.linalg.qr(np.sqrt(weights)[:, None] * others)[0])
    return jacobian - basis @ (basis.T @ jacobian), misses - basis @ (basis.T @ misses)
