"""Reading the learner's image files. Pillow decodes; this module decides what is white and what is up."""

import io
import os
import struct
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from numbers import Integral
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageCms, UnidentifiedImageError

from ..support.arrays import Array
from ..support.checks import as_switch
from ..support.saving import as_path

MAX_PIXELS = 120_000_000
# Pillow's name for each format that we read, and the extensions that it goes by.
FORMATS = {
    "JPEG": ".jpg .jpeg .jpe .jfif",
    "PNG": ".png",
    "HEIF": ".heic .heif .hif",
    "AVIF": ".avif",
    "WEBP": ".webp",
    "TIFF": ".tif .tiff",
    "GIF": ".gif",
    "BMP": ".bmp",
    "PPM": ".pbm .pgm .ppm .pnm",
}
EXTENSIONS = tuple(" ".join(FORMATS.values()).split())
STRIP = 32  # rows made at a time, since a whole copy of a large picture takes 200 MB
Source = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO | Image.Image

TAG = ExifTags.Base
ADVICE = "save it as an 8-bit or 16-bit PNG"
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def load_image(source: Source, max_side: int | None = None, colour: bool = False) -> Array:
    """Read a picture, upright, as grey levels or in colour.

    Transparent parts become white behind a dark subject, and black behind a light one.

    Parameters
    ----------
    source : path, bytes, binary file object or PIL image
        JPEG, PNG, HEIC, AVIF, WebP, TIFF, GIF, BMP or PGM, whatever its extension.
    max_side : int, optional
        Shrink the picture, if need be, so that neither side is longer.
    colour : bool
        Give red, green and blue, as sRGB. A grey picture gives three equal channels.

    Returns
    -------
    (H, W) float32 array in [0, 1], or (H, W, 3) in colour

    Raises
    ------
    ValueError
        If the file is empty, damaged, not an image or over 120 megapixels, or if it does not say
        which value is white: signed or 32-bit integers, and floats outside [0, 1].

    Examples
    --------
    >>> picture = Image.new("RGB", (400, 300), "red")  # or a path, such as "me.jpg"
    >>> load_image(picture, max_side=100).shape
    (75, 100)
    >>> load_image(picture, colour=True)[0, 0].tolist()
    [1.0, 0.0, 0.0]
    """
    if isinstance(max_side, bool | np.bool_):
        raise ValueError("the second argument is max_side. For colours, write colour=True")
    if max_side is not None and not (isinstance(max_side, Integral) and max_side >= 1):
        raise ValueError(f"max_side must be a whole number, at least 1, not {max_side!r}")
    if isinstance(source, str | os.PathLike):
        with as_path(source).open("rb") as file:
            return load_image(file, max_side, colour)

    picture, white = _upright(source, max_side, "RGB" if as_switch(colour, "colour") else "L")
    levels = np.array(picture, np.float32)
    levels /= white
    np.clip(levels, 0, 1, out=levels)
    return np.dstack([levels] * 3) if colour and levels.ndim == 2 else levels


def longest_side(path: Path) -> int:
    """A picture file's width or height in pixels, whichever is more. Only its header is read."""
    with path.open("rb") as file:
        return max(_open(file).size)


def _upright(source: Any, max_side: int | None, mode: str) -> tuple[Image.Image, float]:
    """The picture at its final size, and the value that stands for white in it."""
    picture = source if isinstance(source, Image.Image) else _open(source)
    if not 0 < picture.width * picture.height <= MAX_PIXELS:
        raise _wrong_size()
    size = _fitted(*picture.size, max_side or max(picture.size))
    with _plain_errors():
        # A JPEG can be decoded without its colour, and at a fraction of its size.
        draft = picture.draft(mode, size) if size != picture.size and picture is not source else None
        picture.load()
        turn, profile = _turn(picture), picture.info.get("icc_profile")

    width, height = draft[1][2:] if draft else picture.size
    step = max(picture.size) // max(size) if picture.has_transparency_data else 1
    picture, white = _opaque(picture, mode, step)
    if picture.size != size:
        box = 0, 0, width / step, height / step
        picture = picture.resize(size, Image.Resampling.BILINEAR, box, reducing_gap=3)
    if profile and picture.mode == "RGB":  # a phone's colours are wider than sRGB's
        with suppress(ImageCms.PyCMSError):  # viewers too ignore a profile that does not fit
            srgb = ImageCms.createProfile("sRGB")
            picture = ImageCms.profileToProfile(picture, io.BytesIO(profile), srgb) or picture
    return picture if turn is None else picture.transpose(turn), white


def _open(source: Any) -> Image.Image:
    """Read the header, but no pixels yet."""
    from pillow_heif import register_heif_opener  # 8 MB, which most lessons never need

    register_heif_opener()
    if isinstance(source, bytes | bytearray | memoryview):
        source = io.BytesIO(source)
    if isinstance(source, io.TextIOBase):
        raise ValueError('the file is open as text; open it with mode "rb"')
    if not hasattr(source, "read"):
        raise ValueError(f"the source must be a path, bytes, a file or a PIL image, not {type(source)}")
    file = source if source.seekable() else io.BytesIO(source.read())
    if file.seek(0, os.SEEK_END) == 0:
        raise ValueError("the file is empty")
    with _plain_errors():
        return Image.open(file, formats=list(FORMATS))


