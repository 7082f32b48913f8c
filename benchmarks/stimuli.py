"""Time and peak memory of `mooney-teach make-stimuli` on twelve-megapixel photographs (Linux or macOS).

With --texture, it measures instead how well texture alone tells faces from their foils.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

PHONE = (3024, 4032)  # width and height, upright


def write_photographs(folder: Path, count: int) -> None:
    """Like a phone's files: the bundled portraits, enlarged, moved, noisy and stored on their side."""
    import numpy as np
    from PIL import Image

    from mooney_teach.faces import portrait

    rng = np.random.default_rng(0)
    noise = Image.fromarray(rng.integers(0, 256, (*PHONE[::-1], 3), np.uint8))
    exif = Image.Exif()
    exif[0x0112] = 6  # the orientation of a phone held upright
    for number in range(count):
        face = Image.fromarray(np.uint8(255 * portrait(("collins", "hopper")[number % 2]).image))
        width = int(rng.integers(1200, 2600))
        face = face.resize((width, width * 5 // 4), Image.Resampling.BICUBIC)
        photo = Image.new("RGB", PHONE, (110, 100, 90))
        photo.paste(face, rng.integers(0, np.subtract(PHONE, face.size)).tolist())
        photo = Image.blend(photo, noise, 0.06).transpose(Image.Transpose.ROTATE_90)
        photo.save(folder / f"IMG_{number:04}.jpg", quality=92, exif=exif)


def measure_texture(folders: list[str | None]) -> None:
    """The area under the ROC curve, for the pictures as the page shows them. None is lesson 01's."""
    from mooney_teach.classroom.experiment import make_experiment
    from mooney_teach.classroom.stimuli.texture import roc_area, texture_evidence

    for folder in folders:
        pictures = make_experiment(stimuli=folder, progress=iter).pictures
        keys = [key for key in pictures if key.startswith("face/")]
        faces, foils = ([pictures[kind + key[4:]] for key in keys] for kind in ("face", "scrambled"))
        print(f"{folder or 'lesson 01'}, {len(faces)} faces: {roc_area(*texture_evidence(faces, foils)):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=100, help="photographs (default: 100)")
    parser.add_argument("--texture", nargs="*", metavar="DIR", help="sets, or folders of two-tone faces")
    options = parser.parse_args()
    if options.texture is not None:
        return measure_texture([None, *options.texture])
    count = options.count
    with tempfile.TemporaryDirectory() as name:
        photos, out = Path(name), Path(name, "set")
        # In another process, since a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_photographs, photos, count).result()
        megabytes = sum(path.stat().st_size for path in photos.iterdir()) / count / 1e6
        command = [sys.executable, "-c", "from mooney_teach.cli import main; main()", "make-stimuli"]
        start = time.perf_counter()
        usage = os.wait4(subprocess.Popen([*command, name, "--out", str(out)]).pid, 0)[2]
        seconds, made = time.perf_counter() - start, len(list(out.glob("upright/*.png")))
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    print(f"{made} stimuli from {count} photographs of {megabytes:.1f} MB each")
    print(f"{seconds:.1f} s ({usage.ru_utime + usage.ru_stime:.1f} s of CPU), peak memory {peak:.0f} MB")


if __name__ == "__main__":
    main()
