"""Depth maps and meshes as plotly figures."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from matplotlib.colors import to_rgb
from numpy.typing import ArrayLike
from scipy import ndimage

from ..support.arrays import Array, Mask, single
from ..surfaces.raster import vertex_normals
from ..surfaces.shading import light_from, render
from .style import ORANGE

STUDIO_LIGHT = light_from(-30, 25)
MOST_VERTICES = 40_000  # more would make a slider lag


def clay(depth: Array, light: Array = STUDIO_LIGHT) -> Array:
    """A picture (H, W) of a depth map that shows its shape well."""
    return render(depth, light, 0.95, ambient=0.12)


def painted(depth: Array, albedo: Array, light: Array = STUDIO_LIGHT) -> Array:
    """A picture (H, W) of a depth map with its albedo, exposed and with gamma as a camera would."""
    exposure = max(np.nanpercentile(albedo, 90), 1e-6)
    return (clay(depth, light) ** (1 / 2.2) * albedo / exposure).clip(max=1)


def _lit(colour: ArrayLike | None, light: Array | None, points: Array, triangles: Array) -> Array:
    """Each vertex's colour. Clay is always lit, and a given colour only if a light is given too."""
    if colour is not None and light is None:
        return np.asarray(colour, float)
    normals = vertex_normals(points, triangles)
    key = (normals @ (STUDIO_LIGHT if light is None else light)).clip(0)
    fill = (normals @ light_from(110, 10)).clip(0) + (normals @ light_from(-130, 10)).clip(0)
    return ((0.14 + 0.76 * key + 0.25 * fill) * np.transpose(1.0 if colour is None else colour)).T


def _trace(points: Array, triangles: Array, colour: Array, cmap: str | None, limits: Any) -> go.Mesh3d:
    """The light is in the colours already, so it stays on the surface as it turns, as a real lamp's would."""
    colour = single(np.nan_to_num(colour))
    if colour.ndim == 2:
        # Plotly reads a colour with nothing over 1 as fractions, so (1, 0, 1) would be magenta and not black.
        paint: dict[str, Any] = {"vertexcolor": (255 * colour).clip(2, 255).astype(np.uint8)}
    else:
        low, high = limits or ((colour.min(), colour.max()) if cmap else (0, 1))
        scale = cmap or [[0, "rgb(0,0,0)"], [1, "rgb(255,255,255)"]]
        paint = {"intensity": colour, "colorscale": scale, "cmin": float(low), "cmax": float(high)}
    parts = dict(zip("xyzijk", [*single(points).T, *triangles.T.astype(np.min_scalar_type(len(points)))]))
    hover = "x %{x:.3~g}<br>y %{y:.3~g}<br>z %{z:.3~g}<extra></extra>"
    return go.Mesh3d(
        **parts, **paint, lighting={"ambient": 1, "diffuse": 0, "specular": 0}, hovertemplate=hover
    )


def _facing(ranges: Array, sides: Array, degrees: float, axes: bool) -> dict[str, Any]:
    """A scene with y up, seen as a face that is turned by `degrees`."""
    eye = dict(zip("xyz", 2.5 * light_from(-degrees, 12 * axes)))
    camera = {"eye": eye, "up": {"x": 0, "y": 1, "z": 0}, "projection": {"type": "orthographic"}}
    scene = {f"{name}axis": {"range": list(ends), "visible": axes} for name, ends in zip("xyz", ranges)}
    return scene | {"camera": camera, "aspectmode": "manual", "aspectratio": dict(zip("xyz", sides))}


def Mesh(
    title: str,
    vertices: ArrayLike,
    triangles: ArrayLike,
    colour: ArrayLike | None = None,
    *,
    light: Array | None = None,
    degrees: float = 25,
    cmap: str | None = None,
    limits: tuple[float, float] | None = None,
    centre: ArrayLike | None = None,
    radius: float | None = None,
) -> go.Figure:
    """A triangle mesh in 3D, with y up and z toward the viewer.

    Parameters
    ----------
    title : str
    vertices, triangles : (V, 3) and (T, 3) arrays
    colour : (V,) or (V, 3) array, optional
        Grey or RGB from 0 to 1, or values for `cmap`. It is clay by default.
    light : (3,) array, optional
        Shades the clay, or the colour.
    degrees : float
        How far it is turned at first.
    cmap, limits : str and (low, high), optional
        A plotly colour scale for `colour`, and the values at its ends.
    centre, radius : (3,) array and float, optional
        What the view holds. Give them to show several meshes at one size.

    Examples
    --------
    >>> Mesh("A triangle", np.eye(3), [[0, 1, 2]]).data[0].type
    'mesh3d'
    """
    points, triangles = np.asarray(vertices, float), np.asarray(triangles, np.int32)
    middle = (points.min(axis=0) + points.max(axis=0)) / 2 if centre is None else np.asarray(centre, float)
    reach = 1.05 * np.abs(points - middle).max()
    radius = radius or reach
    reach = max(reach, 1.5 * radius)  # plotly cuts off whatever is outside its box
    scene = _facing(middle[:, None] + [-reach, reach], np.full(3, 2 * reach / radius), degrees, False)
    trace = _trace(points, triangles, _lit(colour, light, points, triangles), cmap, limits)
    return go.Figure(trace, {"title": {"text": title}, "scene": scene})


