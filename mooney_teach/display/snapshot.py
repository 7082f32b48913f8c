"""A plotly scene as a picture, for readers who have no kernel, no browser or no WebGL.

Plotly's own exporter needs a browser. This follows its camera, aspect and colours for surfaces, meshes,
lines, markers and text.
"""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import plotly.graph_objects as go
from matplotlib.colors import to_rgb
from matplotlib.ticker import MaxNLocator
from PIL import Image, ImageDraw

from ..pictures.writing import font
from ..support.arrays import Array
from ..surfaces.meshes import grid_triangles
from ..surfaces.raster import rasterise, vertex_normals
from .pictures import card
from .style import CLAY, GRID, INK, TEMPLATE

FINE = 1.5  # drawn this much larger, then shrunk, to smooth the edges


def _points(trace: Any) -> Array:
    """A trace's positions, (H, W, 3) for a surface and (V, 3) for the others."""
    x, y, z = (None if part is None else np.array(part, float) for part in (trace.x, trace.y, trace.z))
    if trace.type == "surface" and z is not None:
        x = np.arange(z.shape[1]) if x is None else x
        y = np.arange(z.shape[0]) if y is None else y
        y = y[:, None] if y.ndim == 1 else y
    return np.stack(np.broadcast_arrays(x, y, z), axis=-1)  # type: ignore[arg-type]


def _vector(part: Any, default: tuple[float, float, float]) -> Array:
    return np.array(
        [usual if part[name] is None else part[name] for name, usual in zip("xyz", default)], float
    )


def _rgb(colour: str) -> Array:
    if colour.startswith("rgb"):
        return np.array(colour[colour.index("(") + 1 : -1].split(",")[:3], float) / 255
    return np.array(to_rgb(colour))


def _colours(part: Any, values: Any, count: int) -> Array:
    """Colours (count, 3), from one name, from many, or from numbers and the colour scale of `part`."""
    values = np.ravel(values)
    if values.dtype.kind in "OU":
        return np.broadcast_to([_rgb(name) for name in values], (count, 3))
    stops, names = zip(*(part.colorscale or TEMPLATE["data"]["surface"][0]["colorscale"]))
    values = values.astype(float)
    low = np.nanmin(values) if part.cmin is None else part.cmin
    high = np.nanmax(values) if part.cmax is None else part.cmax
    shares = np.nan_to_num((values - low) / (high - low or 1))
    shares = 1 - shares if part.reversescale else shares
    return np.column_stack([np.interp(shares, stops, tones) for tones in np.transpose([*map(_rgb, names)])])


@dataclass
class Camera:
    """Plotly puts the data in a box of `sides` round the origin, and looks at it with a 45° lens."""

    ranges: Array
    sides: Array
    eye: Array
    axes: Array
    is_flat: bool
    size: tuple[int, int]

    @classmethod
    def of(cls, scene: Any, points: Array, size: tuple[int, int]) -> "Camera":
        low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
        spans = np.where(high > low, high - low, 1)
        ranges = np.column_stack([low - spans / 32, low + spans + spans / 32])
        for ends, name in zip(ranges, "xyz"):
            axis = scene[f"{name}axis"]
            ends[:] = axis.range or (ends[::-1].copy() if axis.autorange == "reversed" else ends)
        sides = spans / spans.prod() ** (1 / 3)
        mode = scene.aspectmode or ("auto" if scene.aspectratio.x is None else "manual")
        if mode in ("manual", "cube") or (mode == "auto" and spans.max() > 4 * spans.min()):
            sides = _vector(scene.aspectratio, (1, 1, 1)) if mode == "manual" else np.ones(3)
        eye = _vector(scene.camera.eye, (1.25, 1.25, 1.25))
        back = eye - _vector(scene.camera.center, (0, 0, 0))
        right = np.cross(_vector(scene.camera.up, (0, 0, 1)) + [0, 1e-6, 0], back)
        axes = np.array([way / np.linalg.norm(way) for way in (right, np.cross(back, right), back)])
        return cls(ranges, sides, eye, axes, scene.camera.projection.type == "orthographic", size)

    def seen(self, points: Array) -> Array:
        """Points (V, 3) as distances to the right of the eye, above it and behind it."""
        in_box = (points - self.ranges.mean(axis=1)) / np.diff(self.ranges).ravel() * self.sides
        return (in_box - self.eye) @ self.axes.T

    def project(self, points: Array) -> Array:
        """Points (V, 3) as column, row and nearness."""
        right, up, behind = self.seen(points).T
        zoom = self.size[1] / 2 / (1 if self.is_flat else np.tan(np.pi / 8) * (-behind).clip(0.01))
        return np.column_stack([self.size[0] / 2 + zoom * right, self.size[1] / 2 - zoom * up, behind])


