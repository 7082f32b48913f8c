"""Lesson 04: another 3D shape for a transition curve."""

import numpy as np
import plotly.graph_objects as go
from matplotlib.figure import Figure
from scipy import ndimage

from ..display import BLUE, GREEN, GREY, ORANGE, PINK, RED
from ..exercises import challenge, exercise
from ..exercises.exercise import Function
from ..faces import held_out_faces
from ..support.arrays import Array
from ..surfaces.shading import render
from . import draw
from .curves import true_wire

__all__ = [
    "an_impostor", "mirror", "mooney_floor", "ribbon_scene", "score_wire", "smooth_face", "true_wire",
    "wire_scene",
]  # fmt: skip


def _gradients() -> list[tuple[Array, Array]]:
    pairs = (([1.0, 2.0], [1.0, 0.0]), ([0.5, -0.3], [0.6, 0.8]), ([-2.0, 1.0], [-0.8, 0.6]))
    return [(np.array(gradient), np.array(t)) for gradient, t in pairs]


@exercise(
    _gradients,
    [
        "The part of the gradient that lies along t is the vector `(gradient @ t) * t`.",
        "Take that part away once, and you are on the mirror. How often, to reach the other side?",
    ],
    {
        "that only removes the part along t. Take it away twice.": lambda old, t: old - (old @ t) * t,
        "you mirrored in t. The mirror is at right angles to it.": lambda old, t: -mirrored(old, t),
        "that is the gradient of alpha. Add the old gradient.": lambda old, t: mirrored(old, t) - old,
        "z_t is a dot product: use @, not *.": lambda old, t: old - 2 * old * t * t,
    },
)
def mirrored(gradient: Array, t: Array) -> Array:
    return gradient - 2 * (gradient @ t) * t


def _curves() -> list[tuple[Array, Array, Array]]:
    """Loops on the surface z = -(x^2 + 3 y^2) / 2, with choices of phi that come back to their start."""
    curves = []
    for count, start, wobble in (4, 0.3, 0), (40, 0.5, 0.4), (60, -0.2, 1):
        theta = np.linspace(0, 2 * np.pi, count + 1)
        points = np.column_stack([np.cos(theta), np.sin(theta) / 3]).round(12)
        curves.append((points, -points * [1, 3], start + wobble * np.sin(2 * theta + 1)))
    return curves


@exercise(
    lambda: [(gradients, phi) for _, gradients, phi in _curves()],
    [
        "Downhill is minus the gradient. Its angle is np.arctan2(-gradients[:, 1], -gradients[:, 0]).",
        "Add phi to that angle, and return `np.column_stack` of its cosine and sine.",
    ],
    {
        "measure phi from downhill, which is minus the gradient.": lambda up, phi: directions(-up, phi),
        "phi turns anticlockwise, so add it.": lambda gradients, phi: directions(gradients, -phi),
        "phi is measured from downhill, and not from the x axis.": lambda _, phi: np.column_stack(
            [np.cos(phi), np.sin(phi)]
        ),
    },
)
def directions(gradients: Array, phi: Array) -> Array:
    angle = np.arctan2(-gradients[:, 1], -gradients[:, 0]) + phi
    return np.column_stack([np.cos(angle), np.sin(angle)])


def _one_sided(points: Array, gradients: Array, phi: Array) -> Array:
    changes = np.array([mirrored(*pair) for pair in zip(gradients, directions(gradients, phi))]) - gradients
    return np.r_[0, np.cumsum(np.sum(changes[:-1] * np.diff(points, axis=0), axis=1))]


@exercise(
    _curves,
    [
        "At point i, the gradient of alpha is mirrored(gradients[i], t[i]) - gradients[i].",
        "Start from alpha = [0]. "
        "For each step, average that vector at its two ends, and dot it with the step.",
    ],
    {
        "average the gradient at both ends of each step.": _one_sided,
        "alpha starts with a 0, for the first point.": lambda *given: wire(*given)[1:],
        "keep a running total of those rises.": lambda *given: np.diff(wire(*given), prepend=0),
        "that is the new surface. Subtract the old gradient to get alpha's.": lambda points, gradients, phi: (
            wire(points, gradients, phi) + np.sum(points * gradients, axis=1) / 2 + 0.5
        ),
    },
)
def wire(points: Array, gradients: Array, phi: Array) -> Array:
    t = directions(gradients, phi)
    changes = [mirrored(gradients[i], t[i]) - gradients[i] for i in range(len(points))]
    alpha = [0.0]
    for i in range(1, len(points)):
        step = points[i] - points[i - 1]
        alpha.append(alpha[-1] + (changes[i - 1] + changes[i]) / 2 @ step)
    return np.array(alpha)


