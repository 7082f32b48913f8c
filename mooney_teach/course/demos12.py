"""Lesson 12's drawings: a real face hidden among blobs, patches as tiles, and a network as a table."""

import numpy as np
from matplotlib.figure import Figure
from scipy import ndimage

from ..display import SKY
from ..faces import Alignment, portrait
from ..heads.finding.search import square_round
from ..heads.model.fields import dead_leaves
from ..pictures.cutting import cut
from ..support.arrays import Array, Mask

SHAPE, FACE = (300, 540), 120  # pixels: the picture, and the square round its face


def hidden_face(name: str, seed: int = 0) -> tuple[Mask, Array]:
    """A two-tone picture that hides the portrait `name`, or "nobody", and the middle (x, y) of that face."""
    rng = np.random.default_rng(seed)
    blobs = ndimage.gaussian_filter(dead_leaves(rng, SHAPE[1])[: SHAPE[0]], 3)
    blobs, middle = 1.0 * cut(blobs, blobs, 0.6), rng.uniform(90, np.subtract(SHAPE[::-1], 90))
    if name != "nobody":
        photo = portrait(name)
        face = square_round(photo.landmarks)
        zoom = face.span / FACE
        placed = Alignment(zoom, complex(face.x, face.y) - zoom * complex(*middle)).pull(
            photo.mooney(0.4, 1.2), SHAPE
        )
        rows, columns = np.indices(SHAPE)
        near = np.hypot((columns - middle[0]) / 0.8, rows - middle[1]) < 0.62 * FACE
        blobs = np.where(near & np.isfinite(placed), placed, blobs)
    return ndimage.gaussian_filter(blobs, 1.2) > 0.5, middle


def tiles(patches: Array, across: int) -> Array:
    """Square patches (M, side * side) from -1 to 1, laid out as one picture from 0 to 1."""
    side = round(patches.shape[1] ** 0.5)
    padding = (0, -len(patches) % across), (1, 1), (1, 1)
    framed = np.pad(patches.reshape(-1, side, side) / 2 + 0.5, padding, constant_values=np.nan)
    return np.vstack([np.hstack(list(line)) for line in framed.reshape(-1, across, side + 2, side + 2)])


def network_at_work(
    patches: dict[str, Array], templates: Array, matches: Array, votes: Array, chances: Array
) -> Figure:
    """A row for each patch (S, S), with its `matches` (M, U) to `templates` (U, S, S), and its chance."""
    figure = Figure((10, 4.4))
    figure.set_layout_engine("none")
    margins = {"left": 0.1, "bottom": 0.01, "right": 0.99, "top": 0.92, "wspace": 0.05, "hspace": 0.08}
    rows, columns = len(patches) + 1, len(votes) + 2
    grid = figure.subplots(rows, columns, subplot_kw={"frame_on": False}, gridspec_kw=margins)
    for axes in grid.flat:
        axes.set(xticks=[], yticks=[])
    for axes, template, vote in zip(grid[0, 1:], templates, votes):
        axes.imshow(template, "gray", vmin=templates.min(), vmax=templates.max())
        axes.set_title(f"template: vote {vote:+}")
    for row, (name, patch), found, chance in zip(grid[1:], patches.items(), matches, chances):
        row[0].imshow(patch, "gray", vmin=-1, vmax=1)
        row[0].set_ylabel(name.replace(" the", "\nthe"), rotation=0, size=15, ha="right", va="center")
        cells = [(f"match {one:.1f}\n$h$ = {max(one, 0):.1f}", SKY if one > 0 else "0.92") for one in found]
        cells.append((f"score {found.clip(0) @ votes:.1f}\n$p$ = {chance:.2f}", "#f7d58f"))
        for axes, (words, colour) in zip(row[1:], cells):
            box = {"boxstyle": "round,pad=0.6", "facecolor": colour, "edgecolor": "none"}
            axes.text(0.5, 0.5, words, size=15, ha="center", va="center", bbox=box)
    return figure
