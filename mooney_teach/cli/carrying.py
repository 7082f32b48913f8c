"""Carrying a learner's cells into a new version of a lesson, whole and in their order.

An answer replaces its stub. Any other cell stays under the one that it followed. If that is gone, it goes
above the next answer, which may need it, or else to the end.
"""

import json
import re
from collections.abc import Collection, Sequence

from .fingerprints import Cell, cell_notes, short_hash, source

HEADING = "## From your earlier copy"
QUOTED = "You wrote this in an earlier version of the lesson. It is quoted here, and does not run."


def _markdown(text: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": text}


def _quoted(cell: Cell) -> Cell:
    """A cell that may rest on the earlier lesson's code, or replace this one's."""
    if cell["cell_type"] != "code":
        return _copied(cell)
    fence = "```" + "`" * max(map(len, re.findall("`+", source(cell))), default=0)
    return _markdown(f"{QUOTED}\n\n{fence}python\n{source(cell)}\n{fence}")


def _copied(cell: Cell) -> Cell:
    copy: Cell = dict(cell, id=None, metadata={})
    if cell["cell_type"] == "code":  # Run All goes on past an error in a cell with this tag
        copy.update(metadata={"tags": ["raises-exception"]}, outputs=[], execution_count=None)
    return copy


def _is_exercise(cell: Cell) -> bool:
    return "exercise" in cell["metadata"].get("tags", [])


def _answer_to(stub: Cell, old: Sequence[Cell]) -> Cell | None:
    """The old cell that stood for this exercise or, if that was deleted, the first that took its name."""
    name = re.findall(r"\bcheck\((\w+)|$", source(stub))[0]
    named = [cell for cell in old if name and re.search(rf"(?m)^(def |check\(){name}\b", source(cell))]
    return next(iter(sorted(named, key=_is_exercise, reverse=True)), None)


def _is_theirs(cell: Cell, record: Collection[str]) -> bool:
    return cell_notes(cell)[1] not in record and not source(cell).startswith(HEADING)


def _carry(cells: list[Cell], old: list[Cell], record: Collection[str]) -> list[Cell]:
    """Put the learner's `old` cells among the lesson's `cells`. Return those that have no place there."""

    def position(cell: Cell) -> int:
        return [id(one) for one in cells].index(id(cell))

    stubs = {id(_answer_to(stub, old)): stub for stub in cells if _is_exercise(stub)}
    unchanged = {source(cell): cell for cell in cells}
    above: Cell | None = None
    waiting: list[Cell] = []
    for cell in old:
        if (stub := stubs.get(id(cell))) and _is_theirs(cell, record):
            stub.update(source=cell["source"], outputs=[], execution_count=None)
            cells[position(stub) : position(stub)] = waiting
            above, waiting = stub, []
        elif source(cell) in unchanged or not _is_theirs(cell, record):
            above = stub or unchanged.get(source(cell))
        else:
            was_ours = cell_notes(cell)[0] in record
            copy = _quoted(cell) if was_ours else _copied(cell)
            if above and not waiting:
                cells.insert(position(above) + 1, copy)
                above = copy
            else:
                waiting.append(copy)
    return waiting


def carried(lesson: bytes, copies: Sequence[list[Cell]], record: Collection[str]) -> bytes:
    """The `lesson` with a learner's work in it. Their `copies` of it come oldest first.

    `record` has our notes on every cell that we gave them.
    """
    notebook = json.loads(lesson)
    cells = notebook["cells"]
    *older, newest = [copy for copy in copies if any(_is_theirs(cell, record) for cell in copy)] or [[]]
    rest = _carry(cells, newest, record)
    for cell in (cell for copy in older for cell in copy if _is_theirs(cell, record)):
        if not any(source(cell) in source(kept) for kept in cells + rest):
            rest.append(_quoted(cell))
    if rest:
        cells += [_markdown(HEADING), *rest]
    for number, cell in enumerate(cells):
        cell["id"] = cell.get("id") or short_hash(json.dumps([number, source(cell)]).encode())
    return lesson if notebook == json.loads(lesson) else json.dumps(notebook, indent=1).encode()
