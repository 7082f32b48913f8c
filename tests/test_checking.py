"""The frame of the exercises, tried on a small lesson of its own."""

import re
import threading
from importlib import import_module
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from mooney_teach.display import Demo, View
from mooney_teach.exercises import challenge, check, exercise, find, hint, solution, yours
from mooney_teach.exercises.exercise import REGISTERED

GRID = np.arange(1.0, 26).reshape(5, 5) / 7


def squared(x: np.ndarray, power: int = 2):
    return x**power


def ends(x):
    return squared(x).min(), squared(x).max()


@pytest.fixture(autouse=True)
def small_lesson(monkeypatch):
    monkeypatch.setattr(import_module("mooney_teach.exercises.exercise"), "PATIENCE", 0.3)
    exercise(lambda: [(GRID,), (-GRID,)], ["Use `**`.", "Or multiply."])(squared)
    exercise(lambda: [(GRID,)])(ends)
    yield
    del REGISTERED["squared"], REGISTERED["ends"]


@pytest.fixture
def run(monkeypatch):
    """Runs a cell of a notebook that has both stubs, and gives its names."""
    names, shell = {"np": np, "__name__": "__main__"}, SimpleNamespace(execution_count=0)
    monkeypatch.setattr("mooney_teach.exercises.running.get_ipython", lambda: shell)

    def run(source):
        shell.execution_count += 1
        exec(source, names)
        return names

    run("def squared(x): return ...\ndef ends(x): return ...")
    return run


@pytest.mark.parametrize(
    "answer, cause",
    [
        (lambda x: x**2 + 5j, "is complex"),
        (lambda x: x**2 + 0j, "is complex"),
        (lambda x: (x**2).astype(str), "holds text"),
        (lambda x: (x**2).astype(str).astype(object), "should hold numbers"),
        (lambda x: "1.5", "holds text"),
        (lambda x: {"a": x**2}, "is a dict"),
        (lambda x: set((x**2).flat), "is a set"),
        (lambda x: pd.Series((x**2).flat), "to_numpy"),
        (lambda x: pd.DataFrame(x**2), "to_numpy"),
        (lambda x: (x**2).view(np.matrix), "np.matrix"),
        (lambda x: (row**2 for row in x), "is a generator"),
        (lambda x: [[1], [2, 3]], "different lengths"),
        (lambda x: (x**2).ravel(), "has shape (25,), and should have (5, 5)"),
        (lambda x: np.sqrt(x) ** 4, "NaN"),
        (lambda x: -(x**2), "wrong sign"),
        (lambda x: np.degrees(x**2), "is in degrees"),
        (lambda x: x.T**2, "rows and columns"),
        (lambda x: x[::-1] ** 2, "reverse order"),
        (lambda x: (x**2).astype(int), "fractions"),
        (lambda x: x**2 / 2, "0.5 times"),
        (lambda x: x**2 + 1, "off by 1 "),
        (lambda x: np.pad(x[1:-1, 1:-1] ** 2, 1), "at the edge"),
        (lambda x: np.where(x < -1, 0, x**2), "only in some cases"),
        (np.exp, "wrong throughout"),
        (lambda x: None, "returned nothing"),
        (lambda x: np.square(x, out=x), "Work on a copy"),
    ],
)
def test_a_refusal_names_its_cause(answer, cause):
    verdict = find("squared").judge(answer)
    assert not verdict and cause in verdict.message.splitlines()[0]


@pytest.mark.parametrize(
    "pack", [set, pd.Series, lambda pair: dict.fromkeys(pair), lambda pair: pair[0], str]
)
def test_several_results_must_come_in_order(pack):
    assert not find("ends").judge(lambda x: pack(ends(x)))
    assert find("ends").judge(lambda x: list(ends(x))) and find("ends").judge(lambda x: np.array(ends(x)))


def test_right_values_with_the_wrong_essence_are_refused():
    exercise(lambda: [(GRID,)], essence=lambda pair: pair[0] == ends(GRID)[0])(ends)
    assert "lacks a property" in find("ends").judge(lambda x: np.add(ends(x), 1e-9)).message


def test_a_failure_shows_the_input_and_enough_digits_to_tell_the_answers_apart():
    message = find("ends").judge(lambda x: np.multiply(ends(x), 1.00001)).message
    assert "x = an array of shape (5, 5)" in message
    given, right = re.search(r"you give ([\d.]+) where the answer is ([\d.]+)\.", message).groups()
    assert given != right


def test_an_error_quotes_the_learners_line_and_not_the_librarys():
    def squared(x):
        return np.linalg.solve(x, x[:2])

    assert "return np.linalg.solve(x, x[:2])" in check(squared).message


def test_an_endless_loop_is_stopped_on_any_thread():
    def squared(x):
        while True:
            try:
                x = x + 1
            except Exception:
                continue

    verdicts = [check(squared)]
    thread = threading.Thread(target=lambda: verdicts.append(check(squared)), daemon=True)
    thread.start()
    thread.join(60)
    assert ["ran for too long" in verdict.message for verdict in verdicts] == [True, True]


