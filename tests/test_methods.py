from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from skimage.transform import SimilarityTransform, warp

import mooney_teach as mt
from mooney_teach.faces import MASK, portrait, reference_face, training_faces, unmask
from mooney_teach.faces.reconstruction import difference
from mooney_teach.support.tables import mean_interval
from mooney_teach.surfaces.shading import angle_between
from mooney_teach.topdown import bayes, csh, experiments, observe
from mooney_teach.topdown.cases import Case, make_cases
from mooney_teach.topdown.probit import pull_and_stiffness
from mooney_teach.topdown.problem import Problem

PHOTO = portrait("collins")
every_method = pytest.mark.parametrize("method", ["kb", "csh", "bayes"])


@every_method
@pytest.mark.parametrize("scale, turn", [(3, 0), (1.5, 0.6), (2, np.pi)])
def test_enlarging_or_turning_the_photo_gives_the_same_face(method, scale, turn):
    move = SimilarityTransform(translation=(-68, -85)) + SimilarityTransform(
        scale=scale, rotation=turn, translation=(300, 300)
    )
    image = warp(PHOTO.image, move.inverse, output_shape=(600, 600), order=3)
    plain, moved = (
        mt.reconstruct(PHOTO.image, PHOTO.landmarks, method),
        mt.reconstruct(image, move(PHOTO.landmarks), method),
    )
    assert difference(plain, moved) < 3
    clockwise = np.array([[np.cos(turn), np.sin(turn), 0], [-np.sin(turn), np.cos(turn), 0], [0, 0, 1]])
    assert angle_between(clockwise @ plain.light, moved.light) < 5
    cheek = np.array([[45, 90]])
    (x, y), *_ = np.round(move(cheek)).astype(int)
    assert angle_between(clockwise @ plain.normals_in_image()[90, 45], moved.normals_in_image()[y, x]) < 6


@every_method
def test_types_and_the_order_of_the_eyes_do_not_matter(method):
    white = PHOTO.mooney()
    first = mt.reconstruct(white, PHOTO.landmarks, method)
    for image in np.uint8(255 * white), np.uint8(white), 1.0 * white:
        other = mt.reconstruct(image, PHOTO.landmarks[[1, 0, 2, 3, 4]].tolist(), method)
        assert np.allclose(other.depth, first.depth, atol=1e-3, equal_nan=True)


@every_method
def test_a_tight_crop_gives_a_whole_face(method):
    case = make_cases("photo")[0]
    result = mt.reconstruct(case.white[30:126, 22:106], case.face.landmarks - (22, 30), method)
    assert np.array_equal(result.mask, MASK) and result.normals_in_image().shape == (96, 84, 3)
    assert difference(result, case.solve(method)) < 8


@every_method
def test_frontal_light_stays_face_like(method):
    result = Case(make_cases()[3].face, mt.light_from(0), "photo", 0.3).solve(method)
    assert 1 < difference(result, result.prior) < 16


@pytest.mark.parametrize("method", ["kb", "csh", "bayes", "head"])
def test_a_given_light_is_used(method):
    harm = []
    for case in make_cases()[: 6 if method == "csh" else 1]:  # CSH moves too little to judge by one face
        lights = case.light, mt.light_from(-10, 45)
        right, wrong = (mt.reconstruct(case.white, case.face.landmarks, method, light=one) for one in lights)
        assert difference(right, wrong) > 2
        harm.append(case.error(wrong) - case.error(right))
    if method != "kb":  # which loses from any image, whatever the light
        assert np.mean(harm) > 0.5


