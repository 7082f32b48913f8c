"""The one way an exercise is made: a solution, cases to try, hints, and the usual mistakes as code."""

import ast
import copy
import inspect
import textwrap
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, TypeVar

import numpy as np

from .comparing import agree, describe_inputs, difference, likely_cause
from .patience import Endless, time_limit

Function = Callable[..., Any]
Case = tuple[Any, ...]
Solution = TypeVar("Solution", bound=Function)
PATIENCE = 5  # seconds for one case, and more where our own solution is slow


@dataclass(frozen=True)
class Verdict:
    """What to tell the learner. It is true if the answer `passed`, and `started` unless that is a stub."""

    passed: bool
    message: str
    started: bool = True
    result: Any = None
    wanted: Any = None

    def __bool__(self) -> bool:
        return self.passed

    def _ipython_display_(self) -> None:
        """The message has been printed already."""


@dataclass(frozen=True, eq=False)
class Exercise:
    """A function for the learner to write. `exercise` describes the parts."""

    solution: Function
    cases: Callable[[], Sequence[Case]]
    hints: Sequence[str]
    mistakes: Mapping[str, Function]
    tolerance: float
    essence: Function | None
    also_right: Sequence[Function]

    @property
    def name(self) -> str:
        """The name of the solution, and of the stub."""
        return self.solution.__name__

    @property
    def lesson(self) -> str:
        """The module that made it. Steps of one lesson may call one another."""
        return getattr(self.cases, "__module__", "")

    @property
    def source(self) -> str:
        """The solution as the learner might have written it, with no decorator, annotations or docstring."""
        text = textwrap.dedent(inspect.getsource(self.solution))
        definition: Any = ast.parse(text).body[0]
        for argument in ast.walk(definition.args):
            argument.annotation = None  # type: ignore[attr-defined]
        lines, first = text.splitlines(), definition.body[bool(ast.get_docstring(definition))]
        body = [lines[first.lineno - 1][first.col_offset :], *lines[first.lineno :]]
        return f"def {self.name}({ast.unparse(definition.args)}):\n    " + "\n".join(body)

    @cached_property
    def example(self) -> Any:
        """A right result, which shows what form the others take."""
        return _run(self.solution, self.cases()[0])

    def judge(self, answer: Function) -> Verdict:
        """Try `answer` on every case."""
        cases, results, wanted = self.cases(), [], []
        for case in cases:
            given, start = copy.deepcopy(case), time.process_time()
            wanted.append(_run(self.solution, case))
            try:
                with time_limit(PATIENCE + 20 * (time.process_time() - start)), np.errstate(all="ignore"):
                    results.append(written(answer)(*given))
            except NotImplementedError:
                advice = f"return your answer. Try hint({self.name}) or solution({self.name})."
                return Verdict(False, f"Not solved yet: {advice}", started=False)
            except (Exception, Endless) as error:
                return Verdict(False, f"{blame(error, answer)}\n{describe_inputs(self.solution, case)}")
            if results[-1] is None:
                return Verdict(False, "Not yet: your function returned nothing. End it with `return`.")
            if any(map(_changed, case, given)):
                return Verdict(False, "Not yet: your function changes its argument. Work on a copy.")

        def behaves_like(function: Function) -> bool:
            return all(self._same(result, _run(function, case)) for result, case in zip(results, cases))

        right = list(map(self._same, results, wanted))
        if all(right) or any(map(behaves_like, self.also_right)):
            return Verdict(True, f"Correct on {f'all {len(cases)} cases' if cases[1:] else 'its one case'}.")
        first = right.index(False)
        pair = results[first], wanted[first]
        cause = next((words for words, slip in self.mistakes.items() if behaves_like(slip)), None)
        cause = cause or likely_cause(*pair, self.tolerance, sometimes_right=any(right))
        report = [cause, describe_inputs(self.solution, cases[first]), difference(*pair, self.tolerance)]
        return Verdict(False, "Not yet: " + "\n".join(report), True, *pair)

    def _same(self, result: Any, wanted: Any) -> bool:
        if self.essence and agree(result, wanted, np.inf):  # only of the right form has it an essence
            with np.errstate(all="ignore"):
                result, wanted = self.essence(result), self.essence(wanted)
        return agree(result, wanted, self.tolerance)


def _run(function: Function, case: Case) -> Any:
    with np.errstate(all="ignore"):  # a wrong answer may divide by zero
        return function(*copy.deepcopy(case))


def _changed(before: Any, after: Any) -> bool:
    return isinstance(before, np.ndarray) and before.tobytes() != after.tobytes()


def written(answer: Any) -> Any:
    """A value, or a function's results, with a NotImplementedError in place of a stub's `...`."""
    if answer is ...:
        raise NotImplementedError
    if not callable(answer):
        return answer
    return wraps(answer)(lambda *given, **named: written(answer(*given, **named)))


def blame(error: BaseException, answer: Any) -> str:
    """The error, with the learner's own line and not the library's that it led to."""
    file = getattr(getattr(answer, "__code__", None), "co_filename", None)
    lines = [frame.line for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    line = f"\n    {lines[-1]}" if lines and lines[-1] else ""
    if isinstance(error, Endless):
        return f"Your function ran for too long, and was stopped. Does the loop round this line end?{line}"
    if isinstance(error, ValueError) and not lines:
        return str(error)
    return f"Your function raised {type(error).__name__}: {error}{line}"


def printable(text: str) -> str:
    """Text with its `code` in quotation marks, since printing does not render Markdown."""
    return text.replace("`", "'")


COURSE = "mooney_teach.course"
REGISTERED: dict[str, Exercise] = {}


def exercise(
    cases: Callable[[], Sequence[Case]],
    hints: Sequence[str] = (),
    mistakes: Mapping[str, Function] | None = None,
    tolerance: float = 1e-6,
    essence: Function | None = None,
    also_right: Sequence[Function] = (),
) -> Callable[[Solution], Solution]:
    """Make the decorated function the solution of an exercise, which `check` then finds by its name.

    Parameters
    ----------
    cases : function
        Returns a list of argument tuples. A result is a real number, an array, or a tuple of those.
    hints : sequence of str
    mistakes : dict of advice to function
        An answer that behaves like one of these functions gets its advice.
    tolerance : float
        Wide enough for every correct way to the answer.
    essence : function, optional
        Reduces a result to what is compared, where right answers may differ, as modes do in sign.
    also_right : sequence of functions
        Other readings of the question that deserve to pass.

    Examples
    --------
    >>> @exercise(lambda: [(2,), (3,)], mistakes={"that is the square.": lambda x: x**2})
    ... def double(x): return 2 * x
    """

    def register(solution: Solution) -> Solution:
        made = Exercise(solution, cases, hints, mistakes or {}, tolerance, essence, also_right)
        # A teacher's own exercise keeps its name, even if a lesson that uses the same name loads later.
        if not (made.lesson.startswith(COURSE) and made.name in REGISTERED):
            REGISTERED[made.name] = made
        return solution

    return register
