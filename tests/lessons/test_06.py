"""Lesson 06: other answers to its exercises, and what its prose claims."""

from functools import partial

import numpy as np
import pytest
from scipy import sparse

import mooney_teach as mt
from mooney_teach.ambiguity.boundary import outline
from mooney_teach.course import lesson06 as ours
from mooney_teach.course.scores import STRANGER, error
from mooney_teach.faces import MASK, held_out_faces, unmask
from tests.lessons.checks import LessonChecks, lesson_fixture, numbers, row

lesson = lesson_fixture(6)


def stacked_surface(z, target, mu, rules):
    rows, wanted = (
        np.vstack([rules.L.toarray(), mu**0.5 * rules.D.toarray()]),
        np.r_[0 * (rules.L @ z), mu**0.5 * target],
    )
    new = z.copy()
    new[rules.free] = np.linalg.lstsq(rows[:, rules.free], wanted - rows[:, ~rules.free] @ z[~rules.free])[0]
    return new


def by_complex_step(slopes, light):
    def brightness(z):
        return np.append(-z, [1 + 0 * z[0]], axis=0).T @ light / np.sqrt(1 + z[0] ** 2 + z[1] ** 2)

    return brightness(slopes), np.array(
        [brightness(slopes + 1e-20j * way[:, None]).imag * 1e20 for way in np.eye(2)]
    )


def pixel_by_pixel(slopes, least, most, light, longest=0.5):
    new = slopes.copy()
    for pixel in 4 * list(range(len(least))):
        (value,), gradient = by_complex_step(new[:, [pixel]], light)
        if not least[pixel] <= value <= most[pixel] and gradient.any():
            move = (np.clip(value, least[pixel], most[pixel]) - value) * gradient[:, 0] / np.sum(gradient**2)
            new[:, pixel] += move * min(1, longest / np.linalg.norm(move))
    return new


def by_a_dict(mask, down, right, wraps=False):
    number = {tuple(place): count for count, place in enumerate(np.argwhere(mask))}
    matrix = sparse.lil_array((len(number),) * 2)
    for place, count in number.items():
        other = tuple(np.add(place, (down, right)) % (mask.shape if wraps else 99))
        if other in number:
            matrix[count, number[other]], matrix[count, count] = 1, -1
    return matrix.tocsr()


def in_place(z, *rest):
    z[:] = stacked_surface(z, *rest)
    return z


RIGHT = {
    "brightness_and_gradient": by_complex_step,
    "project_slopes": pixel_by_pixel,
    "difference_matrix": by_a_dict,
    "best_surface": stacked_surface,
}
WRONG = {
    "brightness_and_gradient": [
        lambda *given: (by_complex_step(*given)[0].clip(0), by_complex_step(*given)[1])
    ],
    "project_slopes": [partial(pixel_by_pixel, longest=1)],
    "difference_matrix": [partial(by_a_dict, wraps=True), lambda *given: by_a_dict(*given).toarray()],
    "best_surface": [in_place],
}


def test_only_with_memory_does_the_profile_come_back_to_its_tones(lesson):
    wrong = {key: numbers(lesson.one_line(*key))[0] for key in [(4, True), (40, True), (40, False)]}
    assert wrong[4, True] > 0 == wrong[40, True] < wrong[40, False]


def test_the_chain_is_the_packages_twin_and_the_scoreboards(lesson):
    twin = mt.ambiguous_twin(lesson.truth, lesson.T, light=lesson.lamp, progress=iter)
    assert lesson.wrongs[-1].sum() <= 2 and not np.any(lesson.wrongs[-1] & ~outline(lesson.truth))
    assert mt.angular_error(mt.normals(twin), mt.normals(unmask(lesson.twin))) < 3
    assert error(twin, lesson.stranger) == pytest.approx(row("The smooth twin")[STRANGER], abs=0.1)


def test_the_image_helps_the_pillow_and_both_are_worse_than_the_mean_face(lesson):
    pillow, twin = (error(z, lesson.stranger) for z in (lesson.pillow, lesson.twin))
    assert pillow > twin + 1 and lesson.energy < 0.5
    assert np.all(row("The smooth twin") > row("The mean face"))


@pytest.mark.parametrize("number", range(0, 24, 4))
def test_anyone_can_cast_the_strangers_image_and_stay_nearer_themselves(lesson, number):
    other = unmask(held_out_faces()[number + 1].depth[MASK])
    bent = mt.ambiguous_twin(lesson.truth, lesson.T, light=lesson.lamp, like=other, progress=iter)
    assert np.sum((mt.render(bent, lesson.lamp) >= lesson.T) != lesson.white) <= 5
    assert mt.angular_error(mt.normals(bent), mt.normals(other)) < error(bent, lesson.stranger)


def test_one_notch_of_the_lamp_exposes_the_lookalike(lesson):
    assert numbers(lesson.relit(0)) == [0] and min(numbers(lesson.relit(by))[0] for by in (-5, 5)) > 100


def test_the_challenge_refuses_the_stranger_themselves(lesson):
    assert "not someone else" in ours.score_two_lamps(lesson.truth).message


class TestLesson(LessonChecks):
    module, right, wrong = ours, RIGHT, WRONG
