"""The checks that tests/lessons make on controls and scenes can fail."""

import warnings

import numpy as np
import plotly.graph_objects as go
import pytest
from ipywidgets import IntSlider

from mooney_teach.display import Demo, Picture, View
from tests.driver import drive
from tests.lab import chromium
from tests.scenes import ALIKE, live_and_still, mismatch, scene_page, scene_slots

RAMP = np.linspace(0, 1, 100).reshape(10, 10)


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
