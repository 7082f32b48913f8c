"""What lesson 02's prose says, beyond the numbers that its own cells print."""

import numpy as np

from mooney_teach.course.lesson02 import score_normals
from mooney_teach.exercises import yours
from tests.claims.reading import lesson_fixture, numbers

lesson = lesson_fixture(2)


def test_it_takes_60_degrees_to_halve_the_cards_light(lesson):
    assert numbers(lesson.card(45)) == [14, 20] and numbers(lesson.card(60)) == [10, 20]


def test_the_spheres_curve_opens_when_the_lamp_is_far_out(lesson):
    near, far = (lesson.two_tones("sphere", 0.75, side).panels[0].marks[0].positions for side in (20, 60))
    assert np.array_equal(near[0], near[-2]) and np.linalg.norm(far[0] - far[-2]) > 50


def test_b_is_the_hollow_face(lesson):
    assert np.array_equal(lesson.B, -lesson.face.depth, equal_nan=True)


def test_the_cone_closes_at_full_brightness(lesson):
    assert numbers(lesson.cone(0.8, 0))[1] == 0.75 and numbers(lesson.cone(1, 0))[1] == 0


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
    found = yours("depth_from_normals")(lesson.mt.normals(lesson.face.depth))
    assert np.array_equal(np.isfinite(found), lesson.face.mask)
    assert np.nanstd(found - lesson.face.depth) < 0.5


def test_least_squares_on_all_eight_pictures_helps_but_not_enough(lesson):
    plain = score_normals(lambda pictures, lights: pictures @ np.linalg.pinv(lights).T)
    assert not plain and plain.result < score_normals(lesson.my_normals).result
