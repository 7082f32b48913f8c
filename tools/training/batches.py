"""From the library to batches: crop, turn, mirror, add a ground, blur, and cut to two tones."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from mooney_teach.heads import layout
from mooney_teach.heads.model import EXPRESSIONS, on_face
from mooney_teach.heads.noise import ground
from mooney_teach.heads.scenes import FIELD
from mooney_teach.support.arrays import Array

from .library import LABEL_STEPS, LAMPS, SHELF

Batch = tuple[Tensor, dict[str, Tensor]]


def uniform(low: float, high: float, count: int) -> Tensor:
    return low + (high - low) * torch.rand(count, 1, 1, 1)


def chance(share: float, count: int) -> Tensor:
    return torch.rand(count, 1, 1, 1) < share


def blobs(count: int, across: int, size: int) -> Tensor:
    return functional.interpolate(torch.randn(count, 1, across, across), size, mode="bilinear")


def blur(pictures: Tensor, sigma: Tensor) -> Tensor:
    """Blur each picture (B, 1, S, S) by its own `sigma`, in pixels."""
    steps = torch.arange(pictures.shape[-1])
    kernel = torch.exp(-(((steps[:, None] - steps) / sigma).square() / 2).clamp(max=20))
    kernel /= kernel.sum(-1, keepdim=True)
    return kernel @ pictures @ kernel.mT


def plane(size: int) -> Tensor:
    """Pixel centres (S, S) as x + iy, from -1 to 1, with y down."""
    steps = (torch.arange(size) + 0.5) * 2 / size - 1
    return steps + 1j * steps[:, None]


def sample(pictures: Tensor, places: Tensor, padding: str = "border") -> Tensor:
    grid = torch.view_as_real(places[:, 0].resolve_conj())
    return functional.grid_sample(pictures, grid, padding_mode=padding, align_corners=False)


@dataclass(frozen=True)
class Framing:
    """Where the face falls in each crop, whose sides run from -1 to 1. All are (B, 1, 1, 1)."""

    centre: Tensor  # x + iy
    span: Tensor  # as a share of the crop's side
    turn: Tensor  # radians anticlockwise, added to the scene's own roll
    mirror: Tensor  # -1 or 1

    def places(self, size: int) -> Tensor:
        """The point of the scene (B, 1, S, S) that each pixel of the crop shows."""
        upright = (plane(size) - self.centre) * torch.exp(1j * self.turn) * layout.SPAN / FIELD / self.span
        return torch.complex(self.mirror * upright.real, upright.imag)

    def turned(self, vectors: Tensor) -> Tensor:
        """Vectors (B, 3, H, W), from the scene's axes to the crop's."""
        x, y, z = self.mirror * vectors[:, :1], vectors[:, 1:2], vectors[:, 2:]
        cos, sin = self.turn.cos(), self.turn.sin()
        return torch.cat([cos * x - sin * y, sin * x + cos * y, z], dim=1)


def scramble(places: Tensor) -> Tensor:
    """Break the scene into patches, each moved and turned: a face's blobs with no face."""
    count, patches = len(places), int(torch.randint(3, 10, ()))
    homes, sources = (0.55 * torch.randn(count, patches, 1, 1, dtype=torch.cfloat) for _ in range(2))
    turns = torch.exp(1j * np.pi * (0.25 + 1.5 * torch.rand(count, patches, 1, 1)))
    weights = torch.softmax(-(places - homes).abs() / uniform(0.003, 0.03, count), dim=1)
    return (weights * (0.6 * sources + (places - homes) * turns)).sum(dim=1, keepdim=True)


def face_quantile(grey: Tensor, face: Tensor, share: Tensor) -> Tensor:
    """The level (B, 1, 1, 1) under which lies this `share` of each face."""
    greys = torch.where(face > 0.5, grey, torch.nan)[..., ::3, ::3].flatten(1).sort().values
    level = greys.gather(1, (share.flatten(1) * greys.isfinite().sum(1, keepdim=True)).long())
    return level.nan_to_num(0.4).clamp(min=0.06)[..., None, None]


def redraw(white: Tensor, millimetre: Tensor) -> Tensor:
    """Two tones (B, 1, S, S) as an artist copies them: with round, wandering outlines, and parts left out."""
    count, size = len(white), white.shape[-1]
    rounded = blur(white, millimetre * (0.8 + 1.8 * uniform(0, 1, count) ** 2))
    rounded += uniform(0, 0.13, count) * blobs(count, 14, size)
    left_out = chance(0.35, count) * (blobs(count, 7, size) - uniform(0.4, 1.1, count)).clamp(min=0) * 2
    return (rounded + torch.where(chance(0.7, count), -left_out, left_out) > 0.5).float()


