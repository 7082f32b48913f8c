"""The face frame, a 160 x 128 grid on which all faces line up, and five-point alignment to it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image
from PIL.ImageTransform import AffineTransform
from scipy import ndimage

from ..arrays import Array, Mask, extend

SHAPE = (160, 128)
LANDMARK_NAMES = ("one eye", "the other eye", "nose tip", "mouth centre", "bottom of the chin")
LANDMARKS = np.array([(38.2, 56.4), (88.8, 56.4), (63.5, 79.3), (63.5, 109.0), (63.5, 142.0)])
MAX_MISFIT = 16  # frame pixels, root mean square; real faces stay under 5


def _egg(top: float, bottom: float, half_width: float) -> Mask:
    row, column = np.indices(SHAPE)
    widest = 70
    height = np.where(row < widest, (widest - row) / (widest - top), (row - widest) / (bottom - widest))
    power = np.where(row < widest, 2.8, 2.4)
    mask = height**power + np.abs((column - 63.5) / half_width) ** power < 1
    mask.flags.writeable = False
    return mask


MASK = _egg(top=14, bottom=141, half_width=48)
"""The part of the frame that every face covers, and that the methods reconstruct."""

LANDMARKS.flags.writeable = False


def checked_landmarks(landmarks: ArrayLike) -> Array:
    """Return landmarks as a (5, 2) array with the eyes in the frame's order, or say what is wrong."""
    try:
        points = np.array(landmarks, float)
    except (TypeError, ValueError):
        raise ValueError("landmarks must be numbers, in an array of shape (5, 2)") from None
    if points.shape != (5, 2):
        raise ValueError(f"landmarks must have shape (5, 2), one (x, y) a row, not {points.shape}")
    if not np.isfinite(points).all():
        raise ValueError("landmarks must be finite")
    first, second = np.triu_indices(5, 1)
    gaps = np.linalg.norm(points[first] - points[second], axis=1)
    if gaps.min() <= 0.01 * gaps.max():
        names = LANDMARK_NAMES[first[gaps.argmin()]], LANDMARK_NAMES[second[gaps.argmin()]]
        raise ValueError("two landmarks are coincident: {} and {}".format(*names))
    # Handedness, not x, tells the eyes apart, so that a head may be turned any way up.
    if np.linalg.det([points[1] - points[0], points[3] - points[0]]) < 0:
        points[[0, 1]] = points[[1, 0]]
    return points


def _complex(points: Array) -> Array:
    return points[..., 0] + 1j * points[..., 1]


@dataclass(frozen=True)
class Alignment:
    """A similarity from the frame to an image. With points as x + iy, it is ``factor * point + shift``."""

    factor: complex = 1
    shift: complex = 0

    @classmethod
    def fit(cls, landmarks: ArrayLike, target: Array = LANDMARKS) -> "Alignment":
        """The least-squares similarity from `target` (5, 2), in the frame, to `landmarks` (5, 2)."""
        start, end = _complex(target), _complex(checked_landmarks(landmarks))
        centred = start - start.mean()
        factor = np.vdot(centred, end) / np.vdot(centred, centred)
        shift = end.mean() - factor * start.mean()
        if np.sqrt(np.mean(np.abs(factor * start + shift - end) ** 2)) > MAX_MISFIT * abs(factor):
            raise ValueError(
                "the landmarks are not laid out like a face; give (x, y) for " + ", ".join(LANDMARK_NAMES)
            )
        return cls(complex(factor), complex(shift))

    @property
    def scale(self) -> float:
        """Image pixels to one frame pixel."""
        return abs(self.factor)

    @property
    def rotation(self) -> Array:
        """The (3, 3) matrix that turns a vector from the frame's axes to the image's."""
        turn = self.factor / self.scale  # clockwise, because rows run down while y runs up
        return np.array([[turn.real, turn.imag, 0], [-turn.imag, turn.real, 0], [0, 0, 1]])

    def to_image(self, points: Array) -> Array:
        """Frame points (..., 2), as (x, y), to image points."""
        moved = self.factor * _complex(points) + self.shift
        return np.stack([moved.real, moved.imag], axis=-1)

    def to_frame(self, points: Array) -> Array:
        """Image points (..., 2), as (x, y), to frame points."""
        return Alignment(1 / self.factor, -self.shift / self.factor).to_image(points)

    def pull(self, image: Array) -> Array:
        """Resample an (H, W) image onto the frame; NaN where the image does not reach."""
        x, y = np.moveaxis(self.to_image(np.indices(SHAPE)[::-1].transpose(1, 2, 0)), -1, 0)
        height, width = image.shape
        inside = (np.abs(x - (width - 1) / 2) <= width / 2) & (np.abs(y - (height - 1) / 2) <= height / 2)
        if not inside.any():
            return np.full(SHAPE, np.nan)

        # Average whole blocks first, so that a huge photograph is never copied or aliased.
        block = max(1, min(int(self.scale / 2), height, width))
        rows, columns = self.window(image.shape, margin=2 * block)
        crop = image[rows, columns]
        down, across = crop.shape[0] // block, crop.shape[1] // block
        crop = crop[: down * block, : across * block].reshape(down, block, across, block)
        small = crop.mean(axis=(1, 3), dtype=float)
        small = ndimage.gaussian_filter(small, 0.35 * np.sqrt(max((self.scale / block) ** 2 - 1.2, 0)))
        where = [(y - rows.start + 0.5) / block - 0.5, (x - columns.start + 0.5) / block - 0.5]
        return np.where(inside, ndimage.map_coordinates(small, where, order=1, mode="nearest"), np.nan)

    def push(self, field: Array, shape: tuple[int, int]) -> Array:
        """Resample a (160, 128, C) field onto an image of `shape`, as float32; NaN off the field."""
        layers = [Image.fromarray(layer.astype(np.float32)) for layer in np.moveaxis(extend(field), -1, 0)]
        known = Image.fromarray(np.isfinite(field).all(axis=-1))
        pushed = np.full((*shape, len(layers)), np.nan, np.float32)
        rows, columns = self.window(shape, margin=1)
        step = 1 / self.factor
        for top in range(rows.start, rows.stop, 128):  # strips keep memory flat for large photographs
            strip = pushed[top : min(top + 128, rows.stop), columns]
            x, y = self.to_frame(np.array([columns.start, top]) - 0.5) + 0.5  # Pillow counts from corners
            warp = AffineTransform((step.real, -step.imag, x, step.imag, step.real, y))
            size = strip.shape[1], strip.shape[0]
            for channel, layer in enumerate(layers):
                strip[..., channel] = np.asarray(
                    layer.transform(size, warp, resample=Image.Resampling.BILINEAR)
                )
            strip[~np.asarray(known.transform(size, warp))] = np.nan
        return pushed

    def window(self, shape: tuple[int, ...], margin: int = 0) -> tuple[slice, slice]:
        """The rows and columns of an image that the frame covers."""
        corners = self.to_image(np.array([(0, 0), (1, 0), (0, 1), (1, 1)]) * SHAPE[::-1])[:, ::-1]
        start = np.clip(corners.min(axis=0) - margin, 0, shape).astype(int)
        stop = np.clip(corners.max(axis=0) + margin + 1, 0, shape).astype(int)
        return slice(start[0], stop[0]), slice(start[1], stop[1])


def unmask(values: Array) -> Array:
    """Lay out values (..., N), one for each pixel of MASK, on the frame (..., 160, 128); NaN elsewhere."""
    frame = np.full((*values.shape[:-1], *SHAPE), np.nan)
    frame[..., MASK] = values
    return frame
