"""The table that opens a student's feedback. nbgrader's own list calls every line "Test cell"."""

import re
from typing import Any

from nbformat import NotebookNode, v4
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import is_grade, is_locked, is_solution

HIDE_LIST = "#toc li:not(.late-penalty) { display: none } .rendered_html td { text-align: left !important }"


class ListMarks(NbGraderPreprocessor):
    """Lists each part's points, under its problem's title."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        rows = ["| Part | Points |", "|---|---|"]
        for cell in nb.cells:
            title = cell.source.partition("\n")[0].lstrip("# ")
            if is_grade(cell):
                role = cell.metadata.nbgrader
                name = "Written part" if is_solution(cell) else re.sub(r" \(\d+ points\)$", "", title)
                rows.append(f"| [{name}](#{role.grade_id}) | {role.score:g} of {role.points:g} |")
            elif is_locked(cell) and cell.source.startswith("## Problem"):
                rows.append(f"| **{title}** | |")
        nb.cells.insert(0, v4.new_markdown_cell("\n".join(rows)))
        resources["inlining"]["css"].append(HIDE_LIST)
        return nb, resources
