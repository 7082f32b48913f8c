"""The steps of `nbgrader autograde` that put a student's work before the tests."""

from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor, OverwriteCells

from .latest import folder_of, work_in


class RestoreCells(NbGraderPreprocessor):
    """The first step of `nbgrader autograde`. It leaves no outputs, and none of the student's metadata."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        course, names = self.parent.parent.coursedir, resources["nbgrader"]
        assignment, student = names["assignment"], names["student"]
        released = folder_of(course, "release", ".", assignment) / f"{names['notebook']}.ipynb"
        work = work_in(folder_of(course, "submitted", student, assignment), released)
        if work.metadata.file != released.name:
            self.log.warning("For %s, marking %r", student, work.metadata.file)
        return work, resources


class AddHiddenTests(OverwriteCells):
    """nbgrader's step that fills in the hidden tests."""

    def report_change(self, name: str, attr: str, old: Any, new: Any) -> None:
        """Every hidden test differs from the student's copy, so there is nothing to warn of."""
