"""Make an experiment's pictures from photographs, or from synthetic heads of known pose, light and shape.

Each face is lit from the side, cropped and scaled alike, and saved under one name in DIR/grey, upright,
inverted, negative and scrambled. DIR also gets a contact sheet, and stimuli.csv with every setting. Nothing
is overwritten.
"""

import argparse
import os
import zlib
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ..classroom.stimuli.photographs import cropped
from ..classroom.stimuli.synthetic import drawn
from ..classroom.stimuli.versions import BLACK, BLUR, FIELD, VERSIONS, Original, versions
from ..pictures.files import load_image
from ..pictures.writing import png_bytes
from ..support.arrays import Array
from ..support.checks import as_count, as_number
from ..support.saving import as_path, write_new_file
from ..support.tables import csv_bytes
from .batch import EXIT_STATUS, MOST_PICTURES, Batch
from .contact_sheet import ContactSheet

TABLE, SKIPPED, MASKS, TRUTH = "stimuli.csv", "skipped.csv", "masks", "truth"
LONGEST_SIDE = 2000  # pixels; a phone's JPEG then decodes at half size


def make_parser() -> argparse.ArgumentParser:
    """The command's options."""
    parser = argparse.ArgumentParser("mooney-teach make-stimuli", description=__doc__, epilog=EXIT_STATUS)
    add = parser.add_argument
    add("photos", metavar="PHOTOS", nargs="*", help="photographs, or folders of them")
    add("--out", metavar="DIR", type=as_path, required=True, help="where the set goes")
    add("--synthetic", metavar="N", type=int, help="draw N heads, in place of photographs")
    add("--size", metavar="PIXELS", type=int, default=256, help="a picture's side (default: %(default)s)")
    add("--black", metavar="SHARE", type=float, default=BLACK, help="of the face (default: %(default)s)")
    add("--blur", metavar="MM", type=float, default=BLUR, help="before the cut (default: %(default)s)")
    add("--seed", type=int, default=0, help="for the heads and the scrambling (default: %(default)s)")
    degrees: dict[str, Any] = {"metavar": ("LOW", "HIGH"), "type": float, "nargs": 2}
    add(
        "--yaw", **degrees, help="of synthetic noses, in degrees to the right (default: 20 to 70, either way)"
    )
    add("--light", **degrees, help="of the lamp, likewise (default: far round, and varied)")
    add("--as-lit", action="store_true", help="keep each photograph's own light, and add no lamp")
    return parser


def check(options: argparse.Namespace) -> None:
    """Refuse options that are out of range or at odds, and a folder that holds a set."""
    if bool(options.photos) == (options.synthetic is not None):
        raise ValueError("give either PHOTOS or --synthetic N")
    if options.photos and options.yaw:
        raise ValueError("--yaw is for --synthetic heads")
    if options.as_lit and (options.light or not options.photos):
        raise ValueError("--as-lit is for photographs, and leaves no --light to choose")
    if not options.photos:
        as_count(options.synthetic, "--synthetic", 1, MOST_PICTURES)
    as_count(options.size, "--size", 64, 640)  # a larger synthetic head would pass 450 MB
    as_number(options.black, "--black", 0.05, 0.95)
    as_number(options.blur, "--blur", 0.5, 10)
    if not 0 <= options.seed < 2**32:
        raise ValueError(f"--seed must be from 0 to {2**32 - 1}")
    for name, limits, most in ("--yaw", options.yaw, 90), ("--light", options.light, 120):
        if limits and not -most <= limits[0] <= limits[1] <= most:
            raise ValueError(f"{name} takes LOW and then HIGH, both from {-most} to {most}")
    # Adding to a set would show a face twice, or mix two sets of settings in one experiment.
    for name in (*VERSIONS, MASKS, TRUTH, TABLE):
        if os.path.lexists(options.out / name):
            raise ValueError(f"{options.out / name} exists already. Give --out a new folder")


def make(job: Path | str, options: argparse.Namespace) -> tuple[Original, dict[str, Array], dict[str, float]]:
    """The original, pictures and settings for a photograph's path, or for a synthetic head's name."""
    # Seeded by name, so that a stimulus stays the same when others join the set.
    rng = np.random.default_rng([options.seed, zlib.crc32(os.fsencode(Path(job).name))])
    if isinstance(job, Path):
        image = load_image(job, max(LONGEST_SIDE, 4 * options.size))
        original = cropped(image, options.size, rng, options.light, not options.as_lit)
    else:
        original = drawn(rng, options.size, options.yaw, options.light)
    return original, *versions(original, options.black, options.blur, rng)


def write_together(files: dict[Path, bytes]) -> None:
    """Write all of a stimulus or none of it, since an experiment needs every version."""
    written = []
    try:
        for path, data in files.items():
            path.parent.mkdir(exist_ok=True)
            written.append(write_new_file(path, data))
    except BaseException:
        for path in written:
            path.unlink()
        raise


def main(arguments: Sequence[str]) -> None:
    """The `mooney-teach make-stimuli` command."""
    parser = make_parser()
    options = parser.parse_intermixed_args(arguments)
    out = options.out
    batch = Batch(out)
    jobs: Sequence[Any]  # paths, or names of synthetic heads
    try:
        check(options)
        if options.photos:
            jobs = batch.pictures_in(options.photos)
        else:
            jobs = [f"head-{number:04}" for number in range(1, options.synthetic + 1)]
        batch.make_folder()
    except (ValueError, OSError) as error:
        parser.error(str(error))

    common = {"size": options.size, "field_mm": FIELD, "black": options.black, "blur_mm": options.blur}
    common |= {"seed": options.seed, "version": version("mooney-teach")}
    rows: list[dict[str, Any]] = []
    sheet = ContactSheet(out, VERSIONS, 128, "L")
    with batch.writing():
        for job, (original, pictures, settings) in batch.results(jobs, lambda job: make(job, options)):
            name = batch.new_name(Path(job).stem)
            # Built from bare pixels, these carry nothing of the photograph's metadata.
            images = {kind: Image.fromarray(p) for kind, p in (pictures | {MASKS: original.face}).items()}
            files = {out / kind / f"{name}.png": png_bytes(image) for kind, image in images.items()}
            write_together(
                files | {out / TRUTH / f"{name}.{end}": data for end, data in original.truth.items()}
            )
            source = str(job) if options.photos else "synthetic"
            rows.append({"file": f"{name}.png", "source": source} | original.facts | settings | common)
            sheet.add([images[kind] for kind in VERSIONS], name)
    with batch.writing():
        if rows:
            write_new_file(out / TABLE, csv_bytes(rows))
        if batch.skipped:
            write_new_file(out / SKIPPED, csv_bytes([{"source": s, "reason": r} for s, r in batch.skipped]))
        sheet.write()
    batch.finish(parser, "Stimuli")
