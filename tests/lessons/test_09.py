"""Lesson 09: other answers to its exercises, and what its prose claims."""

import numpy as np
from scipy import stats

from mooney_teach.course import lesson09 as ours
from tests.lessons.checks import LessonChecks, is_above_zero, lesson_fixture, numbers, row

lesson = lesson_fixture(9)


def chord_angle(a, b):
    return np.degrees(2 * np.arcsin(np.linalg.norm(np.subtract(a, b), axis=-1) / 2)).mean(axis=-1)


def rolled_experiment(method, images, truths, start):
    results = np.array(list(map(method, images)))
    return [chord_angle(guess, truths) for guess in (start, results, np.roll(results, -1, axis=0))]


RIGHT = {
    "mean_angle": chord_angle,
    "gain_interval": lambda a, b: tuple(
        stats.bootstrap([a - b], np.mean, method="percentile", rng=1).confidence_interval
    ),
    "personal_part": lambda E: (np.eye(len(E)) - 1 / len(E)) @ E @ (np.eye(len(E)) - 1 / len(E)),
    "run_experiment": rolled_experiment,
}
WRONG = {
    "gain_interval": [lambda a, b: tuple(np.mean(a - b) + np.array([-0.5, 0.5]) * stats.sem(a - b))],
    "personal_part": [lambda E: (left := E - E.mean(axis=1)) - left.mean(axis=0)],
}


def test_our_kb_is_in_the_papers_range_and_our_csh_below_it(lesson):
    assert all(4.1 < score < 7.8 for score in lesson.ours["kb"]) and max(lesson.ours["csh"]) < 4.1


def test_a_large_shift_spoils_the_score(lesson):
    none, right, down = (numbers(lesson.spoilt(*shift, 45))[0] for shift in [(0, 0), (24, 0), (0, 24)])
    assert min(right, down) > none + 2


def test_the_gains(lesson):
    gain = {name: np.mean(baseline - own) for name, (baseline, own, _) in lesson.outcomes.items()}
    assert gain["KB"] < -1 and abs(gain["KB, tuned"]) < 0.2 and gain["lazy"] == 0 and 0 < gain["CSH"] < 1
    assert is_above_zero(row("The mean face") - row("Landmarks alone"))


def test_both_methods_beat_someone_elses_image(lesson):
    for name in "KB", "CSH":
        _, own, control = lesson.outcomes[name]
        assert is_above_zero(control - own)
    assert lesson.hits[1] >= 6 and len(set(lesson.errors.argmin(axis=1))) <= 6


def test_the_speakers_notes_have_the_line_ups_answer(lesson):
    assert list(lesson.line_up.values()) == ["the stranger's image", "someone else's image", "no image"]


class TestLesson(LessonChecks):
    module, right, wrong = ours, RIGHT, WRONG
