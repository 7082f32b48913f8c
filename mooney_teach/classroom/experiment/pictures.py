"""The experiment's pictures, by ids such as "face/upright/above/head07": drawn, a teacher's, or in a page."""

import base64
import os
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

import numpy as np
from PIL import Image, ImageOps

from ...pictures.files import EXTENSIONS, load_image
from ...pictures.writing import png_bytes
from ...support.arrays import Array, Mask
from ...support.progress import Progress
from ...support.saving import as_path
from ..stimuli.foils import foil
from ..stimuli.synthetic import drawn
from ..stimuli.versions import BLACK, BLUR, versions

SIZE = 192  # pixels a side
LIGHTS = ("above", "below")  # the head's own crown and chin, whichever way up it is shown
UNKNOWN = "unknown"  # the light in a teacher's pictures
STORED = Path(__file__).with_name("data")  # the pictures of lesson 01's page, in each release
DEFAULT = STORED / "lesson01.json"

Pictures = dict[str, Array]


def picture_of(pictures: Pictures, stimulus: str) -> Mask:
    """The picture that an id names, as the participant saw it. Only upright ones are kept."""
    picture = pictures[stimulus.replace("/inverted/", "/upright/")]
    return np.rot90(picture, 2) if "/inverted/" in stimulus else picture


def synthetic_pictures(
    names: Sequence[str], seed: int, lights: Sequence[str], progress: Progress
) -> Pictures:
    """A head for each name, as `make-stimuli` draws them: in grey, in two tones and scrambled."""
    pictures = {}
    for name in progress(names):
        for light in lights:
            rng = np.random.default_rng([seed, len(lights), *name.encode()])  # the designs share no head
            made, _ = versions(drawn(rng, SIZE, from_below=light == "below"), BLACK, BLUR, rng)
            for kind, version in ("face", "upright"), ("scrambled", "scrambled"), ("grey", "grey"):
                pictures[f"{kind}/upright/{light}/{name}"] = made[version]
    return pictures


def _fitted(path: Path) -> Array:
    """A file in 8-bit greys, as large as fits in the square."""
    picture = Image.fromarray(np.uint8(255 * load_image(path, 4 * SIZE)))
    return np.asarray(ImageOps.contain(picture, (SIZE, SIZE), Image.Resampling.LANCZOS))


def _two_tone(path: Path) -> Mask:
    grey = _fitted(path) / 255
    if np.mean((grey > 0.2) & (grey < 0.8)) > 0.15 or not 0 < np.mean(grey > 0.5) < 1:
        raise ValueError("it is not a two-tone picture. `mooney-teach make-stimuli` makes them")
    return grey > 0.5


def _foil_of(white: Mask, rng: np.random.Generator) -> Mask:
    """A foil for a face that came without one, on the assumption that it fills most of its picture."""
    middle = np.hypot(*(np.indices(white.shape).T / white.shape - 0.5).T) < 0.42
    return foil(white, middle, rng)


def _padded(picture: Array) -> Array:
    return np.asarray(ImageOps.pad(Image.fromarray(picture), (SIZE, SIZE), Image.Resampling.NEAREST))


def own_pictures(
    folder: str | os.PathLike[str], rng: np.random.Generator, most: int, with_grey: bool, progress: Progress
) -> tuple[list[str], Pictures]:
    """Shuffled names and pictures of up to `most` faces, from a set of `make-stimuli` or a plain folder."""
    folder = as_path(folder)
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder")
    upright = folder / "upright" if (folder / "upright").is_dir() else folder
    paths = sorted(path for path in upright.glob("[!.]*") if path.suffix.lower() in EXTENSIONS)
    if len(paths) < 4:
        raise ValueError(f"it takes 2 faces to test and 2 for practice, but {upright} holds {len(paths)}")
    names: list[str] = []
    pictures: Pictures = {}
    for path in progress([paths[number] for number in rng.permutation(len(paths))[:most]]):
        # As in a web address, so that no spreadsheet can split the name or take it for a formula.
        if (name := quote(os.fsencode(path.name)).lower()) in names:
            raise ValueError(f"two pictures are called {path.name}, but for their capitals. Rename one")
        names.append(name)
        try:
            made = {"face": _two_tone(path)}
            if with_grey:
                made["grey"] = _fitted(path := folder / "grey" / path.name)
            if (folder / "scrambled").is_dir():
                made["scrambled"] = _two_tone(path := folder / "scrambled" / path.name)
            else:  # before the padding, whose straight edge would otherwise be in the face alone
                made["scrambled"] = _foil_of(made["face"], rng)
        except (ValueError, OSError) as error:
            raise ValueError(f"{path}: {error}") from None
        pictures |= {f"{kind}/upright/{UNKNOWN}/{name}": _padded(picture) for kind, picture in made.items()}
    return names, pictures


def address(picture: Array) -> str:
    """A picture as a page holds it."""
    return "data:image/png;base64," + base64.b64encode(png_bytes(Image.fromarray(picture), 9)).decode()


def read_pictures(path: Path) -> Pictures:
    """The two-tone pictures in an experiment's page, or in one of the STORED files."""
    text = path.read_text("utf-8", errors="replace")
    found = re.findall(r'"((?:face|scrambled)/[^"]+)":\s*"data:image/png;base64,([^"]+)"', text)
    return {name: load_image(base64.b64decode(data)) > 0.5 for name, data in found}


def fingerprint(white: Mask) -> str:
    """36 letters: how white each square of a 6 by 6 grid is, from a to z."""
    shares = white.reshape(6, SIZE // 6, 6, SIZE // 6).mean(axis=(1, 3))
    return "".join(chr(ord("a") + round(25 * share)) for share in shares.ravel())


def same_picture(first: str, second: str) -> bool:
    """Whether two fingerprints agree. A hash would not do, since computers round a few pixels differently."""
    return len(first) == len(second) and all(abs(ord(a) - ord(b)) <= 1 for a, b in zip(first, second))