def test_a_wrong_picture_is_drawn_beside_the_right_one(run, monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", shown.append)
    check(run("def squared(x): return x")["squared"])
    check(run("def squared(x): return x * x")["squared"])
    assert [picture.data[:4] for picture in shown] == [b"\x89PNG"]


def test_hints_come_one_at_a_time_without_backticks_and_a_solution_keeps_its_defaults(capsys):
    hint("squared")
    assert capsys.readouterr().out == "Hint 1: Use '**'.\nFor another, run hint(squared, 2).\n"
    solution("squared")
    assert capsys.readouterr().out == "def squared(x, power=2):\n    return x**power\n"


def test_a_step_is_checked_alone_even_through_a_helper(run):
    names = run("def both(x): return np.sort(squared(x), None)[[0, -1]]\ndef ends(x): return both(x)")
    assert check(names["ends"])
    assert yours(names["ends"]).credit == "This runs your code, with our squared."
    assert yours(names["ends"])(np.array([2, 3])) == (4, 9)


def test_a_step_calls_ours_until_the_learners_passes(run):
    mine = yours(run("")["ends"])
    assert mine.credit == "This runs our code, until yours passes its check."
    run("def ends(x): return squared(x).min(), squared(x).max()")
    run("def squared(x): return x")
    assert mine(np.array([2, 30])) == (4, 900) and mine.credit.endswith("Not passing yet: squared.")
    run("def squared(x): return (x * x).clip(0, 99)")  # right on the cases, and known by its 99
    assert mine.ends(np.array([2, 30])) == (4, 99) and mine.credit == "This runs your code."
    assert yours("ends")(np.array([2, 30])) == (4, 900)


@pytest.mark.parametrize(
    "first, mended",
    [
        ("def helper(x): return x", "def helper(x): return (x * x).clip(0, 99)"),
        ("def helper(x): return (x * x).clip(0, 50)", "def helper(x): return (x * x).clip(0, 99)"),
        ("", "def helper(x): return (x * x).clip(0, 99)"),
        ("TOP = 1\ndef helper(x): return (x * x).clip(0, TOP)", "TOP = 99"),
        ("top = lambda: 1\ndef helper(x): return (x * x).clip(0, top())", "top = lambda: 99"),
        ("tops = [1]\ndef helper(x): return (x * x).clip(0, tops[0])", "tops[0] = 99; check(squared)"),
    ],
)
def test_a_mended_helper_runs_at_once(run, first, mended):
    names = run(f"from mooney_teach.exercises import check\n{first}\ndef squared(x): return helper(x)")
    held = yours(names["squared"]).squared
    assert held(np.array([30])) != 99
    run(mended)
    assert held(np.array([30])) == yours(names["squared"])(np.array([30])) == 99


def test_a_check_redraws_the_demos_whose_verdict_it_changes(run):
    names, drawn = run(""), []
    demo = Demo(lambda: drawn.append(1) or View([], yours(names["squared"]).credit))
    check(run("def squared(x): return x")["squared"])
    assert demo.view.text.endswith("Not passing yet: squared.")
    for _ in range(2):
        check(run("def squared(x): return x * x")["squared"])
    assert demo.view.text == "This runs your code." and len(drawn) == 3
    demo.close()


@pytest.mark.parametrize("form", ["(x * x).tolist()", "sparse.csr_array(x * x)"])
def test_a_passing_answer_comes_back_as_an_array(run, form):
    run("")["sparse"] = sparse
    mine = yours(run(f"def squared(x): return {form}")["squared"])
    assert mine.credit == "This runs your code." and type(mine(GRID)) is np.ndarray


def test_a_challenge_is_scored(capsys):
    @challenge("You miss by {:.1f}", goal=0.5, lower_is_better=True)
    def score_root(root):
        if root(2) < 0:
            raise ValueError("A root must be positive.")
        return abs(root(2) ** 2 - 2)

    attempts = lambda x: ..., ..., lambda x: 1, lambda x: 1.4, lambda x: np.nan
    assert [bool(score_root(attempt)) for attempt in attempts] == [False, False, False, True, False]
    assert capsys.readouterr().out.splitlines() == [
        *["Not tried yet. The goal is 0.5."] * 2,
        "You miss by 1.0. The goal is 0.5.",
        "You miss by 0.0. That reaches the goal of 0.5.",
        "No score: your attempt leads to NaN or infinity.",
    ]
    assert "A root must be positive." in score_root(lambda x: -1).message
    assert score_root(lambda x: 2.54**0.5) and not score_root(lambda x: 2.56**0.5)  # shown as 0.5 and 0.6


def test_an_attempt_cannot_change_what_it_is_scored_on():
    @challenge("You miss by {:.1f}", goal=0.5, lower_is_better=True)
    def score_copy(attempt):
        truth = np.ones(3)
        return np.abs(attempt(truth) - truth).max()

    assert score_copy(lambda x: np.multiply(x, 9, out=x)).result == 8
