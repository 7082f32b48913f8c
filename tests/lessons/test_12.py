"""Lesson 12: other answers to its exercises, and what its prose claims."""

from functools import partial

import numpy as np
import pytest
from scipy import signal

from mooney_teach.course import lesson12 as ours
from mooney_teach.heads.finding.network import network
from tests.lessons.checks import LessonChecks, lesson_fixture, numbers

lesson = lesson_fixture(12)


def chance(W, w, patches):
    return (1 + np.tanh((patches @ W).clip(0) @ w / 2)) / 2


def numerical_gradients(W, w, patches, labels):
    def loss(flat):
        p = chance(flat[: W.size].reshape(W.shape), flat[W.size :], patches)
        return -np.log(np.where(labels, p, 1 - p)).mean()

    flat = np.r_[W.ravel(), w]
    slopes = np.array([loss(flat + step) - loss(flat - step) for step in 1e-5 * np.eye(len(flat))]) / 2e-5
    return slopes[: W.size].reshape(W.shape), slopes[W.size :]


def one_patch_at_a_time(picture, corners, face, side, far=36):
    patches, labels = [], []
    for row, column in corners:
        rows, columns = np.arange(row, row + side), np.arange(column, column + side)
        squared = (rows.mean() - face[0]) ** 2 + (columns.mean() - face[1]) ** 2
        if not 4 < squared < far:
            patches.append(picture[np.ix_(rows, columns)].flatten())
            labels.append(int(squared <= 4))
    return patches, labels


def by_sorting(scores, count, reach):
    kept = []
    for place in np.column_stack(np.unravel_index(np.argsort(-scores, axis=None), scores.shape)):
        if all(np.abs(place - other).max() > reach for other in kept):
            kept.append(place)
    return kept[:count]


RIGHT = {
    "labelled_patches": one_patch_at_a_time,
    "loss_gradients": numerical_gradients,
    "convolve": lambda picture, template: signal.correlate2d(picture, template, "valid"),
    "best_places": by_sorting,
}
WRONG = {
    "labelled_patches": [
        partial(one_patch_at_a_time, far=36.01),
        partial(one_patch_at_a_time, far=4),
        lambda picture, corners, face, side: one_patch_at_a_time(  # the middle, rounded down
            picture, corners, np.add(face, (side - 1) / 2 % 1), side
        ),
        lambda picture, corners, face, side: one_patch_at_a_time(
            picture.T, corners[:, ::-1], face[::-1], side
        ),
    ],
    "loss_gradients": [
        lambda W, *rest: (W * ours.loss_gradients(W, *rest)[0], ours.loss_gradients(W, *rest)[1])
    ],
    "convolve": [lambda picture, template: signal.correlate2d(picture, template.T, "valid")],
    "best_places": [
        lambda scores, count, reach: by_sorting(scores, count, reach - 1),
        lambda scores, count, reach: ours.best_places(scores.clip(0), count, reach),
    ],
}


def test_the_pencil_problem():
    by_W, by_w = ours.loss_gradients(np.array([[0.5]]), np.array([2.0]), np.ones((1, 1)), np.zeros(1))
    assert [by_W.item(), by_w.item()] == pytest.approx([1.46, 0.37], abs=0.005)


def test_the_packages_networks_are_as_the_table_says():
    for name in "finder", "reader":
        kernels = [weights for weights in network(name).weights.values() if weights.ndim == 4]
        assert len(kernels) >= 12 and max(map(len, kernels)) == 4


def test_plain_faces_are_alike_and_varied_ones_are_not(lesson):
    assert numbers(lesson.simulator(False, False, False))[0] > 80
    assert 40 < numbers(lesson.simulator(True, True, True))[0] < 60


def test_the_small_example_needs_its_kink(lesson):
    W, w = np.column_stack([lesson.template, -lesson.template]), np.array([0.03, 0.03])
    assert (lesson.face_chance(W, w, lesson.tried) > 0.9).tolist() == [True, True, False, True]
    assert np.allclose(lesson.tried @ W @ w, 0)


def test_the_loss_falls_and_the_templates_are_opposites(lesson):
    assert lesson.losses[0] == pytest.approx([0.69, 0.69], abs=0.04) and np.all(lesson.losses[-1] < 0.02)
    W, w = lesson.history[-1]
    assert np.corrcoef(W[:, w.argmax()], W[:, w.argmin()])[0, 1] < -0.8


@pytest.mark.parametrize("seed", [2, 3])
def test_with_other_heads_variety_still_closes_the_gap_and_beats_the_rival(lesson, seed):
    def found(kinds):
        weights = lesson.train(*lesson.examples(lesson.simulate(60, kinds, kinds, kinds, seed=seed)))[-1]
        return lesson.is_found(weights, *lesson.varied).mean()

    assert lesson.easy.mean() > 0.99 and found(False) < 0.35
    assert found(True) > lesson.shares["counting edges"] + 0.08


def test_the_plain_finder_finds_faces_that_are_lit_from_the_right(lesson):
    left, right = lesson.faces[lesson.hard].reshape(-1, 20, 2, 10).sum(axis=(1, 3)).T
    assert np.mean(right > left) > 0.85


def test_the_package_finds_far_more_of_the_sitters_than_either_rival(lesson):
    found = {name: numbers(lesson.marked(one))[1] for name, one in lesson.places.items()}
    assert 3 <= found["all three"] < found["no poses"]
    assert max(found.values()) + 8 < numbers(lesson.marked(lesson.by_the_package))[1] >= 26


def test_the_confidence_takes_the_faces_and_refuses_the_rest(lesson):
    assert [numbers(lesson.verdict(place))[1] > 0.5 for place in lesson.squares] == [True, True, False, False]


class TestLesson(LessonChecks):
    module, right, wrong = ours, RIGHT, WRONG
