"""What lesson 13's prose says, beyond the numbers that its own cells print."""

from dataclasses import replace

import numpy as np
import pandas as pd

import mooney_teach as mt
from mooney_teach.exercises import yours
from mooney_teach.faces.reconstruction import difference
from mooney_teach.heads.fitting.fit import STEPS
from mooney_teach.heads.model.morphable import EXPRESSIONS, head_model
from mooney_teach.heads.pose import Pose
from mooney_teach.surfaces.shading import angle_between
from tests.claims.reading import lesson_fixture, numbers

lesson = lesson_fixture(13)


def test_the_sums_in_the_prose():
    path = yours("refine")(lambda x: abs(x[0] - 5), np.zeros(1), 4, 1)
    assert path.ravel().tolist() == [0, 4, 4, 4, 5, 5]
    for doubt, weight in (2, 1.5), (6, 0.3):
        assert np.isclose(np.linalg.lstsq([[2 / doubt], [1]], [6 / doubt, 0])[0][0], weight)
    assert np.allclose(Pose(60).rotation[0], [0.5, 0, 0.87], atol=0.01)
    assert (head_model().identities, len(EXPRESSIONS)) == (150, 16)


def test_the_search_by_hand_can_be_won(lesson):
    assert numbers(lesson.by_hand(40, -20))[0] < 5


def test_the_trap_is_a_local_minimum_that_faces_the_wrong_way(lesson):
    cost, trap = lesson.cost_of_two, lesson.trap
    assert trap[0] > 5 and cost(trap) > 3 * cost([-50, -70])
    ring = trap + 12 * np.array([(np.cos(turn), np.sin(turn)) for turn in np.linspace(0, 2 * np.pi, 24)])
    assert min(map(cost, ring)) > cost(trap)
    assert lesson.floor[lesson.yaws < trap[0]].max() > cost(trap) + 0.01
    assert numbers(lesson.descent(-60, 40))[1] < 5 < numbers(lesson.descent(60, -60))[1]


def test_the_proposal_frees_the_search(lesson):
    assert 2 <= np.sum(np.abs(lesson.blind - lesson.true_yaws) > 50) <= 5
    assert np.abs(lesson.helped - lesson.true_yaws).max() < 15
    assert np.abs(lesson.unchecked - lesson.true_yaws).max() < 20
    assert np.abs(lesson.unchecked - lesson.helped).mean() < 6
    assert np.abs(lesson.found - lesson.truth)[:2].max() < 8


def test_the_reader_sees_a_head_in_plain_black_and_doubts_its_back(lesson):
    reading = lesson.seen.reading
    head = reading.head > 0.5
    assert np.mean(reading.tones.values[::2, ::2][head] < 0.5) > 0.4
    assert np.median(reading.chart_error[head & ~reading.face]) > 1.2 * reading.doubt


def test_the_proposal_changes_the_head_most_and_the_pixels_improve_it(lesson):
    seen = lesson.seen
    proposed = replace(seen, path=seen.path[: STEPS + 1])
    assert (
        difference(seen.prior, proposed) > difference(proposed, seen) and abs(seen.fit - proposed.fit) < 0.02
    )
    placed, from_proposal, from_pixels = np.mean(lesson.errors, axis=0)
    assert placed - from_proposal > from_proposal - from_pixels > 0


def test_it_imagines_the_pose_and_the_lamp(lesson):
    seen, person = lesson.seen, lesson.person
    assert np.abs(np.subtract(seen.pose, person.pose)).max() < 10
    assert angle_between(seen.light, mt.light_from(person.side, person.up)) < 15
    face = person.scene.face[lesson.part]
    assert np.corrcoef(seen.imagined()[face], person.grey()[lesson.part][face])[0, 1] > 0.75


def test_other_heads_fit_about_as_well_and_differ(lesson):
    for other in lesson.others:
        assert other.fit > lesson.seen.fit - 0.1 and difference(other, lesson.seen) > 3


def test_the_tricks(lesson):
    clear = pd.Series(lesson.medians, lesson.scores)
    seen = {name: np.sum(scores > 0) for name, scores in lesson.scores.items()}
    assert seen["upright"] == 8 and seen["upside down"] <= 3 and clear.idxmax() == "upright"
    assert clear[["upside down", "negative", "scrambled"]].max() < clear["upright"] - 1.5
    assert seen["outline only"] > 4
    assert clear["lit from below"] > clear[["upside down", "negative"]].max() + 0.5
