import ast

import numpy as np
import pytest
from scipy import ndimage, stats

import mooney_teach as mt
from mooney_teach.exercises import all_exercises, check, hint, solution
from tests.driver import code_cells
from tests.lab import LESSONS

EXERCISES = all_exercises()
STUBS = {
    ast.parse(cell).body[0].name: cell
    for lesson in LESSONS
    for cell in code_cells(lesson)
    if "return ..." in cell
}
every_exercise = pytest.mark.parametrize("name", EXERCISES)

# Each by another route than the solution's.
OTHER_ANSWERS = {
    "keep_black": lambda image, share: stats.rankdata(image).reshape(image.shape) > share * image.size,
    "accuracy_interval": lambda k, n: stats.norm.interval(0.95, k / n, np.sqrt(k * (n - k) / n**3)),
    "unit_normal": lambda p, q: list(np.cross([1, 0, p], [0, 1, q]) / np.sqrt(1 + p * p + q * q)),
    "shade": lambda normals, light: (normals * light).sum(axis=2).clip(0, 1),
    "steepness": lambda brightness: np.tan(np.arccos(brightness)),
    "climb": lambda s, seed: [sum(s[i:seed]) + sum(s[seed + 1 : i + 1]) for i in range(len(s))],
    "depth_from_image": lambda image, peaks: 9 - mt.solve_eikonal(np.tan(np.arccos(image)), 9 - peaks),
    "both_roots": lambda z_t, change: sorted(np.roots([1, 2 * z_t, -change])),
    "mirrored": lambda gradient, t: (np.eye(2) - 2 * np.outer(t, t)) @ gradient,
    "constants": lambda r0, f, f_r: [
        c := 2 * np.tan(np.arcsin(r0)) / f_r,
        -(r0**2) / np.sqrt(1 - r0**2) / c / f,
    ],
    "turns": lambda p, q: np.angle((p + 1j * q)[1:] / (p + 1j * q)[:-1]).sum() / (2 * np.pi),
    "bending_energy": lambda depth: np.linalg.norm(ndimage.laplace(depth)[1:-1, 1:-1]) ** 2,
    "nearest_allowed": lambda g, white, limit: (
        g if (np.hypot(*g) <= limit) == white else g * limit / np.hypot(*g)
    ),
    "fit_light": lambda image, albedo, n: np.linalg.pinv(np.insert(n, 0, 1, axis=1)) @ (image / albedo),
    "regularised": lambda A, r, L, w: np.linalg.lstsq(np.vstack([A, w**0.5 * L]), np.r_[r, 0 * r])[0],
    "nearest_in_model": lambda sample, mean, modes: (
        mean + modes.T @ np.linalg.lstsq(modes.T, sample - mean)[0]
    ),
    "modes_needed": lambda d, share: 1 + np.searchsorted(np.cumsum(d * d), share * (d @ d)),
    "mean_angle": lambda a, b: np.degrees(2 * np.arcsin(np.linalg.norm(a - b, axis=1) / 2)).mean(),
    "paired_gain": lambda a, b: [a.mean() - b.mean(), np.std(a - b) / np.sqrt(len(a))],
    "threshold_range": lambda b, white: np.sort(b)[(~white).sum() - 1 :][:2],
    "log_likelihood": lambda m, white, s: np.log(
        np.where(white, stats.norm.cdf(m / s), stats.norm.sf(m / s)).prod()
    ),
    "light_angles": lambda v: np.degrees([np.arctan(v[0] / v[2]), np.arctan2(v[1], np.hypot(v[0], v[2]))]),
    "mirror_landmarks": lambda points, width: [(width - 1 - x, y) for x, y in points],
}


def test_every_exercise_has_a_stub_in_a_lesson():
    assert set(STUBS) == set(EXERCISES)


@every_exercise
def test_the_stub_is_unsolved_and_raises_nothing(name, capsys):
    exec(STUBS[name], {"check": check})
    assert capsys.readouterr().out.startswith("Not solved yet")


@every_exercise
def test_the_printed_solution_passes_when_pasted(name, capsys):
    solution(name)
    printed = capsys.readouterr().out
    assert printed.splitlines()[0] == STUBS[name].splitlines()[0]
    exec(f"{printed}\ncheck({name})", {"check": check, "np": np})
    assert capsys.readouterr().out.startswith("Correct")


@every_exercise
def test_another_right_answer_passes(name):
    verdict = EXERCISES[name].judge(OTHER_ANSWERS[name])
    assert verdict.passed, verdict.message


@every_exercise
def test_each_usual_mistake_gets_its_own_advice(name):
    assert len(EXERCISES[name].mistakes) >= 2
    for advice, mistake in EXERCISES[name].mistakes.items():
        assert EXERCISES[name].judge(mistake).message == f"Not yet: {advice}"


@every_exercise
@pytest.mark.parametrize("answer", [lambda *_: 0.123, lambda *_: "text", lambda *_: 1 / 0, lambda: 1])
def test_nonsense_is_rejected_without_raising(name, answer):
    assert not EXERCISES[name].judge(answer).passed


def test_a_flipped_axis_is_named():
    def unit_normal(z_x, z_y):
        return np.array([-z_x, z_y, 1]) / np.sqrt(z_x**2 + z_y**2 + 1)

    assert "your y axis points down" in EXERCISES["unit_normal"].judge(unit_normal).message


def test_hints_come_one_at_a_time(capsys):
    hint("shade")
    assert "Hint 2" not in capsys.readouterr().out
    hint("shade", 2)
    assert "Hint 2" in capsys.readouterr().out
