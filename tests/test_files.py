import io
import re
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
import tifffile
from PIL import Image
from pillow_heif import register_heif_opener

import mooney_teach as mt
from mooney_teach.faces import portrait
from mooney_teach.pictures.files import FORMATS
from mooney_teach.support.saving import replace_file

GREY = np.uint8(np.round(255 * portrait("collins").image))
PICTURE = Image.fromarray(GREY)
register_heif_opener()  # to write HEIC files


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
    [(kind, "RGB") for kind in ("JPEG", "PNG", "HEIF", "AVIF", "WEBP", "TIFF", "GIF", "BMP", "PPM")]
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


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF"])
@pytest.mark.parametrize("orientation", STORED)
def test_every_orientation_comes_out_upright(kind, orientation, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = orientation
    (tmp_path / "photo").write_bytes(saved(Image.fromarray(STORED[orientation]), kind, exif=exif.tobytes()))
    assert_is_the_portrait(tmp_path / "photo")
    with Image.open(io.BytesIO((tmp_path / "photo").read_bytes())) as picture:
        assert_is_the_portrait(picture)
        assert_is_the_portrait(picture)  # it is not turned twice
    small = mt.load_image(tmp_path / "photo", 85)
    assert np.abs(small - mt.load_image(PICTURE, 85)).mean() < 0.02


def test_a_dark_subject_is_shown_over_white():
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


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "HEIF", "AVIF", "WEBP", "TIFF", "GIF", "BMP", "PPM"])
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


@pytest.mark.parametrize("ink", [0, 255])
@pytest.mark.parametrize("kind", ["PNG", "WEBP", "TIFF", "GIF", "AVIF", "HEIF"])
def test_one_ink_on_a_transparent_ground_keeps_its_picture(kind, ink):
    white = GREY > 128
    pixels = np.full((*GREY.shape, 4), ink, np.uint8)
    pixels[..., 3] = 255 * (white if ink else ~white)
    assert np.abs(mt.load_image(saved(Image.fromarray(pixels), kind)) - white).mean() < 0.02


def test_a_transparent_value_in_sixteen_bits_and_a_picture_with_nothing_to_see():
    data = saved(Image.fromarray(np.uint16([[65535, 60000]])), "PNG", transparency=60000)
    assert mt.load_image(data).tolist() == [[1, 0]]
    with pytest.raises(ValueError, match="wholly transparent"):
        mt.load_image(Image.new("RGBA", (4, 4)))


def tiff(pixels, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, pixels, **options)
    return file.getvalue()


@pytest.mark.parametrize("dtype", ["u1", "u2", "u4", "i1", "i2", "i4", "f2", "f4", "f8"])
@pytest.mark.parametrize("layout", ["minisblack", "miniswhite", "rgb", "planes"])
def test_a_tiff_is_read_rightly_or_refused_by_name(dtype, layout):
    levels = 1 - GREY / 255 if layout == "miniswhite" else GREY / 255
    pixels = (levels if dtype[0] == "f" else np.round(levels * np.iinfo(dtype).max)).astype(dtype)
    options = {"photometric": layout}
    if layout == "rgb":
        pixels = np.dstack([pixels] * 3)
    if layout == "planes":
        pixels, options = np.stack([pixels] * 3), {"photometric": "rgb", "planarconfig": "separate"}
    for order in "<>":
        for compression in (None, "zlib"):
            try:
                assert_is_the_portrait(tiff(pixels, byteorder=order, compression=compression, **options))
            except ValueError as error:
                assert "save it as" in str(error)
                is_common = dtype == "u1" or (dtype == "u2" and order == "<" and layout != "planes")
                assert not is_common


def test_twelve_bits_are_scaled():
    packed = np.frombuffer(bytes.fromhex("000fff800400"), np.uint8)[None]
    file = io.BytesIO(tiff(packed))
    with tifffile.TiffFile(file) as header:
        header.pages[0].tags["BitsPerSample"].overwrite(12)
        header.pages[0].tags["ImageWidth"].overwrite(4)
    assert np.allclose(mt.load_image(file), [[0, 1, 0.5, 0.25]], atol=0.001)
    assert np.allclose(mt.load_image(b"P2 3 1 4095 0 2048 4095 "), [[0, 0.5, 1]], atol=0.001)


@pytest.mark.parametrize(
    "pixels, cause",
    [
        (np.float32([[0, np.nan]]), "NaN"),
        (np.float32([[0, np.inf]]), "infinite"),
        (np.float32([[0, 255]]), r"\[0, 255\]"),
        (np.float32([[-1, 1]]), r"\[-1, 1\]"),
        (np.int16([[-5, 5]]), "signed"),
        (np.uint32([[0, 5]]), "32-bit"),
    ],
)
def test_a_tiff_with_no_known_white_is_refused(pixels, cause):
    with pytest.raises(ValueError, match=cause):
        mt.load_image(tiff(pixels))


@pytest.mark.parametrize(
    "mode", ["L", "LA", "P", "PA", "RGB", "RGBA", "RGBa", "RGBX", "CMYK", "YCbCr", "HSV"]
)
def test_a_pil_image_in_any_mode(mode):
    assert_is_the_portrait(PICTURE.convert({"RGBa": "RGBA", "YCbCr": "RGB"}.get(mode, "L")).convert(mode))


