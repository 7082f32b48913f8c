"""Upgrading a learner's folder: corrections arrive, and no work is lost."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from mooney_teach.cli import folder

NAME, BESIDE = "primers/sums.ipynb", "primers/sums.new.ipynb"


def release(number):
    cells = [new_markdown_cell(f"# Sums\nVersion {number}", id="a"), new_code_cell("x = 1\nx", id="b")]
    return nbformat.writes(new_notebook(cells=cells)).encode()


def start(place, number):
    return [outcome for _, outcome, _ in folder.refresh(place, {NAME: release(number)})]


def change(path, how):
    notebook = nbformat.read(path, 4)
    how(notebook)
    nbformat.write(notebook, path)
    return path.read_bytes()


def run_and_save(notebook):
    notebook.metadata.update(widgets={}, language_info={"name": "python", "version": "3.13"})
    for cell in notebook.cells:
        cell.metadata.update(editable=True, collapsed=False, trusted=True, jupyter={"source_hidden": False})
        cell.metadata.setdefault("tags", [])
        cell.metadata.setdefault("slideshow", {"slide_type": ""})
        if cell.cell_type == "code":
            cell.update(execution_count=7, outputs=[new_output("stream", text="1")])
    notebook.cells.append(new_code_cell())


def add_a_note(notebook):
    notebook.cells.append(new_markdown_cell("My note"))


def test_a_lesson_that_was_only_run_follows_each_release(tmp_path):
    assert start(tmp_path, 1) == ["copied"]
    for number in (2, 3):
        ran = change(tmp_path / NAME, run_and_save)
        assert start(tmp_path, number - 1) == [] and (tmp_path / NAME).read_bytes() == ran
        assert start(tmp_path, number) == ["updated"] and (tmp_path / NAME).read_bytes() == release(number)


@pytest.mark.parametrize(
    "edit",
    [
        lambda notebook: notebook.cells[1].metadata.update(jupyter={"source_hidden": True}),
        lambda notebook: notebook.cells[1].metadata.update(nbgrader={"points": 2}),
        lambda notebook: notebook.cells[1].metadata.update(editable=False),
        lambda notebook: notebook.cells[0].metadata.update({"jp-MarkdownHeadingCollapsed": True}),
        lambda notebook: notebook.metadata.update(rise={"theme": "sky"}),
        lambda notebook: notebook.cells.pop(),
        lambda notebook: notebook.cells.reverse(),
        lambda notebook: notebook.cells[0].metadata.update(slideshow={"slide_type": "skip"}),
        lambda notebook: notebook.cells[0].metadata.update(tags=["exam"]),
        lambda notebook: notebook.cells[0].update(attachments={"me.png": {"image/png": "AAAA"}}),
    ],
)
def test_an_edited_lesson_is_kept_and_the_new_one_comes_once(tmp_path, edit):
    start(tmp_path, 1)
    mine = change(tmp_path / NAME, edit)
    assert start(tmp_path, 1) == []
    assert start(tmp_path, 2) == ["edited"] and (tmp_path / BESIDE).read_bytes() == release(2)
    (tmp_path / BESIDE).unlink()
    assert start(tmp_path, 2) == [] and (tmp_path / NAME).read_bytes() == mine


def test_work_in_the_copy_beside_is_kept_too(tmp_path):
    start(tmp_path, 1)
    change(tmp_path / NAME, add_a_note)
    start(tmp_path, 2)
    mine = change(tmp_path / BESIDE, lambda notebook: notebook.cells.append(new_markdown_cell("Another")))
    assert start(tmp_path, 3) == ["carried"] and (tmp_path / BESIDE).read_bytes() == mine
    text = (tmp_path / "primers/sums.new-2.ipynb").read_text()
    assert text.count("My note") == text.count("Another") == 1


@pytest.mark.parametrize(
    "damage", [b"", release(1)[:99], b"\xff\x00", b"[]", b"{}", b'{"cells": [1]}', b'{"cells": [{}]}']
)
def test_a_damaged_lesson_is_kept_and_a_whole_one_comes_once(tmp_path, damage):
    start(tmp_path, 1)
    (tmp_path / NAME).write_bytes(damage)
    assert start(tmp_path, 1) == ["damaged"] and start(tmp_path, 1) == []
    assert (tmp_path / NAME).read_bytes() == damage and (tmp_path / BESIDE).read_bytes() == release(1)


def test_a_read_only_lesson_is_kept_and_a_deleted_one_comes_back(tmp_path, monkeypatch):
    start(tmp_path, 1)
    monkeypatch.setattr(folder.os, "access", lambda *_: False)  # root can write to anything
    assert start(tmp_path, 2) == ["read-only"] and (tmp_path / NAME).read_bytes() == release(1)
    (tmp_path / NAME).unlink()
    assert start(tmp_path, 2) == ["copied"]


@pytest.mark.parametrize("record", ["", "[]", json.dumps({NAME: 1})])
def test_a_damaged_record_loses_nothing(tmp_path, record):
    start(tmp_path, 1)
    (tmp_path / folder.RECORD).write_text(record)
    assert start(tmp_path, 2) == ["carried"] and start(tmp_path, 2) == []


def test_a_full_disk_keeps_the_old_lesson_and_the_next_start_tries_again(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    start(tmp_path, 1)
    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr("os.fsync", full)
        start(tmp_path, 2)
    assert (tmp_path / NAME).read_bytes() == release(1) and start(tmp_path, 2) == ["updated"]
