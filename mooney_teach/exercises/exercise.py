"""The one way an exercise is made: a solution, cases to try, hints, and the usual mistakes as code."""

import copy
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

Function = Callable[..., Any]


@dataclass(frozen=True)
class Verdict:
    """Whether an answer is right, and what to tell the learner."""

    passed: bool
    message: str


@dataclass(frozen=True)
class Exercise:
    """A function for the learner to write. Its stub in the notebook has the solution's name.

    Attributes
    ----------
    solution : function
    cases : function
        Returns a list of argument tuples.
    hints : sequence of str
    mistakes : dict of advice to function
        An answer that behaves like one of these functions gets its advice.
    tolerance : float
        Wide enough for every correct way to the answer.
    """

    solution: Function
    cases: Callable[[], Sequence[tuple[Any, ...]]]
    hints: Sequence[str]
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    tolerance: float = 1e-6

    def judge(self, answer: Function) -> Verdict:
        """Try `answer` on every case."""
        try:
            results = self._results(answer)
        except NotImplementedError:
            results = [None]
        except Exception as error:
            line = traceback.extract_tb(error.__traceback__)[-1].line
            return Verdict(False, f"Your function raised {type(error).__name__}: {error}\n    {line}")
        if any(result is None or result is ... for result in results):
            name = self.solution.__name__
            return Verdict(
                False, f"Not solved yet: return your answer. Try hint({name}) or solution({name})."
            )

        expected = self._results(self.solution)
        if self._agree(results, expected):
            return Verdict(True, f"Correct on all {len(expected)} cases.")
        for advice, mistake in self.mistakes.items():
            if self._agree(results, self._results(mistake)):
                return Verdict(False, f"Not yet: {advice}")
        wrong = next(pair for pair in zip(results, expected) if not self._agree(pair[:1], pair[1:]))
        return Verdict(False, f"Not yet: {self._difference(*wrong)}")

    def _results(self, function: Function) -> list[Any]:
        with np.errstate(all="ignore"):  # a wrong answer may divide by zero, and may edit its arguments
            return [function(*copy.deepcopy(case)) for case in self.cases()]

    def _agree(self, results: Sequence[Any], expected: Sequence[Any]) -> bool:
        return not any(self._difference(result, wanted) for result, wanted in zip(results, expected))

    def _difference(self, result: Any, wanted: Any) -> str:
        """How a result differs from the one wanted, or nothing if it does not."""
        wanted = np.asarray(wanted, float)
        try:
            result = np.asarray(result, float)
        except (TypeError, ValueError):
            return f"return numbers of shape {wanted.shape}, not this {type(result).__name__}."
        if result.shape != wanted.shape:
            return f"your answer has shape {result.shape}, and it should have shape {wanted.shape}."
        close = np.isclose(result, wanted, self.tolerance, self.tolerance, equal_nan=True)
        if close.all():
            return ""
        return f"on one case you give {result[~close][0]:.4g} where the answer is {wanted[~close][0]:.4g}."
