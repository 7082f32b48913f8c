"""Which work is marked, and when a person must look, for notebooks as students hand them in."""

import copy
import os

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell

pytest.importorskip("nbgrader")
from mooney_teach.classroom.homework.cells import restore_cells
from mooney_teach.classroom.homework.latest import work_in

STUB = "def {}(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
ANSWER = "def double(x):\n    return 2 * x"


def released(function="double"):
    def cell(make, name, source, **role):
        role = {"grade_id": f"{function}_{name}", "locked": "solution" not in role} | role
        return make(source, id=role["grade_id"], metadata={"nbgrader": role})

    return new_notebook(
        cells=[
            new_markdown_cell(
                "The same rules every week.", id="rules", metadata={"nbgrader": {"locked": True}}
            ),
            cell(new_markdown_cell, "question", f"Write {function}."),
            cell(new_code_cell, "answer", STUB.format(function), solution=True),
            cell(new_code_cell, "test", f"# Hidden test of {function}", grade=True),
            cell(new_markdown_cell, "prompt", f"Why does {function} work?"),
            cell(new_markdown_cell, "written", "YOUR ANSWER HERE", solution=True, grade=True),
        ]
    )


def handed_in(edits=(), inserts=(), bare=False, function="double"):
    """The released notebook, with sources replaced and cells put in, by position."""
    notebook = released(function)
    for number, source in dict(edits).items():
        notebook.cells[number].source = source
    for number, cell in sorted(dict(inserts).items(), reverse=True):
        notebook.cells.insert(number, cell)
    for number, cell in enumerate(notebook.cells if bare else []):
        cell.update(metadata={}, id=f"new{number}")
    return notebook


def written(notebook):
    return next(cell for cell in notebook.cells if cell.id == "double_written")


def what_runs(notebook):
    names = {}
    for cell in notebook.cells[: [cell.id for cell in notebook.cells].index("double_test")]:
        exec(cell.source if cell.cell_type == "code" else "", names)
    return names["double"]


@pytest.mark.parametrize("bare", [False, True], ids=["as saved", "with no ids or metadata"])
class TestCells:
    @pytest.mark.parametrize(
        "work",
        [
            {"edits": {5: "Because."}},
            {"inserts": {5: new_markdown_cell("Because.")}},
            {"inserts": {6: new_raw_cell("Because.")}},
        ],
    )
    def test_a_written_answer_is_found_in_above_or_below_its_cell(self, work, bare):
        restored = restore_cells(handed_in(**work, bare=bare), released())
        assert written(restored).source == "Because." and not restored.metadata.doubts

    @pytest.mark.parametrize(
        "work",
        [
            {"edits": {4: "Why does double work? Because."}},
            {"inserts": {3: new_markdown_cell("Because.")}},
            {"inserts": {0: new_markdown_cell("Because.")}},
            {"inserts": {5: new_code_cell("# Because.")}},
        ],
    )
    def test_writing_anywhere_else_waits_for_a_person(self, work, bare):
        restored = restore_cells(handed_in(**work, bare=bare), released())
        assert any("Because." in cell.source for cell in restored.cells)
        assert restored.metadata.doubts or "Because." in written(restored).source

    @pytest.mark.parametrize(
        "work",
        [
            {"edits": {2: ANSWER}},
            {"edits": {2: ANSWER}, "inserts": {3: released().cells[2]}},
            {"edits": {2: ANSWER}, "inserts": {3: new_code_cell(STUB.format("double"))}},
            {"inserts": {2: new_code_cell(ANSWER)}},
        ],
    )
    def test_a_stub_never_replaces_the_answer(self, work, bare):
        restored = restore_cells(handed_in(**copy.deepcopy(work), bare=bare), released())
        assert what_runs(restored)(4) == 8
        assert not restored.metadata.doubts and written(restored).source == "YOUR ANSWER HERE"

    @pytest.mark.parametrize(
        ("work", "doubt"),
        [
            ({"edits": {2: ANSWER}, "inserts": {3: new_code_cell("def double(x): 0")}}, "more than once"),
            ({"inserts": {4: new_code_cell(ANSWER)}}, "below the cells that use it"),
        ],
    )
    def test_an_answer_in_doubt_waits_for_a_person(self, work, doubt, bare):
        assert restore_cells(handed_in(**work, bare=bare), released()).metadata.doubts == [
            f"double is defined {doubt}"
        ]


def test_a_written_answer_is_kept_whole():
    photo = {"page.png": {"image/png": "AAAA"}}
    work = handed_in({5: "First,"}, {6: new_markdown_cell("then this.", attachments=photo)})
    cell = written(restore_cells(work, released()))
    assert (cell.source, cell.attachments) == ("First,\n\nthen this.", photo)


RIGHT, DRAFT = handed_in({2: ANSWER}), handed_in({2: "def double(x):\n    return x"})
NEXT_WEEK = handed_in({2: "def halve(x):\n    return x / 2"}, function="halve")


@pytest.mark.parametrize(
    ("files", "chosen", "doubt"),
    [
        ({"week1": (DRAFT, 0), "week1 final": (RIGHT, 900)}, "week1 final", None),
        ({"week1": (RIGHT, 0), "week1 (2)": (released(), 900)}, "week1", None),
        ({"week1": (RIGHT, 0), "week1 (2)": (RIGHT, 5)}, "week1 (2)", None),
        ({"week1": (RIGHT, 0), "Untitled": (new_notebook(cells=[new_code_cell("1")]), 9)}, "week1", None),
        ({"week1": (RIGHT, 20), "week1_draft": (DRAFT, 0)}, "week1", "week1_draft.ipynb is about as new"),
        ({"week1": (DRAFT, 9), "week1 (2)": (RIGHT, 0)}, "week1 (2)", "week1.ipynb is about as new"),
        ({"week1": (RIGHT, 0), "week1 (2)": (NEXT_WEEK, 900)}, "week1", "is a copy of week2.ipynb"),
        ({"week1": (NEXT_WEEK, 0)}, "week1", "is a copy of week2.ipynb"),
        ({"week1": (RIGHT, 0), "late": (handed_in({5: "Because."}), 900)}, "late", "leaves out an answer"),
        ({"week1": (RIGHT, 0), "week1 (2)": ("{cut short", 900)}, "week1", "could not be read"),
    ],
)
def test_the_right_file_is_marked_or_the_doubt_is_named(tmp_path, files, chosen, doubt):
    for week, function in ("week1", "double"), ("week2", "halve"):
        (tmp_path / "release" / week).mkdir(parents=True)
        nbformat.write(released(function), tmp_path / f"release/{week}/{week}.ipynb")
    for name, (notebook, seconds) in files.items():
        path = tmp_path / f"{name}.ipynb"
        path.write_text(notebook if isinstance(notebook, str) else nbformat.writes(notebook))
        os.utime(path, (10**9 + seconds,) * 2)
    work = work_in(tmp_path, tmp_path / "release/week1/week1.ipynb")
    assert work.metadata.file == f"{chosen}.ipynb"
    assert doubt in written(work).source if doubt else written(work).source == "YOUR ANSWER HERE"