def cut(grey: Tensor, face: Tensor, millimetre: Tensor, local_share: float) -> Tensor:
    """Two tones (B, 1, S, S), as -1 and +1, in the many ways that people make them."""
    count, size = len(grey), grey.shape[-1]
    grey = grey + uniform(0, 0.15, count) ** 2 * torch.randn_like(grey)
    grey = blur(grey, millimetre * (0.4 + 3 * uniform(0, 1, count) ** 2.5))
    grey = grey * torch.exp(chance(0.4, count) * uniform(0, 0.11, count) * blobs(count, 5, size))
    black = (0.47 + 0.17 * torch.randn(count, 1, 1, 1)).clamp(0.1, 0.85)
    black = torch.where(chance(0.12, count), uniform(0.7, 0.92, count), black)
    white = (grey > face_quantile(grey, face, black)).float()
    local, redrawn = torch.rand(count) < local_share, torch.rand(count) < 0.27
    surround = (
        blur(grey[local], (millimetre * uniform(14, 50, count))[local]) * uniform(0.92, 1, count)[local]
    )
    white[local] = (grey[local] > surround).float()
    white[redrawn] = redraw(white[redrawn], millimetre[redrawn])
    return 2 * blur(white, uniform(0.2, 0.6, count)) - 1


def develop(grey: Tensor, face: Tensor) -> Tensor:
    """Greys (B, 1, S, S) from -1 to +1, with the grain, blotches and tone curves of real photographs."""
    count, size = len(grey), grey.shape[-1]
    for across, most in (5, 0.09), (16, 0.05), (44, 0.05):
        grey = grey * torch.exp(uniform(0, most, count) * blobs(count, across, size))
    grey = blur(grey, 0.3 + 1.3 * uniform(0, 1, count) ** 3) + uniform(
        0, 0.17, count
    ) ** 2 * torch.randn_like(grey)
    grey = (grey + uniform(-0.12, 0.08, count)).clamp(min=1e-3) ** torch.exp(uniform(-0.4, 0.6, count))
    bright = face_quantile(grey, face, uniform(0.85, 0.95, count))
    return ((1 + layout.BRIGHT) * grey / bright - 1).clamp(max=1)


def picture_edges(framing: Framing, size: int, share: float) -> Tensor:
    """Which pixels (B, 1, S, S) lie inside the picture. This `share` are cropped, some into the face."""
    count = len(framing.span)
    tilt = torch.exp(0.12j * torch.randn(count, 1, 1, 1) * chance(0.6, count))
    offset = (plane(size) - framing.centre) * tilt / framing.span
    left, right, top, bottom = (uniform(least, 1.8, count) for least in (0.4, 0.4, 0.42, 0.55))
    inside = (offset.real > -left) & (offset.real < right) & (offset.imag > -top) & (offset.imag < bottom)
    return inside | ~chance(share, count)


