"""Lips that meet on every face, and part without folding."""

import numpy as np

from mooney_teach.heads.model.morphable import EYEBALL
from mooney_teach.support.arrays import Array

from .cage import LIP_LINING, Cage
from .topology import following

LIP_EDGE = (474, 7229)  # the ring along which the lips meet
# The rings of the lips from inside to outside, and the share of the edge's movement that each makes.
LIP_RINGS = {
    (554, 7297): 0.9,
    (537, 7282): 1.0,
    LIP_LINING: 1.0,
    LIP_EDGE: 1.0,
    (468, 7224): 0.97,
    (509, 7257): 0.93,
    (467, 7223): 0.87,
    (466, 7222): 0.82,
    (455, 7214): 0.76,
}
PRESSURE = 0.9  # millimetres by which shut lips overlap on the cage, since smoothing draws them apart


class Lips:
    """The rings of the lips are moved together, and the skin round them follows."""

    def __init__(self, cage: Cage) -> None:
        self.edge = cage.ring(LIP_EDGE)  # from the middle of the upper lip, round by the lower one
        self.opposite = np.roll(self.edge[::-1], len(self.edge) // 2 + 1)
        x, y, z = cage.chart.T
        self.upper = np.cos(np.linspace(0, 2 * np.pi, len(self.edge), endpoint=False)) > 0
        self.across = x[self.edge] / np.abs(x[self.edge]).max()

        near = (np.hypot(x / 52, (y + 40) / 33) < 1) & (z > 5) & (y < -9 + 0.8 * (np.abs(x) - 18).clip(0))
        near &= ~cage.upper_teeth & ~cage.lower_teeth & (cage.part != EYEBALL)
        self._rings, self._chart = np.array([cage.ring(ring) for ring in LIP_RINGS]), cage.chart
        self._shares = following(cage.faces, self._rings.ravel(), near)
        by_ring = self._shares.reshape(len(x), *self._rings.shape)
        self._following = np.einsum("crn,r->cn", by_ring, list(LIP_RINGS.values()))

    def moved(self, up: Array, forward: Array | float = 0.0) -> Array:
        """Offsets (C, 3) for which each point of the lips' edge moves so many millimetres."""
        return self._following @ np.column_stack(np.broadcast_arrays(0, up, forward))

    def shut(self, points: Array, overlap: float = 0.0) -> Array:
        """A cage (C, 3), or offsets of one, with the gap between the lips taken out."""
        gap = points[self.edge, 1] - points[self.opposite, 1]
        gap += overlap * np.where(self.upper, 1, -1) * np.sqrt(1 - self.across**2)
        return points + self.moved(-gap * np.where(self.upper, 0.25, 0.75))

    def smiling(self, cheeks: Array) -> Array:
        """Offsets (C, 3) of smiling `cheeks`, with lips that slide back round the teeth, and grow thinner."""
        bend = self.across**2
        along_edge = np.column_stack([6.5 * self.across, 0.8 + 6.0 * bend, -1.2 - 7.0 * bend])
        thinning = (self._chart[self.edge] - self._chart[self._rings]) * (0, 0.14, 0.2)
        return cheeks + self._shares @ (along_edge + thinning - cheeks[self._rings]).reshape(-1, 3)

    def upper_raised(self) -> Array:
        """Offsets (C, 3) that bare the upper teeth."""
        lift = self.upper * (1 - self.across**2) ** 0.7
        return self.moved(6.0 * lift, 0.8 * lift)

    def lower_dropped(self) -> Array:
        """Offsets (C, 3) that bare the lower teeth."""
        drop = ~self.upper * (1 - self.across**2) ** 0.7
        return self.moved(-5.0 * drop, 0.6 * drop)
