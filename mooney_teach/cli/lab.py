"""Starting JupyterLab on a folder of lessons."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from .folder import copies_of

FIRST_LESSON = "01_seeing_mooney_faces.ipynb"
# Defaults that Jupyter reads beneath the user's own settings. They turn off its question about news.
SETTINGS = Path(__file__).resolve().with_name("jupyter")
# Any of these in a user's Jupyter config would point away from the lessons.
FOLDER_SETTINGS = ("ServerApp.root_dir", "FileContentsManager.root_dir", "FileContentsManager.preferred_dir")


def check_options(arguments: Sequence[str], folder: str | None, for_lab: Sequence[str]) -> None:
    """Refuse what would be misread. In ``--port 9000``, the 9000 would be taken for DIR."""
    if for_lab and not for_lab[0].startswith("-"):
        raise ValueError(f"give one DIR, and not {for_lab[0]} too")
    for option, following in zip(arguments, [*arguments[1:], None]):
        name = option.partition("=")[0]
        if option in for_lab and name.endswith(("notebook-dir", "notebook_dir", "root_dir")):
            raise ValueError(f"give the folder as DIR, and not with {name}")
        if option in for_lab and option == name and folder is not None and following == folder:
            raise ValueError(f"put DIR first, and join an option to its value, as in {name}=VALUE")


def launch(folder: Path, arguments: Sequence[str]) -> None:
    """Become JupyterLab in `folder`, on lesson 1. By default it listens on localhost, with a token."""
    has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ)
    *_, first = folder / FIRST_LESSON, *copies_of(folder / FIRST_LESSON)
    defaults = [f"--LabApp.default_url=/lab/tree/{quote(first.name)}", "--allow-root"]
    defaults += [f"--{setting}={folder}" for setting in FOLDER_SETTINGS]
    defaults += [] if has_screen else ["--no-browser"]
    given = {word.partition("=")[0] for word in arguments}
    defaults = [option for option in defaults if option.partition("=")[0] not in given]
    command = [sys.executable, "-P", "-m", "jupyterlab", *defaults, *arguments]
    for name in "JUPYTER_CONFIG_PATH", "JUPYTER_PATH":  # our settings, and our extension for slides
        os.environ[name] = os.pathsep.join(filter(None, [os.environ.get(name), str(SETTINGS)]))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for the lessons' own cells; see threads.py
    os.chdir(folder)
    if os.name == "nt":  # there, exec would hand the terminal back
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)