def _sheet(surface: Mask) -> tuple[Array, Array]:
    """Which pixels (V,) of a mask are on its outline, and triangles (T, 3) that reach all of them."""
    number = np.where(surface, surface.cumsum(dtype=np.int32).reshape(surface.shape) - 1, -1)
    cells = np.stack([number[:-1, :-1], number[1:, :-1], number[1:, 1:], number[:-1, 1:]], axis=-1)
    whole, cut = (cells[(cells >= 0).sum(axis=-1) == corners] for corners in (4, 3))
    triangles = np.vstack([whole[:, :3], whole[:, [0, 2, 3]], cut[cut >= 0].reshape(-1, 3)])
    rim = surface & ~ndimage.binary_erosion(surface, border_value=1)
    return rim[surface], triangles


def Relief(
    title: str,
    depth: ArrayLike,
    colour: ArrayLike | None = None,
    marked: Mask | None = None,
    lying: bool | None = None,
    degrees: float = 25,
    *,
    light: Array | None = None,
    cmap: str | None = None,
    limits: tuple[float, float] | None = None,
    stretch: float | None = None,
) -> go.Figure:
    """A depth map in 3D. In the figure, x is the column, y is the row and z is the depth.

    Depth is drawn to the scale of the pixels, unless that would leave it flat or needle-thin.
    Then it is stretched, and gets axes.

    Parameters
    ----------
    title : str
    depth : (H, W) array
        NaN where there is no surface.
    colour : (H, W) or (H, W, 3) array, optional
    marked : (H, W) bool array, optional
        Pixels to paint orange.
    lying : bool, optional
        Show a landscape with axes, in place of an upright face. A stretched map with no NaN lies by default.
    stretch : float, optional
        Pixels to a unit of depth. Give it to show several maps at one scale.
    degrees, light, cmap, limits
        As for `Mesh`.

    Examples
    --------
    >>> Relief("A ridge", np.eye(9), lying=True).layout.title.text
    'A ridge'
    """
    depth = np.ma.filled(np.ma.asarray(depth, float), np.nan)
    if depth.ndim != 2:
        raise ValueError(f"{title} needs a depth map of shape (H, W), not {depth.shape}")
    every = int(np.ceil(np.sqrt(depth.size / MOST_VERTICES)))
    surface = np.isfinite(depth[::every, ::every])
    on_rim, triangles = _sheet(surface)
    if not len(triangles):
        raise ValueError(f"{title} has no surface: it needs neighbouring pixels that are not NaN")
    row, column = every * np.array(np.nonzero(surface))
    points = _smooth_rim(np.column_stack([column, row, depth[row, column]]), surface, on_rim)

    low, high = points.min(axis=0), points.max(axis=0)
    width, height = (high - low)[:2].max(), high[2] - low[2]
    if stretch is None:
        stretch = 1 if height == 0 or 0.08 < height / width < 2.5 else 0.4 * width / height
    if lying is None:
        lying = stretch != 1 and bool(surface.all())
    if lying and light is None and colour is None:
        light = light_from(-35, -25)  # from the side that is in view
    paint = None if colour is None else np.asarray(colour, float)[row, column]
    paint = _lit(paint, light, points * [1, -1, stretch], triangles)
    if marked is not None:
        paint = np.where(np.asarray(marked)[row, column, None], to_rgb(ORANGE), paint.reshape(len(row), -1))

    axes = bool(lying or stretch != 1)
    margin = np.array([0, 0, 0.02 * width / stretch]) + (0 if axes else 0.1 * width)
    ranges = np.column_stack([low - margin, high + margin])
    sides = np.ptp(ranges, axis=1) * [1, 1, stretch] / max(width, height * stretch)
    ranges[1] = ranges[1, ::-1]  # rows count downward
    scene = _facing(ranges, sides * (1.25 if axes else 1.85), degrees, axes)
    if lying:
        scene["camera"] = {"eye": dict(zip("xyz", 2.6 * light_from(degrees, 30)[[0, 2, 1]] * [1, -1, 1]))}
    return go.Figure(
        _trace(points, triangles, paint, cmap, limits), {"title": {"text": title}, "scene": scene}
    )


def _smooth_rim(points: Array, surface: Mask, on_rim: Mask) -> Array:
    """Move each point of the outline to the mean of those near it."""
    if surface.size < 32 * 32:  # so few pixels are meant to be seen
        return points
    layers = np.zeros((*surface.shape, 4))
    layers[surface] = on_rim[:, None] * np.column_stack([points, np.ones(len(points))])
    sums = ndimage.gaussian_filter(layers, (1.5, 1.5, 0))[surface][on_rim]
    points[on_rim] = sums[:, :3] / sums[:, 3:]
    return points
