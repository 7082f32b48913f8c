"""The smoothest surface that obeys some `Rules`, by ADMM. Lesson 06 builds these steps."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ..support.arrays import Array
from ..support.progress import Progress
from ..surfaces.grid import factorise
from .rules import Rules

PENALTIES = np.repeat([0.03, 0.3, 3, 30, 300], 36)  # soft at first, so that the shape can travel far


def admm(z: Array, rules: Rules, progress: Progress = iter) -> Array:
    """The heights (N,), from a start `z` (N,) that holds any given ones."""
    push = np.zeros((2, len(rules.least)))  # the penalty times the dual variable
    base_slopes = (rules.D @ rules.base).reshape(2, -1)
    for mu in progress(PENALTIES):
        wanted = base_slopes + (rules.D @ z).reshape(2, -1) + push / mu
        allowed = project_slopes(wanted, rules.least, rules.most, rules.light)
        dual = wanted - allowed
        z, push = best_surface(z, (allowed - dual - base_slopes).ravel(), mu, rules), mu * dual
    solver.cache_clear()  # a factorisation is large
    return rules.base + z


def brightness_and_gradient(slopes: Array, light: Array) -> tuple[Array, Array]:
    """Lambert's n . l (M,) for slopes (2, M), and its derivatives (2, M) with respect to them."""
    root = np.sqrt(1 + np.sum(slopes**2, axis=0))
    brightness = (light[2] - light[:2] @ slopes) / root
    return brightness, -light[:2, None] / root - brightness * slopes / root**2


def project_slopes(slopes: Array, least: Array, most: Array, light: Array) -> Array:
    """Slopes (2, M) near these, whose brightness is within its limits (M,), by Newton's method."""
    for _ in range(4):
        brightness, gradient = brightness_and_gradient(slopes, light)
        lacking = np.clip(brightness, least, most) - brightness
        rate = np.sqrt(np.sum(gradient**2, axis=0)) + 1e-12
        distance = np.clip(lacking / rate, -0.5, 0.5)
        slopes = slopes + distance * gradient / rate
    return slopes


def best_surface(z: Array, target: Array, mu: float, rules: Rules) -> Array:
    """The heights (N,) that minimise |L z|^2 + mu |D z - target|^2, with only the free ones moved."""
    L, D = rules.L, rules.D
    b = mu * (D.T @ (target - D @ z)) - L.T @ (L @ z)
    new = z.copy()
    new[rules.free] += solver(rules, mu)(b[rules.free])
    return new


@lru_cache(1)
def solver(rules: Rules, mu: float) -> Callable[[Array], Array]:
    """Solves those normal equations for a change of the free heights, given their right side."""
    L_free, D_free = rules.L[:, rules.free], rules.D[:, rules.free]
    return factorise(L_free.T @ L_free + mu * D_free.T @ D_free)
