"""Copy the lessons to DIR and open them in JupyterLab.

Files that are already there are never overwritten. With no DIR, a checkout opens its own notebooks/,
and an installed package uses ./mooney-lessons. Other options, such as --port=9000, go to JupyterLab.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

PACKAGE = Path(__file__).parent
FIRST_LESSON = "01_seeing_mooney_faces.ipynb"


def checkout() -> Path | None:
    """The notebooks folder of the checkout that we are in, or were installed from as editable."""
    roots = [root for root in (Path.cwd(), PACKAGE.parent) if (root / "pyproject.toml").exists()]
    return next((root / "notebooks" for root in roots if (root / "notebooks" / FIRST_LESSON).exists()), None)


def copy_lessons(folder: Path) -> tuple[list[str], list[str]]:
    """Copy the lessons that `folder` lacks. Return the names of those copied, and of those kept."""
    source = PACKAGE / "lessons" if (PACKAGE / "lessons").exists() else PACKAGE.parent / "notebooks"
    folder.mkdir(parents=True, exist_ok=True)
    copied, kept = [], []
    for lesson in sorted(source.glob("[0-9][0-9]_*.ipynb")):
        target = folder / lesson.name
        try:
            with target.open("xb") as file:
                file.write(lesson.read_bytes())
            copied.append(lesson.name)
        except FileExistsError:
            kept.append(lesson.name)
        except OSError:
            target.unlink(missing_ok=True)  # or the next run would keep half a lesson
            raise
    return copied, kept


def split_arguments(arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """Our arguments and JupyterLab's. In ``--port 9000`` the 9000 is a value, and not DIR."""
    from jupyterlab.labapp import LabApp  # slow to import

    switches = {f"--{name}" for name in LabApp.flags} | {"-y"}
    ours: list[str] = []
    theirs: list[str] = []
    awaiting_value = False
    for word in arguments:
        is_option = word.startswith("-")
        is_ours = word in ("--no-launch", "-h", "--help") or not (is_option or awaiting_value)
        (ours if is_ours else theirs).append(word)
        awaiting_value = is_option and not is_ours and "=" not in word and word not in switches
    return ours, theirs


def launch(folder: Path, arguments: Sequence[str]) -> None:
    """Run JupyterLab in `folder`, on lesson 1. It listens on localhost and asks for a token by default."""
    from jupyterlab.labapp import LabApp

    os.chdir(folder)
    has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ)
    defaults = {
        "--LabApp.default_url": f"=/lab/tree/{FIRST_LESSON}",
        "--allow-root": "",
        **({} if has_screen else {"--no-browser": ""}),
    }
    given = {word.partition("=")[0] for word in arguments}
    LabApp.launch_instance(
        [*(name + value for name, value in defaults.items() if name not in given), *arguments]
    )


def main(arguments: Sequence[str] | None = None) -> None:
    """The `mooney-teach` command."""
    parser = argparse.ArgumentParser("mooney-teach", description=__doc__)
    parser.add_argument("folder", metavar="DIR", nargs="?", type=Path, help="where the lessons go")
    parser.add_argument("--no-launch", action="store_true", help="only copy the lessons")
    ours, theirs = split_arguments(sys.argv[1:] if arguments is None else arguments)
    options = parser.parse_args(ours)

    folder = checkout() if options.folder is None else None
    if folder is None:
        folder = (options.folder or Path("mooney-lessons")).expanduser()
        try:
            copied, kept = copy_lessons(folder)
        except OSError as error:
            parser.exit(1, f"mooney-teach: cannot put the lessons in {folder}: {error.strerror}\n")
        print(f"Copied {len(copied)} of {len(copied) + len(kept)} lessons.")
        for name in kept:
            print(f"Kept your {name}")
    print(f"The lessons are in {folder.resolve()}", flush=True)
    if not options.no_launch:
        launch(folder, theirs)
