"""Every lesson as a learner leaves it, with its exercises done, its controls worked and its challenge met."""

import re
import warnings

import nbformat
import numpy as np
import plotly.graph_objects as go
import pytest
from book.settings import current_settings, position_of
from ipywidgets import Button, IntSlider

from mooney_teach.display import Demo, Picture, View
from mooney_teach.display.entries import Entry
from mooney_teach.exercises import find
from tests.course import LESSONS, PRIMERS, about, cells, closing_new_demos, each, run_cell
from tests.driver import drive
from tests.lab import chromium, find_browser
from tests.scenes import ALIKE, live_and_still, mismatch, scene_page, scene_slots

RAMP = np.linspace(0, 1, 100).reshape(10, 10)


@pytest.fixture
def page():
    """A page on which to compare each scene with its still, if there is a browser."""
    if not find_browser():
        yield None
        return
    with chromium() as browser:
        yield scene_page(browser)


def worked_answer(lesson):
    """The folded code beneath the challenge."""
    every = nbformat.read(lesson, 4).cells
    after = every[every.index(cells(lesson, "challenge")[-1]) + 1 :]
    folded = next(cell.source for cell in after if "```python" in cell.source)
    return re.search(r"<details>.*?```python\n(.*?)```.*</details>", folded, re.DOTALL)[1]


@pytest.mark.parametrize("lesson", each(LESSONS + PRIMERS, "controls"))
def test_the_solutions_pass_and_every_control_runs_on_them(lesson, tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    names, named = {"__name__": "__main__"}, {}
    with closing_new_demos() as made:
        for cell in cells(lesson):
            tags, before = cell.metadata.get("tags", []), made()
            if "exercise" in tags:
                name = re.findall(r"^check\((\w+)", cell.source, re.MULTILINE)[0]
                assert run_cell(f"{find(name).source}\ncheck({name})", names).startswith("Correct")
            elif "slow" not in tags:
                printed = run_cell(cell.source, names)
                assert "self-check" not in tags or re.fullmatch(r"(.*: +True\n)+", printed), printed
                assert "challenge" not in tags or "The goal is " in printed, printed
            new = [demo for demo in made() if demo not in before]
            assert all(demo.alt and demo.error is None for demo in new), (
                cell.source,
                [one.error for one in new],
            )
            assert new or "demo" not in tags or "slow" in tags, cell.source
            for demo in (demo for demo in new if demo.controls or demo.on_click):
                assert "demo" in tags, cell.source
                named[demo] = about(cell).get("settings", [])

        for slot in (slot for demo in made() for slot in scene_slots(demo.view)):
            assert not page or mismatch(*live_and_still(page, slot)) < ALIKE, slot.title
        assert lesson in PRIMERS or 3 <= len(named) <= 6
        credits = [demo.view.text for demo in made() if "This runs" in demo.view.text]
        assert all("This runs your code." in text for text in credits), credits
        for demo, settings in reversed(named.items()):  # lesson 11's first demo changes the others
            assert demo.view.text, f"{demo.alt!r} has no line of text"
            steady = [one for one in demo.controls.values() if not isinstance(one, Button | Entry)]
            assert len(steady) <= 3, demo.alt
            # The browser snaps a slider to its steps, so a learner could not get back to any other setting.
            for setting in [current_settings(demo.controls), *settings]:
                for name, value in setting.items():
                    position_of(demo.controls[name], value)
            drive(demo, tmp_path, settings)
        if lesson in LESSONS:
            assert "That reaches the goal" in (printed := run_cell(worked_answer(lesson), names)), printed


def warn():
    warnings.warn("careful", stacklevel=1)
    return RAMP


@pytest.mark.parametrize(
    "at_the_end, complaint",
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (warn, "careful"),
        (lambda: RAMP * np.nan, "NaN"),
        (lambda: RAMP * 0, "blank"),
    ],
)
def test_a_callback_that_breaks_at_one_end_is_caught(at_the_end, complaint, tmp_path):
    def draw(amount):
        return View([Picture("Ramp", at_the_end() if amount == 8 else RAMP)], f"At {amount}")

    with pytest.raises(AssertionError, match=complaint):
        drive(Demo(draw, "A ramp", amount=IntSlider(0, 0, 8)), tmp_path)


def test_a_control_that_does_nothing_is_caught(tmp_path):
    with pytest.raises(AssertionError, match="changed nothing"):
        drive(Demo(lambda amount: View(RAMP, "Still"), "A ramp", amount=(0, 8)), tmp_path)


def test_a_scene_that_is_unlit_when_live_is_caught():
    figure = go.Figure(go.Surface(z=RAMP), {"scene_camera_projection_type": "orthographic"})
    with chromium() as browser:
        page = scene_page(browser)
        assert mismatch(*live_and_still(page, *scene_slots(View(figure)))) < ALIKE
        figure.update_traces(lightposition={"x": -90, "y": 180, "z": 0})
        assert mismatch(*live_and_still(page, *scene_slots(View(figure)))) > ALIKE
