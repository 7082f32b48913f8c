"""What lesson 12's prose says, beyond the numbers that its own cells print."""

import numpy as np
import pytest

from mooney_teach.course.demos12 import hidden_face
from mooney_teach.exercises import yours
from mooney_teach.heads.finding.network import network
from tests.claims.reading import lesson_fixture, numbers

lesson = lesson_fixture(12)


def test_the_sums_in_the_prose():
    hypotheses = 40 * 40 * 12 * 19 * 7 * 7
    assert round(hypotheses / 1e6) == 18 and round(hypotheses / 5 / 86400) == 41
    by_W, by_w = yours("loss_gradients")(np.array([[0.5]]), np.array([2.0]), np.ones((1, 1)), np.zeros(1))
    assert [by_W.item(), by_w.item()] == pytest.approx([1.46, 0.37], abs=0.005)
    for name in "finder", "reader":
        kernels = [weights for weights in network(name).weights.values() if weights.ndim == 4]
        assert len(kernels) >= 12 and max(map(len, kernels)) == 4


def test_plain_faces_are_alike_and_varied_ones_are_not(lesson):
    assert numbers(lesson.simulator(False, False, False))[0] > 80
    assert 40 < numbers(lesson.simulator(True, True, True))[0] < 60


def test_the_chosen_templates_accept_either_lighting_and_refuse_a_blank(lesson):
    hidden = np.maximum([np.sum(patch * lesson.templates, axis=(1, 2)) for patch in lesson.tried.values()], 0)
    assert (hidden[:2, :2] > 0).tolist() == [[True, False], [False, True]]
    assert (hidden @ lesson.votes > 0).tolist() == [True, True, False]


def test_the_loss_falls_and_the_templates_are_opposites(lesson):
    assert lesson.losses[0] == pytest.approx([0.69, 0.69], abs=0.04)
    assert np.all(lesson.losses[-1] < 0.69 / np.array([100, 70]))
    W, w = lesson.history[-1]
    assert np.corrcoef(W[:, w.argmax()], W[:, w.argmin()])[0, 1] < -0.8


def test_the_gap(lesson):
    assert lesson.easy.all() and lesson.hard.mean() < 0.22
    faces = lesson.faces.reshape(-1, 20, 20)
    to_the_right = faces[..., 10:].mean(axis=(1, 2)) > faces[..., :10].mean(axis=(1, 2))
    assert to_the_right[lesson.hard].mean() > to_the_right[~lesson.hard].mean() + 0.2


def test_looks_matter_most_and_poses_give_more_alone_than_they_cost_when_left_out(lesson):
    found, only = lesson.found, np.eye(3, dtype=int)
    alone = [found[tuple(kinds)] - found[0, 0, 0] for kinds in only]
    left_out = [found[1, 1, 1] - found[tuple(kinds)] for kinds in 1 - only]
    assert 76 < found[1, 1, 1] < 87 and np.argmax(alone) == np.argmax(left_out) == 2
    assert alone[1] > 1.7 * left_out[1] > 0 and left_out[0] > alone[0] + 5


def test_the_small_finder_finds_one_real_face_and_not_the_other(lesson):
    def hits(name):
        scenes = [hidden_face(name, seed) for seed in range(1, 7)]
        return [np.linalg.norm(lesson.search(white)[1] - truth) < 20 for white, truth in scenes]

    assert hits("hopper")[2] and sum(hits("hopper")) >= 4 and sum(hits("collins")) <= 2
    assert np.sum(lesson.chances > 0.5) > 150 and numbers(lesson.scanned("nobody", 3))[0] > 0.95


def test_the_package_finds_both_and_refuses_nobody(lesson):
    assert all("accepts" in lesson.two_stages(name, 1).text for name in ("collins", "hopper"))
    nobody = lesson.two_stages("nobody", 1)
    assert "no face" in nobody.text and numbers(nobody)[0] > 0


def test_longer_training_does_not_meet_the_challenge(lesson):
    def for_rounds(rounds):
        train = yours("train_finder")
        return lesson.score_finder(
            lambda few: train(*lesson.start, *lesson.examples(few), 0.3, rounds)
        ).result

    assert for_rounds(1000) < for_rounds(100) + 3
