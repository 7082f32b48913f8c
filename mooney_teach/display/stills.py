"""Still pictures, which are all that a reader without a kernel sees."""

import html
import textwrap
from dataclasses import replace

import numpy as np
from IPython.display import display
from matplotlib.figure import Figure
from PIL import Image, ImageDraw

from ..pictures.writing import font, png_bytes
from .pictures import KEY_HEIGHT, Picture, Points
from .style import INK
from .views import GAP, TITLE, WIDTH, Slot, View

WAKE = "This is a still picture. To bring it to life, choose Run ▸ Run All Cells."
WITHHELD = "No picture is saved here, since it might show your own photograph."
# A saved notebook has lost its widgets, and Jupyter puts an error where each was. The still stands in for it.
HIDE_LOST_WIDGET = (
    "<style>.jp-OutputArea-child:has(.mt-wake) + "
    ".jp-OutputArea-child:has(> .jupyter-widgets):not(:has(.mt-demo)) {display: none}</style>"
)


def _draw_row(row: list[Slot], scale: float) -> Image.Image:
    titles = [textwrap.wrap(slot.title, max(1, int((slot.width + GAP) / 9.4))) for slot in row]
    lines = max(map(len, titles))
    band = TITLE + 21 * (lines - 1) if lines else 0
    tops = [max(0, band - TITLE) if isinstance(slot.panel, Figure) else band for slot in row]
    keys = [KEY_HEIGHT * (isinstance(slot.panel, Picture) and slot.panel.has_key) for slot in row]
    height = max(top + slot.height + key for top, slot, key in zip(tops, row, keys)) + GAP // 2
    sheet = Image.new("RGB", (round(WIDTH * scale), round(height * scale)), "white")
    pen, left = ImageDraw.Draw(sheet), (WIDTH + GAP - sum(slot.width + GAP for slot in row)) / 2
    for slot, title, top in zip(row, titles, tops):
        x, y, panel = round(left * scale), round(top * scale), slot.panel
        if isinstance(panel, Picture) and np.size(panel.handles):
            numbered = Points(
                panel.handles, labels=[str(number + 1) for number in range(np.size(panel.handles) // 2)]
            )
            slot = replace(slot, panel=replace(panel, marks=[*panel.marks, numbered]))
        picture = slot.draw(scale)
        sheet.paste(picture, (x, y))
        if isinstance(panel, Picture):
            pen.rectangle((x, y, x + picture.width - 1, y + picture.height - 1), outline="#999999")
            if panel.has_key:
                sheet.paste(panel.key(picture.width, scale), (x, y + picture.height))
        middle = x + picture.width / 2, (band - 5) * scale
        pen.text(middle, "\n".join(title), INK, font(17 * scale), "md", align="center")
        left += slot.width + GAP
    return sheet


def still(view: View, scale: float = 1) -> Image.Image:
    """One picture of all the panels, 1000 × `scale` pixels wide."""
    return Image.fromarray(np.vstack([np.asarray(_draw_row(row, scale)) for row in view.rows]))


def compact(picture: Image.Image) -> bytes:
    """A PNG of at most 255 colours, which is a third of the size."""
    sample = picture.resize((picture.width // 3 + 1, picture.height // 3 + 1), Image.Resampling.NEAREST)
    chosen = sample.quantize(190, Image.Quantize.MAXCOVERAGE, kmeans=1).getpalette() or []
    colours = [
        level for colour in np.reshape(chosen, (-1, 3)) if np.ptp(colour) > 3 for level in colour.tolist()
    ]
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.repeat(range(0, 256, 4), 3).tolist() + colours)
    reduced = picture.quantize(palette=palette, dither=Image.Dither.NONE)
    reduced.putpalette(np.repeat(np.linspace(0, 255, 64).astype(int), 3).tolist() + colours)  # a true white
    return png_bytes(reduced, 6)


def publish(view: View | None, alt: str, problem: str = "", demo: str = "") -> None:
    """Show a view's picture, then its words. `demo` names the demo that they stand for.

    JupyterLab gives a PNG no alt text, so the words hold it for screen readers. nbval compares their plain
    text, so it sees a changed caption or a `problem`.
    """
    if view and view.rows:
        display({"image/png": compact(still(view))}, raw=True, metadata={"image/png": {"alt": alt}})
    unseen = 'style="position: absolute; clip-path: inset(50%); width: 1px; height: 1px; overflow: hidden"'
    words = f'<p class="mt-alt" {unseen if view else ""}>{html.escape(alt)}</p>'
    caption = problem or (view.text if view else WITHHELD)
    words += f'<p style="white-space: pre-wrap">{html.escape(caption)}</p>'
    if demo:
        words += f'<p class="mt-wake"><em>{WAKE}</em></p>{HIDE_LOST_WIDGET}'
    # The two Jupyter classes keep a dollar sign in a caption from being typeset.
    page = f'<div class="mt-still {demo} tex2jax_ignore mathjax_ignore">{words}</div>'
    display({"text/html": page, "text/plain": f"{alt}\n{caption}".strip()}, raw=True)
