"""Lesson 04's drawings of wires and ribbons."""

import numpy as np
import plotly.graph_objects as go

from ..display import BLUE, ORANGE, RED
from ..support.arrays import Array
from ..surfaces.shading import render
from .lesson04 import closing_angle, wire


def mooney_floor(depth: Array, threshold: float) -> Array:
    """The two-tone picture (H, W) of a clay surface, with edges that are soft by about a pixel."""
    return np.clip(0.5 + 40 * (render(depth) - threshold), 0, 1)


def an_impostor(points: Array, gradients: Array, heights: Array) -> Array:
    """The heights (M,) of one false wire, made as the lesson goes on to explain."""
    phi = np.radians(90 - 20 * np.cos(np.linspace(0, 8 * np.pi, len(points))))
    return heights + wire(points, gradients, phi + closing_angle(points, gradients, phi))


def _framed(scene: go.Figure, ranges: Array, stretch: float, size: float, eye: tuple) -> go.Figure:
    sides = np.ptp(ranges, axis=1) * [1, 1, stretch]
    return scene.update_scenes(
        {f"{name}axis": {"range": ends, "visible": False} for name, ends in zip("xyz", ranges)},
        aspectmode="manual",
        aspectratio=dict(zip("xyz", size * sides / np.linalg.norm(sides))),
        camera={"eye": dict(zip("xyz", eye)), "projection": {"type": "orthographic"}},
    )


def _on_stilts(scene: go.Figure, points: Array, z: Array, floor: float, colour: str, every: int) -> None:
    x, y = points.T
    stilts = np.array([[x, x, x], [y, y, y], [0 * z + floor, z, z * np.nan]]).T[::every].reshape(-1, 3).T
    for line, ink, width in (stilts, "#999999", 3), ((x, y, z), colour, 13):
        scene.add_scatter3d(**dict(zip("xyz", line)), mode="lines", line={"color": ink, "width": width})


def wire_scene(title: str, points: Array, heights: Array, colour: str, floor: Array) -> go.Figure:
    """A wire from `true_wire` on stilts above the picture `floor` (H, W), with any gap in red."""
    (x, y), z = points.T, heights - heights.mean()
    reach = max(8, 1.05 * np.abs(z).max())
    columns = np.arange(x.min() - 14, x.max() + 15, dtype=int).clip(0, floor.shape[1] - 1)
    rows = np.arange(-y.max() - 5, -y.min() + 40, dtype=int).clip(0, floor.shape[0] - 1)
    part = floor[np.ix_(rows, columns)]
    paint = {"colorscale": ["#333333", "#EEEEEE"], "lighting": {"ambient": 1, "diffuse": 0}}
    scene = go.Figure(layout={"title": {"text": title}})
    scene.add_surface(x=columns, y=-rows, z=np.full(part.shape, -0.99 * reach), surfacecolor=part, **paint)
    _on_stilts(scene, points, z, -0.99 * reach, colour, every=15)
    if abs(z[-1] - z[0]) > 1:
        scene.add_scatter3d(x=x[[0, -1]], y=y[[0, -1]], z=z[[0, -1]], line_color=RED, marker_color=RED)
    ranges = np.array([columns[[0, -1]], -rows[[-1, 0]], [-reach, reach]])
    return _framed(scene, ranges, 3, 2.6, (0.4, -1.6, 1.3))


def ribbon_scene(title: str, points: Array, heights: Array, gradients: Array) -> go.Figure:
    """A wire with a strip of surface on either side, on stilts over its circle of `points` (M, 2)."""
    across = np.array([-0.14, 0.14])[:, None, None] * points
    (x, y), z = (points + across).transpose(2, 0, 1), heights + np.sum(across * gradients, axis=2)
    floor = heights.min() - 0.25
    scene = go.Figure(go.Surface(x=x, y=y, z=z, colorscale=["#8794a8", "#d5dfee"]), {"title": title})
    scene.add_scatter3d(x=points[:, 0], y=points[:, 1], z=0 * heights + floor, mode="lines", line_color=BLUE)
    _on_stilts(scene, points, heights, floor, ORANGE, every=6)
    ranges = np.array([(-0.6, 0.6), (-0.6, 0.6), (floor - 0.02, heights.max() + 0.1)])
    return _framed(scene, ranges, min(1, 0.8 / np.ptp(ranges[2])), 2.6, (1.3, -1.3, 1.0))
