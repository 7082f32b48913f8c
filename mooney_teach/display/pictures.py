"""Arrays as pictures, with marks over them. They are drawn by Pillow, since a slider must answer at once."""

import textwrap
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex, to_rgb
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from ..pictures.writing import font
from ..support.arrays import Array, Mask
from .style import GROUND, INK, ORANGE

KEY_HEIGHT = 40


@dataclass(frozen=True)
class Points:
    """Dots at (M, 2) pixel positions (x, y), with a label beside each if `labels` are given."""

    positions: ArrayLike
    colour: str = ORANGE
    labels: Sequence[str] = ()
    radius: float = 5

    def draw(self, pen: ImageDraw.ImageDraw, places: Array, scale: float) -> None:
        colour, radius = to_hex(self.colour), self.radius * scale
        for x, y in places[np.isfinite(places).all(axis=1) & (radius > 0)]:
            pen.circle((x, y), radius, colour, "black" if self.radius > 3 else None)
        halo = "black" if sum(to_rgb(colour)) > 1 else "white"
        for (x, y), label in zip(places, self.labels):
            place, letters = (x + radius + 3 * scale, y), font(18 * scale)
            pen.text(place, label, colour, letters, "lm", stroke_width=2 * scale, stroke_fill=halo)


@dataclass(frozen=True)
class Curve:
    """A line through (M, 2) pixel positions (x, y). A row of NaN breaks it, and `arrow` tips each piece."""

    positions: ArrayLike
    colour: str = ORANGE
    width: float = 3
    arrow: bool = False

    def draw(self, pen: ImageDraw.ImageDraw, places: Array, scale: float) -> None:
        colour, width = to_hex(self.colour), self.width * scale
        for piece in np.split(places, np.flatnonzero(np.isnan(places).any(axis=1))):
            piece = piece[np.isfinite(piece).all(axis=1)]
            if len(piece) > 1:
                pen.line(piece.ravel().tolist(), colour, round(width), "curve")
            if self.arrow and len(piece) > 1:
                tip, heading = complex(*piece[-1]), np.angle(complex(*(piece[-1] - piece[-2])))
                corners = tip + width * np.exp(1j * heading) * np.array([1.5, -2.5 + 2j, -2.5 - 2j])
                pen.polygon(list(zip(corners.real, corners.imag)), colour)


