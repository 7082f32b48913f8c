"""Lesson 07: other answers to its exercises, and what its prose claims."""

import numpy as np
import pytest

from mooney_teach.course import lesson07 as ours
from mooney_teach.course.scores import STRANGER, error
from mooney_teach.topdown.cases import make_cases
from tests.lessons.checks import LessonChecks, is_above_zero, lesson_fixture, numbers, row

lesson = lesson_fixture(7)


def dense_brightening(albedo, normals, lighting, Dx, Dy):
    return -(albedo * normals[:, 2])[:, None] * (lighting[1] * Dx.toarray() + lighting[2] * Dy.toarray())


def dense_change(A, image, albedo, normals, lighting, R, least=-np.inf):
    return (
        np.linalg.inv(A.T @ A + R.toarray())
        @ A.T
        @ (image - albedo * (np.insert(normals, 0, 1, axis=1) @ lighting).clip(least))
    )


RIGHT = {
    "fit_light": lambda image, albedo, n: (
        np.linalg.pinv(np.insert(n, 0, 1, axis=1) * albedo[:, None]) @ image
    ),
    "brightening": dense_brightening,
    "measured_rate": lambda f, x, way: f(x + 1e-20j * way).imag * 1e20,
    "depth_change": lambda image, albedo, n, lighting, Dx, Dy, R: dense_change(
        dense_brightening(albedo, n, lighting, Dx, Dy), image, albedo, n, lighting, R
    ),
    "albedo_change": lambda image, albedo, n, lighting, R: dense_change(
        np.diag(lighting[0] + n @ lighting[1:]), image, albedo, n, lighting, R
    ),
}
WRONG = {
    "depth_change": [
        lambda image, albedo, n, lighting, Dx, Dy, R: dense_change(
            dense_brightening(albedo, n, lighting, Dx, Dy), image, albedo, n, lighting, R, least=0
        )
    ],
    "albedo_change": [
        lambda image, albedo, n, lighting, R: dense_change(
            np.diag(lighting[0] + n @ lighting[1:]), image, albedo, n, lighting, R, least=0
        )
    ],
}


def test_the_chain_is_the_packages_kb(lesson):
    case = make_cases("photo")[STRANGER]
    depth = lesson.kb(ours.lined_up(case.white, case.face.landmarks), lesson.skin)[0]
    assert np.allclose(depth, case.solve("kb").depth, atol=0.05, equal_nan=True)


def test_four_numbers_fit_a_frontal_lamp_best_and_cast_shadows_worst(lesson):
    front, side, shadows = (
        numbers(lesson.four_numbers(*one))[0] for one in [(10, False), (60, False), (60, True)]
    )
    assert front > 99.5 > side > shadows


def test_only_the_whole_derivative_passes_the_gradient_check(lesson):
    assert np.allclose(lesson.whole @ lesson.ripple, lesson.measured, atol=1e-3)
    assert 0.5 < np.corrcoef(lesson.A @ lesson.ripple, lesson.measured)[0, 1] < 0.97


def test_grey_follows_the_bump_and_two_tones_follow_the_jump(lesson):
    for place in 20, 70, 80:
        assert numbers(lesson.one_line(place, 1)) == pytest.approx([place, place, 50], abs=1)


def test_a_heavy_weight_leaves_nearly_the_reference(lesson):
    before, after = numbers(lesson.creases(100, 11))
    assert abs(after - before) < 0.6 and numbers(lesson.creases(0.1, 1))[1] > before + 2


def test_on_six_other_faces_kb_gains_only_from_grey_clay(lesson):
    def best(kind, in_grey):
        cases = make_cases(kind, seed=1)[12:18]
        return max(np.mean([lesson.gain(one, in_grey, w, True) for one in cases]) for w in (0.1, 10))

    assert best("clay", True) > 1.2 and max(best("photo", True), best("clay", False)) < 0.4


def test_the_scoreboard(lesson):
    start, bent = row("The reference"), row("The bent reference")
    assert error(lesson.bent, lesson.stranger) == pytest.approx(bent[STRANGER], abs=0.1)
    assert (
        is_above_zero(start - bent) and round(np.mean(start - bent)) == 1 and is_above_zero(row("KB") - start)
    )
    assert abs(np.mean(bent - row("The mean face"))) < 0.3
    assert is_above_zero(row("The bent reference", "photo") - start)


class TestLesson(LessonChecks):
    module, right, wrong = ours, RIGHT, WRONG
