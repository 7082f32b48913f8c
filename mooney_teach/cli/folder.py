"""The learner's folder of lessons: finding it, and bringing it up to date without losing their work.

A hidden record in the folder holds, for each lesson, notes on every version that was put there.
A file that matches them holds nothing of the learner's, so it may be replaced.
"""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from ..support.saving import replace_file, write_new_file
from .carrying import carried
from .fingerprints import fingerprint, notes_on, settings_note, short_hash, written_cells

PACKAGE = Path(__file__).resolve().parents[1]
PATTERNS = (
    "[0-9][0-9]_*.ipynb",
    "bibliography.ipynb",
    "lecture.ipynb",
    "primers/[!.]*.ipynb",
    "projects/[!.]*.ipynb",
)
RECORD = ".mooney-teach.json"
# Release 0.1.0 wrote no record, and 0.2.0 only fingerprints. tools/record_releases.py writes what they lack.
RELEASED: dict[str, list[str]] = json.loads(Path(__file__).with_name("released.json").read_bytes())


def is_checkout(folder: Path) -> bool:
    """Whether this is the root of the course's source, whose notebooks/ is opened but never written to."""
    return all(os.path.exists(folder / name) for name in ("pyproject.toml", "mooney_teach", "notebooks"))


def enclosing_lessons(place: Path) -> Path | None:
    """The lessons of the nearest lesson folder or checkout that holds `place`, if there is one."""
    for folder in (place, *place.parents):
        lessons = sum(os.path.exists(folder / name) for name in RELEASED)
        if os.path.exists(folder / RECORD) or lessons > 5:  # not one stray download
            return folder
        if is_checkout(folder):
            return folder / "notebooks"
    return None


def default_folder() -> Path:
    """Where the lessons are when no folder is named."""
    installed_from = PACKAGE.parent / "notebooks" if is_checkout(PACKAGE.parent) else None
    return enclosing_lessons(Path.cwd()) or installed_from or Path.cwd() / "mooney-lessons"


def bundled_lessons() -> dict[str, bytes]:
    """This version's notebooks, by their paths within a lesson folder."""
    source = PACKAGE / "lessons" if (PACKAGE / "lessons").exists() else PACKAGE.parent / "notebooks"
    paths = [path for pattern in PATTERNS for path in sorted(source.glob(pattern))]
    return {path.relative_to(source).as_posix(): path.read_bytes() for path in paths}


def _read_record(folder: Path) -> dict[str, list[str]]:
    """Without a readable record, every lesson that we do not recognise counts as edited, which is safe."""
    try:
        return {name: list(seen) for name, seen in json.loads((folder / RECORD).read_bytes()).items()}
    except (FileNotFoundError, ValueError, TypeError, AttributeError):
        return {}


def copies_of(lesson: Path) -> list[Path]:
    """A lesson's file and the newer versions that were put beside it, with the one saved last at the end."""
    paths = [lesson, *lesson.parent.glob(f"{lesson.stem}.new*.ipynb")]
    return sorted(filter(Path.is_file, paths), key=lambda path: path.stat().st_mtime)


def _bring_up_to_date(
    target: Path, lesson: bytes, notes: list[str], given: set[str]
) -> tuple[str, Path | None]:
    """What was done for one lesson, and the file that was written, if any. `notes` may gain one."""
    version, saved = notes[0], target.read_bytes() if target.exists() else None
    if saved is not None and fingerprint(saved) is None:
        notes.append(f"{version} for {short_hash(saved)}")  # one spare copy for each accident
        return "damaged", None if notes[-1] in given else _put_beside(target, lesson)
    if saved is not None and fingerprint(saved) == version:
        return "current", None
    is_ours = saved is None or fingerprint(saved) in given and settings_note(saved) in given
    is_free = saved is None or is_ours and os.access(target, os.W_OK)
    if version in given and not is_free:
        return "kept", None

    copies = [written_cells(copy) for copy in map(Path.read_bytes, copies_of(target)) if fingerprint(copy)]
    merged = carried(lesson, copies, given)
    if not is_free:
        outcome = "carried" if merged != lesson else "read-only" if is_ours else "edited"
        return outcome, _put_beside(target, merged)
    target.parent.mkdir(exist_ok=True)
    replace_file(target, merged)
    return "gathered" if merged != lesson else "copied" if saved is None else "updated", target


def _put_beside(target: Path, lesson: bytes) -> Path:
    """An earlier start may have been cut short after it did this, so its file is used if it is there."""
    same = [path for path in copies_of(target) if fingerprint(path.read_bytes()) == fingerprint(lesson)]
    beside = [path for path in same if path != target]
    return beside[0] if beside else write_new_file(target.with_suffix(".new.ipynb"), lesson)


def refresh(folder: Path, lessons: dict[str, bytes]) -> Iterator[tuple[str, str, Path]]:
    """Bring `folder` up to date with `lessons`, one at a time.

    Yields
    ------
    name, outcome, path
        For each file written. The outcome is "copied", "updated", or "gathered" if it took work from a copy
        beside it. Where the learner's file was left alone and `path` is beside it, the outcome is "damaged",
        "read-only", "edited", or "carried" if work went with it.
    """
    folder.mkdir(parents=True, exist_ok=True)
    record = _read_record(folder)
    for name, lesson in lessons.items():
        notes, recorded = notes_on(lesson), record.setdefault(name, [])
        outcome, path = _bring_up_to_date(folder / name, lesson, notes, {*recorded, *RELEASED.get(name, [])})
        if path:
            yield name, outcome, path
        if unrecorded := [note for note in notes if note not in recorded]:
            recorded += unrecorded
            replace_file(folder / RECORD, json.dumps(record, indent=1).encode(), even_if_read_only=True)
