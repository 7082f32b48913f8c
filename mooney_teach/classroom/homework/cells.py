"""Putting a student's cells back into the notebook that was released, and saying what a marker should check.

nbgrader's own `add_missing_cells` restores only cells with points, and fails if the cell before one is gone.
"""

import copy
import re
from collections import defaultdict
from itertools import pairwise

from nbformat import NotebookNode, v4
from nbgrader.utils import is_grade, is_locked, is_solution

Name = str | None


def name_of(cell: NotebookNode) -> Name:
    """Some editors drop a cell's metadata and some change its id, so either will do."""
    return cell.metadata.get("nbgrader", {}).get("grade_id") or cell.get("id")


def words_of(cell: NotebookNode) -> str:
    """A cell's text, whatever an editor did to its spaces and line ends."""
    return " ".join(cell.source.split())


def _is_written(cell: NotebookNode) -> bool:
    return cell.cell_type == "markdown" and is_solution(cell)


def _functions(cell: NotebookNode) -> set[str]:
    return set(re.findall(r"^def (\w+)", cell.source, re.MULTILINE)) if cell.cell_type == "code" else set()


def _plain_copy(cell: NotebookNode) -> NotebookNode:
    if cell.cell_type == "code":
        return v4.new_code_cell(cell.source)
    return v4.new_markdown_cell(cell.source, attachments=cell.get("attachments", {}))


def sort_cells(
    submitted: NotebookNode, released: NotebookNode
) -> tuple[dict[Name, list[NotebookNode]], dict[Name, list[NotebookNode]]]:
    """A student's own cells: the answers to each released cell, and the other cells that follow each."""
    ours = {name_of(cell): cell for cell in released.cells}
    following = dict(pairwise([None, *ours]))
    answers: dict[Name, list[NotebookNode]] = defaultdict(list)
    added: dict[Name, list[NotebookNode]] = defaultdict(list)
    place = None
    for cell in submitted.cells:
        name = name_of(cell) if name_of(cell) in ours else None
        unchanged = [other for other in ours if words_of(ours[other]) == words_of(cell)]
        if unchanged and not cell.get("attachments"):  # one of ours, or a spare copy of one
            place = name or (unchanged[0] if len(unchanged) == 1 else place)
        elif not words_of(cell):
            continue
        elif name and not is_locked(ours[name]):
            answers[place := name].append(cell)
        elif name and cell.cell_type == "code":  # a test or a given cell, which is restored
            place = name
        else:
            place = name or place
            beside = [one for one in (place, following.get(place)) if one and _is_written(ours[one])]
            (answers[beside[0]] if beside and cell.cell_type != "code" else added[place]).append(cell)
    return answers, added


def _doubts(cells: list[NotebookNode], released: NotebookNode) -> list[str]:
    """What a program cannot judge about some restored cells."""
    doubts, names = [], [name_of(cell) for cell in cells]
    for stub, after in pairwise(released.cells):
        for function in sorted(_functions(stub)) if is_solution(stub) else []:
            places = [number for number, cell in enumerate(cells) if function in _functions(cell)]
            if sum(len(re.findall(rf"(?m)^def {function}\b", cells[at].source)) for at in places) > 1:
                doubts.append(f"{function} is defined more than once")
            elif places and name_of(after) in names[: places[0]]:
                doubts.append(f"{function} is defined below the cells that use it")
    for number, cell in enumerate(cells):
        is_by_written_part = any(map(_is_written, cells[max(number - 1, 0) : number + 2]))
        is_prose = cell.cell_type != "code" or is_by_written_part and not _functions(cell)
        if is_prose and name_of(cell) not in map(name_of, released.cells):
            doubts.append("there is writing outside the answer cells")
    return list(dict.fromkeys(doubts))


def restore_cells(submitted: NotebookNode, released: NotebookNode) -> NotebookNode:
    """`released`, filled with the student's answers. A cell that they added follows the one that it did.

    Its `metadata.doubts` lists what a marker should check.
    """
    answers, added = sort_cells(submitted, released)
    theirs = [cell for cells in (*answers.values(), *added.values()) for cell in cells]
    defined = set().union(*map(_functions, theirs))
    restored = copy.deepcopy(released)
    cells = [*map(_plain_copy, added[None])]
    for cell in restored.cells:
        if parts := answers[name_of(cell)]:
            cell.source = "\n\n".join(dict.fromkeys(part.source for part in parts))
            pictures = dict(item for part in parts for item in part.get("attachments", {}).items())
            if pictures and cell.cell_type == "markdown":
                cell.attachments = pictures
        # An untouched stub stays out, if it would replace an answer that was written in another cell.
        if parts or is_locked(cell) or is_grade(cell) or not _functions(cell) & defined:
            cells.append(cell)
        cells += map(_plain_copy, added[name_of(cell)])
    restored.cells, restored.metadata.doubts = cells, _doubts(cells, released)
    return restored


def tell_the_marker(restored: NotebookNode) -> None:
    """Put a notebook's doubts under its first written part. nbgrader then waits for a person to mark that."""
    written = [cell for cell in restored.cells if _is_written(cell)]
    if written and restored.metadata.doubts:
        written[0].source += f"\n\n**For the marker to check:** {'; '.join(restored.metadata.doubts)}."
