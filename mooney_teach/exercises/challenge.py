"""Open challenges, which have a score where an exercise has an answer."""

import copy
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from .exercise import Verdict, blame, printable, written
from .patience import Endless, time_limit

PATIENCE = 60  # seconds


def _on_copies(attempt: Any) -> Any:
    """An attempt that cannot change the scorer's own arrays."""
    if not callable(attempt):
        return attempt
    return wraps(attempt)(lambda *given, **named: attempt(*copy.deepcopy(given), **copy.deepcopy(named)))


def challenge(words: str, goal: float, lower_is_better: bool = False) -> Callable[..., Any]:
    """Turn a function that scores an attempt into one that tells the learner how they did.

    `words` reports the score, as in "Your error is {:.1f} degrees". The attempt is a function or a value.
    The scorer refuses one that breaks the rules by raising a ValueError that says which.
    """

    def announce(scorer: Callable[..., float]) -> Callable[..., Verdict]:
        def judge(attempt: Any, *more: Any) -> Verdict:
            try:
                with time_limit(PATIENCE), np.errstate(all="ignore"):
                    score = float(scorer(_on_copies(written(attempt)), *more))
            except NotImplementedError:
                return Verdict(False, f"Not tried yet. The goal is {goal:g}.", started=False)
            except (Exception, Endless) as error:
                return Verdict(False, f"No score. {blame(error, attempt)}")
            if not np.isfinite(score):
                return Verdict(False, "No score: your attempt leads to NaN or infinity.")
            reached = score <= goal if lower_is_better else score >= goal
            reached |= words.format(score) == words.format(goal)  # "1.2" must not miss a goal of 1.2
            remark = f"That reaches the goal of {goal:g}." if reached else f"The goal is {goal:g}."
            return Verdict(reached, f"{words.format(score)}. {remark}", result=score)

        @wraps(scorer)
        def report(attempt: Any, *more: Any) -> Verdict:
            verdict = judge(attempt, *more)
            print(printable(verdict.message))
            return verdict

        return report

    return announce
