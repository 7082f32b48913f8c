import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import mooney_teach as mt
from mooney_teach.faces import portrait
from mooney_teach.topdown import observe
from tests.test_files import saved

PHOTO = portrait("collins")


@given(st.floats(0, 1), st.floats(0, 1), st.floats(0, 3))
def test_raising_the_threshold_only_adds_black(first, second, blur):
    low, high = (mt.two_tone(PHOTO.image, level, blur) for level in sorted([first, second]))
    assert not (high & ~low).any()


def test_bytes_floats_and_bools_agree():
    white = mt.two_tone(PHOTO.image, 0.5)
    assert np.array_equal(mt.two_tone(np.uint8(np.round(255 * PHOTO.image)), 0.5), white)
    assert np.array_equal(mt.two_tone(white), white)


def test_the_transition_curve_lies_on_both_sides_of_an_edge():
    white = np.tile(np.arange(6) >= 3, (4, 1))
    assert np.array_equal(mt.transition_curve(white), np.tile([0, 0, 1, 1, 0, 0], (4, 1)))


@pytest.mark.parametrize("zoom", [0.6, 1, 2.7])
@pytest.mark.parametrize("kind, options", [("PNG", {}), ("JPEG", {"quality": 30})])
def test_a_resized_or_compressed_mooney_image_is_still_two_tone(zoom, kind, options):
    def is_two_tone(image):
        picture = Image.fromarray(np.uint8(255 * image))
        picture = picture.resize((round(picture.width * zoom), round(picture.height * zoom)))
        return observe(mt.load_image(saved(picture, kind, **options)), PHOTO.landmarks * zoom).two_tone

    assert is_two_tone(PHOTO.mooney())
    assert not is_two_tone(PHOTO.image)


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ((np.ones((4, 4)),), "one tone"),
        ((np.ones((4, 4, 3)),), "shape"),
        ((np.full((4, 4), np.nan),), "not finite"),
        ((np.eye(4), 128), "0 to 1"),
        ((np.eye(4), 0.5, -1), "blur"),
    ],
)
def test_bad_arguments(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        mt.two_tone(*arguments)
