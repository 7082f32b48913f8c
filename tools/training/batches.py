"""From the library to batches: choose scenes, crop, turn and mirror them, and put a ground behind."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from mooney_teach.heads.finding import layout
from mooney_teach.heads.model.morphable import EXPRESSIONS, on_face
from mooney_teach.heads.simulator.staging import FIELD

from .fields import blobs, chance, direction, normal, plane, sample, uniform, unit
from .library import LABEL_STEPS, LAMPS, SHELF, Library
from .tones import cut, develop, exposed, framed

Batch = tuple[Tensor, dict[str, Tensor]]
MOST_ROLL = 55  # degrees. The networks never see a face on its side, or upside down.


@dataclass(frozen=True)
class Framing:
    """Where the face falls in each crop, whose sides run from -1 to 1. All are (B, 1, 1, 1)."""

    centre: Tensor  # x + iy
    span: Tensor  # as a share of the crop's side
    turn: Tensor  # radians anticlockwise, added to the scene's own roll
    mirror: Tensor  # -1 or 1
    stretch: Tensor  # of the face's width

    def from_face(self, size: int) -> Tensor:
        """The place of each pixel (B, 1, S, S), in halves of the face's span."""
        return (plane(size) - self.centre) / self.span

    def places(self, size: int) -> Tensor:
        """The point of the scene (B, 1, S, S) that each pixel of the crop shows."""
        upright = self.from_face(size) * torch.exp(1j * self.turn) * layout.SPAN / FIELD
        return torch.complex(self.mirror * upright.real / self.stretch, upright.imag)

    def turned(self, vectors: Tensor) -> Tensor:
        """Normals or lights (B, 3, H, W), from the scene's axes to the crop's."""
        x, y, z = self.mirror * vectors[:, :1] / self.stretch, vectors[:, 1:2], vectors[:, 2:]
        cos, sin = self.turn.cos(), self.turn.sin()
        return unit(torch.cat([cos * x - sin * y, sin * x + cos * y, z], dim=1))


def scramble(places: Tensor) -> Tensor:
    """Break the scene into patches, each moved and turned: a face's blobs with no face.

    A patch is from 45 to 95 mm across, so none can show a whole face upside down.
    """
    count, size, side = len(places), places.shape[-1], uniform(45, 95, len(places)) * 2 / FIELD
    lie = direction(count)
    in_patches = places * lie / side + direction(count)
    ragged = in_patches + 0.2 * torch.complex(blobs(count, 7, size), blobs(count, 7, size))
    homes = torch.complex(ragged.real.round(), ragged.imag.round())
    patch = (homes.real + 7 * homes.imag).long().flatten(1) % 47
    sources = 0.4 * torch.randn(count, 47, dtype=torch.cfloat)
    angles = (2 * torch.rand(count, 47) - 1) * torch.where(chance(0.35, count), 0.4, torch.pi)[:, 0, 0]
    source, angle = (values.gather(1, patch).view_as(places) for values in (sources, angles))
    return source + (in_patches - homes) * side / lie * torch.exp(1j * angle)


