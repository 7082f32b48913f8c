"""What is behind a head: a plain wall, or scenery."""

import numpy as np
from PIL import Image, ImageDraw

from ...support.arrays import Array
from ..model.fields import smooth_noise


def dead_leaves(rng: np.random.Generator, size: int) -> Array:
    """Discs, boxes and bars of every size, dropped on one another. Rooms and streets look much like it."""
    picture = Image.new("F", (size, size), rng.random())
    pen = ImageDraw.Draw(picture)
    for radius in np.sort(size * 0.02 / rng.uniform(0.04, 1, rng.integers(5, 150)) ** 1.1)[::-1]:
        centre, reach = rng.uniform(0, size, 2), radius * np.exp(rng.normal(0, 0.6, 2))
        box = (*(centre - reach).tolist(), *(centre + reach).tolist())
        kind, tone = rng.random(), rng.random()
        if kind < 0.45:
            pen.ellipse(box, tone)
        elif kind < 0.7:
            pen.rectangle(box, tone)
        else:
            pen.polygon((centre + 1.5 * reach * rng.standard_normal((3, 2))).ravel().tolist(), tone)
    return np.asarray(picture)


def stripes(rng: np.random.Generator, size: int) -> Array:
    """Bent and broken stripes (size, size), from 0 to 1, like stairs, ripples or the folds of a cloth."""
    along = np.tensordot(rng.normal(0, 25, 2), np.indices((size, size)) / size, 1)
    bends = sum(rng.exponential(9 / across) * smooth_noise(rng, size, across) for across in (2, 6, 18))
    return (0.5 + 0.3 * np.sin(along + bends) + 0.2 * smooth_noise(rng, size, rng.uniform(2, 12))).clip(0, 1)


def scenery(rng: np.random.Generator, size: int) -> Array:
    """A picture (size, size), from 0 to 1, that is mottled, striped or cluttered."""
    kind, roughness = rng.random(), rng.uniform(0.3, 0.8)
    mottle = sum(
        roughness**octave * smooth_noise(rng, size, rng.uniform(2, 7) * 2**octave) for octave in range(4)
    )
    if kind < 0.35:
        return np.clip(rng.uniform(0.2, 0.7) + 0.25 * mottle, 0, 1)
    pattern = stripes(rng, size) if kind < 0.5 else dead_leaves(rng, size)
    return (pattern + rng.uniform(0, 0.2) * mottle).clip(0, 1)


def ground(rng: np.random.Generator, size: int) -> Array:
    """What is behind a head (size, size), from 0 to 1: black, white, or scenery."""
    kind = rng.random()
    if kind < 0.5:
        return np.full((size, size), 0.0 if kind < 0.3 else 1.0, np.float32)
    return scenery(rng, size)
