"""Run the lessons, and save them as they are committed: with outputs and stills, without widget state.

python tools/refresh_lessons.py [notebooks/01_seeing_mooney_faces.ipynb ...]

It also redraws each lesson's thumbnail in docs/gallery, from the cell tagged "thumbnail".
"""

import base64
import io
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from PIL import Image, ImageChops, ImageOps

from mooney_teach.display.board import WIDGET_VIEW

ROOT = Path(__file__).parents[1]
GALLERY = ROOT / "docs" / "gallery"
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def tidy(cell: nbformat.NotebookNode) -> None:
    """Drop what needs a kernel, pass alt text to the book, and give a new cell its place in the slides."""
    for output in cell.get("outputs", []):
        output.get("data", {}).pop(WIDGET_VIEW, None)
        if alt := output.get("metadata", {}).get("image/png", {}).get("alt"):
            cell.metadata["mystnb"] = {"image": {"alt": alt}}
    if "outputs" in cell:
        cell.outputs = [output for output in cell.outputs if output.get("data") != {}]
    # Not subslides: jupyterlab-deck 0.2 jumps over all but the last of a run of them.
    cell.metadata.setdefault(
        "slideshow", {"slide_type": "fragment" if "return ..." in cell.source else "slide"}
    )


def save_thumbnail(cell: nbformat.NotebookNode, name: str) -> None:
    """The last still of the cell, without its caption or margins."""
    output = [output for output in cell.outputs if "image/png" in output.get("data", {})][-1]
    picture = Image.open(io.BytesIO(base64.b64decode(output.data["image/png"]))).convert("RGB")
    picture = picture.crop((0, 0, picture.width, int(picture.info["pictures_end"])))
    picture = picture.crop(ImageChops.invert(picture).getbbox())
    if name == "01":
        picture.save(GALLERY / "cover.png")
    ImageOps.pad(picture, (300, 120), color="white").save(GALLERY / f"{name}.png")


def refresh(path: Path) -> None:
    lesson = nbformat.read(path, 4)
    client = NotebookClient(
        lesson, kernel_name="python3", record_timing=False, store_widget_state=False, coalesce_streams=True
    )
    client.execute(cwd=path.parent)
    lesson.metadata = nbformat.from_dict(METADATA)
    for cell in lesson.cells:
        tidy(cell)
        if "thumbnail" in cell.metadata.get("tags", []):
            save_thumbnail(cell, path.stem[:2])
    nbformat.write(lesson, path)


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or sorted((ROOT / "notebooks").glob("[0-9][0-9]_*.ipynb"))):
        print(path.name, flush=True)
        refresh(path)
