"""Finding the face in a photograph, lighting it, and cropping it as all the others are cropped."""

from typing import cast

import numpy as np
from scipy import ndimage

from ...faces.frame import Alignment
from ...heads.finding.layout import SPAN
from ...heads.result import WholeHead
from ...methods import reconstruct
from ...support.arrays import Array, extend
from ...support.threads import one_thread
from ...surfaces.shading import light_angles, light_from
from .versions import FIELD, Original, Range, lamp

SMALLEST = 0.3  # pixels a millimetre: the eyes are then 19 pixels apart
MOST_CUT_OFF = 0.1  # of the face, by the photograph's edge
FADE = 6.0  # millimetres over which the photograph's edge fades to black


def _anywhere_round(rng: np.random.Generator) -> tuple[float, float]:
    """A lamp on an arch over the face. Always at the side, it would cut every portrait to the same half."""
    along, away = np.radians(rng.uniform((-10, 45), (190, 70)))
    side, up = light_angles(np.array([np.cos(along), np.sin(along), 1 / np.tan(away)]) * np.sin(away))
    return float(side), float(up)


@one_thread()
def cropped(
    image: Array, size: int, rng: np.random.Generator, sides: Range | None = None, relight: bool = True
) -> Original:
    """The main face of a grey (H, W) image, in a square of `size` pixels, or a ValueError.

    Flat light would cut to a stencil. So by default the face gets a new lamp, `sides` degrees to the right.
    """
    head = cast(WholeHead, reconstruct(image))
    prediction = head.prediction
    if head.two_tone:
        raise ValueError("the picture has two tones already, so it has no grey original")
    detection = prediction.detection
    if detection.span / SPAN < SMALLEST:
        raise ValueError("the face is too small: its eyes must be about 20 pixels apart, or more")

    factor = detection.span / SPAN * FIELD / size * np.exp(-1j * np.radians(detection.roll))
    to_image = Alignment(factor, complex(detection.x, detection.y) - factor * (1 + 1j) * (size - 1) / 2)
    facts = {"faces": len(head.faces), "yaw": head.pose.yaw, "pitch": head.pose.pitch}
    if relight:
        is_frontal = sides is None and abs(head.pose.yaw) < 20
        side, up = _anywhere_round(rng) if is_frontal else lamp(rng, head.pose.yaw, sides)
        image = head.relit(image, to_image.rotation @ light_from(side, up))
        facts |= {"light_side": side, "light_up": up}
    grey = to_image.pull(image, (size, size))
    to_square = prediction.alignment.inverse.after(to_image)
    face = to_square.pull(prediction.face_in_square.astype(float), (size, size)) > 0.5
    inside = np.isfinite(grey)
    if np.mean(~inside[face]) > MOST_CUT_OFF:
        raise ValueError("the edge of the picture cuts off part of the face")
    if not inside.all():  # a sharp edge would be a straight line in every version
        grey = extend(grey) * (ndimage.distance_transform_edt(inside) * FIELD / size / FADE).clip(0, 1)

    height, width = image.shape
    facts |= {
        "crop_x": (detection.x + 0.5) / width,
        "crop_y": (detection.y + 0.5) / height,
        "crop_width": to_image.scale * size / width,
        "crop_roll": detection.roll,
        "enlargement": 1 / to_image.scale,
        "padding": float(np.mean(~inside)),
    }
    return Original(grey, face & inside, {name: round(float(value), 4) for name, value in facts.items()})