def test_the_true_light_does_not_make_bayes_worse():
    cases = make_cases("photo")[:12]
    assert (
        np.mean(
            [
                case.error(case.solve("bayes", light=case.light)) - case.error(case.solve("bayes"))
                for case in cases
            ]
        )
        < 0.05
    )


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"landmarks": PHOTO.landmarks[:4]}, "shape"),
        ({"landmarks": PHOTO.landmarks * np.nan}, "finite"),
        ({"landmarks": PHOTO.landmarks[[0, 0, 2, 3, 4]]}, "coincident"),
        ({"landmarks": PHOTO.landmarks + 1000}, "off the image"),
        ({"landmarks": PHOTO.landmarks / 170}, "in pixels"),
        ({"landmarks": PHOTO.landmarks[[0, 1, 3, 2, 4]]}, "laid out"),
        ({"landmarks": PHOTO.landmarks[[0, 1, 2, 4, 3]]}, "laid out"),
        ({"image": PHOTO.image > 2}, "one tone"),
        ({"method": "magic"}, "kb, csh, bayes"),
        ({"light": (0, 0, 0)}, "light"),
    ],
)
def test_bad_input_names_its_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        mt.reconstruct(**{"image": PHOTO.image, "landmarks": PHOTO.landmarks} | change)


def test_kb_leaves_its_own_reference_alone():
    reference, light = reference_face(), mt.light_from(25, 10)
    image = reference.texture * (0.5 + np.nan_to_num(mt.normals(unmask(reference.depth[MASK])) @ light))
    result = mt.reconstruct(image, reference.landmarks, "kb")
    assert angle_between(result.light, light) < 0.01 and difference(result, result.prior) < 0.05
    assert np.allclose(result.albedo[MASK], reference.texture[MASK], atol=1e-3)


def test_all_of_cshs_modes_keep_the_training_shapes_covariance():
    faces = training_faces()[:8]
    modes = csh.couple(*csh.as_rows(faces, mt.light_from(40, 10)))[1][:, ::200]
    shapes = np.array([face.depth[MASK] - face.depth[MASK].mean() for face in faces])[:, ::200]
    assert len(modes) == 7 and np.allclose(modes.T @ modes, np.cov(shapes.T), atol=1e-3)


def test_probit_against_scipy_and_finite_differences():
    x, h = np.linspace(-30, 6, 50), 1e-3
    below, at, above = (stats.norm.logcdf(x + step) for step in (-h, 0, h))
    assert np.allclose(
        pull_and_stiffness(x), [(above - below) / (2 * h), (2 * at - above - below) / h**2], atol=1e-4
    )


@pytest.mark.parametrize("material", [bayes.CLAY, bayes.SKIN])
def test_the_jacobian_against_finite_differences(material):
    problem = Problem(observe(PHOTO.image, PHOTO.landmarks), 4)
    estimate = problem.step(problem.start(material))
    step = np.random.default_rng(0).normal(0, 0.01, len(estimate.factor))
    ahead, behind = (
        problem.margins(replace(estimate, unknowns=estimate.unknowns.moved(way)))[0] for way in (step, -step)
    )
    assert np.allclose(problem.margins(estimate)[1] @ step, (ahead - behind) / 2, atol=2e-5)


@pytest.mark.parametrize("kind", ["clay", "photo"])
def test_bayes_beats_its_prior_and_its_intervals_are_honest(kind):
    cases = make_cases(kind)
    table = experiments.against_truth(cases, ["bayes"], progress=iter)
    gain, half_width = mean_interval(table["gain"])
    assert gain - half_width > {"clay": 1, "photo": 0}[kind] and table["light"].mean() < 11
    assert 80 <= experiments.coverage(cases[:10], [90], iter)["held"].mean() <= 95


@every_method
def test_the_prior_has_seen_no_pixel(method):
    first, second = (
        mt.reconstruct(image, PHOTO.landmarks, method, check=False)
        for image in (PHOTO.image, ~PHOTO.mooney())
    )
    assert np.array_equal(first.prior.depth, second.prior.depth, equal_nan=True)


def test_samples_differ_in_shape_and_agree_in_tone():
    result = make_cases()[2].solve("bayes")
    first, second = result.samples(2, rng=4)
    assert np.allclose(result.samples(1, rng=4)[0], first, atol=1e-3, equal_nan=True)
    assert mt.angular_error(mt.normals(first), mt.normals(second)) > 4
    assert (result.redrawn(first) == result.redrawn(second))[MASK].mean() > 0.98


def test_csh_needs_two_faces():
    with pytest.raises(ValueError, match="two faces"):
        mt.reconstruct(PHOTO.image, PHOTO.landmarks, "csh", faces=training_faces()[:1])
