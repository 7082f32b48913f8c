"""Every control of every lesson, and proof that a broken one would be caught."""

import warnings

import numpy as np
import pytest

from mooney_teach.display import Demo, Picture, View, slider
from tests.driver import drive, run_lesson
from tests.lab import LESSONS

RAMP = np.linspace(0, 1, 100).reshape(10, 10)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_every_control(lesson, tmp_path):
    demos = run_lesson(lesson)
    assert 3 <= len(demos) <= 5
    for demo in demos:
        assert drive(demo, tmp_path) > 0
        assert len(demo.controls) <= 4
    for demo in demos:
        demo.close()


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
