"""The head model, its renderer, the networks and the fit."""

import io

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy import signal, sparse
from scipy.spatial.transform import Rotation

import mooney_teach as mt
from mooney_teach.faces import portrait
from mooney_teach.heads.finding.network import convolve
from mooney_teach.heads.fitting.fit import prior
from mooney_teach.heads.model.fields import smooth_noise
from mooney_teach.heads.model.head import Head, SurfacePoints
from mooney_teach.heads.model.morphable import EXPRESSIONS, OPENINGS, SKIN, head_model, on_face
from mooney_teach.heads.model.paint import Complexion, paint, paint_space, strangers_shading
from mooney_teach.heads.pose import Camera, Pose
from mooney_teach.heads.scenes import Sitter, stage
from mooney_teach.heads.simulator.grounds import dead_leaves
from mooney_teach.heads.simulator.props import ellipsoid
from mooney_teach.heads.simulator.stimuli import Stimulus
from mooney_teach.pictures.images import resized
from mooney_teach.surfaces.raster import rasterise, sunlit, vertex_normals
from mooney_teach.surfaces.shading import angle_between

MODEL, HOPPER = head_model(), portrait("hopper")


def miss(found, true):
    """The worst miss of the nose and the mouth, as a share of the distance from the eyes to the mouth."""
    return np.linalg.norm(found[2:4] - true[2:4], axis=1).max() / np.linalg.norm(
        true[:2].mean(axis=0) - true[3]
    )


@given(st.floats(-170, 170), st.floats(-80, 80), st.floats(-170, 170))
def test_a_pose_against_scipy_and_back(yaw, pitch, roll):
    rotation = Pose(yaw, pitch, roll).rotation
    assert np.allclose(rotation, Rotation.from_euler("yxz", [yaw, -pitch, roll], degrees=True).as_matrix())
    assert np.allclose(Pose.of(rotation), (yaw, pitch, roll), atol=1e-6)


def test_the_rasteriser_draws_a_ball_at_its_true_height():
    vertices, triangles = ellipsoid((0, 0, 0), (40, 40, 40), Pose())
    points = Camera(Pose(), 1, 50, 50).project(vertices)
    heights = rasterise(points, triangles, tuple(np.array([101, 101]))).picture(points[:, 2])
    radius = np.hypot(*(np.indices((101, 101)) - 50))
    assert np.isnan(heights[radius > 40]).all()
    assert np.abs(heights[radius < 30] - np.sqrt(1600 - radius[radius < 30] ** 2)).max() < 1.5
    assert angle_between(vertex_normals(vertices, triangles)[40:-40], vertices[40:-40] / 40).max() < 4


@pytest.mark.parametrize("step, slack", [(2.5, 6), (1.1, 3)])
def test_a_ball_casts_its_shadow_where_geometry_says(step, slack):
    light, x = mt.light_from(45), np.arange(-120.0, 41)
    floor, up = np.column_stack([x, 0 * x, 0 * x - 40]), np.tile([0.0, 0, 1], (len(x), 1))
    dark = x[sunlit(floor, up, *ellipsoid((0, 0, 0), (20, 20, 20), Pose()), light, step) < 0.5]
    assert (dark.min(), dark.max()) == pytest.approx((-40 - 20 * 2**0.5, -40 + 20 * 2**0.5), abs=slack)


@pytest.mark.parametrize("stride", [1, 2])
def test_convolve_against_scipy(stride):
    rng = np.random.default_rng(0)
    picture, kernel = rng.normal(size=(8, 6, 2)), rng.normal(size=(3, 3, 2, 1))
    theirs = sum(signal.correlate2d(picture[..., at], kernel[..., at, 0], "same") for at in range(2))
    assert np.allclose(convolve(picture, kernel, stride)[..., 0], theirs[::stride, ::stride])


def test_the_jacobians_against_finite_differences():
    within_limits = np.r_[np.zeros(MODEL.identities), np.full(len(EXPRESSIONS), 0.05)]
    head = Head(within_limits, Camera(Pose(30, 10, -5), 0.6, 60, 70))
    cheeks = np.flatnonzero(
        (MODEL.chart[: len(MODEL.mean), 2] > 0) & (MODEL.chart[: len(MODEL.mean), 0] > 48)
    )
    shares = sparse.eye_array(len(head.vertices), format="csr", dtype=np.float32)[cheeks]
    step = np.random.default_rng(0).normal(0, 0.01, len(head.coefficients) + 6)
    spots, ahead, behind = (SurfacePoints(one, shares) for one in (head, head.moved(step), head.moved(-step)))
    assert np.allclose(spots.motion() @ step, (ahead.places - behind.places) / 2, atol=2e-3)
    turned = (ahead.normals - behind.normals) / 2
    assert np.linalg.norm(spots.turning() @ step - turned) < 0.2 * np.linalg.norm(turned)  # it uses the cage
    along = np.random.default_rng(1).normal(size=(len(cheeks), 1, 3))
    assert np.allclose(spots.turning(along), along @ spots.turning(), atol=1e-5)
    assert np.allclose(spots.motion(along[..., :2]), along[..., :2] @ spots.motion(), atol=1e-3)


