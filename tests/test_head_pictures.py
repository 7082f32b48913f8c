"""A head that wears its picture, is relit, imagines its greys, and has rivals."""

import io
import json
import struct
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import trimesh
from PIL import ExifTags, Image

import mooney_teach as mt
from mooney_teach.faces.portraits import portrait, portrait_colours
from mooney_teach.faces.reconstruction import difference
from mooney_teach.heads.fitting.fit import SAMPLE_SPREAD
from mooney_teach.heads.model.morphable import MOUTH, SKIN, TEETH, head_model, on_face
from mooney_teach.heads.pose import Pose
from mooney_teach.heads.scenes import Lighting, Sitter, stage
from mooney_teach.heads.simulator.stimuli import Stimulus
from mooney_teach.pictures.images import resized

MODEL = head_model()
X, Y, Z = MODEL.chart.T
FLAT = Lighting(mt.light_from(0, 10), ambient=0.5)


@cache
def sitting(yaw=0, seed=3):
    """A scene, its flatly lit photograph before a white wall, and the head from that."""
    rng = np.random.default_rng(seed)
    sitter = Sitter.draw(rng, 0, spread=0.7)
    sitter = replace(
        sitter, complexion=replace(sitter.complexion, skin=0.4, hair=0.02, bearded=0, bald=False)
    )
    scene = stage(sitter, Pose(yaw), rng, 256, clutter=False)
    grey = scene.photograph(FLAT, 1.0)
    return scene, grey, mt.reconstruct(grey)


def before_a_blue_wall(scene, grey):
    return np.where(scene.figure[..., None], grey[..., None] * (1, 0.7, 0.5), (0, 0.3, 1))


@pytest.mark.parametrize("yaw", [0, 40, -80])
def test_no_wall_is_painted_on_the_head_and_the_scalp_is_the_hairs_colour(yaw):
    scene, grey, result = sitting(yaw)
    red, _, blue = result.colours(before_a_blue_wall(scene, grey)).T
    assert np.mean(blue > red + 0.05) < 0.002
    cheeks = on_face(MODEL.chart) & (np.abs(Y) < 10) & (np.abs(X) > 30) & MODEL.outside
    assert np.median(red[(Z < -100) & (Y > 60)]) < 0.5 * np.median(red[cheeks])


def test_a_texture_is_neither_flipped_nor_mirrored_and_may_be_of_any_size():
    _, grey, result = sitting()
    row, column = np.indices(grey.shape) / 255
    ramps = np.dstack([column, row, 0 * row])
    middle = (np.abs(X) < 40) & (np.abs(Y - 10) < 12) & (np.abs(X) > 22) & (Z > 25) & (MODEL.part == SKIN)
    for texture in ramps, np.uint8(255 * np.dstack([resized(ramps[..., k], (600, 600)) for k in range(3)])):
        assert (
            np.abs(result.colours(texture)[middle, :2] - result.head.points[middle, :2] / 255).mean() < 0.004
        )


def test_the_hidden_cheek_comes_from_the_other_one():
    _, grey, result = sitting(-80)
    colours = result.colours(grey)[:, 0]
    cheek = (np.abs(np.abs(X) - 40) < 12) & (np.abs(Y - 25) < 30) & (Z > 10) & MODEL.outside
    order = np.lexsort(np.round([Z, Y, np.abs(X)], 1))
    near, far = (colours[order][(cheek & (side * X > 0))[order]] for side in (1, -1))
    assert np.corrcoef(np.sort(near)[: len(far)], np.sort(far)[: len(near)])[0, 1] > 0.95 and far.std() > 0.04


def glb_colours(data):
    """COLOR_0, read by the glTF specification and not by the library that wrote it."""
    (length,) = struct.unpack_from("<I", data, 12)
    tree = json.loads(data[20 : 20 + length])
    accessor = tree["accessors"][tree["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"]]
    assert (accessor["type"], accessor["componentType"]) == ("VEC3", 5126)
    start = 28 + length + tree["bufferViews"][accessor["bufferView"]]["byteOffset"]
    return np.frombuffer(data, "<f4", 3 * accessor["count"], start).reshape(-1, 3)


@pytest.mark.parametrize("method", ["head", "bayes"])
def test_a_file_holds_the_photograph_only_when_asked(method):
    scene, grey, _ = sitting()
    result, photo = (
        mt.reconstruct(grey, method=method),
        np.dstack([0.5 + 0 * grey, 0.25 + 0 * grey, 0 * grey]),
    )
    assert np.median(glb_colours(result.file("glb", photo)), axis=0) == pytest.approx(
        (0.214, 0.051, 0), abs=0.005
    )
    assert np.array_equal(glb_colours(result.file("glb")).max(axis=0) > 0.5, [True] * 3)
    for file_type in "ply", "obj":
        worn, bare = (
            trimesh.load_mesh(io.BytesIO(result.file(file_type, one)), file_type) for one in (photo, None)
        )
        assert np.median(worn.visual.vertex_colors, axis=0)[:3] == pytest.approx((128, 64, 0), abs=1)
        assert bare.visual.kind != "vertex"


