"""The second opinion that a frontal two-tone head takes from the Bayesian method."""

from dataclasses import replace

import numpy as np
import pytest

import mooney_teach as mt
from mooney_teach.faces.tones import Tones
from mooney_teach.heads import fit
from mooney_teach.heads.frontal import second_opinions
from mooney_teach.heads.layout import TO_MAPS
from mooney_teach.heads.pose import Pose
from mooney_teach.heads.stimuli import Stimulus
from mooney_teach.surfaces.shading import angle_between


def opinions_on(picture, slip=0):
    result = mt.reconstruct(picture)
    head = result.path[-1].head
    return result, second_opinions(head, result.reading, head.landmarks + slip)


@pytest.mark.parametrize("roll", [0, 20])
def test_its_normals_lie_on_the_true_face(roll):
    stimulus = Stimulus(3, Pose(0, 0, roll), 40)
    result, [(opinion, _)] = opinions_on(stimulus.white)
    square = result.reading.alignment
    to_maps = TO_MAPS.after(square.inverse)
    truth = to_maps.push(stimulus.scene.head_normals @ square.rotation, (64, 64))
    known = (opinion.head > 0.8) & np.isfinite(truth[..., 0])
    assert known.sum() > 700 and angle_between(opinion.normals, truth)[known].mean() < 14
    assert angle_between(opinion.normals, result.reading.normals)[known].mean() > 2  # it is its own


def test_it_is_not_asked_about_a_turned_head_a_grin_flat_light_or_greys():
    for picture in (
        Stimulus(3, Pose(30), 50).white,
        Stimulus(3, Pose(), 30, smile=1).white,
        Stimulus(3, Pose(), 0).white,
        Stimulus(3, Pose(), 40).grey(),
    ):
        assert opinions_on(picture)[1] == []


def test_it_says_nothing_about_a_face_of_one_tone():
    result, _ = opinions_on(Stimulus(3, Pose(), 40).white)
    one_side = np.where(result.reading.chart[..., 0] > 0, 1, np.nan).repeat(2, axis=0).repeat(2, axis=1)
    blank = replace(result.reading, tones=Tones(one_side, True))
    [(opinion, _)] = second_opinions(result.path[-1].head, blank, result.path[-1].head.landmarks)
    assert not opinion.head.any()


def test_it_follows_the_given_landmarks_but_not_a_slip():
    picture, nose = Stimulus(3, Pose(), 40).white, np.outer([0, 0, 1, 0, 0], [0, 1])
    exact, nudged, slipped = (opinions_on(picture, by * nose)[1][0][0].normals for by in (0, 2, 12))
    assert np.array_equal(slipped, exact) and not np.allclose(nudged, exact, atol=0.02)


def test_it_is_asked_only_with_landmarks(monkeypatch):
    stimulus, asked = Stimulus(3, Pose(), 40), []
    monkeypatch.setattr(fit, "second_opinions", lambda *given: asked.append(given) or [])
    mt.reconstruct(stimulus.white)
    assert not asked
    mt.reconstruct(stimulus.white, stimulus.scene.landmarks, "head")
    assert len(asked) == 1
