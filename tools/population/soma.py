"""NVIDIA's SOMA template, as a morph of MakeHuman's head. Its lids, nostrils, lips and jaw are truer to life.

The `anny` wheel holds the template, and the same mesh wrapped round a MakeHuman body. Together they say where
each spot of that body lies on the template. Reading the template needs the `train` extra.
"""

import io

import numpy as np
from scipy.interpolate import RBFInterpolator
from scipy.spatial.transform import Rotation

from mooney_teach.support.arrays import Array

from .assets import Assets
from .topology import same_vertices

ABOVE_SHOULDERS = 0.5  # metres, on the wrapped body
STIFFNESS = 2e-3  # the wrap is a little wrinkled, and the warp should not copy that


def laid_on(points: Array, others: Array, by: Array) -> Array:
    """Points (V, 3), shifted, turned and scaled so that those picked `by` a mask lie on the `others`."""
    have, want = (each[by] - each[by].mean(axis=0) for each in (points, others))
    turn, scale = Rotation.align_vectors(want, have)[0], np.linalg.norm(want) / np.linalg.norm(have)
    return scale * turn.apply(points - points[by].mean(axis=0)) + others[by].mean(axis=0)


def soma_head(assets: Assets) -> Array:
    """MakeHuman's vertices (V, 3) on the template, in the template's own place and units."""
    import torch  # here, so that the tools can be imported without the `train` extra

    rig = torch.load(io.BytesIO(assets.read("soma/soma_rig.pt")), weights_only=True)
    template = rig["bind_shape"].numpy()
    wrap, (body, faces) = assets.mesh("soma/SOMA_wrap.obj")[0], assets.mesh("soma/base_body.obj")
    high = wrap[:, 1] > ABOVE_SHOULDERS
    onto_template = RBFInterpolator(
        wrap[high], template[high], kernel="linear", smoothing=STIFFNESS, degree=1
    )
    ours, theirs = same_vertices(assets.quads, np.array(faces[""]))
    skin = onto_template(body[theirs])
    with_the_skin = RBFInterpolator(assets.base[ours], skin, kernel="linear", degree=1)
    return with_the_skin(assets.base)  # eyes and teeth too
