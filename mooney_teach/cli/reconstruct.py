"""Recover a 3D head from each picture, two-tone or grey, in any pose.

DIR gets a mesh for each picture, a contact sheet, and heads.csv with the pose, light and confidence. A bad
file does not stop the rest. Nothing is overwritten: a name that is taken gets a number.
"""

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ..heads.finding.search import NoFace
from ..heads.pose import Camera, Pose
from ..heads.result import WholeHead
from ..methods import reconstruct
from ..pictures.files import load_image, longest_side
from ..support.arrays import Array
from ..support.saving import as_path, write_new_file
from ..support.tables import csv_bytes
from ..surfaces.meshes import FORMATS
from ..surfaces.shading import light_angles, light_from
from .batch import EXIT_STATUS, Batch
from .contact_sheet import ContactSheet

TABLE = "heads.csv"
COLUMNS = (
    *("source", "mesh", "tones", "yaw", "pitch", "roll", "light_side", "light_up", "fit", "problem"),
    *("confidence", "faces", "face_x", "face_y", "face_size", "advice"),
)
HEADINGS = ("picture", "head laid over it", "predicted two-tone", "from the front", "from the side")
LONGEST_SIDE = 2000  # pixels; the smallest face that can be found still fills the reader's square
DOUBTFUL = 0.8  # a confidence below this earns a word of advice
TILE = 160
CLAY = np.array([1.0, 0.75, 0.4], np.float32)


def clay(normals: Array) -> Array:
    """Colours (H, W, 3) of a surface under a fixed lamp; NaN off it."""
    return (0.2 + 0.8 * (normals @ light_from(-20, 25).astype(np.float32)).clip(0))[..., None] * CLAY


def as_tile(picture: Array) -> Image.Image:
    """A picture from 0 to 1 as bytes, with black for NaN."""
    return Image.fromarray((255 * np.nan_to_num(picture)).astype(np.uint8))


def tiles(image: Array, result: WholeHead) -> list[Image.Image]:
    """The pictures that HEADINGS names. The first three show the same square round the head."""
    camera = result.head.camera
    reach = min(150 * camera.scale, 0.6 * max(image.shape))
    box = camera.x - reach, camera.y - reach, camera.x + reach, camera.y + reach
    picture, head, predicted = (
        as_tile(layer).crop(box) for layer in (image, clay(result.normals_in_image()), result.redrawn())
    )
    on_head = head.getchannel("R").point(lambda red: 166 if red else 0)
    overlay = Image.composite(head, picture.convert("RGB"), on_head)

    def turned(yaw: float) -> Image.Image:
        seen = result.head.seen_by(Camera(Pose(yaw), TILE / 290, (0.5 + yaw / 450) * TILE, 0.54 * TILE))
        return as_tile(clay(seen.coverage((TILE, TILE)).picture(seen.normals)))

    return [picture, overlay, predicted, turned(0), turned(np.copysign(90, result.pose.yaw))]


def advice(result: WholeHead) -> str:
    """What to do about a head that may not be the one that was wanted."""
    words = []
    if len(result.faces) > 1:
        words.append(
            f"This is one of {len(result.faces)} faces. For another, crop the picture to that person."
        )
    if result.confidence < DOUBTFUL:
        words.append("This head is doubtful. Look at it on the contact sheet, or try a closer crop.")
    return " ".join(words)


def study(path: Path, file_type: str, wear: bool) -> tuple[bytes, list[Image.Image], dict[str, Any]]:
    """One picture's mesh file, its tiles, and its columns of the CSV."""
    image = load_image(path, LONGEST_SIDE)
    result = reconstruct(image)
    angles = result.pose._asdict() | dict(zip(("light_side", "light_up"), light_angles(result.light)))
    place = result.faces[0] * longest_side(path) / max(image.shape)
    row: dict[str, Any] = {name: round(float(angle), 1) for name, angle in angles.items()}
    row |= {"tones": "two-tone" if result.two_tone else "grey", "fit": round(result.fit, 3)}
    row |= {"confidence": round(result.confidence, 3), "faces": len(result.faces), "advice": advice(result)}
    row |= dict(zip(("face_x", "face_y", "face_size"), map(round, place)))
    texture = load_image(path, LONGEST_SIDE, colour=True) if wear else None
    return result.file(file_type, texture), tiles(image, result), row


def best_guess(path: Path) -> tuple[list[Image.Image], str]:
    """The tiles and the caption of a picture that was refused."""
    image = load_image(path, LONGEST_SIDE)
    guess = reconstruct(image, check=False)
    return tiles(image, guess), f"REFUSED, and only a guess: {path.name}, confidence {guess.confidence:.2f}"


def main(arguments: Sequence[str]) -> None:
    """The `mooney-teach reconstruct` command."""
    parser = argparse.ArgumentParser("mooney-teach reconstruct", description=__doc__, epilog=EXIT_STATUS)
    add = parser.add_argument
    add("pictures", metavar="PICTURES", nargs="+", help="pictures, or folders of them")
    add("--out", metavar="DIR", type=as_path, required=True, help="where the results go")
    add("--format", type=str.lower, choices=FORMATS, default="glb", help="stl is for printing (default: glb)")
    add("--texture", action="store_true", help="colour each head from its picture, which the file then holds")
    options = parser.parse_intermixed_args(arguments)
    if options.texture and options.format == "stl":
        parser.error("an STL file holds no colours. Leave out --texture, or choose another --format")
    batch = Batch(options.out)
    try:
        paths = batch.pictures_in(options.pictures)
        batch.make_folder()
    except (ValueError, OSError) as error:
        parser.error(str(error))

    rows: list[dict[str, Any]] = []
    sheet = ContactSheet(batch.out, HEADINGS, TILE, "RGB")

    def work(path: Path) -> tuple[bytes, list[Image.Image], dict[str, Any]]:
        try:
            return study(path, options.format, options.texture)
        except NoFace:
            with suppress(ValueError):  # there may be nothing to guess at
                sheet.add(*best_guess(path))
            raise

    with batch.writing():
        for path, (data, pictures, row) in batch.results(paths, work):
            mesh = write_new_file(batch.out / f"{batch.new_name(path.stem)}.{options.format}", data)
            rows.append({"source": str(path), "mesh": mesh.name} | row)
            caption = f"{mesh.name}    yaw {round(row['yaw'])}°, confidence {row['confidence']:.2f}"
            sheet.add(pictures, caption + f", one of {row['faces']} faces" * (row["faces"] > 1))
    rows += [{"source": source, "problem": reason} for source, reason in batch.skipped]
    with batch.writing():
        if rows:
            write_new_file(batch.out / TABLE, csv_bytes([dict.fromkeys(COLUMNS) | row for row in rows]))
        sheet.write()
    for row in filter(lambda row: row.get("advice"), rows):
        print(f"{row['source']}: {row['advice']}", file=sys.stderr)
    batch.finish(parser, "Heads")
