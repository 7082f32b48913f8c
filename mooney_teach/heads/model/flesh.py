"""Keeping teeth and eyeballs under the skin.

The modes are linear, and know nothing of what touches what. Far from the mean, they push the gums through the
chin, and an eyeball through its lid.
"""

import numpy as np

from ...support.arrays import Array, Mask
from ...surfaces.shading import unit

THROAT = (0, -35, -10)  # seen from here, every point inside the mouth has skin beyond it
OVER_GUMS = 3.0  # millimetres of flesh, at least
OVER_EYES = 1.07  # a lid lies at least this many of the eyeball's radii from its centre


class Gums:
    """The inside of the mouth on the `mean` cage (C, 3), each point paired with the skin over it."""

    def __init__(self, mean: Array, normals: Array, is_inner: Mask, is_skin: Mask) -> None:
        outward = unit(mean - THROAT)
        is_near = np.linalg.norm(mean - THROAT, axis=1) < 80
        skin = np.flatnonzero(is_skin & is_near & (np.sum(normals * outward, axis=1) > 0.3))
        self.inner, self.outward = np.flatnonzero(is_inner), outward[is_inner]
        self.skin = skin[np.argmax(self.outward @ outward[skin].T, axis=1)]
        self.least = np.minimum(self._thickness(mean), OVER_GUMS)

    def _thickness(self, cage: Array) -> Array:
        return np.sum((cage[self.skin] - cage[self.inner]) * self.outward, axis=1)

    def cover(self, cage: Array) -> None:
        """Push the gums of a cage (C, 3) back, wherever the flesh over them is too thin."""
        cage[self.inner] -= (self.least - self._thickness(cage)).clip(0)[:, None] * self.outward


class Eye:
    """One eyeball on the `mean` cage (C, 3), and the skin of its lids."""

    def __init__(self, mean: Array, normals: Array, is_ball: Mask, is_skin: Mask) -> None:
        # |p - c|^2 = r^2 is linear in c and r^2 - |c|^2, so least squares finds the ball's centre.
        ball = mean[is_ball]
        centre = np.linalg.lstsq(np.c_[2 * ball, np.ones(len(ball))], np.sum(ball**2, axis=1))[0][:3]
        on_sphere = (mean - centre) / np.linalg.norm(ball - centre, axis=1).mean()
        radii = np.linalg.norm(on_sphere, axis=1)
        faces_out = np.sum(normals * unit(on_sphere), axis=1) > 0
        self.ball = np.flatnonzero(is_ball)
        self.lids = np.flatnonzero(is_skin & faces_out & (radii < 1.8) & (on_sphere[:, 2] > 0.2))
        self.to_frame = np.linalg.pinv(np.c_[on_sphere[self.ball], np.ones(len(ball))])
        self.least = np.minimum(radii[self.lids], OVER_EYES)

    def cover(self, cage: Array) -> None:
        """Lift the lids of a cage (C, 3), wherever they would sink into the eyeball."""
        axes, (centre,) = np.split(self.to_frame @ cage[self.ball], [3])
        from_centre = cage[self.lids] - centre
        radii = np.linalg.norm(from_centre @ np.linalg.inv(axes), axis=1)
        cage[self.lids] += (self.least / radii - 1).clip(0)[:, None] * from_centre
