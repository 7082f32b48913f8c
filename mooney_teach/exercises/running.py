"""Running a method on the learner's code, with ours standing in for each step that does not pass yet."""

import inspect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from IPython import get_ipython

from ..display.demo import Demo, drawing
from .comparing import in_form_of
from .exercise import REGISTERED, Exercise, Function, Verdict
from .registry import find

Step = Function | str
Names = dict[str, Any]


@dataclass(frozen=True)
class Judgement:
    """A verdict on one version of a step, the other steps that it called, and the cell that asked."""

    answer: Function
    task: Exercise
    verdict: Verdict
    calls: set[str]
    cell: int | None

    @property
    def state(self) -> str:
        return "passing" if self.verdict else "failing" if self.verdict.started else "not started"


_judgements: dict[str, Judgement] = {}
# For each step, the demos that ran it, and its state when each last did.
_shown_as: dict[str, WeakKeyDictionary[Demo, str]] = defaultdict(WeakKeyDictionary)


def _notebook_of(function: Function) -> Names:
    return getattr(inspect.unwrap(function), "__globals__", {})


def _cell_number() -> int | None:
    return getattr(get_ipython(), "execution_count", None)


@contextmanager
def _standing_in(notebook: Names, steps: Names) -> Iterator[None]:
    """Give some of a notebook's names other values, for the length of a block."""
    before = {name: notebook[name] for name in steps if name in notebook}
    notebook.update(steps)
    try:
        yield
    finally:
        for name in steps:
            del notebook[name]
        notebook.update(before)


def judge(answer: Function) -> Judgement:
    """Judge a step alone, with our solutions for the lesson's other steps, and remember the verdict."""
    task, calls = find(answer), set()

    def ours(name: str, /, *given: Any, **named: Any) -> Any:
        calls.add(name)
        return REGISTERED[name].solution(*given, **named)

    others = [name for name, other in REGISTERED.items() if other.lesson == task.lesson and other is not task]
    with _standing_in(_notebook_of(answer), {name: partial(ours, name) for name in others}):
        verdict = task.judge(answer)
    _judgements[task.name] = Judgement(answer, task, verdict, calls, _cell_number())
    return _judgements[task.name]


def redraw_demos(judgement: Judgement) -> None:
    """Bring up to date every demo that last ran this step in another state."""
    for demo, state in list(_shown_as[judgement.task.name].items()):
        if state != judgement.state:
            demo.refresh()


def _judgement_of(answer: Function) -> Judgement:
    """The last one, if it holds. A failure is tried again in each cell, since a helper may be mended."""
    last = _judgements.get(answer.__name__)
    if last and last.state == "failing" and last.cell != _cell_number():
        last = None
    if last is None or last.answer is not answer or last.task is not find(answer):
        last = judge(answer)
    if drawing:
        _shown_as[answer.__name__][drawing[-1]] = last.state
    return last


class Code:
    """What `yours` returns. It looks at the notebook again whenever it is used, so it is never stale."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self._given = {find(step).name: step for step in steps}
        self._notebook = next((_notebook_of(step) for step in steps if callable(step)), {})

    def _answer(self, name: str) -> Function | None:
        """The learner's newest version of a step, if they have one."""
        given, newest = self._given.get(name), self._notebook.get(name)
        is_local = getattr(given, "__qualname__", name) != name
        answer = newest if getattr(newest, "__name__", "") == name and not is_local else given
        return answer if callable(answer) and answer is not REGISTERED[name].solution else None

    def _judged(self, names: Sequence[str]) -> dict[str, Judgement | None]:
        """These steps, and those that the learner's passing versions call. None means that there is none."""
        judged, waiting = {}, list(names)
        while waiting:
            name = waiting.pop(0)
            answer = self._answer(name)
            judged[name] = judgement = _judgement_of(answer) if answer else None
            if judgement and judgement.verdict:
                waiting += sorted(judgement.calls - {*judged, *waiting})
        return judged

    def _run(self, name: str, /, *given: Any, **named: Any) -> Any:
        steps = {}
        for step, judgement in self._judged([name]).items():
            is_passing = judgement and judgement.verdict
            steps[step] = partial(_in_our_form, judgement) if is_passing else REGISTERED[step].solution
        with _standing_in(self._notebook, {step: steps[step] for step in steps if step != name}):
            return steps[name](*given, **named)

    @property
    def credit(self) -> str:
        """A sentence that says whose code runs."""
        states = {name: one.state if one else "" for name, one in self._judged([*self._given]).items()}
        ours = ", ".join(name for name, state in states.items() if state != "passing")
        failing = ", ".join(name for name, state in states.items() if state == "failing")
        credit = f"This runs your code, with our {ours}." if ours else "This runs your code."
        if "passing" not in states.values():
            credit = "This runs our code, until yours passes its check."
        return f"{credit} Not passing yet: {failing}." if failing else credit

    def __repr__(self) -> str:
        return self.credit

    def __call__(self, *given: Any, **named: Any) -> Any:
        return self._run(next(iter(self._given)), *given, **named)

    def __getattr__(self, name: str) -> Function:
        if name.startswith("_") or name not in REGISTERED:
            raise AttributeError(f"{name} is not one of these steps; pass it to yours() too")
        return partial(self._run, name)


def _in_our_form(judgement: Any, /, *given: Any, **named: Any) -> Any:
    return in_form_of(judgement.answer(*given, **named), judgement.task.example)


def yours(*steps: Step) -> Code:
    """The learner's newest version of each step that passes its check, and ours of the others.

    Where the learner's step calls another that does not pass, ours stands in for that one too.

    Parameters
    ----------
    *steps : functions
        The learner's, solved or not. An exercise's name, as a string, stands for our solution.

    Returns
    -------
    An object with each step as an attribute, and `credit`, a sentence that says whose code runs.
    Calling it calls the first step.

    Examples
    --------
    >>> from mooney_teach.exercises import exercise
    >>> @exercise(lambda: [(3,)])
    ... def double(x): return 2 * x
    >>> def double(x): return ...
    >>> yours(double)(21), yours(double).credit
    (42, 'This runs our code, until yours passes its check.')
    """
    return Code(steps)
