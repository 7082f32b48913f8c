"""One stranger, whom every method meets, and one scoreboard, to which each lesson adds its rows.

`tools/build_scoreboard.py` runs every method on the 24 held-out faces, which takes too long for a lesson.
"""

import csv
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..display import BLUE, GREY, ORANGE, show
from ..faces import MASK, unmask
from ..support.arrays import Array
from ..support.tables import mean_interval
from ..surfaces.shading import angular_error, normals
from ..topdown.cases import Case, make_cases

STRANGER = 20  # of those lit from the right, the one whose gains in lessons 06 to 10 are nearest the means
KINDS = {"clay": "from clay", "photo": "from photographs"}


def the_stranger(kind: str = "clay") -> Case:
    """One of the held-out faces, lit from the right, as "clay" or as a "photo"."""
    return make_cases(kind)[STRANGER]


def error(shape: Array, case: Case) -> float:
    """The scoreboard's measure, in degrees, for a depth map (160, 128) or its heights (N,) on MASK."""
    depth = shape if np.ndim(shape) == 2 else unmask(shape)
    return angular_error(normals(depth), normals(case.face.depth), MASK)


@cache
def stored_errors() -> dict[tuple[int, str, str], dict[str, Array]]:
    """For each (lesson, method, what it is given), its errors (24,) on each kind of picture."""
    rows: dict[tuple[int, str, str], dict[str, Array]] = {}
    text = files(__package__).joinpath("data/scoreboard.csv").read_text("utf-8")
    for lesson, method, given, kind, *errors in list(csv.reader(text.splitlines()))[1:]:
        rows.setdefault((int(lesson), method, given), {})[kind] = np.array(errors, float)
    return rows


def scoreboard(lesson: int) -> None:
    """Show the rows of the lessons so far. This lesson's own are in bold."""
    rows = {key: errors for key, errors in stored_errors().items() if key[0] <= lesson}
    baseline = next(iter(rows.values()))["clay"]
    worst = 16.5 if lesson == 6 else 12.6  # degrees; a row beyond this points off the graph
    graph = Figure((10, max(2.7, 1 + 0.43 * len(rows))))
    axes, said = graph.add_subplot(), []
    axes.axvline(baseline.mean(), color=GREY, linestyle="--")
    for place, ((number, method, given), kinds) in enumerate(rows.items()):
        look: dict[str, Any] = {"transform": axes.get_yaxis_transform(), "va": "center", "size": 12}
        axes.text(-0.01, place, method, ha="right", weight="bold" if number == lesson else "normal", **look)
        axes.text(1.01, place, given, color="0.35", **look)
        for (kind, errors), colour, lift in zip(kinds.items(), (BLUE, ORANGE), (-0.13, 0.13)):
            mean, half = errors.mean(), mean_interval(errors - baseline)[1]
            if mean < worst:
                axes.errorbar(mean, place + lift, xerr=half, fmt="o", color=colour, label=KINDS[kind])
            else:
                axes.text(worst, place + 2 * lift, f"{mean:.0f}° →  ", color=colour, ha="right", va="center")
        if number == lesson and place:
            means = [f"{errors.mean():.1f}° {KINDS[kind]}" for kind, errors in kinds.items()]
            said.append(f"{method}: {', and '.join(means)}.")
    axes.text(1.01, -0.8, "It is given", weight="bold", **look)
    axes.set(
        xlabel="error of the normals, degrees", xlim=(4.4, worst), ylim=(len(rows) - 0.5, -0.5), yticks=[]
    )
    dots = dict(zip(*axes.get_legend_handles_labels()[::-1]))
    axes.legend(dots.values(), dots, ncols=2, loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0)
    alt = "The scoreboard: each method's mean error on 24 faces, beside that of the mean face"
    show(graph, alt, f"{' '.join(said)} The mean face: {baseline.mean():.1f}°.")
