"""The projects: other answers to the parts that they ask for."""

import numpy as np
from scipy import optimize, stats

from mooney_teach.course import projects as ours
from tests.course import PROJECTS
from tests.lessons.checks import ExerciseChecks


def by_finite_differences(c, mean, modes, lights):
    def margins(at):
        shaded = (mean + modes @ at[:2]) @ lights.T - 0.6 * np.exp(at[2:] / 2)
        return shaded.T.ravel()

    return margins(c), optimize.approx_fprime(c, margins)


def by_sorting(greys, bits):
    groups = np.sort(greys).reshape(2**bits, -1)
    return groups.mean(axis=1).repeat(groups.shape[1])[greys.argsort().argsort()]


RIGHT = {
    "gap_interval": lambda a, b: tuple(stats.ttest_ind(a, b, equal_var=False).confidence_interval()),
    "stacked_margins": by_finite_differences,
    "with_bits": by_sorting,
    "honest_best": lambda g: (best := g[: len(g) // 2].sum(0).argmax(), g[len(g) // 2 :, best].mean()),
}
WRONG = {
    "gap_interval": [
        lambda a, b: tuple(stats.ttest_ind(a, b, equal_var=False).confidence_interval(0.9)),
        lambda a, b: ours.gap_interval(a, np.resize(b, len(a))),
    ],
    "honest_best": [lambda g: (best := g[: len(g) // 2].max(0).argmax(), g[len(g) // 2 :, best].mean())],
}


class TestProjects(ExerciseChecks):
    module, notebooks, right, wrong = ours, PROJECTS, RIGHT, WRONG
