"""Grey images, two-tone images and the curve between black and white."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from .arrays import Array, Mask


def checked_image(image: ArrayLike) -> Array:
    """Return `image` as an (H, W) array, without copying it, or say what is wrong with it."""
    image = np.asarray(image)
    if image.ndim != 2 or image.size == 0:
        raise ValueError(
            f"the image must be a grey array of shape (H, W), not {image.shape}; load_image makes one"
        )
    if image.dtype.kind not in "buif":
        raise ValueError(f"the image must hold numbers, not {image.dtype}")
    if not np.isfinite([image.min(), image.max()]).all():
        raise ValueError("the image has pixels that are not finite (NaN or infinity)")
    return image


def as_grey(image: ArrayLike) -> Array:
    """An (H, W) image as floats. uint8 and uint16 are scaled to [0, 1]; other types keep their values."""
    image = checked_image(image)
    if image.dtype in (np.uint8, np.uint16):
        return image / np.float32(np.iinfo(image.dtype).max)
    return image if image.dtype == np.float64 else image.astype(np.float32, copy=False)


def two_tone(image: ArrayLike, threshold: float | None = None, blur: float = 0) -> Mask:
    """Cut a grey image down to black and white.

    Parameters
    ----------
    image : (H, W) array of bool, uint8 or float
    threshold : float, optional
        Pixels at least this bright become white. It is on the scale 0 to 1, also for uint8.
        The default is Otsu's, which best separates dark pixels from bright ones.
    blur : float
        Standard deviation, in pixels, of a Gaussian blur applied first.

    Returns
    -------
    (H, W) bool array; True is white.
    """
    grey = as_grey(image)
    if not 0 <= blur < np.inf:
        raise ValueError(f"blur must be zero or more, not {blur}")
    if threshold is not None and not np.isfinite(threshold):
        raise ValueError(f"threshold must be finite, not {threshold}")
    if threshold is not None and threshold > 1 >= grey.max():
        raise ValueError(f"threshold must be on the scale 0 to 1, not {threshold}")
    if threshold is None and grey.min() == grey.max():
        raise ValueError("the image has one tone only, so no threshold splits it")
    if blur:
        grey = ndimage.gaussian_filter(grey, blur)
    if threshold is None:
        from skimage.filters import threshold_otsu  # slow to import, and seldom needed

        # Otsu's split can fall anywhere in an empty stretch of the histogram; take the middle.
        bright = grey > threshold_otsu(grey)
        threshold = (grey.mean(where=bright) + grey.mean(where=~bright)) / 2
    return grey >= threshold


def is_two_tone(image: ArrayLike, where: Mask | None = None) -> bool:
    """Whether an (H, W) image is black and white, allowing for JPEG noise and resized edges.

    Such damage leaves middle greys only on steep edges. Shading leaves them on gentle slopes too.
    """
    grey = as_grey(image)
    where = np.ones(grey.shape, bool) if where is None else where
    black, white = np.percentile(grey[where], [2, 98])
    if black == white:
        black, white = grey[where].min(), grey[where].max()
    span = white - black
    middle = np.abs(grey - (black + white) / 2) < 0.35 * span
    gentle = ndimage.morphological_gradient(grey, size=5) < 0.4 * span
    return bool(middle[where].mean() < 0.45 and (middle & gentle)[where].mean() < 0.02)


def transition_curve(white: Mask, where: Mask | None = None) -> Mask:
    """Pixels (H, W) with a neighbour of the other tone, counting only pixels in `where`."""
    where = np.ones(white.shape, bool) if where is None else where
    return where & ndimage.binary_dilation(white & where) & ndimage.binary_dilation(~white & where)
