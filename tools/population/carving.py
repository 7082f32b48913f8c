"""Features that MakeHuman's sliders lack or underplay, carved into the cage."""

import numpy as np
from scipy.special import expit

from mooney_teach.support.arrays import Array, Mask

# The mean and spread of each, in millimetres.
CARVING = {
    "brow ridge": (0.3, 1.6),
    "brow height": (0.0, 1.8),
    "eye depth": (1.0, 2.0),
    "nose bridge": (3.0, 1.5),
    "muzzle": (0.0, 2.0),
    "cheek fold": (0.4, 0.75),
    "tear trough": (0.0, 0.45),
    "chin groove": (0.5, 1.5),
    "hooded lid": (0.6, 1.6),
    "nose": (2.0, 1.5),
}


def carving(name: str, chart: Array, normals: Array, skin: Mask) -> Array:
    """Offsets (C, 3) that deepen one feature by a millimetre, for the cage's `chart` and `normals` (C, 3)."""
    x, y, z = np.abs(chart[:, 0]), chart[:, 1], chart[:, 2]
    front = expit((z - 5) / 4)

    def blob(at_x: float, at_y: float, width: float, height: float) -> Array:
        return front * np.exp(-(((x - at_x) / width) ** 2) - ((y - at_y) / height) ** 2)

    def crease(across: Array, along: Array) -> Array:
        """A groove where `across` is zero, with a soft bulge on its positive side."""
        profile = 0.7 * np.exp(-(((across - 8) / 7) ** 2)) - np.exp(-((across / 3.2) ** 2))
        return (profile * along * front * skin)[:, None] * normals

    if name == "cheek fold":
        line = 19 + 16 * np.sin(np.clip(-y / 42, 0, 2) * np.pi / 2) - 0.8 * y.clip(0)
        return crease(0.85 * (x - line), np.exp(-(((y + 20) / 24) ** 4)))
    if name == "tear trough":
        return crease(np.hypot((x - 33) / 1.2, y - 34) - 17, blob(24, 20, 18, 11))
    if name == "cheek":
        return (blob(40, 2, 20, 18) * skin)[:, None] * normals
    if name == "brow height":
        return blob(30, 51, 34, 9)[:, None] * [0, 1, 0]
    forward = {
        "brow ridge": blob(0, 49, 50, 9),
        "eye depth": -blob(28, 33, 24, 14),
        "nose bridge": blob(0, 27, 10, 17),
        "nose": expit((z - 40) / 4) * expit((y + 14) / 3) * blob(0, 5, 22, 30),
        "muzzle": blob(0, -32, 34, 24),
        "chin groove": -blob(0, -52, 22, 6) * skin,
        "hooded lid": blob(32, 44, 19, 5) * skin,
    }[name]
    return forward[:, None] * [0, 0, 1]
