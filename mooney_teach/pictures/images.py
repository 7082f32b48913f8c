"""Grey images, two-tone images and the curve between black and white."""

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image
from scipy import ndimage

from ..support.arrays import Array, Mask, single
from ..support.checks import as_grid, as_image, as_mask, as_numbers
from .files import load_image

SPECKLED = 0.035  # the share of its contrast by which a dithered picture differs from its local median
SHADED = 0.008  # the share by which the tones of a two-tone file may vary: compression gives less


def as_grey(image: ArrayLike) -> Array:
    """An (H, W) image as floats. uint8 and uint16 are scaled to [0, 1]; other types keep their values."""
    image = as_image(image)
    if image.dtype in (np.uint8, np.uint16):
        return image / single(np.iinfo(image.dtype).max)
    return image if image.dtype == np.float64 else image.astype(np.float32, copy=False)


def as_colours(picture: ArrayLike | Image.Image, name: str, like: tuple[int, ...] | None = None) -> Array:
    """A colour, grey or two-tone picture as (H, W, 3) from 0 to 1. It must be shaped `like`, at any size."""
    if isinstance(picture, Image.Image):  # its array would be a palette's numbers, and might lie on its side
        picture = load_image(picture, colour=True)
    array = as_numbers(picture, name)
    if array.ndim < 2 or array.shape[2:] not in ((), (3,)) or not array.size:
        raise ValueError(
            f"{name} must have shape (H, W) or (H, W, 3), not {array.shape}; load_image makes one"
        )
    height, width = array.shape[:2]
    if like and abs(height * like[1] - width * like[0]) > max(height, width) + max(like):
        raise ValueError(f"{name} is {width} by {height}, so it is not the picture of {like[1]} by {like[0]}")
    levels = as_grey(array.reshape(height, -1)).reshape(height, width, -1)
    if levels.min() < -0.01 or levels.max() > 1.01:
        raise ValueError(f"{name} must run from 0 to 1, or be uint8, but runs up to {levels.max():g}")
    return np.broadcast_to(levels if levels.min() >= 0 else levels.clip(0), (height, width, 3))


def resized(image: Array, shape: tuple[int, ...]) -> Array:
    """An (H, W) image at a new shape, as float32. Shrinking averages the pixels."""
    picture = Image.fromarray(image.astype(np.float32, copy=False))
    return np.asarray(picture.resize((shape[1], shape[0]), Image.Resampling.BILINEAR, reducing_gap=3))


def shrunk(image: Array, longest: float) -> Array:
    """An (H, W) image with no side over `longest`, as float32."""
    zoom = min(1, longest / max(image.shape))
    return resized(image, tuple(max(1, round(zoom * side)) for side in image.shape))


def transition_curve(white: ArrayLike, where: ArrayLike | None = None) -> Mask:
    """Pixels (H, W) with a neighbour of the other tone, counting only pixels in `where`.

    Parameters
    ----------
    white : (H, W) bool array
    where : (H, W) bool array, optional

    Examples
    --------
    >>> transition_curve([[0, 0, 1, 1]]).astype(int)
    array([[0, 1, 1, 0]])
    """
    white = as_mask(as_grid(white, "white"), "white")
    where = np.ones(white.shape, bool) if where is None else as_mask(where, "where", white.shape)
    return where & ndimage.binary_dilation(white & where) & ndimage.binary_dilation(~white & where)


def undithered(grey: Array, where: Mask) -> Array:
    """An (H, W) image with its speckle blurred away, if `where` is speckled, and otherwise as it is."""
    black, white = _extremes(grey[where])
    speckle = np.abs(grey - ndimage.median_filter(grey, 3))[where].mean()
    return ndimage.gaussian_filter(grey, 1.2) if speckle > SPECKLED * (white - black) else grey


def _extremes(values: Array) -> tuple[float, float]:
    black, white = np.percentile(values, [1, 99])
    return (black, white) if black < white else (values.min(), values.max())


def _shading(level: Array, where: Mask) -> float:
    """How much an (H, W) picture varies within each tone, apart from grain and from a slow fade."""
    changes = []
    watermark = (np.abs(level) < 0.3) & (ndimage.morphological_gradient(level, size=2) < 0.001)  # flat grey
    for tone in level > 0, level <= 0:
        inner = where & ndimage.binary_erosion(tone & ~watermark, iterations=3, border_value=1)
        if not inner.any():
            continue
        rows, columns = np.argwhere(inner).T / len(level)
        fades = np.polynomial.polynomial.polyvander2d(rows, columns, [3, 3])
        rest = np.zeros(level.shape)
        rest[inner] = level[inner] - fades @ np.linalg.lstsq(fades, level[inner])[0]
        near, far = (
            ndimage.gaussian_filter(rest, sigma)[inner] / ndimage.gaussian_filter(1.0 * inner, sigma)[inner]
            for sigma in (2, 6)
        )
        changes += np.abs(near - far).tolist()
    return float(np.median(changes or [0]))


def two_tones_of(grey: Array, where: Mask) -> Array | None:
    """The tones of an (H, W) image if it is a two-tone one within `where`, and None if it is shaded.

    Files are seldom pure: they are compressed, resized, watermarked or faded into grey. But a two-tone
    picture still *jumps* between its tones, from one flat patch to another, where shading slides.

    Returns
    -------
    (H, W) array: 1 for white, 0 for black, between them on an edge, and NaN on flat grey, which says nothing.
    """
    black, white = _extremes(grey[where])
    if black == white:
        return None
    level = (grey - black) / (white - black) - 0.5
    near, far = (ndimage.morphological_gradient(level, size=size) for size in (5, 13))
    curve = transition_curve(level > 0, where) & (far > 0.3)
    beside = where & (far > 0.3) & ~ndimage.binary_dilation(curve, iterations=3)
    if not curve.any():
        return None
    jumps = np.quantile(near[curve] / far[curve], 0.3)
    slides = np.median(near[beside] / far[beside]) if beside.any() else 0
    if jumps - slides < 0.62 or _shading(level, where) > SHADED:  # a dark face jumps to its highlights too
        return None
    contrast = ndimage.maximum_filter(np.abs(level), 5).clip(1e-6)
    return np.where(contrast < 0.08, np.nan, (0.5 + 0.6 * level / contrast).clip(0, 1))
