"""Bumps, waves and noise, from which skin, hair and clutter are made."""

import numpy as np
from PIL import Image

from ...support.arrays import Array, single


def blob(x: Array, y: Array, at: tuple[float, float] | Array, width: float, height: float) -> Array:
    """A Gaussian bump, which is 1 `at` its middle."""
    return np.exp(-(((x - at[0]) / width) ** 2 + ((y - at[1]) / height) ** 2).clip(max=30))


def waves(points: Array, length: float, rng: np.random.Generator) -> Array:
    """Random vectors (N, 3) of unit spread at points (N, 3), which change over about this `length`."""
    directions, phases = rng.normal(0, 1 / length, (3, 24)), rng.uniform(0, 2 * np.pi, 24)
    return np.cos(single(points @ directions + phases)) @ rng.normal(0, 12**-0.5, (24, 3))


def smooth_noise(rng: np.random.Generator, size: int, across: float, down: float | None = None) -> Array:
    """A (size, size) field of about unit spread, with so many blobs `across` and `down`."""
    coarse = rng.standard_normal((int(down or across) + 1, int(across) + 1), np.float32)
    return 1.2 * np.asarray(Image.fromarray(coarse).resize((size, size), Image.Resampling.BICUBIC))
