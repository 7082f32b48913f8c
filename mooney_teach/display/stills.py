"""Still pictures, which is all that a reader without a kernel sees."""

import io
import textwrap
from collections.abc import Mapping, Sequence

from IPython.display import display
from PIL import Image, ImageDraw

from ..arrays import Array
from .pictures import Panel, Picture, font

WIDTH, GAP, LINE = 880, 8, 20


def encode(picture: Image.Image, effort: int = 1) -> bytes:
    """A picture as PNG bytes."""
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=effort)
    return file.getvalue()


def still(panels: Sequence[Panel], caption: str = "") -> bytes:
    """One PNG of the panels in a row, under their titles and above a caption."""
    pictures = [panel.draw().convert("RGB") for panel in panels]
    aspects = [picture.width / picture.height for picture in pictures]
    height = min(300, int((WIDTH - GAP * (len(panels) + 1)) / sum(aspects)))
    widths = [max(1, round(height * aspect)) for aspect in aspects]
    titles = [textwrap.wrap(panel.title, max(1, int(width / 7.8))) for panel, width in zip(panels, widths)]
    top = GAP + LINE * max(map(len, titles))
    lines = [part for line in caption.splitlines() for part in textwrap.wrap(line, 108)]
    sheet = Image.new("RGB", (WIDTH, top + height + 2 * GAP + LINE * len(lines)), "white")
    pen, left = ImageDraw.Draw(sheet), (WIDTH - sum(widths) - GAP * (len(panels) - 1)) // 2
    for title, picture, width in zip(titles, pictures, widths):
        pen.text((left + width / 2, top - 4), "\n".join(title), "black", font(14), "md", align="center")
        sheet.paste(picture.resize((width, height), Image.Resampling.LANCZOS), (left, top))
        left += width + GAP
    pen.text((GAP, top + height + GAP), "\n".join(lines), "black", font(15))
    return encode(sheet.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE), effort=9)


def publish(png: bytes | None, alt: str, **other_views: object) -> None:
    """Show a still with its alt text, and any livelier views of it, keyed by MIME type."""
    bundle = {"text/plain": alt, **other_views} | ({"image/png": png} if png else {})
    display(bundle, raw=True, metadata={"image/png": {"alt": alt}})


def show(panels: Mapping[str, Array] | Sequence[Panel], alt: str) -> None:
    """Show panels side by side, or grey (H, W) arrays by title. `alt` describes them for screen readers."""
    if isinstance(panels, Mapping):
        panels = [Picture(title, values) for title, values in panels.items()]
    publish(still(panels), alt)