@dataclass(frozen=True, eq=False)
class Picture:
    """An array as a picture.

    Parameters
    ----------
    title : str
    image : (H, W), (H, W, 3) or (H, W, 4) array
        Brightness from 0 to 1, bytes, or booleans. Any other range, or one too narrow to see, is stretched
        and gets a colour bar.
    cmap : str, optional
        A matplotlib colour map. The picture gets a colour bar.
    limits : (low, high), optional
        The values at the two ends of the colour map.
    unit : str
        Follows the numbers on the colour bar.
    marks : list of Points or Curve
    tints : list of ((H, W) bool array, colour)
    handles : (M, 2) array
        Points (x, y) that can be dragged, in a demo that has `on_drag`.
    blocky : bool, optional
        Show pixels as squares. By default, pictures of up to 48 pixels do.
    ground : str
        The colour of what is NaN, masked or transparent.

    Examples
    --------
    >>> Picture("Error", np.eye(3), "magma", (0, 40), "°").span
    (0, 40)
    """

    title: str
    image: Array
    cmap: str | None = None
    limits: tuple[float, float] | None = None
    unit: str = ""
    _: KW_ONLY
    marks: Sequence[Points | Curve] = ()
    tints: Sequence[tuple[Mask, str]] = ()
    handles: ArrayLike = ()
    blocky: bool | None = None
    ground: str = GROUND

    def __post_init__(self) -> None:
        image = np.asarray(self.image)
        if image.dtype.kind not in "biuf" or not image.size or image.shape[2:] not in [(), (3,), (4,)]:
            raise ValueError(f"a picture needs real numbers, (H, W) or (H, W, 3), not {self.image!r:.60}")
        full = 255 if image.dtype == np.uint8 else 1
        if image.shape[2:] == (4,):
            opacity = image[..., 3:] / full
            image = opacity * image[..., :3] / full + (1 - opacity) * np.array(to_rgb(self.ground))
        elif np.ma.is_masked(self.image):
            image = np.where(np.ma.getmask(self.image), np.nan, image / (full if image.ndim == 3 else 1))
        object.__setattr__(self, "image", np.atleast_2d(image))

    @property
    def span(self) -> tuple[float, float]:
        """The values that are shown darkest and lightest."""
        if self.limits is not None:
            return self.limits
        finite = self.image[np.isfinite(self.image)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0, 1)
        white = 255 if self.image.dtype == np.uint8 and high > 1 else 1
        slack = (high - low) / 100  # for rounding
        is_plain_to_see = high == low or high - low >= white / 10
        if not self.cmap and is_plain_to_see and -slack <= low and high <= white + slack:
            return 0, white
        return low, high if high > low else low + 1

    @property
    def has_key(self) -> bool:
        """Whether it needs a colour bar."""
        is_stretched = self.limits is None and self.span not in [(0, 1), (0, 255)]
        return self.image.ndim == 2 and bool(self.cmap or is_stretched)

    def _coloured(self, shares: Array) -> Image.Image:
        levels = (255 * np.nan_to_num(shares).clip(0, 1) + 0.5).astype(np.uint8)
        if levels.ndim == 3:
            return Image.fromarray(levels)
        picture = Image.fromarray(levels)
        if self.cmap:
            picture.putpalette(colormaps[self.cmap](np.linspace(0, 1, 256), bytes=True)[:, :3].tobytes())
        return picture.convert("RGB")

    def pixels(self) -> Image.Image:
        """The array in colour, at its own size and without its marks."""
        low, high = self.span
        picture = self._coloured((self.image.astype(float) - low) / (high - low))
        for mask, colour in [(np.isnan(np.atleast_3d(self.image)).any(axis=2), self.ground), *self.tints]:
            picture.paste(to_hex(colour), mask=Image.fromarray(np.asarray(mask, bool)))
        return picture

    @property
    def is_blocky(self) -> bool:
        return max(self.image.shape) <= 48 if self.blocky is None else self.blocky

    def draw(self, size: tuple[int, int], scale: float = 1) -> Image.Image:
        """The picture with its marks, `size` pixels wide and high, with marks enlarged by `scale`."""
        resampling = Image.Resampling.NEAREST if self.is_blocky else Image.Resampling.BICUBIC
        picture = self.pixels().resize(size, resampling)
        if self.marks:
            layer = Image.new("RGBA", (2 * size[0], 2 * size[1]))  # at their own size, lines are jagged
            for mark in self.marks:
                places = (np.reshape(mark.positions, (-1, 2)) + 0.5) / self.image.shape[1::-1] * layer.size
                mark.draw(ImageDraw.Draw(layer), places, 2 * scale)
            layer = layer.reduce(2)
            picture.paste(layer, mask=layer)
        return picture

    def key(self, width: int, scale: float = 1) -> Image.Image:
        """The colour bar."""
        key = Image.new("RGB", (width, round(KEY_HEIGHT * scale)), "white")
        key.paste(
            self._coloured(np.tile(np.linspace(0, 1, width), (round(12 * scale), 1))), (0, round(4 * scale))
        )
        for value, x, anchor in zip(self.span, (2, width - 2), ("la", "ra")):
            words = f"{value:,.0f}" if 1000 <= abs(value) < 1e7 else f"{value:.3g}"
            ImageDraw.Draw(key).text((x, 18 * scale), words + self.unit, INK, font(16 * scale), anchor)
        return key


@dataclass(frozen=True, eq=False)
class Page:
    """A self-contained web page. Its still is a card that shows `words`."""

    title: str
    html: str
    words: str


def card(words: str, size: tuple[int, int], scale: float = 1) -> Image.Image:
    """Words on a plain ground, for what only a browser can draw."""
    picture = Image.new("RGB", size, GROUND)
    lines, middle = textwrap.fill(words, int(size[0] / scale / 13)), (size[0] / 2, size[1] / 2)
    ImageDraw.Draw(picture).text(middle, lines, INK, font(20 * scale), "mm", align="center")
    return picture
