"""What is asked of every lesson. Each is run once here, as a learner leaves it, with its exercises done.

A lesson's test file has two dicts, by exercise name. RIGHT holds a second right answer, by another road than
the solution's. WRONG holds lists of wrong answers, which must be refused.
"""

import contextlib
import re
from types import SimpleNamespace

import nbformat
import numpy as np
import pandas as pd
import pytest
from book.settings import current_settings, position_of
from ipywidgets import Button

from mooney_teach.course.scores import stored_errors
from mooney_teach.display.entries import Entry
from mooney_teach.exercises import check, find
from mooney_teach.exercises.exercise import REGISTERED
from mooney_teach.support.tables import mean_interval
from tests.course import LESSONS, about, cells, closing_new_demos, run_cell
from tests.driver import drive
from tests.lab import chromium, find_browser
from tests.scenes import ALIKE, live_and_still, mismatch, scene_page, scene_slots

NONSENSE = 0.123, "text", None, (1, "a"), [[1], [2, 3]], np.full((2, 2), np.nan), {}, {1, 2}, pd.Series([9.5])


def numbers(view):
    return [float(found.replace(",", "")) for found in re.findall(r"-?\d[\d,]*(?:\.\d+)?", view.text)]


def is_above_zero(values):
    mean, half = mean_interval(values)
    return mean > half


def row(method, kind="clay"):
    """A method's errors on the scoreboard."""
    return next(errors[kind] for key, errors in stored_errors().items() if key[1] == method)


@contextlib.contextmanager
def done(path):
    """A notebook's names, as attributes. `as_run` has its demos, and the settings that its text names."""
    names, named = {"__name__": "__main__"}, {}
    with closing_new_demos() as made:
        for cell in cells(path):
            tags, before = cell.metadata.get("tags", []), made()
            if "exercise" in tags:
                name = re.findall(r"^check\((\w+)", cell.source, re.MULTILINE)[0]
                assert run_cell(f"{find(name).source}\ncheck({name})", names).startswith("Correct")
                continue
            printed = run_cell(cell.source, names)
            assert "self-check" not in tags or re.fullmatch(r"(.*: +True\n)+", printed), printed
            assert "challenge" not in tags or "The goal is " in printed, printed
            new = [demo for demo in made() if demo not in before]
            assert all(demo.alt and demo.error is None for demo in new), [one.error for one in new]
            assert new or "demo" not in tags, cell.source
            for demo in (demo for demo in new if demo.controls or demo.on_click):
                assert "demo" in tags, cell.source
                named[demo] = about(cell).get("settings", [])
        run = SimpleNamespace(path=path, names=names, demos=made(), named=named)
        yield SimpleNamespace(**names, as_run=run)


def lesson_fixture(number):
    @pytest.fixture(scope="module")
    def lesson(tmp_path_factory):
        with contextlib.chdir(tmp_path_factory.mktemp("lesson")), done(LESSONS[number - 1]) as names:
            yield names

    return lesson


def work_the_controls(run, folder):
    credits = [demo.view.text for demo in run.demos if "This runs" in demo.view.text]
    assert all("This runs your code." in text for text in credits), credits
    for demo, settings in reversed(run.named.items()):  # lesson 11's first demo changes the others
        assert demo.view.text, f"{demo.alt!r} has no line of text"
        steady = [one for one in demo.controls.values() if not isinstance(one, Button | Entry)]
        assert len(steady) <= 3, demo.alt
        # The browser snaps a slider to its steps, so a learner could not get back to any other setting.
        for setting in [current_settings(demo.controls), *settings]:
            for name, value in setting.items():
                position_of(demo.controls[name], value)
        drive(demo, folder, settings)


class ExerciseChecks:
    """A subclass gives the `module`, its `notebooks`, and the `right` and `wrong` answers."""

    @property
    def exercises(self):
        return {name: task for name, task in REGISTERED.items() if task.lesson == self.module.__name__}

    def test_each_has_an_unsolved_stub_with_the_solutions_arguments(self):
        stubs = [cell.source for path in self.notebooks for cell in cells(path, "exercise")]
        signatures = [task.source.splitlines()[0] for task in self.exercises.values()]
        assert sorted(stub.splitlines()[0] for stub in stubs) == sorted(signatures)
        for stub in stubs:
            assert run_cell(stub, {"np": np, "check": check}).startswith("Not solved yet")

    def test_another_right_answer_passes(self):
        for name, task in self.exercises.items():
            verdict = task.judge(self.right[name])
            assert verdict, f"{name}: {verdict.message}"

    def test_wrong_answers_are_refused_for_being_wrong(self):
        for name, answers in self.wrong.items():
            for number, answer in enumerate(answers):
                verdict = self.exercises[name].judge(answer)
                assert verdict.message.startswith("Not yet"), (name, number, verdict.message)

    def test_each_usual_mistake_gets_its_own_advice_and_its_input(self):
        for name, task in self.exercises.items():
            assert len(task.mistakes) >= 2 and task.hints, name
            for advice, mistake in task.mistakes.items():
                assert task.judge(mistake).message.startswith(f"Not yet: {advice}\nOn this input:\n"), advice

    def test_nonsense_is_refused_without_raising(self):
        for task in self.exercises.values():
            for nonsense in NONSENSE:
                assert not task.judge(lambda *_, result=nonsense: result)
            assert not task.judge(lambda *_: 1 / 0) and not task.judge(lambda: 1)


class LessonChecks(ExerciseChecks):
    """These change the lesson's names and controls, so a file puts its subclass after its claims."""

    @property
    def notebooks(self):
        return [path for path in LESSONS if path.name[:2] == self.module.__name__[-2:]]

    @pytest.mark.skipif(not find_browser(), reason="needs Chromium")
    def test_each_live_scene_is_like_its_still(self, lesson):
        slots = [slot for demo in lesson.as_run.demos for slot in scene_slots(demo.view)]
        with chromium() if slots else contextlib.nullcontext() as browser:
            page = browser and scene_page(browser)
            for slot in slots:
                assert mismatch(*live_and_still(page, slot)) < ALIKE, slot.title

    def test_every_control_runs_on_the_learners_code(self, lesson, tmp_path):
        assert 3 <= len(lesson.as_run.named) <= 6
        work_the_controls(lesson.as_run, tmp_path)

    def test_the_worked_answer_reaches_the_goal(self, lesson):
        path = lesson.as_run.path
        every = nbformat.read(path, 4).cells
        after = every[every.index(cells(path, "challenge")[-1]) + 1 :]
        folded = next(cell.source for cell in after if "```python" in cell.source)
        answer = re.search(r"<details>.*?```python\n(.*?)```.*</details>", folded, re.DOTALL)[1]
        assert "That reaches the goal" in (printed := run_cell(answer, lesson.as_run.names)), printed
