"""Folders from the releases, as learners leave them, and what the update makes of their work."""

import json
import os
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from mooney_teach import cli
from mooney_teach.cli import folder, lessons
from mooney_teach.cli.carrying import HEADING
from tests.course import cells

NAME, BESIDE = "03_fast_marching.ipynb", "03_fast_marching.new.ipynb"
CLIMB = "def climb(slope, seed, extra=None):\n    # my way\n    return from_seed(slope, seed)"
HELPER = """SCALES = []
SCALES.append(1)
def from_seed(slope, seed):
    total = np.cumsum(slope) * SCALES[0]
    return total - total[seed]"""
DROPPED = "def depth_from_image(image, peaks):\n    return '```mine'"
ADDED = [
    "print('my sum is', 6 * 7)",
    "demos.gone()",
    "%time total = 0",
    "def broken(:",
    "SCALES = [50]",
    "def climb(slope, seed):\n    return 'scratch'",
]


def new_lesson(version=1):
    """`climb` stays, and `depth_from_image` is gone."""
    exercise = {"tags": ["exercise"]}
    cells = [
        new_markdown_cell(f"# Version {version}"),
        new_code_cell("import numpy as np\n\ncheck = lambda answer: None\nrise = np.array([1, 2, 3])"),
        new_code_cell("def climb(slope, seed):\n    return ...\n\n\ncheck(climb)", metadata=exercise),
        new_markdown_cell("The end"),
        new_code_cell("print('climbed', climb(rise, 0))"),
    ]
    return nbformat.writes(new_notebook(cells=cells)).encode()


def update(place, version=1):
    return [outcome for _, outcome, _ in folder.refresh(place, {NAME: new_lesson(version)})]


def at(notebook, start):
    return next(at for at, cell in enumerate(notebook.cells) if cell.source.startswith(start))


@pytest.fixture(params=["0.1.0", "0.2.0", "0.3.0"])
def released(request, tmp_path):
    """One lesson as that release left it, less its outputs."""
    files = json.loads((Path(__file__).parent / f"data/folder_{request.param}.json").read_bytes())
    for name, content in files.items():
        (tmp_path / name).write_text(json.dumps(content))
    return tmp_path


@pytest.fixture
def edited(released):
    notebook = nbformat.read(released / NAME, 4)
    cells, climb = notebook.cells, at(notebook, "def climb")
    cells[0].source += "\n\nMy remark on the title"
    next(cell for cell in cells if cell.cell_type == "code").source += "\nmy_tweak = 1"
    cells[at(notebook, "def depth_from_image")].source = f"{DROPPED}\n\n\ncheck(depth_from_image)"
    cells[climb].source = f"{CLIMB}\n\n\ncheck(climb)"
    note = new_markdown_cell("My note", attachments={"me.png": {"image/png": "AAAA"}})
    cells[climb : climb + 1] = new_code_cell(HELPER), cells[climb], note
    cells += map(new_code_cell, ADDED)
    nbformat.write(notebook, released / NAME)
    return released


def test_a_released_lesson_that_was_not_edited_is_replaced(released):
    """This also pins the recipe for fingerprints, on which every learner's record depends."""
    assert update(released) == ["updated"]


def test_a_cell_that_was_only_hidden_keeps_its_file(released):
    notebook = nbformat.read(released / NAME, 4)
    notebook.cells[3].metadata.jupyter = {"source_hidden": True}
    nbformat.write(notebook, released / NAME)
    assert update(released) == ["edited"] and nbformat.read(released / NAME, 4) == notebook


def test_answers_and_cells_are_carried_and_the_lesson_still_runs(edited):
    before = (edited / NAME).read_bytes()
    assert update(edited) == ["carried"] and (edited / NAME).read_bytes() == before
    assert update(edited) == []

    notebook = nbformat.read(edited / BESIDE, 4)
    nbformat.validate(notebook)
    answer = at(notebook, CLIMB)
    assert notebook.cells[answer].source == f"{CLIMB}\n\n\ncheck(climb)"
    assert notebook.cells[answer - 1].source == HELPER and notebook.cells[answer + 1].attachments
    text = "\n".join(cell.source for cell in notebook.cells)
    places = [text.index(part) for part in ("My remark", "my_tweak", HELPER, CLIMB, DROPPED, *ADDED)]
    assert places == sorted(places)
    assert [cell.source for cell in notebook.cells[-len(ADDED) :]] == ADDED

    NotebookClient(notebook, timeout=300).execute()
    printed = "".join(output.get("text", "") for cell in notebook.cells for output in cell.get("outputs", []))
    assert "climbed [0 2 5]" in printed and "my sum is 42" in printed


@pytest.mark.parametrize(
    "answer", ["def climb(slope, seed:\n    return 1", "def clmb(slope, seed):\n    return 1\ncheck(climb)"]
)
def test_an_answer_with_a_typo_takes_the_stubs_place_all_the_same(released, answer):
    notebook = nbformat.read(released / NAME, 4)
    notebook.cells[at(notebook, "def climb")].source = answer
    nbformat.write(notebook, released / NAME)
    update(released)
    assert [cell.source for cell in cells(released / BESIDE, "exercise")] == [answer]


@pytest.mark.parametrize("version", [1, 2])
def test_work_is_carried_from_a_new_copy_that_was_never_renamed(edited, version):
    update(edited)
    (edited / NAME).unlink()
    before = (edited / BESIDE).read_bytes()
    assert update(edited, version) == ["gathered"] and update(edited, version) == []
    assert cells(edited / NAME, "exercise")[0].source.startswith(CLIMB)
    assert (edited / BESIDE).read_bytes() == before


def test_a_start_that_was_cut_short_leaves_one_whole_copy(edited, monkeypatch):
    def sync(file):
        assert all(path.stat().st_size for path in edited.glob("*.ipynb"))  # as a kill would find them
        if (edited / BESIDE).exists():
            raise PermissionError(13, "The record cannot be written")

    monkeypatch.setattr("os.fsync", sync)
    for _ in range(3):
        with pytest.raises(PermissionError):
            update(edited)
    assert sorted(path.name for path in edited.glob("*.ipynb")) == [NAME, BESIDE]


def test_the_next_version_takes_the_newest_answer_and_repeats_nothing(edited):
    update(edited)
    os.utime(edited / NAME, (0, 0))
    (edited / BESIDE).write_text((edited / BESIDE).read_text().replace("# my way", "# a better way"))
    assert update(edited, 2) == ["carried"]
    notebook = nbformat.read(edited / "03_fast_marching.new-2.ipynb", 4)
    assert "a better way" in notebook.cells[at(notebook, "def climb")].source
    text = "\n".join(cell.source for cell in notebook.cells)
    parts = "# Version", HEADING, "# my way", HELPER, "My note", "my_tweak", *ADDED
    assert {part: text.count(part) for part in parts} == dict.fromkeys(parts, 1)


def test_the_command_says_so_and_todays_lesson_loses_nothing(edited, capsys, monkeypatch):
    today = nbformat.reads(folder.bundled_lessons()[NAME].decode(), 4)
    today.cells.append(new_markdown_cell("A correction"))
    monkeypatch.setattr(lessons, "bundled_lessons", lambda: {NAME: nbformat.writes(today).encode()})
    cli.main([str(edited), "--no-launch"])
    said = f"Left your {NAME} untouched. Your answers and cells are in the new lesson, {BESIDE}"
    assert said in capsys.readouterr().out
    text = "\n".join(cell.source for cell in nbformat.read(edited / BESIDE, 4).cells)
    assert all(part in text for part in (CLIMB, HELPER, DROPPED, "My note", *ADDED))
