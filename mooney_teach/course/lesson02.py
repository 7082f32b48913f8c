"""Lesson 02's exercises: a renderer, and the way back from pictures to depth."""

import numpy as np
import plotly.graph_objects as go
from scipy import sparse
from scipy.sparse.linalg import spsolve

from ..display import BLUE, GREY, ORANGE, RED, show
from ..exercises import challenge, exercise
from ..exercises.exercise import Function
from ..faces import MASK, held_out_faces
from ..support.arrays import Array
from ..surfaces.shading import angle_between, light_from, normals, render, unit
from . import draw
from .curves import isophote

__all__ = [
    "camera_and_light", "eight_photographs", "four_pixels", "isophote", "score_normals", "turned_solid",
]  # fmt: skip


def _hills() -> list[tuple[Array]]:
    row, column = np.indices((12, 15))
    bump = 5 * np.exp(-((row - 4) ** 2 + (column - 8) ** 2) / 18)
    island = np.where(np.hypot(row - 6, column - 7) < 5.5, bump + 0.3 * row - np.sin(column / 3), np.nan)
    return [(np.array([[0.0, 1], [2, 3]]),), (bump,), (island,)]


@exercise(
    _hills,
    [
        "`np.gradient(depth)` gives the slope down the rows first, and then the slope along them.",
        "Rows run down and y runs up, so z_y is minus the first. `np.ones_like(depth)` gives the 1s.",
        "Stack the parts with `np.dstack`, and divide by `np.linalg.norm(..., axis=-1, keepdims=True)`.",
    ],
    {
        "rows run down and y runs up, so z_y needs a minus sign.": lambda z: surface_normals(z) * [1, -1, 1],
        "your normals lean uphill. They should lean downhill.": lambda z: surface_normals(-z),
        "the lengths are not 1.": lambda z: surface_normals(z) / surface_normals(z)[..., 2:],
        "`np.gradient` gives the slope down the rows first.": lambda z: (
            surface_normals(z)[..., [1, 0, 2]] * [-1, -1, 1]
        ),
    },
)
def surface_normals(depth: Array) -> Array:
    down, z_x = np.gradient(depth)
    z_y = -down
    normals = np.dstack([-z_x, -z_y, np.ones_like(depth)])
    return normals / np.linalg.norm(normals, axis=-1, keepdims=True)


@exercise(
    lambda: [(surface_normals(3 * z), light_from(40 - 50 * at, 20)) for at, (z,) in enumerate(_hills())],
    [
        "The cosine of the angle between two unit vectors is their dot product: `normals @ light`.",
        "Beyond 90 degrees the cosine is negative, and the light is behind the surface. Use `np.maximum`.",
    ],
    {
        "some pixels are negative. A surface that faces away gets no light.": lambda n, light: n @ light,
        "the absolute value lights the far side. Clip at 0 instead.": lambda n, light: np.abs(n @ light),
        "`light` points toward the light, so do not negate it.": lambda n, light: shade(n, -light),
        "sum over x, y and z to finish the dot product.": lambda n, light: np.maximum(n * light, 0),
    },
    essence=np.nan_to_num,  # the ground may be NaN or black
)
def shade(normals: Array, light: Array) -> Array:
    return np.maximum(normals @ light, 0)


def _photographs() -> list[tuple[Array, Array]]:
    lights, rng = light_from(np.array([-20, 25, 5]), np.array([-10, -15, 30])).T, np.random.default_rng(0)
    return [
        (rng.uniform(0.3, 1, (*z.shape, 1)) * surface_normals(z / 2) @ lights.T, lights) for (z,) in _hills()
    ]


@exercise(
    _photographs,
    [
        "At one pixel, call the albedo times the normal b. The three brightnesses are `lights @ b`.",
        "So b is `np.linalg.inv(lights)` times the brightnesses.",
        "The normal has length 1, so the length of b is the albedo. Divide by it.",
    ],
    {
        "that is albedo times normal. Divide by its length.": lambda seen, L: seen @ np.linalg.inv(L).T,
        "your matrix is transposed. Each row is one lamp.": lambda seen, L: photometric_stereo(seen, L.T),
        "`lights` takes a normal to its brightnesses. You need its inverse.": lambda seen, L: unit(seen @ L),
    },
)
def photometric_stereo(pictures: Array, lights: Array) -> Array:
    scaled = pictures @ np.linalg.inv(lights).T  # the albedo times the normal
    return scaled / np.linalg.norm(scaled, axis=-1, keepdims=True)


