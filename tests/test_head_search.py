"""One number chooses among the squares of a picture, and decides whether to refuse it."""

from dataclasses import replace

import numpy as np
import pytest

import mooney_teach as mt
from mooney_teach.faces import portrait, solvay, solvay_sitters
from mooney_teach.heads.finding import search
from mooney_teach.heads.finding.landmarks import square_round
from mooney_teach.heads.finding.refusing import require_no_slip
from mooney_teach.heads.simulator.grounds import scenery
from mooney_teach.heads.simulator.stimuli import Stimulus


def test_a_chance_face_in_wide_clutter_is_refused_and_a_real_one_is_found_there():
    rng = np.random.default_rng(0)
    for name in "bohr", "dirac", "pauli":
        wide = np.block([[scenery(rng, 200) for _ in range(4)] for _ in range(4)]) > 0.5
        assert search.best_prediction(wide).confidence < 0.5
        face = portrait(name).mooney(0.5, 2)
        wide[300 : 300 + face.shape[0], 100 : 100 + face.shape[1]] = face
        nose = portrait(name).landmarks[2] + (100, 300)
        assert np.linalg.norm(mt.reconstruct(wide).landmarks[2] - nose) < 15


def test_the_likeliest_square_wins_whatever_the_finder_thought(monkeypatch):
    stimulus = Stimulus.draw(0)
    true = square_round(stimulus.scene.landmarks)
    astray = replace(true, x=10, y=10, span=30)
    monkeypatch.setattr(search, "candidates", lambda *_: [[astray], [astray, true]])
    assert search.best_prediction(stimulus.white).detection.repeats(true)


def test_a_picture_is_refused_just_when_its_confidence_is_under_a_half_and_is_told_it():
    refused = 0
    for number in range(8):
        picture = portrait("curie").mooney(0.6 + 0.045 * number, 2 + number)
        picture = picture if number % 2 == 0 else scenery(np.random.default_rng(number), 200) > 0.5
        try:
            confidence = mt.reconstruct(picture, check=False).confidence
        except ValueError:
            continue
        if confidence >= 0.5:
            assert mt.reconstruct(picture).confidence == confidence
        else:
            refused += 1
            with pytest.raises(ValueError, match=f"confidence of {int(100 * confidence) / 100:.2f}"):
                mt.reconstruct(picture)
    assert refused


def test_only_a_picture_with_no_upright_face_is_said_to_be_on_its_side():
    upright = Stimulus.draw(0).white
    with pytest.raises(search.NoFace, match="Turn it clockwise"):
        require_no_slip(np.rot90(upright), None, None)
    require_no_slip(upright, search.best_prediction(upright), None)


def test_nearly_everyone_is_found_in_a_class_photograph():
    middles = np.array([points[:4].mean(axis=0) for _, points in solvay_sitters().values()])
    found = mt.reconstruct(solvay()).faces[:, :2]
    apart = np.linalg.norm(found[:, None] - middles, axis=-1)
    assert np.sum(apart.min(axis=0) < 25) >= 26 and np.sum(apart.min(axis=1) >= 25) <= 1
