"""A face cut out of its picture, and whether it is a two-tone face or a grey one."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ..pictures.images import two_tones_of, undithered
from ..support.arrays import Array, Mask, extend
from .frame import Alignment

MOST_OF_ONE_TONE = 0.95
RIM = 9  # pixels of a frame


@dataclass(frozen=True, eq=False)
class Tones:
    """`values` (h, w) run from 0 for black to about 1 for white, with NaN where the picture says nothing."""

    values: Array
    two_tone: bool
    white_level: float = 1.0
    """The picture's own grey, from 0 to 1, that became 1."""

    @classmethod
    def of(cls, image: Array, alignment: Alignment, face: Mask) -> "Tones":
        """Resample an (H, W) image onto a frame, in which `face` (h, w) marks the pixels to judge by."""
        frame = face.shape[0], face.shape[1]
        aligned = alignment.pull(image, frame)
        inside = np.isfinite(aligned)
        seen = face & inside
        if seen.sum() < 0.05 * face.sum():
            raise ValueError("almost all of the face is off the image")
        if np.ptp(aligned[seen]) <= 1e-6 * np.abs(aligned[seen]).max():
            raise ValueError("the image has one tone only where the face is, so it says nothing about shape")

        judged = _inner_face(aligned, seen)
        grey = undithered(extend(aligned), judged)
        tones = two_tones_of(grey, judged)
        if tones is None and _is_pure(image, alignment, judged):
            tones = (grey - aligned[seen].min()) / np.ptp(aligned[seen])
        if tones is not None:
            return cls(np.where(inside, tones, np.nan), True)
        grey = grey - min(grey[seen].min(), 0)
        level = np.percentile(grey[seen], 99) or grey[seen].max()
        full = np.iinfo(image.dtype).max if image.dtype.kind == "u" else 1
        return cls(np.where(inside, grey / level, np.nan), False, min(float(level) / full, 1))

    def unmarked(self) -> "Tones":
        """The same, with grey strokes over a two-tone picture, such as a watermark, painted out."""
        plain, grey = np.abs(self.values - 0.5) > 0.4, np.abs(self.values - 0.5) <= 0.4
        jump = ndimage.morphological_gradient(np.nan_to_num(self.values, nan=0.5), size=3)
        strokes = grey & (jump < 0.7)  # a true edge jumps from black to white
        is_sharp = strokes.sum() < grey.sum() / 2  # if not, they are only its soft edges
        if not (self.two_tone and is_sharp and plain.any()):
            return self
        return Tones(np.where(strokes, extend(np.where(plain, self.values, np.nan)), self.values), True)

    def require_both(self, face: Mask) -> None:
        """Refuse a face whose threshold has erased it."""
        values = self.values[face & np.isfinite(self.values)]
        white = np.mean(values > 0.5)
        if self.two_tone and max(white, 1 - white) > MOST_OF_ONE_TONE:
            tone, change = ("white", "higher") if white > 0.5 else ("black", "lower")
            raise ValueError(
                f"the face is {max(white, 1 - white):.0%} {tone}, and one tone says nothing about shape. "
                f"Cut it at a {change} threshold, or check the landmarks"
            )


def _inner_face(aligned: Array, face: Mask) -> Mask:
    """The face less its rim, unless that part is blank. Any dark face jumps to a white wall at its rim."""
    inner = ndimage.distance_transform_edt(np.pad(face, 1))[1:-1, 1:-1] > RIM
    if inner.sum() < 200:
        return face
    inner_range, whole_range = (np.ptp(np.percentile(aligned[part], [1, 99])) for part in (inner, face))
    return inner if inner_range > 0.04 * whole_range else face


def _is_pure(image: Array, alignment: Alignment, face: Mask) -> bool:
    """Whether a face is two-tone in its own pixels, where enlarging has not yet softened its edges."""
    rows, columns = alignment.window(image.shape, face.shape)
    crop = image[rows, columns]
    if crop.dtype == bool and np.mean(crop[:, 1:] != crop[:, :-1]) < 0.2:  # more is a dithered photograph
        return True
    if alignment.scale >= 1:
        return False
    where = (
        alignment.inverse.after(Alignment(1, complex(columns.start, rows.start))).pull(face, crop.shape) > 0.5
    )
    return where.sum() > 10 and two_tones_of(undithered(crop.astype(float), where), where) is not None
