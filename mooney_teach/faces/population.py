"""The bundled faces. They are modelled with MakeHuman's CC0 assets, not scanned from people."""

from functools import cache

import numpy as np

from ..support.arrays import Array, read_arrays, single
from .face import Face

DEPTH_STEP = 1 / 128
REFERENCE = 0
"""Index of the training face nearest to the mean, which `tools/build_faces.py` puts first."""


def unpack(packed: Array, step: float) -> Array:
    """Values from their second differences, in multiples of `step`. Those compress well."""
    return packed.cumsum(-1, dtype=np.int16).cumsum(-1, dtype=np.int16) * single(step)


@cache
def _faces(group: str) -> tuple[Face, ...]:
    data = read_arrays(f"faces/data/{group}.npz")
    depth = np.where(data["mask"], unpack(data["depth"], DEPTH_STEP), np.nan)
    arrays = depth, (data["albedo"] / single(255)) ** 2, data["landmarks"]
    for array in arrays:
        array.flags.writeable = False
    return tuple(Face(*parts) for parts in zip(*arrays))


def training_faces() -> tuple[Face, ...]:
    """The 77 faces that methods may learn from.

    Examples
    --------
    >>> np.mean([face.depth for face in training_faces()], axis=0).shape
    (160, 128)
    """
    return _faces("training")


def held_out_faces() -> tuple[Face, ...]:
    """The 24 faces kept apart for experiments.

    Examples
    --------
    >>> len(held_out_faces())
    24
    """
    return _faces("held_out")


def reference_face() -> Face:
    """The training face that the KB method starts from by default.

    Examples
    --------
    >>> reference_face().clay().shape
    (160, 128)
    """
    return training_faces()[REFERENCE]
