"""The files of a course: nbgrader's source notebooks, the marking guides, and the settings."""

import io
import textwrap
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ...support.threads import one_thread
from .sources import SETS, WEEKS, Cell, read_set

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
# In a function, a test's variables cannot replace a student's helpers of the same names.
HIDDEN = """{title} ({points} points)
### BEGIN HIDDEN TESTS
def _hidden_test():
{body}


_hidden_test()
### END HIDDEN TESTS"""


def _source(cell: Cell) -> str:
    if cell.kind != "test":
        return cell.source
    title, body = cell.source.split("\n", 1)
    return HIDDEN.format(title=title, points=cell.points, body=textwrap.indent(body, "    "))


def _notebook_cell(cell: Cell) -> nbformat.NotebookNode:
    graded, solution = cell.kind in ("test", "written"), cell.kind in ("answer", "written")
    role = {"schema_version": 3, "grade_id": cell.name, "task": False}
    role |= {"grade": graded, "solution": solution, "locked": not solution}
    if graded:
        role["points"] = cell.points
    new_cell = new_code_cell if cell.is_code else new_markdown_cell
    return new_cell(_source(cell), id=cell.name, metadata={"nbgrader": role})


def source_notebook(cells: Sequence[Cell]) -> str:
    """The teacher's notebook, from which `nbgrader generate_assignment` cuts the students' copy."""
    notebook = new_notebook(cells=[_notebook_cell(cell) for cell in cells], metadata={"kernelspec": KERNEL})
    return nbformat.writes(notebook) + "\n"


@one_thread()
def marking_guide(week: str, cells: Sequence[Cell]) -> str:
    """Each written part with its guide, and the numbers that the model solution gets from this seed.

    The hidden tests run too, so a course is never made whose own solutions fail.
    """
    parts = [
        f"# Marking guide for {week}",
        "Keep this from students. A point that quotes a result needs this seed's.",
    ]
    names: dict[str, Any] = {}
    for previous, cell in zip([cells[0], *cells], cells):
        if cell.is_code and cell.kind != "look":
            with redirect_stdout(io.StringIO()) as printed:
                exec(compile(_source(cell), cell.name, "exec"), names)  # only ever our own sets
            if printed.getvalue():
                parts += ["With this seed, the model solution prints:", f"```\n{printed.getvalue()}```"]
        elif cell.kind == "written":
            parts += [previous.source, f"### Guide ({cell.points} points)", cell.source]
        elif cell.source.startswith("## Problem"):
            parts.append(cell.source.splitlines()[0])
    return "\n\n".join(parts) + "\n"


def course_files(seed: str, exchange: Path) -> dict[str, str]:
    """The text of every file of a new course, by its path. A relative `exchange` is inside the course."""
    settings = (SETS / "nbgrader_config.txt").read_text("utf-8").replace("EXCHANGE", repr(str(exchange)))
    files = {"nbgrader_config.py": settings, "seed.txt": f"{seed}\n"}
    for week in WEEKS:
        cells = read_set(week, seed)
        files[f"source/{week}/{week}.ipynb"] = source_notebook(cells)
        files[f"guides/{week}.md"] = marking_guide(week, cells)
    return files
