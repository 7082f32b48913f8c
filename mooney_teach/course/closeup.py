"""Pictures of the face in the face frame, cropped, enlarged and with a smooth outline."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image
from scipy import ndimage

from ..display import RED, Picture
from ..faces import MASK, reference_face, unmask
from ..support.arrays import Array, single
from ..topdown.observation import observe

ZOOM, TOP, LEFT = 3, 10, 10
NEAREST = tuple(ndimage.distance_transform_edt(~MASK, return_distances=False, return_indices=True))


def _enlarged(frame: Array) -> Array:
    crop = Image.fromarray(single(frame[TOP:146, LEFT:-LEFT]))
    return np.array(crop.resize((ZOOM * crop.width, ZOOM * crop.height), Image.Resampling.BILINEAR))


OFF_FACE = _enlarged(ndimage.gaussian_filter(1.0 * MASK, 2)) < 0.5


def Closeup(title: str, values: Array, *look: Any, red: Array | None = None, **options: Any) -> Picture:
    """A `Picture` of values (160, 128), or (N,) on MASK. Two tones stay sharp. `red` is a mask to tint."""
    frame = (values if np.ndim(values) == 2 else unmask(1.0 * values))[NEAREST]
    is_two_tone = np.isin(frame, (0, 1)).all()
    image = _enlarged(ndimage.gaussian_filter(1.0 * frame, 0.65)) > 0.5 if is_two_tone else _enlarged(frame)
    if red is not None:
        options["tints"] = [(Closeup("", red).image == 1, RED)]
    return Picture(title, np.where(OFF_FACE, np.nan, single(image)), *look, **options)


def lined_up(picture: Array, landmarks: Array) -> Array:
    """The pixels (N,) of a picture (H, W) on MASK, once its landmarks (5, 2) lie on the reference's."""
    return observe(picture, landmarks, reference_face().landmarks).image[MASK].clip(0, 1)


def in_closeup(points: ArrayLike) -> Array:
    """Where (M, 2) pixels (x, y) of the face frame appear in a `Closeup`."""
    return (np.subtract(points, (LEFT, TOP)) + 0.5) * ZOOM - 0.5
