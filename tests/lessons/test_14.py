"""Lesson 14: other answers to its exercises, and what its prose claims."""

import os
import shutil
import zipfile
from statistics import NormalDist

import numpy as np
import pytest
from scipy import stats

from mooney_teach.course import lesson14 as ours
from tests.course import LESSONS, ROOT, cells, closing_new_demos, run_cell
from tests.lessons.checks import LessonChecks, lesson_fixture

lesson = lesson_fixture(14)


def detection(hit_rate, false_alarm_rate):
    above_faces, above_scrambled = (NormalDist().inv_cdf(1 - rate) for rate in (hit_rate, false_alarm_rate))
    return [above_scrambled - above_faces, (above_faces + above_scrambled) / 2]


def curve_likelihood(threshold, width, exposure, correct):
    seen = stats.lognorm.cdf(exposure, width, scale=threshold)
    return stats.bernoulli.logpmf(correct * 1, 0.98 * seen + 0.5 * (1 - seen)).sum()


def score_observer(is_face, said_face):
    table = np.histogram2d(is_face * 1, said_face * 1, bins=2, range=[(0, 1), (0, 1)])[0] + 0.5
    alarm, hit = stats.norm.ppf(table[:, 1] / table.sum(axis=1))
    return hit - alarm, (hit - alarm) / 2 - hit


RIGHT = {
    "detection": detection,
    "curve_likelihood": curve_likelihood,
    "score_observer": score_observer,
    "roc_area": lambda a, b: stats.mannwhitneyu(a, b).statistic / (len(a) * len(b)),
}
WRONG = {
    "curve_likelihood": [
        lambda threshold, width, *rest: curve_likelihood(threshold, width * np.log(10), *rest)
    ],
    "roc_area": [
        lambda faces, foils: np.mean(faces[:, None] >= foils),
        lambda faces, foils: max(ours.roc_area(faces, foils), ours.roc_area(foils, faces)),
    ],
}


def test_ann_and_ben_see_equally_well():
    assert ours.detection(0.84, 0.16) == pytest.approx((2, 0), abs=0.06)
    assert ours.detection(0.5, 0.02) == pytest.approx((2, 1), abs=0.06)


def test_a_perfect_run_of_24_and_24_scores_4_1():
    is_face = np.arange(48) < 24
    assert ours.score_observer(is_face, is_face)[0] == pytest.approx(4.1, abs=0.05)


def test_the_intervals_are_wide_but_honest(lesson):
    assert lesson.held.mean() >= 0.85 and 1.2 < lesson.factor < 2


def test_the_models_evidence_is_high_only_near_upright(lesson):
    assert all(curve[-1] > max(0, *curve[:3]) for curve in lesson.curves.values())
    assert lesson.ANGLES[np.mean([*lesson.curves.values()], axis=0).argmin()] == 90


def test_texture_beats_chance_with_no_inversion_effect_and_layout_has_one(lesson):
    (upright, inverted), texture, layout = (
        [ours.roc_area(*both) for both in one] for one in lesson.said.values()
    )
    assert upright > inverted + 0.15 and texture[0] == pytest.approx(texture[1]) and 0.55 < texture[0] < 0.85
    assert layout[0] > layout[1] + 0.05


@pytest.fixture
def old(tmp_path, monkeypatch):
    """Answers from release 0.2.0, in the working directory."""
    zipfile.ZipFile(ROOT / "tests/data/classroom_0.2.0.zip").extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("folder", ["faces", "reveal"])
def test_it_runs_on_a_classs_answers_from_an_earlier_release(folder, old, monkeypatch):
    monkeypatch.setattr(ours, "evidence", lambda picture: picture.mean() - 0.2)
    names = {"__name__": "__main__"}
    with closing_new_demos() as made:
        for cell in cells(LESSONS[13])[:-2]:
            run_cell(cell.source.replace("WHO = None,", f"WHO = {folder!r},"), names)
        assert all(demo.error is None for demo in made())
    assert names["you"].startswith("Participant p-") and len(names["mine"]) == 8


def test_one_of_a_class_is_chosen_by_id_in_any_case_and_a_stranger_is_refused(old):
    last = ours.answers("faces", None)[0].trials["participant"].iloc[-1]
    _, mine, name = ours.answers("faces", last.upper())
    assert set(mine["participant"]) == {last} and name == "You"
    with pytest.raises(ValueError, match=f"'s042'. The ids are .*{last}"):
        ours.answers("faces", "s042")


def test_a_newer_unfinished_download_does_not_hide_a_finished_one(old):
    first, second = sorted(old.glob("faces/*.csv"))[:2]
    shutil.copy(first, old / "mooney-p-a.csv")
    os.utime(old / "mooney-p-a.csv", (0, 0))
    (old / "mooney-p-b.csv").write_bytes(b"".join(second.read_bytes().splitlines(keepends=True)[:4]))
    pool, mine, name = ours.answers(None, None)
    assert len(mine) == 8 and name == "You" and "unfinished" in str(pool)


class TestLesson(LessonChecks):
    module, right, wrong = ours, RIGHT, WRONG