def test_a_pil_image_is_left_as_it_was():
    picture = Image.open(io.BytesIO(saved(PICTURE.convert("RGB"), "JPEG")))
    assert mt.load_image(picture, 40).shape == (40, 32)
    assert (picture.mode, picture.size) == ("RGB", PICTURE.size)


def exif_block(*entries):
    """Each entry is (tag, type, count, four bytes of value)."""
    table = b"".join(struct.pack("<HHI4s", *entry) for entry in sorted(entries))
    return b"Exif\0\0II*\0" + struct.pack("<IH", 8, len(entries)) + table + bytes(4)


@pytest.mark.parametrize("tag", [0x010F, 0x011A, 0x0128, 0x0132, 0x0213, 0x8769, 0x8825])
def test_a_mistyped_exif_tag_does_not_stop_the_turn(tag):
    for kind in range(1, 13):
        exif = exif_block((0x0112, 3, 1, b"\6"), (tag, kind, 1, b"\x08"))
        assert_is_the_portrait(saved(Image.fromarray(STORED[6]), "JPEG", exif=exif))


@pytest.mark.parametrize("entry", [(1, 1, b"\6"), (2, 2, b"6"), (4, 1, b"\6"), (7, 1, b"\6")])
def test_a_mistyped_orientation_is_still_followed(entry):
    assert_is_the_portrait(saved(Image.fromarray(STORED[6]), "JPEG", exif=exif_block((0x0112, *entry))))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_unreadable_exif_is_ignored(kind):
    assert_is_the_portrait(saved(PICTURE, kind, exif=b"Exif\0\0not a table"))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "HEIF", "AVIF", "WEBP", "TIFF", "GIF", "BMP"])
def test_damage_raises_nothing_but_a_value_error(kind):
    data = saved(PICTURE.resize((32, 40)).convert("RGB"), kind)
    for place in range(0, min(len(data), 600), 7):
        try:
            image = mt.load_image(data[:place] + bytes([data[place] ^ 0x11]) + data[place + 1 :], 64)
        except ValueError:
            continue
        assert 0 <= image.min() <= image.max() <= 1


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ([GREY], "must be a path"),
        ([None], "must be a path"),
        ([io.StringIO("P2")], "open as text"),
        ([Image.new("L", (0, 0))], "1 pixel"),
        ([PICTURE, 0], "max_side"),
        ([PICTURE, 0.5], "max_side"),
    ],
)
def test_wrong_arguments(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        mt.load_image(*arguments)


def test_a_large_jpeg_is_decoded_small_and_grey_to_the_same_picture(monkeypatch):
    large = PICTURE.resize((1203, 1601)).convert("RGB")
    data, decoded, resize = saved(large, "JPEG"), [], Image.Image.resize
    expected = mt.load_image(large, 200)

    def spy(picture, *arguments, **options):
        decoded.append((picture.mode, picture.size))
        return resize(picture, *arguments, **options)

    monkeypatch.setattr(Image.Image, "resize", spy)
    assert np.abs(mt.load_image(data, 200) - expected).mean() < 0.005
    assert decoded == [("L", (151, 201))]


@pytest.mark.parametrize(
    "kind, mode",
    [(kind, "RGB") for kind in FORMATS if kind != "GIF"]
    + [("PNG", "RGBA"), ("JPEG", "CMYK"), ("TIFF", "LAB")],
)
def test_colour_has_the_same_pixels_as_grey(kind, mode):
    tinted = np.uint8(GREY[..., None] * [1, 0.8, 0.6])
    data = saved(Image.fromarray(tinted).convert(mode), kind)
    assert np.abs(mt.load_image(data, colour=True) - tinted / 255).mean() < 0.02
    assert mt.load_image(data, 31, colour=True).shape == (*mt.load_image(data, 31).shape, 3) == (31, 25, 3)


@pytest.mark.parametrize("picture", [PICTURE, Image.fromarray(GREY.astype(np.uint16) * 257)])
def test_grey_in_colour_has_three_equal_channels(picture):
    assert np.allclose(mt.load_image(saved(picture, "PNG"), colour=True), GREY[..., None] / np.full(3, 255))


def test_a_cut_out_is_shrunk_in_place():
    subject = np.zeros((2001, 1003, 4), np.uint8)
    subject[1000:, 500:] = 200, 0, 0, 255
    small = mt.load_image(saved(Image.fromarray(subject), "PNG"), 100, colour=True)
    assert small.shape == (100, 50, 3) and np.allclose(small[51:, 26:], [200 / 255, 0, 0])
    assert (small[:49] == 1).all() and (small[:, :24] == 1).all()


def test_a_name_may_start_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    replace_file("~draft.png", saved(PICTURE, "PNG"))
    assert_is_the_portrait("~draft.png")


@pytest.mark.skipif(sys.platform != "linux", reason="the peak is read from /proc")
@pytest.mark.parametrize("options", ["", "1600", "1600, colour=True"])
def test_a_48_megapixel_cut_out_fits_in_binders_memory(options, tmp_path):
    Image.new("RGBA", (8000, 6000), (90, 60, 50, 200)).save(tmp_path / "large.png", compress_level=1)
    script = f"import mooney_teach as mt; mt.load_image('large.png', {options})"
    script += "; print(open('/proc/self/status').read())"
    status = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 < 450e6


def test_true_is_not_taken_for_a_size():
    with pytest.raises(ValueError, match="colour=True"):
        mt.load_image(Image.new("RGB", (4, 4)), True)