@exercise(
    _curves,
    [
        "A gap is the last entry of `wire(...)`. At phi_0 = 0 it is a. At which phi_0 is it b?",
        "b is the gap for `phi + np.pi / 4`. Then tan(2 phi_0) = -a / b, and `np.arctan2` allows b = 0.",
    ],
    {
        "that angle is twice phi_0.": lambda *given: 2 * closing_angle(*given),
        "check the sign: tan(2 phi_0) = -a / b.": lambda *given: -closing_angle(*given),
    },
    tolerance=1e-3,
    essence=lambda angle: (np.cos(4 * angle), np.sin(4 * angle)),  # a right angle more closes it too
)
def closing_angle(points: Array, gradients: Array, phi: Array) -> float:
    a = wire(points, gradients, phi)[-1]
    b = wire(points, gradients, phi + np.pi / 4)[-1]
    return np.arctan2(-a, b) / 2


@challenge("Your wire spans {:.2f} in height", goal=0.85)
def score_wire(attempt: Function) -> float:
    """The span of the wire on a sphere with r0 = 0.5, when `attempt` gives phi for each theta."""
    theta = np.radians(np.arange(361))
    phi = np.broadcast_to(np.asarray(attempt(theta), float), theta.shape)
    outward = np.column_stack([np.cos(theta), np.sin(theta)])
    alpha = wire(0.5 * outward, -outward / np.sqrt(3), phi)
    # The last turn is from the end back to the start. Half a turn leaves a mirror as it was.
    turns = np.abs((np.degrees(np.diff(phi, append=phi[0])) + 90) % 180 - 90)
    if turns.max() > 5.001:
        raise ValueError(
            f"phi jumps by {turns.max():.1f} degrees at theta = {turns.argmax()} degrees: a crease."
        )
    if abs(alpha[-1]) > 0.01:
        raise ValueError(f"The wire does not close: its gap is {alpha[-1]:.2f}.")
    return np.ptp(alpha)


def smooth_face(number: int) -> Array:
    """The depth of a held-out face, smoothed a little so that its transition curves are smooth too."""
    return ndimage.gaussian_filter(held_out_faces()[number].depth, 1, radius=2)[2:]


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


def mirror(old: Array, t: Array, new: Array) -> Figure:
    """The gradients `old` and `new` (2,), of length 1, and the mirror at right angles to `t` (2,)."""
    paper, centre = draw.blank_paper(5.8, 2.9), 2.9 + 1.4j
    before, way, after = (complex(*vector) for vector in (old, t, new))
    draw.line(paper, centre + draw.toward(np.arange(361)), "0.8", width=2)
    draw.line(paper, centre + np.array([-1.2j, 1.2j]) * way, style="--")
    draw.label(paper, centre - 1.33j * way + 0.4, r"mirror, along $\mathbf{s}$", GREY)
    draw.line(paper, [centre, centre - 1.3 * before], style=":")
    draw.label(paper, centre - 1.65 * before, "downhill", GREY)
    draw.angle(paper, centre, 0.4, 0, np.angle(way, deg=True), r"$\phi$")
    draw.arrow(paper, centre, way, r"$\mathbf{t}$", GREEN)
    draw.arrow(paper, centre, before, r"$\nabla z$", BLUE)
    draw.arrow(paper, centre, after, r"$\nabla z'$", ORANGE)
    draw.arrow(paper, centre + before, after - before, colour=PINK)
    draw.label(paper, centre + 0.7 * before + 0.3 * after + 0.15j * way, r"$\nabla\alpha$", PINK, 20)
    return paper.figure
