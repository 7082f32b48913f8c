"""Whole heads, down to the neck, in millimetres: the samples from which the morphable model is made."""

import numpy as np
from scipy import sparse
from scipy.spatial.transform import Rotation

from mooney_teach.heads.model.morphable import EXPRESSIONS, EYEBALL, SKIN, on_face
from mooney_teach.support.arrays import Array, Mask
from mooney_teach.surfaces.meshes import MM_PER_PIXEL
from mooney_teach.surfaces.raster import vertex_normals

from .assets import Assets
from .cage import Cage
from .carving import CARVING, carving
from .heads import PITCH, Person, Sculptor
from .mouth import PRESSURE, Lips
from .soma import laid_on, soma_head
from .topology import catmull_clark, neighbours, triangles_of

FRAME_ORIGIN = (63.5, 82.0, -10.0)  # the chart's origin, in the face frame
FLOOR = -132.0  # the neck is cut off flat here, so that a print stands up
MODIFIERS, WARP, BUMPS = 0.16, 0.014, 0.5  # spreads; see `Variety`
SOMA = (0.42, 0.22, 0.2)  # the mean share of that head, and its spread by person and by feature
STRETCH = (0.025, 0, 0.03)  # the spread of the logarithm of width, height and depth
SHAPES = ("oval", "round", "square", "rectangular", "triangular", "invertedtriangular", "diamond")
UNITS = {
    "smile": "mouthSmile?",
    "jaw open": "jawOpen",
    "mouth stretched": "mouthStretch?",
    "mouth turned down": "mouthFrown?",
    "lips pursed": "mouthPucker",
    "lips pressed": "mouthPress?",
    "mouth sideways": "mouthLeft",
    "cheeks raised": "cheekSquint?",
    "nose wrinkled": "noseSneer?",
    "brows down": "browDown?",
    "inner brows up": "browInnerUp",
    "outer brows up": "browOuterUp?",
    "eyes closed": "eyeBlink?",
    "eyes wide": "eyeWide?",
}
SOFTENING = 3  # rounds of smoothing
# Sliders that people differ in together, by more than the sliders' own spread: mean, spread and names.
TRAITS = (
    (0.15, 0.25, ("nose/nose-scale-horiz", "nose/nose-flaring", "nose/nose-point-width", "nose/nose-width2")),
    (
        0.15,
        0.35,
        ("mouth/mouth-upperlip-volume", "mouth/mouth-lowerlip-volume", "mouth/mouth-upperlip-height"),
    ),
    (-0.15, 0.3, ("head/head-fat", "neck/neck-double", "cheek/?-cheek-volume")),
    (0.0, 0.35, ("head/head-age", "eyes/?-eye-bag")),
)