def test_a_wrong_texture_is_refused_and_loses_nothing(tmp_path):
    _, grey, result = sitting()
    (tmp_path / "me.glb").write_text("mine")
    for texture, cause in (
        (grey[:100], "not the picture"),
        (255 * grey, "0 to 1"),
        (np.ones((256, 256, 4)), "shape"),
    ):
        with pytest.raises(ValueError, match=cause):
            result.save(tmp_path / "me.glb", texture=texture)
    with pytest.raises(ValueError, match="no colours"):
        result.save(tmp_path / "me.stl", texture=grey)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("side", [-70, 70])
def test_a_relit_photograph_is_like_one_taken_under_that_lamp(side):
    scene, grey, result = sitting()
    light = mt.light_from(side, 20)
    relit, true = result.relit(grey, light), scene.photograph(Lighting(light, ambient=0.02))
    likeness, unlit = (np.corrcoef(one[scene.face], true[scene.face])[0, 1] for one in (relit, grey))
    assert likeness > 0.85 > 0.5 > unlit
    assert relit[~scene.figure].mean() < 0.2


def test_the_imagined_picture_is_nearer_the_photograph_than_the_blobs_are():
    gains = []
    for number in range(4):
        stimulus = Stimulus.draw(number)
        face, imagined = stimulus.scene.face, mt.reconstruct(stimulus.white).imagined()
        near, blobs = (
            np.corrcoef(one[face], stimulus.grey()[face])[0, 1] for one in (imagined, stimulus.white)
        )
        gains.append(near - blobs)
    assert np.mean(gains) > 0.03


def test_the_imagined_picture_of_a_photograph_is_as_dark_as_it_is():
    scene, grey, _ = sitting()
    for exposure in 0.35, 1:
        imagined = mt.reconstruct(exposure * grey).imagined()
        assert imagined[scene.face].mean() == pytest.approx(exposure * grey[scene.face].mean(), rel=0.15)


def test_other_heads_differ_in_shape_and_explain_the_same_blobs():
    result = mt.reconstruct(Stimulus(2, Pose(20), 50).white)
    others = result.samples(2, rng=1)
    assert min(difference(result, others[0]), difference(*others)) > 4 * SAMPLE_SPREAD
    assert min(other.fit for other in others) > result.fit - 0.08
    assert np.array_equal(result.samples(1, rng=1)[0].vertices, others[0].vertices)


def test_greys_give_a_better_head_than_their_blobs_and_a_shut_mouth_stays_shut():
    errors = []
    for number in range(4):
        stimulus = Stimulus(300 + number, Pose(25 * number - 30), 20)
        results = [mt.reconstruct(picture) for picture in (stimulus.white, stimulus.grey())]
        true, face = stimulus.scene.head_normals, stimulus.scene.face
        errors.append([mt.angular_error(result.normals_in_image(), true, face) for result in results])
        inside = results[1].head.coverage(face.shape).picture(np.isin(MODEL.part, (TEETH, MOUTH)), 0)
        assert np.sum(inside > 0.5) < 10
    assert np.subtract(*np.mean(errors, axis=0)) > 1


def test_a_pillow_image_is_a_texture_whatever_its_turn_or_palette(tmp_path):
    scene, grey, result = sitting()
    picture = Image.fromarray(np.uint8(255 * before_a_blue_wall(scene, grey))).quantize(255)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    picture.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "turned.png", exif=exif)
    wanted = result.colours(np.asarray(picture.convert("RGB")))
    assert np.allclose(result.colours(Image.open(tmp_path / "turned.png")), wanted, atol=1e-3)


def test_the_shading_at_a_faces_edge_leaves_no_bruise_before_the_ears():
    scene, grey, result = sitting()
    dark_at_the_edge = np.where(scene.bare & (scene.head_normals[..., 2] < 0.4), 0.3 * grey, grey)
    sides = on_face(MODEL.chart) & (np.abs(X) > 52) & (np.abs(Y) < 20)
    kept = result.colours(dark_at_the_edge)[sides] / result.colours(grey)[sides]
    assert np.quantile(kept, 0.1) > 0.8


def test_a_caps_badge_does_not_colour_the_scalp():
    colours = mt.reconstruct(portrait("hopper").image).colours(portrait_colours("hopper"))
    assert colours[(Z < -100) & (Y > 60)].max() < 0.4


def test_a_new_lamp_fades_into_white_hair_with_no_tear():
    photo = portrait("einstein")
    gain = mt.reconstruct(photo.image).relit(photo.image, mt.light_from(0, 50)) / photo.image.clip(0.05)
    eyes, chin = photo.landmarks[:2, 1].mean(), photo.landmarks[4, 1]
    above_the_brows = gain[: round(eyes - 0.5 * (chin - eyes))]
    assert np.abs(np.diff(above_the_brows, axis=0)).max() < 0.15 * above_the_brows.max()
