"""Checks, hints and solutions. Each finds its exercise by the name of the learner's function."""

from .challenge import challenge
from .comparing import show_difference
from .exercise import Function, Verdict, exercise, printable
from .registry import find
from .running import judge, redraw_demos, yours

__all__ = [
    "challenge",
    "check",
    "exercise",
    "find",
    "hint",
    "solution",
    "yours",
]


def check(answer: Function) -> Verdict:
    """Say whether the learner's function is right and, if not, on which input and what the likely mistake is.

    Parameters
    ----------
    answer : function
        It has the exercise's name. Our solution stands in for any other exercise that it calls.

    Returns
    -------
    A verdict, which is true if the answer passed.

    Examples
    --------
    >>> @exercise(lambda: [(3,)], hints=["Multiply by 2."])
    ... def double(x): return 2 * x
    >>> def double(x): return x + x
    >>> verdict = check(double)
    Correct on its one case.
    """
    judgement = judge(answer)
    verdict = judgement.verdict
    print(printable(verdict.message))
    show_difference(verdict.result, verdict.wanted)
    redraw_demos(judgement)
    return verdict


def hint(stub: Function | str, number: int = 1) -> None:
    """Print an exercise's hints.

    Parameters
    ----------
    stub : function or str
        The learner's function, or its name.
    number : int
        How many hints to print.

    Examples
    --------
    >>> @exercise(lambda: [(3,)], hints=["Multiply by 2."])
    ... def double(x): return 2 * x
    >>> hint("double")
    Hint 1: Multiply by 2.
    """
    found = find(stub)
    for count, text in enumerate(found.hints[:number], 1):
        print(f"Hint {count}: {printable(text)}")
    if number < len(found.hints):
        print(f"For another, run hint({found.name}, {number + 1}).")


def solution(stub: Function | str) -> None:
    """Print a solution that can be pasted into the notebook.

    Parameters
    ----------
    stub : function or str
        The learner's function, or its name.

    Examples
    --------
    >>> solution("fast_march")
    def fast_march(...
    """
    print(find(stub).source)