@exercise(
    lambda: [(np.array([0, 1, 2]), np.array([1, 2, 3]), 4), (np.array([4, 0]), np.array([1, 2]), 6)],
    [
        "Row i has -1 in column `starts[i]`, and +1 in column `ends[i]`.",
        "With `rows = np.arange(len(starts))`, the +1s are at the rows `rows` and the columns `ends`.",
        "Make a second matrix for `starts`, and subtract it. The shape is `(len(starts), count)`.",
    ],
    {
        "a step is its end minus its start.": lambda starts, ends, count: step_matrix(ends, starts, count),
        "the start of a step gets -1.": lambda *steps: abs(step_matrix(*steps)),
        "the numbers are right, but a face needs a sparse matrix.": lambda *s: step_matrix(*s).toarray(),
    },
    essence=lambda matrix: (matrix, sparse.issparse(matrix)),
)
def step_matrix(starts: Array, ends: Array, count: int) -> sparse.csr_array:
    rows, ones, shape = np.arange(len(starts)), np.ones(len(starts)), (len(starts), count)
    return sparse.csr_array((ones, (rows, ends)), shape) - sparse.csr_array((ones, (rows, starts)), shape)


@exercise(
    lambda: [(surface_normals(depth),) for (depth,) in _hills()],
    [
        "Divide the normal by its last component, and it is (-z_x, -z_y, 1) again.",
        "Steps right go from `number[:, :-1]` to `number[:, 1:]`, and rise by the mean of those slices of "
        "z_x. Steps up go from `number[1:]` to `number[:-1]`. Join the two kinds with `np.append`.",
        "Keep only the steps where `np.isfinite(rises)`, and give those to `step_matrix`. "
        "Solve with `spsolve`, reshape, and put NaN back with `np.where`.",
    ],
    {
        "your surface is inside out. Check the signs of the slopes.": lambda n: -depth_from_normals(n),
        "going up the picture is going to a smaller row.": lambda n: depth_from_normals(n * [1, -1, 1]),
        "divide by n_z to get a slope.": lambda n: depth_from_normals(n / n[..., 2:] ** [0, 0, 1]),
        "leave out the steps that touch the ground. (An older lesson had no ground.)": lambda n: (
            depth_from_normals(n) + 0 * n.sum()
        ),
        "put NaN back where there is no surface.": lambda n: np.nan_to_num(depth_from_normals(n)),
    },
    tolerance=0.01,
    essence=lambda z: z - np.nansum(z) / np.isfinite(z).sum(),  # normals cannot tell the distance
)
def depth_from_normals(normals: Array) -> Array:
    z_x, z_y = -normals[..., 0] / normals[..., 2], -normals[..., 1] / normals[..., 2]
    number = np.arange(z_x.size).reshape(z_x.shape)
    starts = np.append(number[:, :-1], number[1:])  # the steps to the right, then the steps up
    ends = np.append(number[:, 1:], number[:-1])
    rises = np.append(z_x[:, :-1] + z_x[:, 1:], z_y[1:] + z_y[:-1]) / 2
    kept = np.isfinite(rises)
    D = step_matrix(starts[kept], ends[kept], number.size)
    z = spsolve(D.T @ D + 1e-9 * sparse.eye_array(number.size), D.T @ rises[kept])
    return np.where(np.isnan(z_x), np.nan, z.reshape(z_x.shape))


def eight_photographs() -> tuple[Array, Array]:
    """Pictures (160, 128, 8) of a face, with cast shadows and noise, and their lights (8, 3)."""
    face, turn = held_out_faces()[5], np.arange(8) * np.pi / 4
    lights = unit(np.column_stack([np.cos(turn), np.sin(turn), np.full(8, 0.7)]))
    pictures = np.dstack([render(face.depth, light, face.albedo, shadows=True) for light in lights])
    return pictures / pictures.max() + np.random.default_rng(0).normal(0, 0.005, pictures.shape), lights


@challenge("Your normals are off by {:.1f} degrees", goal=2, lower_is_better=True)
def score_normals(attempt: Function) -> float:
    """The mean error, over the face, of the normals that `attempt` finds in the eight photographs."""
    found = np.asarray(attempt(*eight_photographs()), float)
    if found.shape != (*MASK.shape, 3):
        raise ValueError(f"The normals should have shape {(*MASK.shape, 3)}, not {found.shape}.")
    angles = angle_between(unit(found), normals(held_out_faces()[5].depth))[MASK]
    return np.nan_to_num(angles, nan=90).mean()  # a few pixels are too dark to have an answer