class Bust:
    """Random heads, and their expressions, on the cage that all share."""

    def __init__(self, assets: Assets) -> None:
        self.assets, self.sculptor, self.cage = assets, Sculptor(assets), Cage(assets)
        self.lips, self.chart, self.part = Lips(self.cage), self.cage.chart, self.cage.part
        self._carrying = sparse.csr_array(self.cage.carrying)
        self._around = neighbours(self.cage.faces, len(self.chart))
        self.cage_triangles = triangles_of(self.cage.faces)
        self.smoothing, quads = catmull_clark(self.cage.faces, len(self.chart))
        self.triangles = triangles_of(quads)
        self.normals = vertex_normals(self.chart, self.cage_triangles)
        self.face = on_face(self.chart) & (self.part == SKIN)
        self.typical = self._in_millimetres(self.sculptor.blend(Person(0.5, 1 / 3, np.full(3, 1 / 3))))
        self.carvings = {
            name: carving(name, self.chart, self.normals, self.part == SKIN) for name in (*CARVING, "cheek")
        }
        carved = self.typical + sum(mean * self.carvings[name] for name, (mean, _) in CARVING.items())
        self.toward_soma = laid_on(self._carrying @ soma_head(assets), carved, self.face) - carved

    def landmark_weights(self) -> Array:
        """(5, C). The eyes are the fronts of the eyeballs, so that they stay right in profile."""
        x, y, z = self.chart.T
        front = (self.part == EYEBALL) & (z > 23) & (y < 39)
        own = self.assets.to_landmarks[2:] @ (self.cage.carrying == 1).T
        weights = np.vstack([front & (x < 0), front & (x > 0), own])
        return weights / weights.sum(axis=1, keepdims=True)

    def _in_millimetres(self, vertices: Array) -> Array:
        in_frame = self._carrying @ self.sculptor.in_frame(vertices, np.zeros(3))
        return (in_frame - FRAME_ORIGIN) * [1, -1, 1] * MM_PER_PIXEL

    def _offsets(self, offsets: Array, carrying: Array | None = None) -> Array:
        carried = (self._carrying if carrying is None else carrying) @ offsets
        return 100 * Rotation.from_euler("x", PITCH, degrees=True).apply(carried)

    def _waves(self, rng: np.random.Generator, length: float, lopsided: float) -> Array:
        """A smooth random field (C,) of about unit spread, which is nearly the same on both sides."""
        waves, phases = rng.normal(0, 1 / length, (3, 24)), rng.uniform(0, 2 * np.pi, 24)
        one, other = (np.cos(self.chart * [side, 1, 1] @ waves + phases).sum(axis=1) for side in (1, -1))
        return ((1 + lopsided) * one + (1 - lopsided) * other) / np.sqrt(24)

    def _bumps(self, rng: np.random.Generator) -> Array:
        """Small swellings (C, 3) of the skin."""
        heights = sum(length / 9 * self._waves(rng, length, lopsided=0.15) for length in (4.5, 9.0))
        away_from_eyes = 1 - np.exp(
            -((np.hypot(np.abs(self.chart[:, 0]) - 31, self.chart[:, 1] - 33) / 17) ** 4)
        )
        radial = self.chart - (0, 0, -50)
        outward = radial / np.linalg.norm(radial, axis=1, keepdims=True)
        return (BUMPS * heights * away_from_eyes)[:, None] * outward

    def head(self, person: Person, rng: np.random.Generator) -> Array:
        """The cage (C, 3) of one person, at rest."""
        sculptor, assets = self.sculptor, self.assets
        offsets = sculptor.warp(rng, WARP) + rng.uniform(0, 0.5) * assets.target(
            f"head/head-{rng.choice(SHAPES)}"
        )
        sliders = (sculptor.modifiers + self._ears_and_neck, MODIFIERS), (sculptor.asymmetries, MODIFIERS / 2)
        for pairs, spread in sliders:
            for pair, amount in zip(pairs, rng.normal(0, spread, len(pairs))):
                offsets += abs(amount) * assets.target(pair[int(amount > 0)])
        for mean, spread, names in TRAITS:
            amount = rng.normal(mean, spread)
            offsets += sum(
                abs(amount) * assets.target(f"{name}-{'incr' if amount > 0 else 'decr'}") for name in names
            )
        cage = self._in_millimetres(sculptor.blend(person)) + self._offsets(offsets) + self._bumps(rng)
        cage += sum(rng.normal(*amount) * self.carvings[name] for name, amount in CARVING.items())
        mean, by_person, by_feature = SOMA
        share = rng.normal(mean, by_person) + by_feature * self._waves(rng, 25, lopsided=0)
        cage = (cage + share[:, None] * self.toward_soma) * np.exp(rng.normal(0, STRETCH))
        # Place, turn and scale belong to the camera, so take them out of the face.
        return self._stand(laid_on(cage, self.typical, self.face))

    @property
    def _ears_and_neck(self) -> list[tuple[str, str]]:
        names = ("ears/?-ear-scale", "ears/?-ear-wing", "ears/?-ear-flap", "neck/neck-double")
        return [(f"{name}-decr", f"{name}-incr") for name in (*names, "neck/measure-neck-circ")]

    def _softened(self, points: Array, where: Mask) -> Array:
        for _ in range(SOFTENING):
            points = points + 0.5 * where[:, None] * (self._around @ points - points)
        return points

    def _stand(self, cage: Array) -> Array:
        _, y, z = self.chart.T
        cage = self._softened(cage, (y < -40) & (z < -42) & ~self.cage.floor)
        cage[:, 1] = np.where(self.cage.floor, FLOOR, cage[:, 1].clip(FLOOR + 3))
        return self.lips.shut(cage, PRESSURE)

    def expressions(self) -> Array:
        """Offsets (E, C, 3), in the order of EXPRESSIONS. Only the three OPENINGS part the lips."""
        carrying = self.cage.jaw_carrying()
        units = {name: self._offsets(self.assets.expression(unit), carrying) for name, unit in UNITS.items()}
        rightward = self._offsets(self.assets.expression("mouthRight"), carrying)
        units["mouth sideways"] = (units["mouth sideways"] - rightward) / 2
        cheeks = (self.part == SKIN) & (np.hypot(self.chart[:, 0] / 29, (self.chart[:, 1] + 35) / 14) > 1)
        cheeks &= self.chart[:, 1] < 18
        for name in units.keys() - {"jaw open"}:
            # MakeHuman's own creases are too sharp to add to one another.
            units[name] = self.lips.shut(
                self._softened(units[name], cheeks) * ~self.cage.lower_teeth[:, None]
            )
        units["lips pressed"] *= 0.6  # any further, and the teeth would come through
        bunched = 3.5 * self.carvings["cheek"] + self.carvings["cheek fold"]
        units["smile"] = self.lips.smiling(units["smile"] + bunched)
        units |= {"upper lip up": self.lips.upper_raised(), "lower lip down": self.lips.lower_dropped()}
        return np.array([units[name] for name in EXPRESSIONS]) * ~self.cage.floor[:, None]
