"""Cutting a grey image down to two tones, at a threshold that suits its face."""

from numpy.typing import ArrayLike
from scipy import ndimage

from .heads.finding.confidence import BELIEVED
from .heads.finding.search import best_prediction
from .pictures.cutting import threshold_for
from .pictures.images import as_grey
from .support.arrays import Array, Mask
from .support.checks import as_number
from .support.threads import one_thread

BLACK = 0.45  # the share of a face that is cut to black; the curve then crosses most of its features


@one_thread()
def two_tone(image: ArrayLike, threshold: float | None = None, blur: float = 0) -> Mask:
    """Cut a grey image down to black and white.

    Parameters
    ----------
    image : (H, W) array of bool, uint8 or float
    threshold : float, optional
        Pixels at least this bright become white. It is on the scale 0 to 1, also for uint8.
        The default finds the face, and leaves 45% of it black. A picture with no face, or with two
        tones already, is cut between its dark and its bright pixels, by Otsu's method.
    blur : float
        Standard deviation, in pixels, of a Gaussian blur applied first.

    Returns
    -------
    (H, W) bool array; True is white.

    Examples
    --------
    >>> two_tone([[0.1, 0.4, 0.7]], threshold=0.5)
    array([[False, False,  True]])
    """
    grey = as_grey(image)
    blur = as_number(blur, "blur", 0, max(*grey.shape, 10))
    if threshold is not None:
        _check_scale(grey, as_number(threshold, "threshold"))
    elif grey.min() == grey.max():
        raise ValueError("the image has one tone only, so no threshold splits it")
    blurred = ndimage.gaussian_filter(grey, blur) if blur else grey
    return blurred >= (_best_threshold(grey, blurred) if threshold is None else threshold)


def _check_scale(grey: Array, threshold: float) -> None:
    brightest = grey.max()
    if threshold > 1 >= brightest or threshold < 0 <= grey.min():
        raise ValueError(f"threshold must be on the scale 0 to 1, not {threshold}")
    if threshold <= 1 and brightest > 2:
        raise ValueError(
            f"the image's greys run up to {brightest:g}, but the threshold is on the scale 0 to 1; "
            "divide the image by its white, or pass it as uint8"
        )


def _best_threshold(grey: Array, blurred: Array) -> float:
    prediction = best_prediction(grey)
    if prediction is None or prediction.confidence < BELIEVED or prediction.tones.two_tone:
        return _between_the_tones(blurred)
    face = prediction.face_in_square
    return float(threshold_for(prediction.alignment.pull(blurred, face.shape)[face], BLACK))


def _between_the_tones(grey: Array) -> float:
    from skimage.filters import threshold_otsu  # slow to import, and seldom needed

    # Otsu's split can fall anywhere in an empty stretch of the histogram; take the middle.
    bright = grey > threshold_otsu(grey)
    return (
        float(grey.mean(where=bright) + grey.mean(where=~bright)) / 2 if bright.any() else float(grey.max())
    )
