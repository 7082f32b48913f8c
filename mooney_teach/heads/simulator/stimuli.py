"""Simulated Mooney faces of known pose."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from ...pictures.cutting import cut
from ...support.arrays import Array, Mask
from ...surfaces.shading import light_from
from ..pose import Pose
from .staging import Lighting, Scene, Sitter, stage


@dataclass(frozen=True, eq=False)
class Stimulus:
    """The head that `seed` draws, in a pose, under a lamp `side` degrees to the right and `up` above."""

    seed: int
    pose: Pose
    side: float
    up: float = 25
    smile: float = 0.0
    black: float = 0.5
    size: int = 224

    @cached_property
    def scene(self) -> Scene:
        """Its true shape and landmarks."""
        rng = np.random.default_rng(self.seed)
        return stage(Sitter.draw(rng, self.smile, spread=0.8), self.pose, rng, self.size, clutter=False)

    def grey(self, up: float | None = None) -> Array:
        """Its photograph (S, S), with the lamp at another height if `up` is given."""
        return self.scene.photograph(
            Lighting(light_from(self.side, self.up if up is None else up), ambient=0.08)
        )

    def cut(self, grey: Array) -> Mask:
        """A picture (S, S) of it in two tones."""
        blurred = ndimage.gaussian_filter(grey, 1.6 * self.scene.camera.scale)
        return cut(blurred, blurred[self.scene.face], self.black)

    @cached_property
    def white(self) -> Mask:
        """Its Mooney image (S, S)."""
        return self.cut(self.grey())

    @classmethod
    def draw(cls, seed: int) -> "Stimulus":
        """One that is turned by up to 60 degrees, and lit from above and from the side that it faces."""
        rng = np.random.default_rng([13, seed])
        yaw = rng.uniform(-60, 60)
        side = yaw / 2 + rng.choice([-1, 1]) * rng.uniform(20, 45)
        pose = Pose(yaw, rng.normal(0, 6), rng.normal(0, 5))
        return cls(1000 + seed, pose, side, up=30, smile=rng.choice([0, 0.8]), size=160)
