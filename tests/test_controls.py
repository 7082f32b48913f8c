"""Every control of every lesson, and proof that a broken one would be caught."""

import warnings

import numpy as np
import pytest

from mooney_teach.display import Demo, Picture, View, slider
from tests.driver import code_cells, drive, open_demos, run_cell
from tests.lab import LESSONS

RAMP = np.linspace(0, 1, 100).reshape(10, 10)


@pytest.fixture(scope="module", params=LESSONS, ids=lambda path: path.stem)
def lesson(request):
    """After Run All: each cell with what it printed, the names that they left, and the demos."""
    before, names = open_demos(), {}
    cells = [(source, run_cell(source, names)) for source in code_cells(request.param)]
    demos = [demo for demo in open_demos() if demo not in before]
    yield cells, names, demos
    for demo in demos:
        demo.close()


def test_a_cell_gives_the_same_answer_when_run_again_after_the_rest(lesson):
    cells, names, _ = lesson
    for source, printed in cells:
        if not ("progress_bar" in source or source.startswith("demos.")):  # those are slow
            assert run_cell(source, dict(names)) == printed, source


def test_every_control(lesson, tmp_path):
    *_, demos = lesson
    assert 3 <= len(demos) <= 5
    for demo in demos:
        assert drive(demo, tmp_path) > 0
        assert len(demo.controls) <= 4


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
        drive(Demo(draw, "A ramp", amount=slider("Amount", 0, 8, 0)), tmp_path)


def test_a_control_that_does_nothing_is_caught(tmp_path):
    demo = Demo(
        lambda amount: View([Picture("Ramp", RAMP)], "Still"), "A ramp", amount=slider("Amount", 0, 8, 0)
    )
    with pytest.raises(AssertionError, match="changed nothing"):
        drive(demo, tmp_path)
