"""Random lamps, from a flash to a sliver of rim light."""

from dataclasses import dataclass

import numpy as np

from ...support.arrays import Array
from ...surfaces.shading import light_from
from ..pose import Pose

KINDS = {"even": 0.15, "daylight": 0.1, "portrait": 0.43, "hard": 0.17, "overhead": 0.05, "rim": 0.1}


@dataclass(frozen=True, eq=False)
class Lighting:
    """A `key` lamp (3,), an optional `second` one, `ambient` light, and how glossy the skin is."""

    key: Array
    second: Array | None = None
    ambient: float = 0.05
    gloss: float = 0.0
    softness: float = 1.0  # millimetres of penumbra
    shadows: bool = True

    @classmethod
    def draw(cls, rng: np.random.Generator, pose: Pose) -> "Lighting":
        """Anything from a flash to a rim light. A third are hard and far round, as Mooney chose them."""
        kind, hand = rng.choice(list(KINDS), p=list(KINDS.values())), rng.choice([-1, 1])
        if kind == "even":
            key = light_from(rng.normal(0, 12), rng.normal(12, 12))
            return cls(key, None, rng.uniform(0.1, 0.6), rng.exponential(0.06), rng.uniform(1, 6))
        if kind == "daylight":
            side = rng.normal(0, 35)
            key, sky = light_from(side, rng.uniform(30, 65)), light_from(rng.normal(side, 45), 35)
            return cls(key, 0.7 * sky, rng.uniform(0.15, 0.5), rng.exponential(0.05), rng.uniform(2, 6))
        if kind == "portrait":
            side = rng.uniform(-75, 75) if rng.random() < 0.55 else rng.normal(pose.yaw, 60)
            key = light_from(np.clip(side, -120, 120), np.clip(rng.normal(20, 20), -40, 70))
            fill = rng.uniform(0.1, 0.9) * light_from(rng.normal(-side, 40), rng.normal(10, 25))
            second, gloss = fill if rng.random() < 0.22 else None, max(rng.normal(0, 0.06), 0)
            return cls(key, second, rng.uniform(0.02, 0.25), gloss, rng.exponential(1.5))

        if kind == "hard":
            side, up = hand * rng.uniform(55, 115), rng.uniform(-10, 50)
        elif kind == "overhead":
            side, up = rng.uniform(-120, 120), rng.uniform(50, 80)
        else:  # from behind, on the side that a turned head faces
            hand = np.sign(pose.yaw) if abs(pose.yaw) > 20 else hand
            side, up = hand * (rng.uniform(95, 125) + 0.4 * abs(pose.yaw)), rng.uniform(-5, 45)
        kicker = light_from(-np.sign(side) * rng.uniform(95, 140), 20) if rng.random() < 0.2 else None
        ambient, gloss = rng.uniform(0.005, 0.06), rng.exponential(0.15)
        return cls(light_from(side, up), kicker, ambient, gloss, rng.exponential(1))