@contextmanager
def _plain_errors() -> Iterator[None]:
    """Turn whatever a decoder raises into a ValueError, and hide its remarks on metadata and size."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except MemoryError:
        raise
    except Image.DecompressionBombError:
        raise _wrong_size() from None
    except UnidentifiedImageError:
        raise ValueError(
            "the file is not an image (JPEG, PNG, HEIC, AVIF, WebP, TIFF, GIF, BMP or PGM), is truncated, "
            f"or is a rare kind such as a 64-bit TIFF; if another program can show it, {ADVICE}"
        ) from None
    except Exception as error:  # each decoder has error types of its own
        raise ValueError(f"the image is truncated or damaged ({error})") from error


def _wrong_size() -> ValueError:
    return ValueError(f"the image must have between 1 pixel and {MAX_PIXELS // 10**6} megapixels")


def _fitted(width: float, height: float, max_side: int) -> tuple[int, int]:
    scale = min(1, max_side / max(width, height))
    return max(1, round(width * scale)), max(1, round(height * scale))


def _turn(picture: Image.Image) -> Image.Transpose | None:
    """What makes the picture upright. `exif_transpose` would rewrite every tag, and fail on a bad one."""
    try:
        orientation = picture.getexif().get(TAG.Orientation, 1)
    except (SyntaxError, ValueError, struct.error):
        return None  # the EXIF block is unreadable, so viewers too show the picture as it is stored
    if isinstance(orientation, bytes):
        return TURNS.get(int.from_bytes(orientation[:1]))
    return TURNS.get(int(orientation) if str(orientation).isdecimal() else orientation)


def _opaque(picture: Image.Image, mode: str, step: int) -> tuple[Image.Image, float]:
    """A picture with no transparency, `step` times smaller, and the value that stands for white in it."""
    tiff = getattr(picture, "tag_v2", {})
    if 2 in tiff.get(TAG.SampleFormat, ()):
        raise ValueError(f"a TIFF of signed integers does not say which value is black; {ADVICE}")
    if tiff.get(TAG.PlanarConfiguration) == 2 and max(tiff.get(TAG.BitsPerSample, [1])) > 8:
        raise ValueError(f"a TIFF of over 8 bits in separate planes cannot be read; {ADVICE}")
    if picture.mode == "F" or picture.mode.startswith("I"):
        return _deep_grey(picture, tiff).reduce(step), 1
    if picture.mode == "LAB" and mode == "L":
        return picture.getchannel("L"), 255
    if picture.has_transparency_data:
        return _over_ground(picture, mode, step), 255
    return picture if picture.mode == mode else picture.convert(mode), 255


def _deep_grey(picture: Image.Image, tiff: Mapping[int, Any]) -> Image.Image:
    """Greys of over 8 bits, in [0, 1]. Pillow hands these over as stored: neither scaled nor inverted."""
    if picture.mode == "I" and picture.format != "PPM":  # Pillow scales a deep PGM to 16 bits
        raise ValueError(f"an image of 32-bit integers does not say which value is white; {ADVICE}")
    stored = np.asarray(picture)
    levels = stored.astype(np.float32)
    if picture.mode != "F":
        levels /= 2 ** tiff.get(TAG.BitsPerSample, [16])[0] - 1
    elif tiff.get(TAG.Compression, 1) != 1 and getattr(tiff, "prefix", None) == b"MM":
        raise ValueError(f"a compressed big-endian TIFF of floats cannot be read; {ADVICE}")
    elif not np.isfinite(levels).all():
        raise ValueError("the image has NaN or infinite pixels")
    elif levels.min() < -0.001 or levels.max() > 1.001:
        raise ValueError(f"an image of floats must lie in [0, 1], not [{levels.min():g}, {levels.max():g}]")
    if tiff.get(TAG.PhotometricInterpretation) == 0:  # zero is white
        levels = 1 - levels
    if "transparency" in picture.info:
        subject = stored != picture.info["transparency"]
        levels[~subject] = _ground(levels[subject].sum(), subject.sum())
    return Image.fromarray(levels)


def _ground(brightness: float, opacity: float) -> int:
    """0 or 1, whichever a subject stands out from, given its pixels' total brightness and opacity."""
    if not opacity:
        raise ValueError("the image is wholly transparent")
    return int(brightness <= opacity / 2)


def _over_ground(picture: Image.Image, mode: str, step: int) -> Image.Image:
    """Lay the subject on white or on black, `step` times smaller."""

    def strips() -> Iterator[tuple[int, Image.Image]]:
        for top in range(0, picture.height, step * STRIP):
            strip = picture.crop((0, top, picture.width, min(top + step * STRIP, picture.height)))
            yield top // step, strip.convert("LA" if picture.mode == "La" else "RGBA").reduce(step)

    totals = np.zeros(2)
    for _, strip in strips():
        opacity = np.asarray(strip.getchannel("A"), np.float32)
        totals += (np.asarray(strip.convert("L")) * opacity).sum() / 255, opacity.sum()
    size = -(-picture.width // step), -(-picture.height // step)
    ground = Image.new(mode, size, "white" if _ground(*totals) else "black")
    for top, strip in strips():
        ground.paste(strip.convert(mode), (0, top), strip.getchannel("A"))
    return ground
