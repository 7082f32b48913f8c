"""Controls and measures that several lessons share."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from matplotlib.figure import Figure
from scipy import ndimage

from ..display import BLUE, GREY, ORANGE, Mesh, Picture, Relief
from ..display.surfaces import STUDIO_LIGHT
from ..faces import MASK, Alignment, unmask
from ..faces.reconstruction import Reconstruction
from ..heads.result import WholeHead
from ..pictures.images import transition_curve
from ..support.arrays import Array, Mask
from ..surfaces.raster import vertex_normals
from ..surfaces.shading import light_from


def counted(number: int, thing: str, things: str = "") -> str:
    """Such as "1 mode" or "3 modes"."""
    return f"{number:,} {thing if number == 1 else things or thing + 's'}"


def near_the_curve(white: Array) -> Mask:
    """Which of the tones (N,) on MASK lie within two steps of the transition curve."""
    return ndimage.binary_dilation(transition_curve(unmask(white) > 0.5, MASK), iterations=2)[MASK]


def profiles(shapes: dict[str, Array]) -> Figure:
    """Some shapes (N,) on MASK, cut down the middle and across the nose. The first is in black."""
    graph = Figure((10, 3))
    down, across = graph.subplots(1, 2, width_ratios=[3, 2], sharey=True)
    for (name, shape), colour in zip(shapes.items(), ["black", GREY, ORANGE, BLUE]):
        depth = unmask(shape - shape.mean())
        down.plot(depth[:, 64], color=colour, lw=2, label=name)
        across.plot(depth[76], color=colour, lw=2)
    down.set(xlabel="from the forehead to the chin", ylabel="height, pixels", xticks=[], ylim=(-3, 34))
    across.set(xlabel="across the nose", xlim=(34, 94), xticks=[])
    down.legend(loc="upper left")
    return graph


def head_figure(
    title: str, vertices: Array, triangles: Array, colour: Array | None = None, **options: Any
) -> go.Figure:
    """A head, `vertices` (V, 3) in millimetres, at the size that all heads share. Options are `Mesh`'s."""
    return Mesh(title, vertices, triangles, colour, centre=(0, 18, -35), radius=150, **options)


def solid(title: str, result: Any, picture: Array | None = None, degrees: float = 25) -> go.Figure:
    """Any method's result in 3D: bare, or wearing a picture (H, W) or (H, W, 3) of the view it came from."""
    if isinstance(result, WholeHead):
        colours, mesh = result.colours(picture), (result.vertices, result.triangles)
        if picture is None:
            return head_figure(
                title, *mesh, colours, light=light_from(-20 - 0.6 * degrees, 25), degrees=degrees
            )
        # The picture has its own shading, but the ears and the neck would be flat without a little more.
        shading = 0.75 + 0.25 * vertex_normals(*mesh)[:, 2:]
        return head_figure(title, *mesh, colours * shading, degrees=degrees)
    if picture is not None:
        layers, frame = np.moveaxis(np.atleast_3d(picture), -1, 0), Alignment.fit(result.landmarks)
        picture = np.dstack([frame.pull(layer) for layer in layers]) * np.ones(3)
    return Relief(title, result.depth, picture, degrees=degrees)


def laid_over(title: str, image: Array, result: Reconstruction) -> Picture:
    """A result as blue clay, seen through to the picture (H, W) that it came from."""
    shading = (0.15 + 0.85 * (result.normals_in_image() @ STUDIO_LIGHT).clip(0))[..., None]
    under = np.asarray(image, float)[..., None] * np.ones(3)
    return Picture(title, np.where(np.isnan(shading), under, 0.2 * under + 0.8 * shading * [0.72, 0.88, 1]))
