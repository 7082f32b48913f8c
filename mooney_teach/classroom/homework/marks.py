"""The CSV of marks. nbgrader's own writes names unquoted, so a comma shifts a row and "=1+1" is a formula."""

import re
from typing import Any

from nbformat import NotebookNode
from nbgrader.api import Assignment, Gradebook, MissingEntry, Student, SubmittedAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import ExportPlugin
from nbgrader.utils import is_locked

from ...support.saving import replace_file
from ...support.tables import csv_bytes
from .latest import folder_of, read, work_in

COLUMNS = ["assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"]
COLUMNS += ["raw_score", "late_submission_penalty", "score", "max_score", "status", "reason"]
NOT_RUN = "the notebook has not been run, or could not be"
# These start with a letter, and a spreadsheet still reads them as truth values or dates.
NOT_TEXT = re.compile(r"true|false|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d[\d\W]*", re.I)


def as_text(name: str | None) -> str:
    """A name, after an apostrophe if a spreadsheet might take it for a formula, a number or a date."""
    if not name:
        return ""
    if re.search(r"[;\t\r\n]", name):  # where these separate columns, quotes do not protect what follows
        raise ValueError(f"{name!r} holds a semicolon, a tab or a line break")
    return name if name[0].isalpha() and not NOT_TEXT.fullmatch(name) else f"'{name}"


def _own_cells(notebook: NotebookNode) -> list[str]:
    return [cell.source for cell in notebook.cells if not is_locked(cell)]


def _still_to_do(course: CourseDirectory, marks: SubmittedAssignment) -> list[str]:
    """The reasons why a mark is not final."""
    student, assignment, reasons = marks.student.id, marks.name, []
    submitted, marked = (folder_of(course, step, student, assignment) for step in ("submitted", "autograded"))
    for notebook in marks.notebooks:
        name = f"{notebook.name}.ipynb"
        try:
            work = work_in(submitted, folder_of(course, "release", ".", assignment) / name)
        except ValueError:
            return [NOT_RUN]
        if _own_cells(work) != _own_cells(read(marked / name)):
            return [f"this is the mark of other work: run nbgrader autograde {assignment} --force for them"]
        if notebook.needs_manual_grade or all(grade.manual_score is None for grade in notebook.grades):
            reasons += work.metadata.doubts
    return reasons or (["a part needs a person's mark"] if marks.needs_manual_grade else [])


def _row(
    course: CourseDirectory, gradebook: Gradebook, assignment: Assignment, student: Student
) -> dict[str, Any]:
    row: dict[str, Any] = {
        key: as_text(getattr(student, key)) for key in ("last_name", "first_name", "email")
    }
    row |= {"student_id": as_text(student.id), "assignment": as_text(assignment.name)}
    row |= {"duedate": assignment.duedate, "max_score": assignment.max_score}
    try:
        work = gradebook.find_submission(assignment.name, student.id)
    except MissingEntry:
        row |= {"raw_score": 0.0, "late_submission_penalty": 0.0, "score": 0.0, "status": "missing"}
        handed_in = folder_of(course, "submitted", student.id, assignment.name).exists()
        return row | {"status": "needs marking", "reason": NOT_RUN} if handed_in else row
    reasons = _still_to_do(course, work)
    return row | {
        "timestamp": work.timestamp,
        "raw_score": work.score,
        "late_submission_penalty": work.late_submission_penalty,
        "score": max(0.0, work.score - work.late_submission_penalty),
        "status": "needs marking" if reasons else "marked",
        "reason": re.sub(r"[;\t\r\n]", " ", ". ".join(reasons)),  # it may hold a file's name
    }


class SpreadsheetExport(ExportPlugin):
    """What `nbgrader export` runs: nbgrader's usual columns, and whether each mark is final."""

    def export(self, gradebook: Gradebook) -> None:
        assignments, students = set(map(str, self.assignment)), set(map(str, self.student))
        try:
            rows = [
                dict.fromkeys(COLUMNS) | _row(self.parent.coursedir, gradebook, assignment, student)
                for assignment in gradebook.assignments
                if not assignments or assignment.name in assignments
                for student in gradebook.students
                if not students or student.id in students
            ]
        except ValueError as error:
            raise SystemExit(
                f"No marks were written: {error}. Correct it with `nbgrader db student`."
            ) from None
        path = self.to or "grades.csv"
        replace_file(path, csv_bytes(rows))
        self.log.info("Exported marks to %s", path)
