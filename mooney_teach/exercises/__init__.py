"""Checks, hints and solutions. Each finds its exercise by the name of the learner's function."""

import inspect
import pkgutil
from functools import cache
from importlib import import_module

from .exercise import Exercise, Function

__all__ = ["all_exercises", "check", "hint", "solution"]


@cache
def all_exercises() -> dict[str, Exercise]:
    """The exercises of every lesson, by name."""
    lessons = [module.name for module in pkgutil.iter_modules(__path__) if module.name.startswith("lesson")]
    found = [exercise for name in lessons for exercise in import_module(f"{__name__}.{name}").EXERCISES]
    return {exercise.solution.__name__: exercise for exercise in found}


def _find(function: Function | str) -> Exercise:
    name = getattr(function, "__name__", function)
    if name not in all_exercises():
        raise ValueError(f"no exercise is called {name!r}; pass the function itself, under the stub's name")
    return all_exercises()[str(name)]


def check(answer: Function) -> None:
    """Say whether the learner's function is right and, if not, what the likely mistake is."""
    print(_find(answer).judge(answer).message)


def hint(stub: Function | str, number: int = 1) -> None:
    """Print the hints up to this `number`."""
    exercise = _find(stub)
    for count, text in enumerate(exercise.hints[:number], 1):
        print(f"Hint {count}: {text}")
    if number < len(exercise.hints):
        print(f"For another, run hint({exercise.solution.__name__}, {number + 1}).")


def solution(stub: Function | str) -> None:
    """Print a solution that can be pasted into the notebook."""
    function = _find(stub).solution
    body = inspect.getsource(function).partition(":\n")[2]
    print(f"def {function.__name__}({', '.join(inspect.signature(function).parameters)}):\n{body}")
