"""Where might there be a face? The finder looks at the whole picture, at every size that a face could be."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.special import expit

from ...faces.frame import Alignment
from ...pictures.images import resized, shrunk
from ...support.arrays import Array, extend
from . import layout
from .network import named, network

LARGEST_FACE, SMALLEST_FACE = 1.3, 1 / 40  # spans, as shares of the picture's longer side
FEWEST_PIXELS = 22  # a face that spans less is only a smudge
STEP = 1.5  # from each size of the pyramid to the next
MARGIN = 12  # pixels of nothing round the picture, so that a face's centre may lie near its edge


@dataclass(frozen=True)
class Detection:
    """A square of `span` pixels round (`x`, `y`), turned by `roll` degrees, that may hold a face."""

    x: float
    y: float
    span: float
    roll: float
    chance: float = 1.0
    """The finder's own, that there is a face there."""

    @property
    def alignment(self) -> Alignment:
        """From the reader's square to the picture."""
        factor = self.span / layout.READER_SIZE * np.exp(-1j * np.radians(self.roll))
        return Alignment(factor, complex(self.x, self.y) - factor * (1 + 1j) * (layout.READER_SIZE - 1) / 2)

    def is_near(self, other: "Detection", share: float) -> bool:
        """Whether their centres are within this share of the larger span."""
        return bool(np.hypot(self.x - other.x, self.y - other.y) < share * max(self.span, other.span))

    def repeats(self, other: "Detection") -> bool:
        """Whether the reader would see much the same in both."""
        return self.is_near(other, 0.15) and bool(abs(np.log(self.span / other.span)) < 0.25)


def face_maps(picture: Array) -> dict[str, Array]:
    """The finder's maps for a picture (h, w) from 0 to 1, in which NaN is beyond its edge.

    They have a cell for each FINDER_STRIDE pixels, from -MARGIN on. "face" holds log odds.
    """
    channels = layout.finder_channels(extend(picture)) * np.isfinite(picture)[..., None]
    padding = [(MARGIN, MARGIN + (-side - 2 * MARGIN) % 16) for side in picture.shape]
    return named(network("finder")(np.pad(channels, [*padding, (0, 0)]))[0], layout.FINDER_MAPS)


def _peaks(picture: Array, zoom: Array) -> Iterator[Detection]:
    """The finder's best places in a picture (h, w), in the pixels of one `zoom` (2,) times as large."""
    maps = face_maps(picture)
    for row, column in np.argwhere(maps["face"] == ndimage.maximum_filter(maps["face"], 3).clip(-4)):
        cell = {name: values[row, column] for name, values in maps.items()}
        x, y = ((cell["offset"] + (column, row) + 0.5) * layout.FINDER_STRIDE - MARGIN) * zoom - 0.5
        span = layout.FINDER_SPAN * np.exp(cell["log_span"]) * zoom.max()
        yield Detection(x, y, span, layout.ANGLE_UNIT * cell["roll"], expit(cell["face"]))


def pyramid(image: Array, smallest: float = SMALLEST_FACE) -> Iterator[list[Detection]]:
    """The detections in an (H, W) image at each size of face in turn, from the largest to the `smallest`."""
    longest = max(image.shape)
    picture = shrunk(image, layout.FINDER_SPAN / smallest)
    black, white = np.percentile(picture[:: 1 + len(picture) // 200], [0.5, 99.5])
    span = LARGEST_FACE * longest
    while black < white and span > max(smallest * longest, FEWEST_PIXELS):
        shape = [max(1, round(side * layout.FINDER_SPAN / span)) for side in image.shape]
        level = ((resized(picture, tuple(shape)) - black) / (white - black)).clip(0, 1)
        yield list(_peaks(level, np.divide(image.shape, shape)[::-1]))
        span /= STEP


def distinct(found: Iterable[Detection], most: int) -> list[Detection]:
    """The likeliest of some detections, less any that repeats a likelier one: non-maximum suppression."""
    kept: list[Detection] = []
    for detection in sorted(found, key=lambda detection: -detection.chance):
        if len(kept) < most and not any(map(detection.repeats, kept)):
            kept.append(detection)
    return kept