def camera_and_light() -> None:
    """The axes, a surface, a normal and the light, seen from above."""
    paper = draw.blank_paper(7, 3)
    x = np.linspace(1.4, 6.3, 200)
    height = 0.35 + 1.05 * np.exp(-(((x - 3.4) / 1.1) ** 2))
    paper.fill_between(x, 0.1, height, color="0.88")
    draw.line(paper, x + 1j * height, "black", width=2)
    draw.label(paper, 3.3 + 0.55j, "surface $z(x, y)$")
    for at in (35, 60):
        draw.line(paper, [x[at] + 2.6j, x[at] + 1j * height[at]], style=":")
    draw.label(paper, 2.55 + 2.8j, "camera, far away: parallel lines of sight", GREY)
    point, facing = x[105] + 1j * height[105], 90 + np.degrees(np.arctan(np.gradient(height, x)[105]))
    draw.arrow(paper, point, 1.15 * draw.toward(facing), r"$\mathbf{n}$", BLUE)
    draw.arrow(paper, point, 1.3 * draw.toward(10), r"$\mathbf{l}$")
    draw.angle(paper, point, 0.6, 10, facing, r"$\beta$")
    draw.label(paper, point + 2.3 * draw.toward(10), "☼ lamp", ORANGE, 20)
    draw.arrow(paper, 0.4 + 0.6j, 0.6, "$x$")
    draw.arrow(paper, 0.4 + 0.6j, 0.6j, "$z$")
    draw.label(paper, 0.7 + 0.25j, "($y$ is left out)", size=13)

    show(paper, "A hill faces a distant camera. Its normal n and the way l to the lamp make an angle beta")


def turned_solid(title: str, r: Array, heights: Array, r0: float) -> go.Figure:
    """The solid that has `heights` (N,) at the distances `r` (N,) from its axis, ringed at the radius r0."""
    turn = draw.toward(np.arange(0, 361, 6))
    places, ring, level = np.outer(turn, r), r0 * turn, np.full(len(turn), np.interp(r0, r, heights))
    surface = go.Surface(x=places.real, y=places.imag, z=np.tile(heights, (len(turn), 1)))
    scene = go.Figure(surface, {"title": title})
    scene.add_scatter3d(x=ring.real, y=ring.imag, z=level, mode="lines", line_color=ORANGE)
    ranges = {"xaxis_range": (-1, 1), "yaxis_range": (-1, 1), "zaxis_range": (0, 1.3)}
    camera = {"eye": {"x": 0, "y": -1.6, "z": 0.5}}
    return scene.update_scenes(camera=camera, yaxis_visible=False, zaxis_visible=False, **ranges)


def four_pixels(measured: Array, heights: Array) -> None:
    """The four rises (4,) round a square of pixels, and the heights (4,) that come nearest to them."""
    paper = draw.blank_paper(7.4, 3)
    steps = [(0, 1), (1, 3), (0, 2), (2, 3)]
    fitted = np.array([heights[end] - heights[start] for start, end in steps])
    panels = [
        ("Measured rises", measured, ["0", "1", "1", "2 or 3?"]),
        ("Least squares", fitted, [f"{height:.3g}" for height in heights]),
    ]
    for number, (title, rises, names) in enumerate(panels):
        corners = 1.05 + 3.7 * number + 0.5j + 1.6 * np.array([0, 1, 1j, 1 + 1j])
        draw.label(paper, corners.mean() + 1.5j, title, size=18)
        for corner, name in zip(corners, names):
            draw.square(paper, corner, 0.4, "#e4f1f9")
            draw.label(paper, corner, name, RED if "?" in name else "black", 17)
        for (start, end), rise in zip(steps, rises):
            step, middle = corners[end] - corners[start], (corners[end] + corners[start]) / 2
            draw.arrow(paper, corners[start] + 0.27 * step, 0.46 * step, colour=BLUE)
            draw.label(paper, middle + 0.43 * (middle - corners.mean()), f"+{rise:.3g}", BLUE, 17)
    show(paper, "Four pixels whose measured rises disagree about the far corner, and heights that compromise")
