"""Finding exercises by name."""

import re
from importlib import import_module
from importlib.resources import files

from .exercise import COURSE, REGISTERED, Exercise, Function


def find(function: Function | str) -> Exercise:
    """The exercise that has this function's name.

    A notebook imports its own lesson. Any other is loaded only if it mentions the name, which saves seconds.
    """
    name = str(getattr(function, "__name__", function))
    for file in sorted(files(COURSE).iterdir(), key=str) if name not in REGISTERED else []:
        is_module = file.name.endswith(".py") and name not in REGISTERED
        if is_module and re.search(rf"\b{re.escape(name)}\b", file.read_text("utf-8")):
            import_module(f"{COURSE}.{file.name.removesuffix('.py')}")
    if name not in REGISTERED:
        raise ValueError(
            f"no exercise is called {name!r}; pass the function itself, under the stub's name. "
            "If an earlier version of the course had it, the changelog says what took its place"
        )
    return REGISTERED[name]
