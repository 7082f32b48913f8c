"""The cage that all heads share: one closed surface, so that a print is one solid.

MakeHuman's skin is cut at four rings. Eyeballs, teeth and the foot of the neck are sewn into the holes.
"""

import numpy as np

from mooney_teach.heads.model.morphable import EYEBALL, MOUTH, SKIN, TEETH
from mooney_teach.support.arrays import Array, Mask

from .assets import NOSE_TIP, Assets
from .topology import corners_of, edge_loop, grid_quads, seam, within

CHART_ORIGIN = (0, 6.95, 1.1)  # in MakeHuman's decimetres
# Each ring is named by its first edge, in MakeHuman's numbering.
NECK, SOCKET, GUMS, LIP_LINING = (803, 7513), (7800, 7799), (588, 7327), (520, 7267)

EYE_RADIUS = 15.0
# From under the lids to the pupil: a ring's radius, and how deep it is engraved, so that a print has eyes.
EYE_RINGS = (
    (14.5, 0),
    (12.6, 0),
    (10.2, 0),
    (7.8, 0),
    (6.3, 0),
    (5.7, 0.35),
    (4.6, 0),
    (2.2, -0.1),
    (1.5, 0.6),
)
TOOTH_WIDTHS = (8.6, 6.6, 7.6, 7.0, 6.7, 10.0)  # from the middle outward
ARCH_CENTRE, ARCH_RADII = -5.0, (27.5, 44.0)
# A cut down through the mouth: height, the size of the arch there, how far the gap between two teeth
# notches it, and its part.
MOUTH_ROWS = (
    (-19.0, 0.96, 0.0, MOUTH),
    (-23.0, 0.99, -0.6, MOUTH),
    (-25.0, 0.99, -1.5, TEETH),
    (-30.0, 1.0, 0.0, TEETH),
    (-35.4, 1.0, 1.0, TEETH),
    (-36.0, 0.975, 1.0, TEETH),
    (-31.0, 0.88, 0.0, MOUTH),
    (-24.0, 0.55, 0.0, MOUTH),
    (-36.0, 0.2, 0.0, MOUTH),
    (-39.0, 0.6, 0.0, MOUTH),
    (-41.0, 0.8, 0.0, MOUTH),
    (-34.4, 0.88, -0.7, TEETH),
    (-34.8, 0.925, -0.7, TEETH),
    (-39.0, 0.925, 0.0, TEETH),
    (-43.0, 0.91, 1.5, TEETH),
    (-45.0, 0.91, 0.6, MOUTH),
    (-48.0, 0.87, 0.0, MOUTH),
)
FIRST_JAW_ROW = 9


def _eyeball(centre: Array, ring: Array) -> Array:
    """Rings (R, N, 3) of an eyeball, which start and turn as the socket's `ring` (N, 3) does."""
    angles = np.unwrap(np.arctan2(ring[:, 1] - centre[1], ring[:, 0] - centre[0]))
    even = np.sign(angles[-1] - angles[0]) * np.linspace(0, 2 * np.pi, len(ring), endpoint=False)
    even += np.mean(angles - even)
    radius, carved = np.transpose(EYE_RINGS)[..., None]
    height = np.sqrt(EYE_RADIUS**2 - radius**2) - carved + 0 * even
    return centre + np.stack([radius * np.cos(even), radius * np.sin(even), height], axis=-1)


def _teeth() -> Array:
    """A sheet (rows, columns, 3) that runs down the upper teeth, round the mouth and down the lower ones."""
    gaps = np.cumsum((0, *TOOTH_WIDTHS))
    half = np.sort(np.r_[gaps, gaps[:-1] + 0.2 * np.diff(gaps), gaps[:-1] + 0.8 * np.diff(gaps)])
    along = np.r_[-half[:0:-1], half]
    at_gap = np.isin(np.abs(along), gaps)
    angles = np.linspace(-np.pi / 2, np.pi / 2, 201)
    arch = np.array([np.sin(angles), np.cos(angles)]).T * ARCH_RADII
    length = np.r_[0, np.linalg.norm(np.diff(arch, axis=0), axis=1).cumsum()]
    x, z = (np.interp(along, length - length[100], axis) for axis in arch.T)

    height, size, notch, part = np.transpose(MOUTH_ROWS)[..., None]
    size = size - 0.035 * at_gap * (part == TEETH)
    y = height + notch * at_gap + 0.0026 * along**2  # the bite curves up toward the back
    return np.stack([size * x, y, ARCH_CENTRE + size * z], axis=-1)


def _carried_by(anchors: Array, points: Array) -> Array:
    """Weights (P, A) that move points (P, 3) by the affine map that best follows the anchors (A, 3)."""
    return np.c_[points, np.ones(len(points))] @ np.linalg.pinv(np.c_[anchors, np.ones(len(anchors))])


