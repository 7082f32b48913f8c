"""Choosing which of a student's notebooks to mark, when they handed in several or renamed one."""

import re
import shutil
import zipfile
from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode, v4
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import ExtractorPlugin
from nbgrader.utils import rmtree

from .cells import name_of, restore_cells, sort_cells, tell_the_marker, words_of

TOGETHER = 60  # seconds. Files this near in age were copied in one go, so their order says nothing.


def folder_of(course: CourseDirectory, step: str, student: str, assignment: str) -> Path:
    """A student's folder at one step: "release", "submitted", "autograded" or "feedback"."""
    return Path(course.format_path(getattr(course, f"{step}_directory"), student, assignment))


def read(path: Path) -> NotebookNode:
    """A notebook, which has no cells if its file is damaged or missing."""
    try:
        return nbformat.read(path, as_version=4)
    except Exception:  # a damaged file raises all sorts
        return v4.new_notebook()


def _set_of(path: Path, released: Path) -> Path | None:
    """The released notebook, of any week, that this is a copy of. Scratch work is a copy of none."""

    def marks(path: Path) -> set[str | None]:
        return {mark for cell in read(path).cells for mark in (name_of(cell), words_of(cell)) if mark}

    theirs = marks(path)
    shared = {one: len(theirs & marks(one)) for one in [released, *released.parents[1].glob("*/*.ipynb")]}
    likeliest = max(shared, key=lambda one: shared[one])
    return likeliest if shared[likeliest] else None


def _answers(path: Path, released: Path) -> dict[str, list[str]]:
    """What a student wrote, by the released cell that it answers, and then all that they "added"."""
    answers, added = sort_cells(read(path), read(released))
    parts = answers | {"added": [cell for cells in added.values() for cell in cells]}
    return {str(name): [*map(words_of, cells)] for name, cells in parts.items() if cells}


def latest(times: Mapping[Path, float], released: Path) -> tuple[Path, list[str]]:
    """The newest copy of `released` with any work in it, and the reasons to doubt that choice."""
    sets = {path: _set_of(path, released) for path in times}
    doubts = [
        f"{path.name} is a copy of {of.name}" for path, of in sets.items() if of not in (None, released)
    ]
    copies = {path: _answers(path, released) for path in times if sets[path] == released}
    worked = [path for path in copies if copies[path]] or list(copies)
    if not worked:
        return max(times, key=lambda path: times[path]), doubts or [f"no file is a copy of {released.name}"]

    def order(path: Path) -> tuple[list[int], float, int]:
        """Of files as new, "week1 (2)" follows "week1"."""
        ending = path.stem.rpartition(released.stem)[2]
        return [int(number) for number in re.findall(r"\d+", ending)], times[path], -len(ending)

    newest = max(times[path] for path in worked)
    chosen = max((path for path in worked if times[path] > newest - TOGETHER), key=order)
    for path in times.keys() - {chosen}:
        if times[path] > newest - TOGETHER and not read(path).cells:
            doubts.append(f"{path.name} could not be read")
        elif path in worked and times[path] > newest - TOGETHER and copies[path] != copies[chosen]:
            doubts.append(f"{chosen.name} was marked, and {path.name} is about as new")
        elif path in worked and copies[path].keys() - copies[chosen].keys() - {"added"}:
            doubts.append(f"{chosen.name} was marked, and leaves out an answer that {path.name} has")
    return chosen, sorted(doubts)


def _latest_in(folder: Path, released: Path) -> tuple[Path, list[str]]:
    return latest({path: path.stat().st_mtime for path in folder.glob("[!.]*.ipynb")}, released)


def work_in(folder: Path, released: Path) -> NotebookNode:
    """The notebook to mark, from a student's folder. Its metadata has the chosen `file`, and any `doubts`."""
    chosen, doubts = _latest_in(folder, released)
    submitted = nbformat.read(chosen, as_version=4)
    work = restore_cells(submitted, v4.upgrade(read(released)))
    doubts = submitted.metadata.get("doubts") or doubts  # `zip_collect` saw the other files
    work.metadata.update(file=chosen.name, doubts=[*map(str, doubts), *work.metadata.doubts])
    tell_the_marker(work)
    return work


def give_its_name_back(notebooks: list[str], **_: Any) -> None:
    """Run before `nbgrader autograde`, which skips "week1 - Copy.ipynb" unless "week1.ipynb" is there too."""
    folder = Path(notebooks[0]).parent  # COURSE/submitted/STUDENT/week1
    for released in (folder.parents[2] / "release" / folder.name).glob("*.ipynb"):
        if not (folder / released.name).exists():
            notebooks.append(str(shutil.copy2(_latest_in(folder, released)[0], folder / released.name)))


class LatestExtractor(ExtractorPlugin):
    """Unpacks for `nbgrader zip_collect`, which would stop at a student's second file. The archive stays."""

    def extract(self, archive_path: str, extracted_path: str) -> None:
        super().extract(archive_path, extracted_path)
        course, extracted = self.parent.coursedir, Path(extracted_path)
        release = folder_of(course, "release", ".", course.assignment_id)
        handed_in: dict[tuple[str, str], dict[Path, float]] = defaultdict(dict)
        times = _times(Path(archive_path))
        skipped = []
        for path in sorted(path for path in extracted.rglob("*") if path.is_file()):
            name, found = path.relative_to(extracted), self.parent.collector_plugin_inst.collect(str(path))
            if any(part.startswith(".") for part in name.parts):  # left by macOS, or a Jupyter checkpoint
                path.unlink()
            elif not found or not (release / f"{found['file_id']}.ipynb").exists():
                skipped.append(name.as_posix())
            elif path.suffix == ".ipynb":
                handed_in[found["student_id"], found["file_id"]][path] = times.get(name, 0)
        if skipped and self.parent.strict:  # nbgrader itself would only warn
            rmtree(extracted_path)
            self.parent.fail("Nothing was collected. Rename or remove %s, and run again.", skipped)
        for (student, notebook), versions in handed_in.items():
            released = release / f"{notebook}.ipynb"
            chosen, doubts = latest(versions, released)
            for path in set(versions) - {chosen}:
                names = [one.relative_to(extracted).as_posix() for one in (chosen, path)]
                self.log.warning("For %s, took %r and left %r", student, *names)
                path.unlink()
            if doubts and (work := read(chosen)).cells:
                work.metadata.doubts = doubts
                chosen.unlink()  # it may be read-only
                nbformat.write(work, chosen)
            self._forget_earlier_attempt(student, chosen, released.name)

    def _forget_earlier_attempt(self, student: str, chosen: Path, name: str) -> None:
        """nbgrader passes over a student who has been marked, so clear the way for a second attempt."""
        course = self.parent.coursedir
        earlier = folder_of(course, "submitted", student, course.assignment_id) / name
        if earlier.exists() and earlier.read_bytes() != chosen.read_bytes():
            for step in "autograded", "feedback":
                if (folder := folder_of(course, step, student, course.assignment_id)).exists():
                    rmtree(str(folder))


def _times(archive: Path) -> dict[Path, float]:
    """When each file was saved, by its place once unpacked. Unpacking forgets that."""
    times = {}
    for path in archive.rglob("*"):
        name = path.relative_to(archive)
        times[name] = path.stat().st_mtime
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as packed:
                for member in packed.infolist():
                    times[name.with_suffix("") / member.filename] = datetime(*member.date_time).timestamp()
    return times
