import gc
import weakref

import numpy as np
from ipywidgets.widgets.widget import _instances

from mooney_teach.demos import lesson01, lesson02, lesson06
from mooney_teach.display import Demo, Picture, View, slider
from tests.driver import shown


def test_an_error_shows_in_place_keeps_the_picture_and_clears():
    demo = Demo(lambda n: View([Picture("Eye", np.eye(6 // n))], f"At {n}"), "A line", n=slider("n", 0, 3, 1))
    before = shown(demo)
    demo.controls["n"].value = 0
    assert "ZeroDivisionError" in demo.board.problem and shown(demo) == before
    demo.controls["n"].value = 2
    assert demo.error is None and not demo.board.problem and demo.board.text == "At 2"


def test_two_copies_of_a_demo_share_no_state():
    first, second = lesson06.guess_boundary(), lesson06.guess_boundary()
    before = shown(second)
    first.board._handle_custom_msg({"x": 0.5, "y": 0.5}, [])
    second.refresh()
    assert shown(second) == before != shown(first)


def test_closing_frees_every_widget_and_picture():
    before = len(_instances)
    demo = lesson02.hollow_face()
    panel = weakref.ref(demo.view.panels[0])
    demo.close()
    gc.collect()
    assert len(_instances) == before and panel() is None


def test_the_experiment_is_balanced_shuffled_and_scored_by_orientation():
    experiment = lesson01.Experiment(np.random.default_rng(0))
    experiment.start()
    trials = experiment.trials
    assert {trials.count(kind) for kind in trials} == {12} and trials[:4] != trials[4:8]
    for is_face, upright in trials:
        experiment.answer(is_face if upright else True)
    assert (experiment.score(True), experiment.score(False)) == ((24, 24), (12, 24))
