"""Depth maps in 3D: as pictures from one side, and as panels for a scene."""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage

from ..arrays import Array, Mask, extend
from ..shading import light_from, render
from .pictures import ORANGE, Panel, Picture

STUDIO_LIGHT = light_from(-30, 25)
MARKED = 1.5  # a brightness beyond white, which stands for orange


def clay(depth: Array, light: Array = STUDIO_LIGHT) -> Array:
    """A picture (H, W) of a depth map that shows its shape well."""
    return render(depth, light, 0.95, ambient=0.12)


def painted(depth: Array, albedo: Array, light: Array = STUDIO_LIGHT) -> Array:
    """A picture (H, W) of a depth map with its albedo, exposed and with gamma as a camera would."""
    return clay(depth, light) ** (1 / 2.2) * albedo / max(np.nanpercentile(albedo, 90), 1e-6)


def turned(depth: Array, colour: Array, degrees: float) -> Array:
    """The picture (H, W) of a coloured surface turned to the viewer's right; NaN where it is not."""
    if degrees < 0:
        return turned(depth[:, ::-1], colour[:, ::-1], -degrees)[:, ::-1]
    height, width = depth.shape
    angle, row, column = np.radians(degrees), *np.indices(depth.shape)
    across = (column - width / 2) * np.cos(angle) + (depth - np.nanmean(depth)) * np.sin(angle) + width / 2
    # Along a row from the near side, a point shows only if it lands beyond all that came before it.
    shown = across >= np.fmax.accumulate(across, axis=1)
    spacing = 4 * width * row  # sets the rows end to end, so that one interpolation does them all
    picture = np.interp(column + spacing, (across.clip(-width, 2 * width) + spacing)[shown], colour[shown])
    first, last = np.fmin.reduce(across, axis=1)[:, None], np.fmax.reduce(across, axis=1)[:, None]
    return np.where((column >= first) & (column <= last), picture, np.nan)


def side_view(title: str, depth: Array, colour: Array | None = None, degrees: float = 30) -> Picture:
    """A three-quarter view of a depth map, as clay unless `colour` (H, W) is given."""
    return Picture(title, turned(depth, clay(depth) if colour is None else colour, degrees))


@dataclass(frozen=True, eq=False)
class Relief(Panel):
    """One surface of a scene: depth (H, W), its grey `colour` (clay by default), and pixels to mark."""

    depth: Array
    colour: Array | None = None
    marked: Mask | None = None
    lying: bool = False
    """Show it as a landscape, with depth upward, and not as a face."""

    @property
    def paint(self) -> Array:
        """Colour (H, W), with MARKED at the marked pixels."""
        colour = (clay(self.depth) if self.colour is None else np.nan_to_num(self.colour)).clip(0, 1)
        return colour if self.marked is None else np.where(self.marked, MARKED, colour)

    def draw(self) -> Image.Image:
        """A still, for readers without a kernel."""
        if not self.lying:
            return side_view(self.title, self.depth, self.paint, 25).draw()
        # A landscape is seen at a steep slant, which needs finer pixels and more room above and below.
        surface, margin = np.isfinite(self.depth), ((0, 0), (len(self.depth) // 4,) * 2)
        layers = (
            3 * extend(self.depth),
            extend(np.where(surface, self.paint.clip(0, 1), np.nan)),
            self.paint > 1,
        )
        depth, grey, marked = (np.pad(ndimage.zoom(layer.T, 3, float, order=1), margin) for layer in layers)
        depth[np.pad(ndimage.zoom(surface.T, 3, float, order=1), margin) < 0.5] = np.nan
        grey, marked = (turned(depth, layer, -55).T for layer in (grey, marked))
        return Picture(self.title, grey, tints=[(marked > 0.5, ORANGE)]).draw()