def test_the_paint_space_explains_people_that_it_was_not_made_from():
    space, rng = paint_space(), np.random.default_rng(7)
    chart, part = MODEL.chart[: len(space.mean)], MODEL.part[: len(space.mean)]
    skin = on_face(chart) & (part == SKIN) & MODEL.outside[: len(part)]
    people = [Complexion.draw(rng, male) for male in (0, 1) * 10]
    albedos = [paint(chart, np.eye(4)[part], np.zeros((3, len(part))), who, rng) / who.skin for who in people]
    albedos *= np.array([strangers_shading(rng)[: len(part)] ** rng.uniform(0, 1.3) for _ in people])
    changes = (np.log(albedos).clip(-1.2) - space.mean)[:, skin].T
    coefficients, missed, *_ = np.linalg.lstsq(space.modes[skin], changes)
    assert missed.sum() < 0.2 * np.sum(changes**2)
    assert coefficients.std() == pytest.approx(1, abs=0.3)


def test_a_disguise_paints_shading_on_and_leaves_the_shape_alone():
    plain, disguised = (
        stage(Sitter.draw(rng, 0), Pose(), rng, dressed=False, disguise=disguise)
        for disguise in (0, 1)
        for rng in [np.random.default_rng(0)]
    )
    assert np.array_equal(plain.head_normals, disguised.head_normals, equal_nan=True)
    facing, gain = plain.head_normals[plain.face, 2], (disguised.albedo / plain.albedo)[plain.face]
    assert np.median(gain[facing > 0.9]) > 1.3 * np.median(gain[facing < 0.5])


def test_the_priors_step_leads_to_the_mean_head_as_the_reader_saw_it():
    result = mt.reconstruct(Stimulus(2, Pose(30, 15), 50, smile=0.8).white)
    prediction, last = result.prediction, result.path[-1]
    nodded = last.moved(0.1 * np.eye(len(prior(last, prediction, None)[0]))[len(last.head.coefficients)])
    believed = (prediction.expression * ~(OPENINGS & prediction.mouth_is_shut)).clip(0, 1.1)
    back = nodded.moved(prior(nodded, prediction, None)[0])
    assert np.allclose(back.head.coefficients, np.r_[np.zeros(MODEL.identities), believed])
    assert back.head.camera.pose.pitch == pytest.approx(prediction.pose.pitch, abs=0.3)
    assert np.allclose(back.light, prediction.light, atol=1e-5) and last.paint.any() and not back.paint.any()


def test_heads_are_found_in_any_pose_and_beat_their_prior():
    poses = (-88, 0, 5), (-50, 10, -25), (0, -25, 0), (25, 25, 28), (60, -10, 0), (85, 5, -10)
    gains, smiles = [], []
    for number, pose in enumerate(poses):
        smile = 0.9 * (number % 2)
        stimulus = Stimulus(200 + number, Pose(*pose), pose[0] / 2 + 30, smile=smile, black=0.4)
        result, scene = mt.reconstruct(stimulus.white), stimulus.scene
        assert result.method == "head" and miss(result.landmarks, scene.landmarks) < 0.2
        assert np.abs(np.subtract(result.pose, pose)).max() < 15
        assert angle_between(result.light, mt.light_from(stimulus.side, stimulus.up)) < 25
        before, after = (
            mt.angular_error(one.normals_in_image(), scene.head_normals, scene.face)
            for one in (result.prior, result)
        )
        gains.append(before - after)
        smiles.append(result.expression["smile"])
    assert np.mean(gains) > 1 and np.mean(smiles[::2]) < 0.45 < np.mean(smiles[1::2])