def _draw_axes(pen: ImageDraw.ImageDraw, scene: Any, camera: Camera, scale: float) -> None:
    """Grids on the three far walls, and numbers along an outer edge for each axis."""

    def write(place: Array, words: str, size: float) -> None:
        margin = np.array([font(size * scale).getlength(words), size * scale]) / 2 + 2
        pen.text(tuple(place.clip(margin, camera.size - margin)), words, INK, font(size * scale), "mm")

    corners = np.array(list(product(*camera.ranges)))
    far = corners[np.linalg.norm(camera.seen(corners), axis=1).argmax()]
    near = camera.ranges.sum(axis=1) - far
    middle = camera.project(corners.mean(axis=0)[None])[0, :2]
    for along, name in enumerate("xyz"):
        axis, (low, high) = scene[f"{name}axis"], sorted(camera.ranges[along])
        if axis.visible is False:
            continue
        ticks = MaxNLocator(axis.nticks or 5, steps=[1, 2, 5, 10]).tick_values(low, high)
        ticks = [tick for tick in (ticks if axis.tickvals is None else axis.tickvals) if low <= tick <= high]
        starts = np.tile(far, (len(ticks) + 1, 1))
        starts[:, along] = [*ticks, (low + high) / 2]
        edges = [camera.project(np.where(np.arange(3) == way, near, starts))[:, :2] for way in range(3)]
        del edges[along]
        for edge in edges * (axis.showgrid is not False):
            for start, end in zip(camera.project(starts)[:-1, :2], edge):
                pen.line([*start, *end], GRID, round(scale))
        is_upright = abs(camera.axes[1, along]) == np.abs(camera.axes[1]).max()
        edge = min(edges, key=lambda edge: edge[-1, 0] if is_upright else -edge[-1, 1])
        outward = (edge[-1] - middle) / np.linalg.norm(edge[-1] - middle) * scale
        words = axis.ticktext or [f"{round(tick, 10) + 0:g}" for tick in ticks]
        for place, word in zip(edge, words if axis.showticklabels is not False else []):
            write(place + 20 * outward, word, 13)
        title = name if axis.title.text is None else axis.title.text
        # There is no room beside an upright axis, so its name goes on top.
        place = [edge[-1, 0], edge[:, 1].min() - 24 * scale] if is_upright else edge[-1] + 52 * outward
        write(np.array(place), title, 15)


def _mesh(trace: Any) -> tuple[Array, Array, Array]:
    """The vertices, triangles and colours of a surface or a mesh."""
    points = _points(trace)
    if trace.type == "surface":
        there = np.asarray(np.isfinite(points).all(axis=2))
        values = points[..., 2] if trace.surfacecolor is None else np.asarray(trace.surfacecolor)
        return points[there], grid_triangles(there), _colours(trace, values[there], there.sum())
    triangles = np.column_stack([trace.i, trace.j, trace.k]).astype(int)
    if trace.vertexcolor is not None and np.ndim(trace.vertexcolor) == 2:
        return points, triangles, np.asarray(trace.vertexcolor)[:, :3] / 255
    paint = next(one for one in (trace.intensity, trace.vertexcolor, trace.color, CLAY) if one is not None)
    return points, triangles, _colours(trace, paint, len(points))


def _draw_mesh(canvas: Array, nearness: Array, trace: Any, camera: Camera) -> None:
    points, triangles, colours = _mesh(trace)
    usual = TEMPLATE["data"]["surface"][0]
    ambient, diffuse = (
        usual["lighting"][name] if trace.lighting[name] is None else trace.lighting[name]
        for name in ("ambient", "diffuse")
    )
    normals = vertex_normals(camera.seen(points), triangles)
    normals *= np.where(normals[:, 2:] < 0, -1, 1)  # both sides are lit
    shades = ambient + diffuse * (normals @ [-0.3, 0.6, 0.74]).clip(0)
    places = camera.project(points)
    coverage = rasterise(places, np.vstack([triangles, triangles[:, ::-1]]), nearness.shape)
    layer = coverage.picture(np.column_stack([255 * (colours * shades[:, None]).clip(0, 1), places[:, 2]]))
    front, opacity = layer[..., 3] > nearness, 1 if trace.opacity is None else trace.opacity
    canvas[front] = opacity * layer[front][:, :3] + (1 - opacity) * canvas[front]
    if opacity == 1:
        nearness[front] = layer[front][:, 3]


