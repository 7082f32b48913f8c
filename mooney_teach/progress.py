"""Slow work takes a `progress` argument: a function that wraps the steps and reports on them."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

from tqdm import tqdm

Progress = Callable[[Collection[Any]], Iterable[Any]]


def text_bar(steps: Collection[Any]) -> Iterable[Any]:
    """A bar of text that clears itself. Pass `iter` in its place for silence."""
    return tqdm(steps, leave=False)