class Batches:
    """Batches for either network. They depend only on the state of torch's random generator."""

    def __init__(self, shelves: list[Array]) -> None:
        self.shelves, rng = shelves, np.random.default_rng(5)
        self.grounds = torch.from_numpy(np.uint8([255 * ground(rng, 192) for _ in range(3000)]))[:, None]

    def _records(self, count: int, *names: str) -> dict[str, Tensor]:
        picks = torch.randint(len(self.shelves) * SHELF * LAMPS, (count,)).numpy()
        shelves, rows, lamps = np.unravel_index(picks, (len(self.shelves), SHELF, LAMPS))
        fields = {}
        for name in ("greys", "masks", "pose", *names):
            values = [self.shelves[shelf][name][row] for shelf, row in zip(shelves, rows)]
            if name in ("greys", "lights"):
                values = [value[lamp] for value, lamp in zip(values, lamps)]
            fields[name] = torch.from_numpy(np.array(values)).float()
        return fields

    def _greys(
        self, records: dict[str, Tensor], framing: Framing, size: int, faces: int
    ) -> tuple[Tensor, Tensor]:
        """Grey crops and where their faces are. After the first `faces` crops, there is no face."""
        count, places = len(framing.span), framing.places(size)
        places[faces:] = scramble(places[faces:])
        scene = torch.cat([records["greys"][:, None] / 255, records["masks"]], dim=1)
        grey, figure, face = sample(scene, places).split(1, dim=1)
        # A scene has edges. Fade the figure out near them, raggedly, or they would give it away.
        reach = torch.maximum(places.real.abs(), places.imag.clamp(min=0) * 0.7 - places.imag.clamp(max=0))
        kept = ((1.15 + 0.15 * blobs(count, 8, size) - reach) * 10).clamp(0, 1)
        kept[faces:] *= chance(0.7, count - faces)
        zoom = uniform(0.4, 1.3, count) * torch.exp(0.5j * np.pi * torch.randint(4, (count, 1, 1, 1)))
        behind = sample(
            self.grounds[torch.randint(len(self.grounds), (count,))] / 255, plane(size) * zoom, "reflection"
        )
        return kept * grey + (1 - kept * figure) * behind, face

    def for_finder(self, count: int) -> Batch:
        size, finer, faces = 96, 120, count - count // 5
        records = self._records(count)
        mirror = 1 - 2.0 * chance(0.5, count)
        span = layout.FINDER_SPAN / size * torch.exp(uniform(-0.36, 0.36, count))
        centre = torch.complex(uniform(-0.6, 0.6, count), uniform(-0.6, 0.6, count))
        framing = Framing(centre, span, 0.28 * torch.randn(count, 1, 1, 1).clamp(-2.3, 2.3), mirror)
        grey, face = self._greys(records, framing, finer, faces)
        tones = cut(grey, face, finer * span / layout.SPAN, local_share=0.25)
        tones = functional.interpolate(tones, size, mode="bilinear")

        cells = size // layout.FINDER_STRIDE
        offset = (centre - plane(cells)) * cells / 2
        targets = {
            "face": torch.exp(-offset.abs().square() / 1.3) * (torch.arange(count) < faces).view(-1, 1, 1, 1),
            "offset": torch.cat([offset.real, offset.imag], dim=1),
            "log_span": torch.log(span * size / layout.FINDER_SPAN),
            "roll": (mirror * records["pose"][:, 2, None, None, None] + framing.turn.rad2deg())
            / layout.ANGLE_UNIT,
        }
        return tones * picture_edges(framing, size, 0.4), targets

    def for_reader(self, count: int) -> Batch:
        size, faces = layout.READER_SIZE, count - count // 8
        records = self._records(count, "labels", "lights", "expression", "clay")
        mirror, pose = 1 - 2.0 * chance(0.5, count), records["pose"][..., None, None]
        # Most crops are as well aimed as a second look is, and some only as well as the finder's.
        slack = torch.where(chance(0.35, count), 1.0, 0.4)
        roll = 8 * slack * torch.randn(count, 1, 1, 1)
        centre = 0.11 * slack * torch.randn(count, 1, 1, 1, dtype=torch.cfloat)
        span = torch.exp(0.1 * slack * torch.randn(count, 1, 1, 1))
        framing = Framing(centre, span, (roll - mirror * pose[:, 2:]).deg2rad(), mirror)
        grey, face = self._greys(records, framing, size, faces)
        millimetre, tones = size * span / layout.SPAN, torch.empty_like(grey)
        stays_grey = torch.randperm(count) < count // 4
        tones[stays_grey] = develop(grey[stays_grey], face[stays_grey])
        tones[~stays_grey] = cut(grey[~stays_grey], face[~stays_grey], millimetre[~stays_grey], 0.03)
        tones *= picture_edges(framing, size, 0.55)

        labels = (
            sample(records["labels"], framing.places(size // 2))
            * torch.from_numpy(LABEL_STEPS)[:, None, None]
        )
        head, bare, chart, normals, log_albedo = labels.split([1, 1, 3, 3, 1], dim=1)
        chart = chart / head.clamp(min=0.01)
        chart[:, :1] *= mirror
        expression = records["expression"]
        expression[:, EXPRESSIONS.index("mouth sideways")] *= mirror.flatten()
        targets = {
            "face": (torch.arange(count) < faces).float()[:, None],
            "head": head,
            "bare": bare,
            "on_face": torch.from_numpy(on_face(chart.permute(0, 2, 3, 1).numpy()))[:, None],
            "chart": chart / layout.CHART_UNIT,
            "normals": functional.normalize(framing.turned(normals), dim=1),
            "log_albedo": log_albedo,
            "clay": records["clay"][:, None],
            "pose": torch.cat([mirror * pose[:, :1], pose[:, 1:2], roll], dim=1).flatten(1)
            / layout.ANGLE_UNIT,
            "light": framing.turned(records["lights"][..., None, None]).flatten(1),
            "expression": expression,
        }
        return tones, targets
