import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

import mooney_teach as mt
from mooney_teach.faces import portrait

GREY = np.uint8(np.round(255 * portrait("collins").image))
PICTURE = Image.fromarray(GREY)


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def assert_is_the_portrait(data, tolerance=0.02):
    image = mt.load_image(data)
    assert image.dtype == np.float32 and image.shape == GREY.shape
    assert np.abs(image - GREY / 255).mean() < tolerance


@pytest.mark.parametrize(
    "kind, mode",
    [(kind, "RGB") for kind in ("JPEG", "PNG", "HEIF", "WEBP", "TIFF", "GIF", "BMP", "PPM")]
    + [("PPM", "L"), ("PNG", "P"), ("PNG", "LA"), ("PNG", "RGBA"), ("JPEG", "CMYK"), ("TIFF", "CMYK")],
)
def test_formats_and_modes_under_a_wrong_extension(kind, mode, tmp_path):
    (tmp_path / "photo.txt").write_bytes(saved(PICTURE.convert(mode), kind))
    assert_is_the_portrait(tmp_path / "photo.txt")


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "PPM"])
def test_sixteen_bits_are_scaled_and_one_bit_is_exact(kind):
    assert_is_the_portrait(saved(Image.fromarray(GREY.astype(np.uint16) * 257), kind), 1e-6)
    assert np.array_equal(mt.load_image(saved(Image.fromarray(GREY > 128), kind)), GREY > 128)


STORED = {
    1: GREY,
    2: GREY[:, ::-1],
    3: GREY[::-1, ::-1],
    4: GREY[::-1],
    5: GREY.T,
    6: np.rot90(GREY),
    7: GREY[::-1, ::-1].T,
    8: np.rot90(GREY, -1),
}


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF"])
@pytest.mark.parametrize("orientation", STORED)
def test_every_orientation_comes_out_upright(kind, orientation, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = orientation
    (tmp_path / "photo").write_bytes(saved(Image.fromarray(STORED[orientation]), kind, exif=exif.tobytes()))
    assert_is_the_portrait(tmp_path / "photo")


def test_transparency_is_shown_over_white():
    black = np.zeros((1, 3, 4), np.uint8)
    black[0, :, 3] = 0, 128, 255
    assert np.allclose(mt.load_image(saved(Image.fromarray(black), "PNG")), [[1, 0.5, 0]], atol=0.01)
    palette = Image.fromarray(np.uint8([[0, 100]])).convert("P")
    assert np.allclose(mt.load_image(saved(palette, "GIF", transparency=0)), [[1, 100 / 255]])


def test_file_objects_and_shrinking():
    data = saved(PICTURE, "JPEG")
    assert_is_the_portrait(io.BytesIO(data))
    assert mt.load_image(data, max_side=85).shape == (85, 68)
    assert mt.load_image(data, max_side=1000).shape == GREY.shape


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "HEIF", "WEBP", "TIFF", "GIF", "BMP", "PPM"])
def test_a_truncated_file_is_named_as_such(kind):
    data = saved(PICTURE, kind)
    with pytest.raises(ValueError, match="truncated"):
        mt.load_image(data[: len(data) // 2])


@pytest.mark.parametrize("data, cause", [(b"", "empty"), (b"name,age\nAda,36\n", "not an image")])
def test_other_bad_files(data, cause):
    with pytest.raises(ValueError, match=cause):
        mt.load_image(data)


@pytest.mark.parametrize("side", [11_000, 60_000])
def test_a_huge_image_is_refused_from_its_header(side):
    data = saved(PICTURE, "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(ValueError, match="120 megapixels"):
        mt.load_image(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
