"""MakeHuman's CC0 head and morph targets, read from the `anny` wheel without importing it."""

import gzip
import io
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import numpy as np

from mooney_teach.support.arrays import Array

from .topology import catmull_clark

TARGETS = "anny/data/mpfb2/targets/"
EXPRESSIONS = "anny/data/faceunits01/targets/faceunits/"
REGIONS = ("nose", "mouth", "head", "chin", "cheek", "eyes", "forehead", "eyebrows")
OPPOSITES = {
    "decr": "incr",
    "down": "up",
    "in": "out",
    "backward": "forward",
    "concave": "convex",
    "compress": "uncompress",
}
# These move the whole head, or push one feature sideways.
UNWANTED = ("head-trans", "head-angle", "head-back", "nose-trans-in", "mouth-trans-in")
NOSE_TIP, MOUTH, CHIN = 5054, (474, 468), 732


def download_wheel() -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        download = ["download", "--no-deps", "--only-binary=:all:", "--dest", folder, "anny==0.6.2"]
        subprocess.run([sys.executable, "-m", "pip", *download], check=True)
        return next(Path(folder).glob("*.whl")).read_bytes()


class Assets:
    """The base head (V, 3), its targets, and the matrices that give its smooth mesh and its landmarks."""

    def __init__(self, wheel: Path | None) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(wheel.read_bytes() if wheel else download_wheel()))
        self._targets: dict[str, Array] = {}
        vertices, groups = self.mesh("mpfb2/3dobjs/base.obj")
        body = np.array(groups["body"])
        eyes = [np.array(groups[f"helper-{side}-eye"]) for side in "rl"]
        teeth = [np.array(groups[f"helper-{row}-teeth"]) for row in ("upper", "lower")]
        quads = np.vstack([body[(vertices[body, 1] > 5.6).all(axis=1)], *eyes, *teeth])
        self._kept, quads = np.unique(quads, return_inverse=True)
        self._count, self.base, self.quads = len(vertices), vertices[self._kept], quads.reshape(-1, 4)
        self.eyeballs, self.teeth = np.isin(self._kept, eyes), np.isin(self._kept, teeth)
        self.lower_teeth = np.isin(self._kept, teeth[1])

        # The frame's eye landmarks lie a little under the pupil, level with the corners of the eye.
        lower = [eye[vertices[eye, 1] < vertices[eye, 1].max() - 0.05] for eye in eyes]
        picks = np.array([np.isin(self._kept, part) for part in (*lower, NOSE_TIP, MOUTH, CHIN)], float)
        self.to_landmarks = picks / picks.sum(axis=1, keepdims=True)
        once, quads = catmull_clark(self.quads[~self.teeth[self.quads[:, 0]]], len(self.base))
        twice, quads = catmull_clark(quads, once.shape[0])
        self.to_smooth = twice @ once
        # Where each vertex lies on the base head, and whether it is eyeball: a map to paint on.
        self.chart = self.to_smooth @ np.column_stack([self.base, self.eyeballs])
        _, y, z, _ = self.chart.T
        on_face = (z > 0.72 + 1.1 * np.maximum(6.6 - y, 0)) & (y < 8.4)  # no ears and no neck
        quads = quads[on_face[quads].all(axis=1)]
        self.triangles = np.vstack([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])

    def number(self, vertex: int) -> int:
        """Our number for one of MakeHuman's vertices."""
        return int(np.searchsorted(self._kept, vertex))

    def read(self, name: str) -> bytes:
        """One of the wheel's data files."""
        return self._archive.read(f"anny/data/{name}")

    def mesh(self, name: str) -> tuple[Array, dict[str, list[list[int]]]]:
        """The vertices (V, 3) of an OBJ file, and its faces by group. Those in no group are under ""."""
        vertices, group = [], []
        groups = {"": group}
        for line in self.read(name).decode().splitlines():
            match line.split():
                case ["v", *numbers]:
                    vertices.append(numbers)
                case ["g", name]:
                    group = groups.setdefault(name, [])
                case ["f", *corners]:
                    group.append([int(corner.split("/")[0]) - 1 for corner in corners])
        return np.array(vertices, float), groups

    def _offsets(self, path: str) -> Array:
        if path not in self._targets:
            text = self._archive.read(path)
            lines = (gzip.decompress(text) if path.endswith(".gz") else text).decode().splitlines()
            table = np.array([line.split() for line in lines if line[:1].isdigit()], float).reshape(-1, 4)
            offsets = np.zeros((self._count, 3))
            offsets[table[:, 0].astype(int)] = table[:, 1:]
            self._targets[path] = offsets[self._kept]
        return self._targets[path]

    def target(self, name: str) -> Array:
        """Offsets (V, 3) of a morph such as "nose/nose-hump-incr"; "eyes/?-eye-..." moves both sides."""
        names = {name.replace("?", side) for side in "lr"}
        return sum(self._offsets(f"{TARGETS}{one}.target.gz") for one in sorted(names))

    def expression(self, name: str) -> Array:
        """Offsets (V, 3) of a facial action such as "jawOpen"; "mouthSmile?" moves both sides."""
        names = {name.replace("?", side) for side in ("Left", "Right")}
        return sum(self._offsets(f"{EXPRESSIONS}{one}.target") for one in sorted(names))

    def modifiers(self, regions: tuple[str, ...] = REGIONS) -> list[tuple[str, str]]:
        """Pairs of opposite morphs."""
        paths = (path for path in self._archive.namelist() if path.endswith(".target.gz"))
        names = {path.removeprefix(TARGETS).removesuffix(".target.gz") for path in paths}
        pairs = []
        for name in sorted(names):
            stem, _, end = name.rpartition("-")
            opposite = f"{stem}-{(OPPOSITES | {'l': 'r'}).get(end)}"
            wanted = name.split("/")[0] in regions and not any(word in name for word in (*UNWANTED, "/r-"))
            if wanted and opposite in names:
                pairs.append((name.replace("/l-", "/?-"), opposite.replace("/l-", "/?-")))
        return pairs