@pytest.mark.parametrize("two_tone", [False, True])
def test_a_real_face_is_found_from_a_fifth_of_the_picture_to_a_tight_crop(two_tone):
    face, room = HOPPER.image, dead_leaves(np.random.default_rng(1), 1000).copy()
    room[600:880, 150:374] = face
    level = np.median(face[100:220, 60:170])
    brow_to_lip = face[75:235, 45:180]  # so little is in view that only the best guess is asked for
    for picture, corner in (room, (150, 600)), (face[50:250, 35:190], (-35, -50)), (brow_to_lip, (-45, -75)):
        image = mt.two_tone(picture, level, 1.5) if two_tone else picture
        result = mt.reconstruct(image, check=picture is not brow_to_lip)
        assert miss(result.landmarks, HOPPER.landmarks + corner) < 0.15 and result.two_tone == two_tone
        assert np.isfinite(result.normals_in_image()[tuple(np.int32(result.landmarks[2, ::-1]))]).all()


def test_a_clear_face_is_taken_before_a_murky_one():
    clear, murky = portrait().mooney(), Stimulus(5, Pose(70), -60, black=0.8, size=170).white
    assert miss(mt.reconstruct(np.hstack([murky, clear])).landmarks, portrait().landmarks + (170, 0)) < 0.15


def test_a_group_is_counted_and_saving_it_again_does_not_change_who_is_chosen():
    collins = np.pad(resized(portrait("collins").image, (260, 208)), ((10, 10), (8, 8)), mode="edge")
    people = [collins, HOPPER.image, collins[:, ::-1]]
    for count, chosen in (2, 0), (3, 1):
        for quality in 95, 60, 30:
            file = io.BytesIO()
            Image.fromarray(np.uint8(255 * np.hstack(people[:count]))).save(file, "JPEG", quality=quality)
            result = mt.reconstruct(mt.load_image(file))
            assert sorted(result.faces[:, 0] // 224) == list(range(count))
            assert result.faces[0, 0] // 224 == result.landmarks[2, 0] // 224 == chosen


def test_a_picture_with_no_face_is_refused():
    rng = np.random.default_rng(0)
    blanks = [
        np.zeros((50, 50)),
        np.eye(3),
        np.ones((1, 900)).cumsum(1),
        rng.random((200, 160)),
        rng.random((200, 160)) < 0.5,
    ]
    blanks += [smooth_noise(rng, 200, across) > 0 for across in (5, 9, 15)] + [
        dead_leaves(rng, 300) for _ in range(3)
    ]
    for picture in blanks:
        with pytest.raises(ValueError, match="no face"):
            mt.reconstruct(picture)


@pytest.mark.parametrize("method", ["kb", "csh", "bayes"])
def test_a_frontal_method_finds_its_landmarks_and_refuses_a_turned_head(method):
    assert miss(mt.reconstruct(HOPPER.image, method=method).landmarks, HOPPER.landmarks) < 0.15
    for yaw in 40, -85:
        turned = Stimulus(3, Pose(yaw), yaw / 2)
        for landmarks in None, turned.scene.landmarks:
            with pytest.raises(ValueError, match='"head" method'):
                mt.reconstruct(turned.white, landmarks, method)


def test_given_landmarks_are_kept_in_profile_and_upside_down():
    stimulus = Stimulus(4, Pose(-90), -50)
    points = stimulus.scene.landmarks
    for picture, given_points in (
        (stimulus.white, points),
        (stimulus.white[::-1, ::-1], 223 - points[[1, 0, 2, 3, 4]]),
    ):
        result = mt.reconstruct(picture, given_points, "head")
        assert miss(result.landmarks, given_points) < 0.06 and result.pose.yaw < -70


def test_a_large_picture_gives_the_same_head():
    small, large = mt.reconstruct(HOPPER.image), mt.reconstruct(resized(HOPPER.image, (1400, 1120)))
    assert mt.angular_error(small.normals_in_image(), large.normals_in_image()[2::5, 2::5]) < 5
    assert np.mean(small.redrawn() == large.redrawn()[2::5, 2::5]) > 0.9


@pytest.mark.parametrize("file_type, millimetres", [("glb", 1000), ("obj", 1), ("ply", 1), ("stl", 1)])
def test_a_saved_head_is_closed_life_size_and_faces_front(file_type, millimetres):
    result = mt.reconstruct(Stimulus(1, Pose(50, 0, 20), 10, smile=1).white)
    mesh = trimesh.load_mesh(io.BytesIO(result.file(file_type)), file_type)
    up, front = (mesh.vertices[:, 2], -mesh.vertices[:, 1]) if file_type == "stl" else mesh.vertices[:, 1:].T
    assert np.ptp(up) * millimetres == pytest.approx(280, abs=35)
    assert abs(mesh.vertices[front.argmax(), 0]) * millimetres < 8  # the nose
    if file_type == "stl":
        assert mesh.is_volume and mesh.body_count == 1 and mesh.volume > 2e6
        assert up.min() == 0 and mesh.area_faces[mesh.triangles[..., 2].max(axis=1) < 1e-3].sum() > 5000