def _draw_scatter(
    picture: Image.Image, nearness: Array, trace: Any, camera: Camera, scale: float, usual: str
) -> None:
    def in_sight(places: Array) -> Array:
        column, row = np.nan_to_num(places[:, :2]).clip(0, np.subtract(picture.size, 1)).astype(int).T
        return places[:, 2] > nearness[row, column] - 0.025  # a curve that lies on a surface is seen

    def inks(part: Any) -> list[tuple[int, ...]]:
        colours = _colours(part, usual if part.color is None else part.color, len(places))
        return [tuple(colour) for colour in (255 * colours).astype(int).tolist()]

    pen, places, mode = ImageDraw.Draw(picture), camera.project(_points(trace)), trace.mode or "lines+markers"
    if "lines" in mode:
        width = (trace.line.width or 7) * scale / 2
        for start, end, ink in zip(places, places[1:], inks(trace.line)):
            length = np.nan_to_num(np.hypot(*(end - start)[:2]), nan=-1e9)
            dots = np.linspace(start, end, int(np.clip(2 + 3 * length / width, 0, 2000)))
            dashes = np.arange(len(dots)) % 18 < (18 if trace.line.dash in (None, "solid") else 9)
            for x, y, _ in dots[in_sight(dots) & dashes]:
                pen.circle((x, y), width / 2, ink)
    sizes = np.broadcast_to(5 if trace.marker.size is None else trace.marker.size, len(places))
    words = np.broadcast_to("" if trace.text is None else trace.text, len(places))
    for (x, y, _), shown, size, ink, word in zip(places, in_sight(places), sizes, inks(trace.marker), words):
        if shown and "markers" in mode:
            pen.circle((x, y), size * scale * 0.9, ink)
        if shown and "text" in mode:
            colour, letters = trace.textfont.color or INK, font((trace.textfont.size or 15) * scale)
            place = x, y - 8 * scale
            pen.text(place, str(word), colour, letters, "md", stroke_width=scale, stroke_fill="white")


def _draw_scene(scene: Any, traces: list[Any], size: tuple[int, int], scale: float) -> Image.Image:
    everything = np.vstack([_points(trace).reshape(-1, 3) for trace in traces])
    camera = Camera.of(scene, everything[np.isfinite(everything).all(axis=1)], size)
    picture = Image.new("RGB", size, "white")
    _draw_axes(ImageDraw.Draw(picture), scene, camera, scale)
    canvas, nearness = np.array(picture), np.full(size[::-1], -np.inf, np.float32)
    for trace in sorted(traces, key=lambda trace: -(trace.opacity or 1)):
        if trace.type != "scatter3d":
            _draw_mesh(canvas, nearness, trace, camera)
    picture, colours = Image.fromarray(canvas), TEMPLATE["layout"]["colorway"]
    for number, trace in enumerate(traces):
        if trace.type == "scatter3d":
            _draw_scatter(picture, nearness, trace, camera, scale, colours[number % len(colours)])
    return picture


def _draw_figure(figure: go.Figure, size: tuple[int, int], scale: float) -> Image.Image:
    scenes: dict[str, list[Any]] = {}
    for trace in figure.data:
        if trace.type not in ("surface", "mesh3d", "scatter3d"):
            raise ValueError(f"only a browser can draw a {trace.type}")
        if trace.visible is not False and np.isfinite(_points(trace)).all(axis=-1).any():
            scenes.setdefault(trace.scene or "scene", []).append(trace)
    if not scenes:
        raise ValueError("there is nothing to draw")
    picture = Image.new("RGB", size, "white")
    for name, traces in scenes.items():
        scene = go.layout.Scene(figure.layout.template.layout.scene).update(figure.layout[name])
        (left, right), (bottom, top) = scene.domain.x or (0, 1), scene.domain.y or (0, 1)
        width, height = round((right - left) * size[0]), round((top - bottom) * size[1])
        large = _draw_scene(scene, traces, (round(FINE * width), round(FINE * height)), FINE * scale)
        corner = round(left * size[0]), round((1 - top) * size[1])
        picture.paste(large.resize((width, height), Image.Resampling.LANCZOS), corner)
    return picture


def snapshot(figure: go.Figure, size: tuple[int, int], scale: float = 1) -> Image.Image:
    """A picture of a figure's scenes, of `size` pixels, with type and lines enlarged by `scale`."""
    try:
        return _draw_figure(figure, size, scale)
    except Exception:  # plotly takes far more than this module does, and the live figure must still appear
        return card("This figure appears when the notebook is run.", size, scale)
