"""Copy the lessons to DIR, or bring them up to date there, and open them in JupyterLab.

A lesson that you have edited is never overwritten: a newer version is put beside it, with your answers and
cells carried into it. With no DIR, this opens the lesson folder or checkout that you are in, or else the
checkout that it was installed from, or else ./mooney-lessons. Other options, such as --port=9000, go to
JupyterLab.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from importlib.metadata import version
from pathlib import Path

from ..support.saving import as_path
from . import SUBCOMMANDS, list_subcommands
from .folder import bundled_lessons, default_folder, enclosing_lessons, is_checkout, refresh
from .lab import check_options, launch


def choose_folder(name: str | None) -> Path:
    """The folder that DIR stands for. A new one that looks like a slip is refused."""
    if name is None:
        return default_folder()
    folder = as_path(name).resolve()
    if folder.exists():
        return folder
    if guesses := get_close_matches(name, SUBCOMMANDS, 1, cutoff=0.8):
        raise ValueError(f"did you mean the subcommand {guesses[0]}? For a new folder, run mkdir first")
    if (outer := enclosing_lessons(folder)) in folder.parents:
        raise ValueError(
            f"{folder} would be a second set inside your lessons, {outer}. "
            "To open those, leave DIR out. For a second set, run mkdir first"
        )
    return folder


def update(folder: Path) -> None:
    """Refresh the lessons in `folder`, and say what was done."""
    counts: Counter[str] = Counter()
    for name, outcome, path in refresh(folder, bundled_lessons()):
        counts[outcome] += 1
        if outcome == "carried":
            print(f"Left your {name} untouched. Your answers and cells are in the new lesson, {path.name}")
        elif outcome == "gathered":
            print(f"Carried your answers and cells into {name}, from its .new copy. Work in {name}")
        elif outcome not in ("copied", "updated"):
            print(f"Kept your {outcome} {name}. The new one is beside it, as {path.name}")
    if counts["carried"] or counts["edited"]:
        print("Work in the new files, since an earlier lesson may not run with this version of the course.")
        print(
            "Links between lessons open the plain names: move your old file away, and give the new its name."
        )
    if counts["copied"]:
        print(f"Notebooks copied: {counts['copied']}")
    if counts["updated"]:
        print(f"Notebooks updated, which you had not edited: {counts['updated']}")


def main(arguments: Sequence[str]) -> None:
    """The `mooney-teach` command, when no subcommand is named."""
    parser = argparse.ArgumentParser(
        "mooney-teach",
        description=__doc__,
        epilog=list_subcommands(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("folder", metavar="DIR", nargs="?", help="where the lessons go")
    parser.add_argument("--no-launch", action="store_true", help="only copy the lessons")
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('mooney-teach')}")
    try:
        options, for_lab = parser.parse_known_args(arguments)
        check_options(arguments, options.folder, for_lab)
        folder = choose_folder(options.folder)
        if not (folder.name == "notebooks" and is_checkout(folder.parent)):
            update(folder)
    except ValueError as error:
        parser.error(str(error))
    except OSError as error:
        parser.exit(1, f"mooney-teach: cannot put the lessons in place: {error.filename}: {error.strerror}\n")
    print(f"The lessons are in {folder}", flush=True)
    if not options.no_launch:
        launch(folder, for_lab)