class Batches:
    """Batches for either network. They depend only on the state of torch's random generator.

    A batch starts with its faces. Then come scrambled faces, and last of all things and scenery.
    """

    def __init__(self, library: Library) -> None:
        self.library = library

    def _records(self, count: int, *names: str) -> dict[str, Tensor]:
        shelves = self.library.shelves
        picks = torch.randint(len(shelves) * SHELF * LAMPS, (count,)).numpy()
        numbers, rows, lamps = np.unravel_index(picks, (len(shelves), SHELF, LAMPS))
        fields = {}
        for name in ("greys", "masks", "pose", *names):
            values = [shelves[number][name][row] for number, row in zip(numbers, rows)]
            if name in ("greys", "lights"):
                values = [value[lamp] for value, lamp in zip(values, lamps)]
            fields[name] = torch.from_numpy(np.array(values)).float()
        return fields

    def _others(self, count: int, size: int) -> Tensor:
        """Crops (B, 1, S, S) of things and scenery."""
        picks = torch.randint(len(self.library.others), (count,)).numpy()
        pictures = torch.from_numpy(self.library.others[picks])[:, None] / 255
        zoom = uniform(0.4, 1.3, count) * torch.exp(0.5j * torch.pi * torch.randint(4, (count, 1, 1, 1)))
        return sample(pictures, plane(size) * zoom + 0.2 * direction(count), "reflection")

    def _grounds(self, places: Tensor) -> Tensor:
        """What is behind each head: a plain wall, clutter, or a wall that is dark on one side of the head."""
        count, size = len(places), places.shape[-1]
        across = (places * torch.exp(1j * normal(0.4, count))).real + normal(0.2, count)
        across = (across + uniform(0, 0.15, count) * blobs(count, 5, size)) / normal(0.1, count)
        plain = torch.where(chance(0.2, count), uniform(0, 1, count), chance(0.5, count).float())
        plain = torch.where(chance(0.25, count), across.sigmoid(), plain)
        return torch.where(chance(0.35, count), self._others(count, size), plain)

    def _greys(
        self, records: dict[str, Tensor], places: Tensor, scrambles: int, others: int
    ) -> tuple[Tensor, Tensor]:
        """Grey crops (B, 1, S, S), and where their faces are or would be."""
        count, size = len(places), places.shape[-1]
        ground, scrambled = self._grounds(places), slice(count - others - scrambles, count - others)
        scene = torch.cat([records["greys"][:, None] / 255, records["masks"]], dim=1)
        outline = sample(scene[scrambled, 1:2], places[scrambled])
        shown = places.clone()
        shown[scrambled] = scramble(places[scrambled])
        grey, figure, face = sample(scene, shown).split(1, dim=1)
        # A scene has edges. Fade the figure out near them, raggedly, or they would give it away.
        reach = torch.maximum(places.real.abs(), places.imag.clamp(min=0) * 0.7 - places.imag.clamp(max=0))
        kept = ((1.15 + 0.15 * blobs(count, 8, size) - reach) * 10).clamp(0, 1)
        kept[scrambled] *= torch.where(chance(0.5, scrambles), outline, 1)  # some keep the shape of a head
        dimmed = torch.where(chance(0.25, count), uniform(0.35, 1, count), 1)
        grey = kept * dimmed * grey + (1 - kept * figure) * ground
        grey[count - others :] = self._others(others, size)
        return grey, face

    def for_finder(self, count: int) -> Batch:
        size, finer, scrambles, others = 96, 120, count // 8, count // 8
        records, mirror = self._records(count), 1 - 2.0 * chance(0.5, count)
        span = layout.FINDER_SPAN / size * torch.exp(uniform(-0.36, 0.36, count))
        centre = torch.complex(uniform(-0.6, 0.6, count), uniform(-0.6, 0.6, count))
        own_roll = mirror * records["pose"][:, 2, None, None, None]
        roll = (own_roll + normal(13, count)).clamp(-MOST_ROLL, MOST_ROLL)
        framing = Framing(centre, span, (roll - own_roll).deg2rad(), mirror, normal(0.04, count).exp())
        grey, face = self._greys(records, framing.places(finer), scrambles, others)

        millimetre, tones = finer * span / layout.SPAN, torch.empty_like(grey)
        is_grey = torch.randperm(count) < count * 3 // 10
        tones[is_grey] = develop(grey[is_grey], millimetre[is_grey]).clamp(max=1)
        tones[~is_grey] = cut(grey[~is_grey], face[~is_grey], millimetre[~is_grey])
        tones, inside = framed(tones, framing.from_face(finer), 0.4)
        tones, inside = (functional.interpolate(1.0 * one, size, mode="bilinear") for one in (tones, inside))
        channels = torch.from_numpy(layout.finder_channels(tones[:, 0].numpy())).permute(0, 3, 1, 2)

        cells = size // layout.FINDER_STRIDE
        offset = (centre - plane(cells)) * cells / 2
        is_face = (torch.arange(count) < count - scrambles - others).view(-1, 1, 1, 1)
        targets = {
            "face": torch.exp(-offset.abs().square() / 1.3) * is_face,
            "offset": torch.cat([offset.real, offset.imag], dim=1),
            "log_span": torch.log(span * size / layout.FINDER_SPAN),
            "roll": roll / layout.ANGLE_UNIT,
        }
        return channels * (inside > 0.5), targets

    def for_reader(self, count: int) -> Batch:
        size, misses, scrambles, others = layout.READER_SIZE, count // 24, count // 12, count // 12
        faces = count - misses - scrambles - others
        records = self._records(count, "labels", "lights", "expression", "clay")
        mirror, pose = 1 - 2.0 * chance(0.5, count), records["pose"][..., None, None]
        # Most crops are as well aimed as a second look is, and some only as well as the finder's worst.
        slack = torch.where(chance(0.3, count), 1.3, 0.4)
        roll, span = slack * normal(8, count), (slack * normal(0.1, count)).exp()
        centre = 0.11 * slack * torch.randn(count, 1, 1, 1, dtype=torch.cfloat)
        # A few miss the face altogether, and show an ear or a neck, often enlarged.
        missed = slice(faces, faces + misses)
        span[missed] *= uniform(1, 2.4, misses)
        centre[missed] = direction(misses) * uniform(0.65, 1, misses) * span[missed]
        stretch = (normal(0.05, count) * chance(0.3, count)).exp()
        framing = Framing(centre, span, (roll - mirror * pose[:, 2:]).deg2rad(), mirror, stretch)
        grey, face = self._greys(records, framing.places(size), scrambles, others)

        face[missed] = 1
        millimetre, tones = size * span / layout.SPAN, torch.empty_like(grey)
        is_grey = torch.randperm(count) < count // 4
        tones[is_grey] = exposed(develop(grey[is_grey], millimetre[is_grey]), face[is_grey])
        tones[~is_grey] = cut(grey[~is_grey], face[~is_grey], millimetre[~is_grey])
        tones, inside = framed(tones, framing.from_face(size), 0.55)

        labels = sample(records["labels"], framing.places(size // 2))
        labels *= torch.from_numpy(LABEL_STEPS)[:, None, None]
        head, bare, chart, normals, log_albedo = labels.split([1, 1, 3, 3, 1], dim=1)
        chart = chart / head.clamp(min=0.01)
        chart[:, :1] *= mirror
        expression = records["expression"]
        expression[:, EXPRESSIONS.index("mouth sideways")] *= mirror.flatten()
        angles = torch.cat([mirror * pose[:, :1], pose[:, 1:2], roll], dim=1)
        about_faces = {
            "head": head,
            "bare": bare,
            "on_face": torch.from_numpy(on_face(chart.permute(0, 2, 3, 1).numpy()))[:, None],
            "chart": chart / layout.CHART_UNIT,
            "normals": framing.turned(normals),
            "log_albedo": log_albedo,
            "clay": records["clay"][:, None],
            "pose": angles.flatten(1) / layout.ANGLE_UNIT,
            "light": framing.turned(records["lights"][..., None, None]).flatten(1),
            "expression": expression,
        }
        targets = {name: values[:faces] for name, values in about_faces.items()}
        return (2 * tones - 1) * inside, targets | {"face": (torch.arange(count) < faces).float()[:, None]}
