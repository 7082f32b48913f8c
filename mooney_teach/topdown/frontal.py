"""The three methods for a face that looks at the camera, by name."""

import inspect
from collections.abc import Callable
from typing import Any

from . import bayes, csh, kb

FRONTAL_METHODS: dict[str, Callable[..., Any]] = {
    "kb": kb.reconstruct,
    "csh": csh.reconstruct,
    "bayes": bayes.reconstruct,
}


def check_options(method: str, options: dict[str, Any]) -> None:
    """Refuse an option that a method does not take."""
    known = (
        list(inspect.signature(FRONTAL_METHODS[method]).parameters)[3:] if method in FRONTAL_METHODS else []
    )
    for name in options.keys() - set(known):
        raise ValueError(f'"{method}" has no option {name!r}; it takes {", ".join(known) or "none"}')
