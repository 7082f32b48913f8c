"""A morphable head: a mean mesh, plus modes of identity and of expression.

`tools/build_heads.py` makes it from MakeHuman's heads and SOMA's. Lengths are millimetres, with x to the
viewer's right, y up and z out of the face. The origin lies behind the nose.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy import sparse

from ...support.arrays import Array, Mask, read_arrays, single
from ...surfaces.raster import vertex_normals
from .flesh import Eye, Gums

MODE_STEP = 1 / 128  # millimetres
SKIN, EYEBALL, TEETH, MOUTH = range(4)
EXPRESSIONS = (
    "smile",
    "jaw open",
    "upper lip up",
    "lower lip down",
    "mouth stretched",
    "mouth turned down",
    "lips pursed",
    "lips pressed",
    "mouth sideways",
    "cheeks raised",
    "nose wrinkled",
    "brows down",
    "inner brows up",
    "outer brows up",
    "eyes closed",
    "eyes wide",
)
OPENINGS = np.isin(EXPRESSIONS, ("jaw open", "upper lip up", "lower lip down"))  # only these part the lips


@dataclass(frozen=True, eq=False)
class HeadModel:
    """The modes move a cage of C points, and smoothing the cage gives a closed mesh of V vertices.

    Attributes
    ----------
    mean : (C, 3) array
    modes : (C, 3, K + E) array
        K of identity, whose coefficients are standard normal, and then the E EXPRESSIONS, from 0 to 1.
    smoothing : (V, C) sparse array
    triangles, coarse_triangles : (T, 3) arrays
        The coarse ones use a quarter of the vertices, which is enough for shadows.
    chart : (V, 3) array
        Where each vertex lies on MakeHuman's base head. It names the same spot on every face.
    part : (V,) array of SKIN, EYEBALL, TEETH or MOUTH
    to_landmarks : (5, V) array
    by_sex : (K,) array
        The mean man's coefficients minus the mean woman's.
    """

    mean: Array
    modes: Array
    smoothing: sparse.csr_array
    triangles: Array
    coarse_triangles: Array
    chart: Array
    part: Array
    to_landmarks: Array
    by_sex: Array

    @property
    def identities(self) -> int:
        """K, the number of identity modes."""
        return self.modes.shape[-1] - len(EXPRESSIONS)

    @cached_property
    def limits(self) -> tuple[Array, Array]:
        """The least and the most (K + E,) of each coefficient. Beyond them, lips and lids would cross."""
        least, unbounded = -1.0 * np.equal(EXPRESSIONS, "mouth sideways"), np.full(self.identities, np.inf)
        return np.r_[-unbounded, least], np.r_[unbounded, np.full(len(EXPRESSIONS), 1.1)]

    def vertices(self, coefficients: Array, extra: Array | float = 0.0) -> Array:
        """The mesh (V, 3) for K + E coefficients, with any `extra` offsets (C, 3) of the cage."""
        change = self.modes.reshape(-1, self.modes.shape[-1]) @ coefficients.astype(np.float32)
        cage = single(self.mean + change.reshape(-1, 3) + extra)
        for organ in self._organs:
            organ.cover(cage)
        return self.smoothing @ cage

    @property
    def cage_chart(self) -> Array:
        """The chart (C, 3) of the cage's points, which are the mesh's first vertices."""
        return self.chart[: len(self.mean)]

    @cached_property
    def mean_normals(self) -> Array:
        """Unit normals (C, 3) of the mean cage."""
        return vertex_normals(self.mean, self.coarse_triangles)

    @cached_property
    def _organs(self) -> list[Gums | Eye]:
        part, is_left = self.part[: len(self.mean)], self.mean[:, 0] > 0
        return [
            Gums(self.mean, self.mean_normals, np.isin(part, (TEETH, MOUTH)), part == SKIN),
            Eye(self.mean, self.mean_normals, (part == EYEBALL) & is_left, part == SKIN),
            Eye(self.mean, self.mean_normals, (part == EYEBALL) & ~is_left, part == SKIN),
        ]

    @cached_property
    def mean_vertices(self) -> Array:
        """The mean head (V, 3), with no expression."""
        return self.smoothing @ self.mean

    @cached_property
    def outside(self) -> Mask:
        """Vertices (V,) that are not hidden in the sockets of the eyes, or inside the mouth."""
        x, y, z = self.chart.T
        from_eye = np.column_stack([np.abs(x) - 30.8, y - 33.4, z - 14.5])
        in_socket = (np.linalg.norm(from_eye, axis=1) < 18) & (z < 22)
        facing_back = vertex_normals(self.mean_vertices, self.triangles)[:, 2] < -0.3
        return (self.part != MOUTH) & ~in_socket & ~(facing_back & (z > 20))


def on_face(chart: Array) -> Array:
    """Whether points (..., 3) of the chart lie between the forehead, the chin and the ears."""
    _, y, z = np.moveaxis(chart, -1, 0)
    return (z > -15 + 0.5 * np.maximum(-y - 30, 0)) & (y < 85) & (y > -82)


@cache
def head_model() -> HeadModel:
    """The bundled model."""
    data = read_arrays("heads/data/model.npz")
    data["modes"] = np.multiply(np.moveaxis(data["modes"], 0, -1), MODE_STEP, dtype=np.float32, order="C")
    for name in ("triangles", "coarse_triangles"):
        data[name] = data[name].astype(np.intp)
    smoothing = sparse.csr_array((data.pop("shares"), data.pop("sources"), data.pop("starts")))
    for array in data.values():
        array.flags.writeable = False
    return HeadModel(smoothing=smoothing, **data)
