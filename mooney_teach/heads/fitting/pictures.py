"""Pictures of a fitted head: as it explains the blobs, and under another lamp."""

import numpy as np
from scipy import ndimage

from ...faces.frame import Alignment
from ...support.arrays import Array, Mask, extend
from ...surfaces.shading import GAMMA
from ..finding.layout import TO_MAPS
from ..finding.reader import Prediction
from ..model.morphable import head_model, on_face
from ..model.paint import paint_space
from .canvas import Canvas
from .guess import Guess
from .pixels import PAINT_SPREAD

DARK_ROOM = 0.02  # the ambient light beside a new lamp
FADE = 25  # millimetres
BRIGHT_SKIN = 0.75  # two tones say nothing of skin or exposure, so a lit cheek is drawn at this grey


def _direct(canvas: Canvas, light: Array) -> Array:
    """The light (h, w) that reaches the head straight from a lamp; NaN off it."""
    return canvas.blurred(canvas.draw((canvas.head.normals @ light).clip(0) * canvas.head.lit(light)), 1)


def counted_pixels(canvas: Canvas, prediction: Prediction) -> tuple[Mask, Array]:
    """The pixels (h, w) of the face that the picture shows, and its tones there, from 0 to 1."""
    face, white = (
        canvas.from_frame(one, prediction.alignment) for one in (prediction.face_in_square, prediction.white)
    )
    return (face > 0.5) & np.isfinite(white) & canvas.covered, white


def brightness(
    canvas: Canvas, prediction: Prediction, guess: Guess, ambient: float, own_paint: bool = True
) -> Array:
    """The head (h, w) under its fitted light, with its fitted albedo or the usual one; NaN off it."""
    light, normals = prediction.alignment.rotation @ guess.light, canvas.head.normals
    if prediction.clay > 0.5:
        return canvas.draw((normals @ light).clip(0) + ambient * normals[:, 2].clip(0))
    smoothing, paints = head_model().smoothing, paint_space()
    log_albedo = canvas.draw(smoothing @ paints.mean)
    if own_paint:  # the reader's albedo is coarse, so the usual one supplies the edges of eyes and lips
        read = canvas.from_frame(prediction.log_albedo, prediction.alignment.after(TO_MAPS.inverse))
        log_albedo += extend(canvas.blurred(read - log_albedo, 2))
        log_albedo += canvas.draw(smoothing @ (PAINT_SPREAD * paints.modes @ guess.paint))
    fill = ambient * canvas.draw(0.2 + 0.8 * normals[:, 2].clip(0))
    return (_direct(canvas, light) + fill) * np.exp(log_albedo)


def imagined(canvas: Canvas, prediction: Prediction, guess: Guess) -> Array:
    """The head (h, w) with its fitted light and albedo, on black. A photograph sets its exposure."""
    counted, _ = counted_pixels(canvas, prediction)
    grey = brightness(canvas, prediction, guess, ambient=0.1 if prediction.tones.two_tone else 0.4) ** (
        1 / GAMMA
    )
    seen = canvas.from_frame(prediction.tones.values * prediction.tones.white_level, prediction.alignment)
    bright = BRIGHT_SKIN if prediction.tones.two_tone else np.nanquantile(seen[counted], 0.9)
    return np.nan_to_num(grey * bright / np.quantile(grey[counted], 0.9)).clip(0, 1)


def relit(canvas: Canvas, grey: Array, old_light: Array, light: Array) -> Array:
    """A photograph (H, W) in a dark room with one lamp. Its light is multiplied in, before the gamma."""
    photo, scale = canvas.from_frame(grey, Alignment()), canvas.head.camera.scale
    on_the_face = np.nan_to_num(canvas.blurred(canvas.draw(on_face(head_model().chart)), 4))
    sharp = (2 * ndimage.gaussian_filter(1.0 * canvas.is_person(photo[..., None]), 2.5 * scale) - 1).clip(0)
    face = (sharp > 0) & (on_the_face > 0.5) & np.isfinite(photo)
    # A face has a clear edge. Hair and ears are not where the bare head is, so there the light fades away.
    fading = (ndimage.distance_transform_edt(canvas.covered) / (FADE * scale)).clip(0, 1) ** 3
    person = fading + (sharp - fading) * on_the_face
    y, z = np.moveaxis(canvas.draw(head_model().chart[:, 1:]), -1, 0)
    above_collar = np.nan_to_num((y + 105 + 0.2 * z) / 25).clip(0, 1)

    before = 0.6 + 0.4 * canvas.draw((canvas.head.normals @ old_light).clip(0))  # only part of it is undone
    gain = np.nan_to_num(_direct(canvas, light) / before) * person * above_collar
    skin, brightest = np.quantile([photo[face], (gain * photo**GAMMA)[face]], 0.95, axis=1).tolist()
    gain *= min(skin**GAMMA / max(brightest, 1e-9), 6)  # the face is exposed as it was
    ambient = DARK_ROOM * np.minimum(grey, skin) ** GAMMA  # a white wall must not outshine a dark face
    return (ambient + np.nan_to_num(canvas.to_image(gain)) * grey**GAMMA).clip(0, 1) ** (1 / GAMMA)