class Cage:
    """C points, of which the first are MakeHuman's own.

    Attributes
    ----------
    faces : list of polygons
    chart : (C, 3) array
        Where they lie on the base head, in millimetres.
    part : (C,) array
    carrying : (C, V) array
        From MakeHuman's vertices to the cage.
    floor, upper_teeth, lower_teeth : (C,) bool arrays
    """

    def __init__(self, assets: Assets) -> None:
        self.assets, self._base = assets, 100 * (assets.base - CHART_ORIGIN)
        left_socket = self._loop(SOCKET)
        mirrored = self._base[left_socket] * (-1, 1, 1)
        right_socket = np.linalg.norm(self._base - mirrored[:, None], axis=2).argmin(axis=1)
        neck, gums, nose = self._loop(NECK), self._loop(GUMS), assets.number(NOSE_TIP)
        skin = within(assets.quads, [neck, gums, left_socket, right_socket], nose)
        outside = within(assets.quads, [self._loop(LIP_LINING)], nose)
        outside[self._loop(LIP_LINING)] = False

        self._number = skin.cumsum() - 1
        self.faces = list(self._number[assets.quads[skin[assets.quads].all(axis=1)]])
        self.carrying = np.eye(len(skin))[skin]
        self.part = np.where(outside[skin], SKIN, MOUTH)
        for socket, side in (left_socket, 1), (right_socket, -1):
            self._sew_eyeball(self._hole(socket), assets.eyeballs & (side * self._base[:, 0] > 0))
        teeth = self._sew_teeth(self._hole(gums), skin & ~outside)
        foot = self._sew_foot(self._hole(neck))
        self.upper_teeth, self.lower_teeth, self.floor = (
            np.isin(np.arange(len(self.part)), numbers)
            for numbers in (teeth[:FIRST_JAW_ROW], teeth[FIRST_JAW_ROW:], foot[1:])
        )

    @property
    def chart(self) -> Array:
        return self.carrying @ self._base

    def ring(self, edge: tuple[int, int]) -> Array:
        """The points of the ring that starts with this edge of MakeHuman's."""
        return self._number[self._loop(edge)]

    def jaw_carrying(self) -> Array:
        """Like `carrying`, for expressions, in which the teeth follow the jaws and not the lips."""
        carrying = self.carrying * ~(self.upper_teeth | self.lower_teeth | self.floor)[:, None]
        jaw = self.assets.lower_teeth
        carrying[np.ix_(self.lower_teeth, jaw)] = _carried_by(self._base[jaw], self.chart[self.lower_teeth])
        return carrying

    def _loop(self, edge: tuple[int, int]) -> Array:
        return edge_loop(self.assets.quads, *map(self.assets.number, edge))

    def _hole(self, loop: Array) -> Array:
        """A loop in the cage's numbering, turned to run as the faces beside it do."""
        ring = self._number[loop]
        vertex, _, before = corners_of(self.faces)
        return ring if np.any((vertex[before] == ring[0]) & (vertex == ring[1])) else ring[::-1]

    def _add(self, points: Array, anchors: Mask, part: int | Array) -> Array:
        """Add a grid of points (R, N, 3) that follow some of MakeHuman's vertices. Return their numbers."""
        rows = np.zeros((points.size // 3, len(anchors)))
        rows[:, anchors] = _carried_by(self._base[anchors], points.reshape(-1, 3))
        numbers = len(self.part) + np.arange(len(rows)).reshape(points.shape[:2])
        self.carrying = np.vstack([self.carrying, rows])
        self.part = np.append(self.part, np.broadcast_to(part, numbers.shape))
        return numbers

    def _close(self, hole: Array, rings: Array) -> None:
        self.faces += [*grid_quads(np.vstack([hole, rings]), closed=True), rings[-1][::-1]]

    def _sew_eyeball(self, hole: Array, ball: Mask) -> None:
        self._close(hole, self._add(_eyeball(self._base[ball].mean(axis=0), self.chart[hole]), ball, EYEBALL))

    def _sew_teeth(self, hole: Array, lining: Mask) -> Array:
        grid = self._add(_teeth(), lining, np.array([[row[3]] for row in MOUTH_ROWS]))
        self.part[grid[:, [0, -1]]] = MOUTH
        rim = np.r_[grid[0, :-1], grid[:-1, -1], grid[-1, :0:-1], grid[:0:-1, 0]]
        self.faces += [*grid_quads(grid), *seam(hole, rim, self.chart)]
        return grid

    def _sew_foot(self, hole: Array) -> Array:
        """Rings that flare a little, and then close the bottom. `Bust` sets them on the floor."""
        ring, anchors = self.chart[hole], self.carrying[hole].any(axis=0) | (self._base[:, 1] < -60)
        centre = ring.mean(axis=0)
        rings = [centre + (ring - centre) * (flare, 0.5, flare) for flare in (1.06, 1.3, 1.3, 1.2)]
        lower = np.array([26, 50, 50, 50])[:, None, None] * (0, 1, 0)
        foot = self._add(np.array(rings) - lower, anchors, SKIN)
        self._close(hole, foot)
        return foot
