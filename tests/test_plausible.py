"""No wrong face in silence: thresholds, landmarks, lights, and two-tone pictures in disguise."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage

import mooney_teach as mt
from mooney_teach.faces import MASK, Alignment, portrait
from mooney_teach.faces.reconstruction import difference
from mooney_teach.heads.pose import Pose
from mooney_teach.heads.scenes import Lighting
from mooney_teach.heads.simulator.stimuli import Stimulus
from mooney_teach.pictures.images import resized, shrunk
from mooney_teach.topdown.cases import make_cases

PHOTOS = [portrait("collins"), portrait("hopper")]
every_photo = pytest.mark.parametrize("photo", PHOTOS, ids=["collins", "hopper"])


def in_a_room(photo, exposure, wall):
    """The portrait off centre before a plain wall, and its landmarks there."""
    height, width = photo.image.shape
    room = np.full((2 * height, 3 * width), wall, np.float32)
    room[20 : 20 + height, 30 : 30 + width] = exposure * photo.image
    return room, photo.landmarks + (30, 20)


@every_photo
@pytest.mark.parametrize("exposure, wall", [(1, 0.9), (0.25, 0.95), (0.5, 0.02)])
def test_the_default_threshold_suits_the_face(photo, exposure, wall):
    room, landmarks = in_a_room(photo, exposure, wall)
    white = Alignment.fit(landmarks).pull(mt.two_tone(room, blur=1))[MASK]
    assert 0.4 < white.mean() < 0.75


def test_with_no_face_the_default_threshold_splits_dark_from_bright():
    picture = np.where(np.eye(40) > 0, 0.3, 0.1)
    assert np.array_equal(mt.two_tone(picture), np.eye(40))


@pytest.mark.parametrize("method", ["bayes", "kb", "head"])
def test_a_face_of_nearly_one_tone_is_refused(method):
    with pytest.raises(ValueError, match=r"9\d% black"):
        mt.reconstruct(PHOTOS[0].mooney(0.985), PHOTOS[0].landmarks, method)


@every_photo
@pytest.mark.parametrize("grey", [False, True])
def test_slips_in_the_landmarks_are_named(photo, grey):
    image = np.pad(photo.image if grey else photo.mooney(), ((0, 30), (60, 60)), mode="edge")
    points = photo.landmarks + (60, 0)
    negative = 1 - image if grey else ~image
    for picture, landmarks, cause in (
        (image, points[:, ::-1], "row, column"),
        (image, points / 2, "half this size"),
        (image, points * (1, -1) + (0, len(image) - 1), "run up"),
        (image, points[[2, 0, 1, 3, 4]], "wrong order"),
        (image, points[[0, 1, 2, 4, 3]], "wrong order"),
        (negative, points, "negative"),
    ):
        with pytest.raises(ValueError, match=cause):
            mt.reconstruct(picture, landmarks)


@pytest.mark.parametrize("method", ["kb", "csh", "bayes", "head"])
def test_noise_is_refused_unless_unchecked(method):
    photo, noise = PHOTOS[0], np.random.default_rng(0).random(PHOTOS[0].image.shape)
    smoothed = ndimage.gaussian_filter(noise, 6)
    for picture in noise, noise < 0.5, smoothed, smoothed < 0.5:
        with pytest.raises(ValueError, match="no face explains"):
            mt.reconstruct(picture, photo.landmarks, method)
    unchecked = mt.reconstruct(smoothed < 0.5, photo.landmarks, method, check=False)
    assert (
        not unchecked.confidence > 0.1
        and mt.reconstruct(photo.mooney(), photo.landmarks, method).confidence > 0.8
    )


@every_photo
@pytest.mark.parametrize("grey", [False, True])
def test_a_picture_that_is_turned_or_reversed_is_named(photo, grey):
    image = photo.image if grey else 1.0 * photo.mooney()
    for picture, cause in (
        (1 - image, "negative"),
        (image[::-1], "upside down"),
        (np.rot90(image), "it clockwise"),
    ):
        with pytest.raises(ValueError, match=cause):
            mt.reconstruct(picture)


@pytest.mark.parametrize("seed", range(4))
def test_a_flatly_lit_negative_is_refused_however_plain_it_looks(seed):
    scene = Stimulus(seed, Pose(), 0).scene
    photo = scene.photograph(Lighting(mt.light_from(0, 10), ambient=0.5))
    assert mt.reconstruct(photo).confidence > 0.9
    for landmarks in None, scene.landmarks:
        with pytest.raises(ValueError, match="negative"):
            mt.reconstruct(1 - photo, landmarks)


@pytest.mark.parametrize("size", [110, 150, 210, 400])
@pytest.mark.parametrize("exposure, wall", [(0.15, 0.95), (0.35, 0.8), (0.35, 0.02), (1, 1.0)])
def test_no_skin_tone_ground_or_size_makes_a_photograph_two_tone(size, exposure, wall):
    scene = Stimulus(7, Pose(), 0, size=400).scene
    photo = scene.photograph(Lighting(mt.light_from(10, 10), ambient=0.4))
    image = resized(np.where(scene.figure, exposure * photo, wall), (size, size))
    face, landmarks = resized(scene.face, image.shape) > 0.9, (scene.landmarks + 0.5) * size / 400 - 0.5
    assert 0.35 < mt.two_tone(image, blur=1)[face].mean() < 0.75
    assert not mt.reconstruct(image, landmarks, "kb").two_tone


@every_photo
@pytest.mark.parametrize("size", [144, 176, 208])
def test_a_dark_face_with_bright_highlights_is_still_a_photograph(photo, size):
    small = shrunk(photo.image, size)
    image, zoom = np.where(small < 0.72, 0.45 * small, small), size / max(photo.image.shape)
    assert not mt.reconstruct(image, zoom * photo.landmarks, "kb", check=False).two_tone


def test_no_held_out_face_is_refused():
    for number, case in enumerate(make_cases("photo")):
        hard = case.face.photo(mt.light_from(75 * (-1) ** number, 10 * (number % 5) - 10))
        assert mt.reconstruct(hard > np.quantile(hard[MASK], 0.6), case.face.landmarks).fit > 0.7


def dithered(white):
    return np.asarray(Image.fromarray(np.uint8(30 + 195 * white)).convert("1"))


def watermarked(white):
    picture = Image.fromarray(np.uint8(255 * white))
    ImageDraw.Draw(picture).text((20, 110), "SAMPLE", 128, font_size=45)
    return np.asarray(picture)


def faded(white):
    y, x = np.indices(white.shape) / np.reshape(white.shape, (2, 1, 1)) - 0.5
    return 0.5 + (white - 0.5) * np.exp(-(x**2 + y**2) / 0.12)


@pytest.mark.parametrize("disguise", [dithered, watermarked, faded])
def test_a_two_tone_picture_in_disguise_gives_the_same_face(disguise):
    photo = PHOTOS[1]
    for landmarks in photo.landmarks, None:
        clean, disguised = (
            mt.reconstruct(picture, landmarks) for picture in (photo.mooney(), disguise(photo.mooney()))
        )
        assert disguised.two_tone and difference(clean, disguised) < 4


def test_a_dithered_photograph_is_grey():
    photo = PHOTOS[1]
    assert not mt.reconstruct(
        np.asarray(Image.fromarray(np.uint8(255 * photo.image)).convert("1")), photo.landmarks, "kb"
    ).two_tone


@pytest.mark.parametrize("method", ["kb", "csh", "bayes", "head"])
def test_a_light_behind_the_face_is_refused(method):
    with pytest.raises(ValueError, match="behind the face"):
        mt.reconstruct(PHOTOS[0].image, PHOTOS[0].landmarks, method, light=(0.3, 0, -1))
