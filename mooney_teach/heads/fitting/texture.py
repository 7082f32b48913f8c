"""A head wears its picture: each vertex takes the colour of the pixel that it falls on.

What the picture does not show comes from the other side of the face, and the rest is filled in smoothly.
"""

from functools import cache

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.linalg import splu

from ...faces.frame import Alignment
from ...support.arrays import Array, extend
from ..model.head import Head
from ..model.morphable import MOUTH, SKIN, TEETH, head_model, on_face
from .canvas import Canvas

SCALE = 1.5  # pixels a millimetre at which the photograph is sampled
STIFFNESS = 30.0  # how firmly a trusted vertex holds its colour against its neighbours


@cache
def mirror_vertices() -> Array:
    """For each vertex of the head (V,), the number of its twin on the other side."""
    from scipy.spatial import KDTree  # slow to import

    chart = head_model().chart
    return KDTree(chart).query(chart * (-1, 1, 1))[1]


def _laplacian() -> sparse.csr_array:
    triangles = head_model().triangles
    links = sparse.csr_array((np.ones(triangles.size), (triangles.ravel(), np.roll(triangles, 1, 1).ravel())))
    return sparse.diags_array(links.sum(axis=1)) - links


def _sampled(canvas: Canvas, photo: Array) -> tuple[Array, Array]:
    """Each vertex's colour (V, 3) in a photo (h, w, 3) on the canvas, and how far to trust it (V,)."""
    column, row, height = canvas.head.points.T

    def at_vertices(picture: Array) -> Array:
        return ndimage.map_coordinates(np.nan_to_num(picture), [row, column], order=1)

    in_view = at_vertices(canvas.draw(height)) - height < 2 * SCALE
    inside = at_vertices(ndimage.distance_transform_edt(canvas.is_person(photo))) / SCALE
    # A glancing view smears the picture, and darkens it. But nostrils and lips are never seen any better.
    is_central = np.minimum(inside / 12 - 1, (45 - np.abs(head_model().chart[:, 0])) / 15).clip(0, 1)
    facing = ((canvas.head.normals[:, 2] - 0.6 + 0.9 * is_central) / 0.3).clip(0, 1) ** 2
    colours = np.column_stack([at_vertices(channel) for channel in np.moveaxis(extend(photo), -1, 0)])
    return colours, in_view * facing * ((inside - 1.5) / 3).clip(0, 1)


def vertex_colours(head: Head, image_shape: tuple[int, int], photo: Array) -> Array:
    """Colours (V, 3) for a head in an image, from a photo (H, W, 3) of the same view, at any size."""
    model, canvas = head_model(), Canvas.round(head, image_shape, SCALE)
    placing = Alignment.resizing(photo.shape, image_shape)
    colours, trust = _sampled(
        canvas, np.dstack([canvas.from_frame(photo[..., k], placing) for k in range(3)])
    )

    x, y, z = model.chart.T
    face, ears = on_face(model.chart), (np.abs(x) > 69) & (y < 48) & (np.abs(z + 62) < 28)
    scalp = ~ears & (y > np.interp(z, (-100, -85, -30, 25), (-25, 45, 55, 100)))
    neck = ~face & (y < -30 - 0.5 * (z + 50).clip(0))
    trust *= ~ears & ~neck  # the fit places these too roughly, and a collar is not skin

    def usual(where: Array, otherwise: Array) -> Array:
        return np.median(colours[where], axis=0) if where.sum() > 20 else otherwise

    cheeks = face & (model.part == SKIN) & (np.abs(y + 10) < 30) & (z < 35) & (trust > 0.5)
    skin = usual(cheeks, colours[face].mean(axis=0))
    hair = usual(scalp & (canvas.head.normals[:, 2] > 0.2), skin)  # not the crown alone, which may be a badge
    mirror = mirror_vertices()
    borrowed = (1 - trust) * trust[mirror]
    seen, trust = trust[:, None] * colours + borrowed[:, None] * colours[mirror], trust + borrowed

    # Far from anything seen, the colours settle to the usual ones.
    defaults = np.where(scalp[:, None], hair, skin)
    defaults[model.part == TEETH], defaults[model.part == MOUTH] = np.sqrt(skin.max()), 0.35 * skin
    pull = (1 - trust) * np.where(np.isin(model.part, (TEETH, MOUTH)), 3, np.where(z > 5, 0.02, 0.5))
    system = _laplacian() + sparse.diags_array(STIFFNESS * trust + pull)
    solver = splu(system.tocsc(), "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})
    filled = solver.solve(STIFFNESS * seen + pull[:, None] * defaults)
    return (seen + (1 - trust[:, None]) * filled).clip(0, 1)
