"""What the Bayesian method does not know: per-pixel uncertainty, and other faces that it could have been."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
from scipy import linalg

from ..faces.frame import SHAPE, unmask
from ..faces.space import face_space
from ..support.arrays import Array, Mask
from ..support.checks import as_count, as_generator, as_grid
from ..support.threads import one_thread
from ..surfaces.shading import render
from .observation import Observation
from .problem import Estimate, Problem
from .result import FrontalFace

UNMODELLED = 0.2  # error that the modes cannot express, as a share of the prior's spread at each pixel


@dataclass(frozen=True, eq=False, repr=False)
class BayesianFace(FrontalFace):
    """A frontal face that also has a posterior, the Gaussian round its `estimate`."""

    estimate: Estimate = field(kw_only=True)

    @classmethod
    def of(
        cls, observation: Observation, start: Estimate, estimate: Estimate, light: Array | None = None
    ) -> "BayesianFace":
        """The face at `estimate`. Its prior is `start`, which has seen the landmarks but no pixel."""
        depth, prior = (face_space().depth(point.unknowns.shape) for point in (estimate, start))
        light = observation.alignment.rotation @ estimate.light if light is None else light
        return cls(
            "bayes", light, depth, prior, observation, partial(unmask, estimate.albedo), estimate=estimate
        )

    @cached_property
    def fit(self) -> float:
        return self._agreement(self._brightness(self.depth))

    def redrawn(self, depth: Array | None = None) -> Mask:
        """The two-tone image (160, 128) that the fitted light, albedo and threshold give for `depth`.

        Parameters
        ----------
        depth : (160, 128) array, optional
            By default, the result's own.

        Examples
        --------
        >>> from mooney_teach.topdown.cases import make_cases
        >>> result = make_cases()[0].solve("bayes")
        >>> result.redrawn(result.prior.depth).shape
        (160, 128)
        """
        depth = self.depth if depth is None else as_grid(depth, "depth", SHAPE)
        return self._brightness(depth) >= np.median(self.estimate.thresholds)

    def _brightness(self, depth: Array) -> Array:
        return render(depth, self.estimate.light) * unmask(self.estimate.albedo)

    @cached_property
    def uncertainty(self) -> Array:
        """Standard deviations (160, 128, 3) of the components of the normals, in the face frame."""
        space = face_space()
        with one_thread():
            root = self._root().astype(np.float32)
            strips = np.array_split(space.normal_modes.reshape(-1, space.size), 16)  # to keep memory low
            variances = np.concatenate([np.square(strip @ root).sum(axis=1) for strip in strips])
        deviations = np.sqrt(variances.reshape(-1, 3).T + (UNMODELLED * space.spread) ** 2)
        return np.moveaxis(unmask(self._inflation(root) * deviations), 0, -1)

    @one_thread()
    def samples(self, count: int, rng: np.random.Generator | int = 0) -> Array:
        """Depth maps (count, 160, 128) drawn from the approximate posterior.

        The Gaussian knows only the pixels near the transition curve, so a draw from it may turn others.
        A few steps pull each draw back to a face near it that fits the image.

        Parameters
        ----------
        count : int
        rng : random generator, or a seed

        Examples
        --------
        >>> from mooney_teach.topdown.cases import make_cases
        >>> result = make_cases()[0].solve("bayes")
        >>> result.samples(2).shape
        (2, 160, 128)
        """
        root, best = self._root(), self.estimate.unknowns
        noise = as_generator(rng).standard_normal((as_count(count, "count", 1, 10_000), root.shape[1]))
        problem = Problem(self.observation, 2, self.estimate.light)
        others = np.arange(len(best.shape), root.shape[1])
        problem.prior_precision[others, others] = 1e8  # only the shape may move
        depths = []
        for draw in best.shape + self._inflation(root) * noise @ root.T:
            problem.prior_mean = best._replace(shape=draw)
            pulled = replace(self.estimate, unknowns=problem.prior_mean)
            for _ in range(3):
                pulled = problem.step(pulled)
            depths.append(face_space().depth(pulled.unknowns.shape))
        return np.array(depths)

    def _root(self) -> Array:
        """A (K, D) matrix R for which R @ R.T is the posterior covariance of the shape coefficients."""
        factor = self.estimate.factor
        return linalg.solve_triangular(factor, np.eye(len(factor)))[: face_space().size]

    def _inflation(self, root: Array) -> float:
        """A factor on every error bar: the size of the measured coefficients, over what the prior expects.

        A face that is odd where we can see it is likely to be odd where we cannot, so its errors scale alike.
        """
        measured = len(root) - np.sum(root**2)  # the number of coefficients that the image has pinned down
        return float(np.sqrt((np.sum(self.estimate.unknowns.shape**2) + 1) / (measured + 1)))
