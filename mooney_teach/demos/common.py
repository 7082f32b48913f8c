"""Controls and measures that several lessons share."""

from collections.abc import Sequence

import ipywidgets as widgets

from ..arrays import Array, Mask
from ..display import choice, slider
from ..faces import portrait, training_faces
from ..faces.portraits import PORTRAITS
from ..shading import angular_error, normals


def numbered(label: str, things: Sequence[object], start: int = 0) -> widgets.ValueWidget:
    """A menu of faces or cases, by number."""
    return choice(label, {f"number {number}": thing for number, thing in enumerate(things)}, start)


def reference_menu(start: int = 0) -> widgets.ValueWidget:
    """A menu of reference faces for KB. Number 0 is the default one."""
    return numbered("Reference", training_faces()[:6], start)


def portrait_menu(label: str = "Photograph") -> widgets.ValueWidget:
    """A menu of the two real portraits."""
    return choice(label, {name: portrait(key) for name, key in PORTRAITS.items()})


def black_share(value: int = 45) -> widgets.ValueWidget:
    """The threshold, as the percentage of the face that it leaves black."""
    return slider("Threshold, % of face black", 15, 75, value, 5)


def degrees_apart(first: Array, second: Array, where: Mask | None = None) -> float:
    """Mean angle between the normals of two depth maps."""
    return angular_error(normals(first), normals(second), where)


def differing(first: Mask, second: Mask, where: Mask) -> str:
    """A sentence that counts the pixels in `where` on which two two-tone images disagree."""
    return f"{(first != second)[where].sum():,} of {where.sum():,} pixels differ"
