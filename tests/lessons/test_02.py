"""Lesson 02: other answers to its exercises, and what its prose claims."""

from functools import partial

import numpy as np
from scipy import sparse

from mooney_teach.course import lesson02 as ours
from mooney_teach.exercises import find
from tests.lessons.checks import LessonChecks, lesson_fixture, numbers

lesson = lesson_fixture(2)


def cross_normals(depth):
    down, across = np.gradient(depth)
    zero, one = 0 * down, 0 * down + 1
    normals = np.cross(np.dstack([one, zero, across]), np.dstack([zero, one, -down]))
    return normals / np.sqrt(1 + down**2 + across**2)[..., None]


def solved_pixel_by_pixel(pictures, lights):
    scaled = np.linalg.solve(lights, pictures[..., None])[..., 0]
    return scaled / np.sqrt((scaled**2).sum(axis=2))[..., None]


def dense_integration(normals, one_sided=False):
    (height, width), slopes = normals.shape[:2], -normals[..., :2] / normals[..., 2:]
    across, down = np.diff(np.eye(width), axis=0), np.diff(np.eye(height), axis=0)
    steps = np.vstack([np.kron(np.eye(height), across), np.kron(down, np.eye(width))])
    rises = np.append(slopes[:, 1:, 0] + slopes[:, :-1, 0], -slopes[1:, :, 1] - slopes[:-1, :, 1]) / 2
    if one_sided:
        rises[: height * (width - 1)] = slopes[:, 1:, 0].ravel() + 0 * slopes[:, :-1, 0].ravel()
    kept = ~np.isnan(rises)
    return 7 + np.linalg.lstsq(steps[kept], rises[kept])[0].reshape(height, width) + 0 * normals[..., 0]


RIGHT = {
    "surface_normals": cross_normals,
    "shade": lambda normals, light: (normals * light).sum(axis=2).clip(0, 1),
    "photometric_stereo": solved_pixel_by_pixel,
    "step_matrix": lambda starts, ends, count: sparse.coo_array(np.eye(count)[ends] - np.eye(count)[starts]),
    "depth_from_normals": dense_integration,
}
WRONG = {
    "photometric_stereo": [lambda *given: solved_pixel_by_pixel(*given) / 3],
    "depth_from_normals": [
        lambda normals: dense_integration(normals) + 0 * normals.sum(),
        lambda normals: (
            dense_integration(np.where(np.isnan(normals), [0, 0, 1], normals)) + 0 * normals[..., 0]
        ),
        partial(dense_integration, one_sided=True),
    ],
}


def test_it_takes_60_degrees_to_halve_the_cards_light(lesson):
    assert numbers(lesson.card(45)) == [14, 20] and numbers(lesson.card(60)) == [10, 20]


def test_the_spheres_curve_opens_when_the_lamp_is_far_out(lesson):
    near, far = (lesson.two_tones("sphere", 0.75, side).panels[0].marks[0].positions for side in (20, 60))
    assert np.array_equal(near[0], near[-2]) and np.linalg.norm(far[0] - far[-2]) > 50


def test_b_is_the_hollow_face(lesson):
    assert np.array_equal(lesson.B, -lesson.face.depth, equal_nan=True)


def test_the_cone_closes_at_full_brightness(lesson):
    assert numbers(lesson.cone(0.8, 0)) == [0.75] and numbers(lesson.cone(1, 0)) == [0]


def test_the_three_solids_differ_in_grey_and_not_in_two_tones(lesson):
    for r0 in 0.3, 0.5, 0.6:
        sphere, *others = np.hsplit(lesson.three_solids(r0, True).panels[3].image, 3)
        assert all((sphere != other).sum() < 0.01 * sphere.sum() for other in others)
    sphere, ellipsoid, cone = np.hsplit(lesson.three_solids(0.5, False).panels[3].image, 3)
    assert np.abs(sphere - ellipsoid).max() > 0.5 and np.ptp(cone[cone > 0]) < 1e-6


def test_a_swirl_changes_the_normals_and_not_the_heights(lesson):
    for degrees, pixels in numbers(lesson.spoilt(0.3, 0)), numbers(lesson.spoilt(0, 1)):
        assert degrees > 10 and pixels < 0.5


def test_depth_from_normals_keeps_the_faces_ground(lesson):
    found = ours.depth_from_normals(lesson.mt.normals(lesson.face.depth))
    assert np.array_equal(np.isfinite(found), lesson.face.mask)
    assert np.nanstd(found - lesson.face.depth) < 0.5


def test_least_squares_on_all_eight_pictures_helps_but_not_enough(lesson):
    plain = ours.score_normals(lambda pictures, lights: pictures @ np.linalg.pinv(lights).T)
    assert not plain and plain.result < ours.score_normals(lesson.my_normals).result


def test_an_answer_from_before_there_was_a_ground_is_told_so():
    def with_no_ground(normals):
        return ours.depth_from_normals(normals) + 0 * normals.sum()

    assert "older lesson had no ground" in find("depth_from_normals").judge(with_no_ground).message


class TestLesson(LessonChecks):
    module, right, wrong = ours, RIGHT, WRONG
