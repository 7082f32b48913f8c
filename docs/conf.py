"""Sphinx settings. The book is built from the root of the repository, with the lessons' saved outputs."""

from pathlib import Path
from typing import Any

project = html_title = "mooney-teach"
author = "the mooney-teach contributors"
copyright = "2026, CC BY 4.0"
extensions = ["myst_nb"]
root_doc = "docs/index"
include_patterns = ["README.md", "CREDITS.md", "CHANGELOG.md", "docs/*.md", "notebooks/[0-9][0-9]_*.ipynb"]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 2
nb_execution_mode = "off"
html_theme = "sphinx_book_theme"


def add_front_door(app: Any, error: Exception | None) -> None:
    Path(app.outdir, "index.html").write_text('<meta http-equiv="refresh" content="0; url=README.html">')


def setup(app: Any) -> None:
    app.connect("build-finished", add_front_door)
