"""Still pictures, which is all that a reader without a kernel sees."""

import io
import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
from IPython.display import display
from PIL import Image, ImageDraw
from PIL.PngImagePlugin import PngInfo

from ..arrays import Array
from .pictures import Panel, Picture, font
from .plots import Plot

WIDTH, GAP, LINE = 880, 8, 20


def encode(picture: Image.Image, effort: int = 1, notes: PngInfo | None = None) -> bytes:
    """A picture as PNG bytes."""
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=effort, pnginfo=notes)
    return file.getvalue()


def _row(titles: Sequence[str], pictures: Sequence[Image.Image]) -> Image.Image:
    """Pictures of one height, centred under their titles."""
    aspects = [picture.width / picture.height for picture in pictures]
    height = min(300, int((WIDTH - GAP * (len(pictures) + 1)) / sum(aspects)))
    widths = [max(1, round(height * aspect)) for aspect in aspects]
    wrapped = [textwrap.wrap(title, max(1, int(width / 7.8))) for title, width in zip(titles, widths)]
    top = GAP + LINE * max(map(len, wrapped))
    row = Image.new("RGB", (WIDTH, top + height), "white")
    pen, left = ImageDraw.Draw(row), (WIDTH - sum(widths) - GAP * (len(pictures) - 1)) // 2
    for lines, picture, width in zip(wrapped, pictures, widths):
        pen.text((left + width / 2, top - 4), "\n".join(lines), "black", font(14), "md", align="center")
        row.paste(picture.resize((width, height), Image.Resampling.LANCZOS), (left, top))
        left += width + GAP
    return row


def still(panels: Sequence[Panel], caption: str = "") -> bytes:
    """One PNG of the panels above a caption. Graphs get a row of their own if one row would crush them."""
    titles, pictures = [panel.title for panel in panels], [panel.draw().convert("RGB") for panel in panels]
    crushed = sum(picture.width / picture.height for picture in pictures) > 4
    apart = np.array([crushed and isinstance(panel, Plot) for panel in panels])
    groups = [np.flatnonzero(chosen) for chosen in (apart, ~apart) if chosen.any()]
    rows = [_row([titles[at] for at in group], [pictures[at] for at in group]) for group in groups]
    lines = [part for line in caption.splitlines() for part in textwrap.wrap(line, 108)]
    bottom = sum(row.height for row in rows)
    sheet = Image.new("RGB", (WIDTH, bottom + 2 * GAP + LINE * len(lines)), "white")
    sheet.paste(Image.fromarray(np.vstack([np.asarray(row) for row in rows])))
    ImageDraw.Draw(sheet).text((GAP, bottom + GAP), "\n".join(lines), "black", font(15))
    notes = PngInfo()
    notes.add_text("pictures_end", str(bottom))  # where a thumbnail cuts off the caption
    return encode(sheet.point(lambda level: round(level / 5) * 5), 6, notes)  # fewer levels halve the file


def publish(png: bytes | None, alt: str, **other_views: object) -> None:
    """Show a still with its alt text, and any livelier views of it, keyed by MIME type."""
    bundle = {"text/plain": alt, **other_views} | ({"image/png": png} if png else {})
    display(bundle, raw=True, metadata={"image/png": {"alt": alt}})


def show(panels: Mapping[str, Array] | Sequence[Panel], alt: str) -> None:
    """Show panels side by side, or grey (H, W) arrays by title. `alt` describes them for screen readers."""
    if isinstance(panels, Mapping):
        panels = [Picture(title, values) for title, values in panels.items()]
    publish(still(panels), alt)
