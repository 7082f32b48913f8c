"""Reading the learner's image files."""

import io
import os
import struct
import warnings
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from .arrays import Array

MAX_PIXELS = 120_000_000
FORMATS = ("JPEG", "PNG", "HEIF", "WEBP", "TIFF", "GIF", "BMP", "PPM")
Source = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO

register_heif_opener()


def load_image(source: Source, max_side: int | None = None) -> Array:
    """Read a picture as upright grey levels, with any transparency shown over white.

    Parameters
    ----------
    source : path, bytes or binary file object
        JPEG, PNG, HEIC, WebP, TIFF, GIF, BMP or PGM, whatever its extension.
    max_side : int, optional
        Shrink the picture, if need be, so that neither side is longer.

    Returns
    -------
    (H, W) float32 array in [0, 1]

    Raises
    ------
    ValueError
        If the file is empty, truncated, not an image, or over 120 megapixels.
    """
    if max_side is not None and max_side < 1:
        raise ValueError(f"max_side must be at least 1, not {max_side}")
    if isinstance(source, str | os.PathLike):
        with Path(source).expanduser().open("rb") as file:
            return _read(file, max_side)
    if isinstance(source, bytes | bytearray | memoryview):
        return _read(io.BytesIO(source), max_side)
    return _read(source if source.seekable() else io.BytesIO(source.read()), max_side)


def _read(file: BinaryIO, max_side: int | None) -> Array:
    if file.seek(0, os.SEEK_END) == 0:
        raise ValueError("the file is empty")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture = Image.open(file, formats=FORMATS)
            if picture.width * picture.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            if max_side:
                picture.draft(None, (max_side, max_side))  # JPEG can decode at a fraction of its size
            picture.load()
            ImageOps.exif_transpose(picture, in_place=True)
    except Image.DecompressionBombError:
        raise ValueError(f"the image is too large: over {MAX_PIXELS // 10**6} megapixels") from None
    except UnidentifiedImageError:
        raise ValueError(
            "the file is not an image (JPEG, PNG, HEIC, WebP, TIFF, GIF, BMP or PGM), "
            "or is truncated before its header"
        ) from None
    except (OSError, SyntaxError, EOFError, ValueError, struct.error) as error:
        raise ValueError(f"the image is truncated or damaged ({error})") from error

    grey, white = _grey_levels(picture)
    if max_side:
        grey.thumbnail((max_side, max_side), Image.Resampling.BILINEAR)
    levels = np.array(grey, np.float32)
    levels /= white
    return np.clip(levels, 0, 1, out=levels)


def _grey_levels(picture: Image.Image) -> tuple[Image.Image, float]:
    """One channel, and the value that stands for white in it."""
    if picture.mode == "F":
        return picture, max(1.0, float(np.asarray(picture).max()))
    if picture.mode.startswith("I"):  # Pillow's conversion to "L" would clip 16 bits, not scale them
        levels = np.array(picture, np.float32)
        levels[levels == picture.info.get("transparency", -1)] = 65535
        return Image.fromarray(levels), max(65535.0, float(levels.max()))
    if picture.has_transparency_data:
        picture = picture.convert("RGBA")
        paper = Image.new("L", picture.size, 255)
        paper.paste(picture.convert("L"), mask=picture.getchannel("A"))
        return paper, 255
    return picture.getchannel("L") if picture.mode == "LAB" else picture.convert("L"), 255
