"""One number chooses among the squares of a picture, and decides whether to refuse it."""

from dataclasses import replace

import numpy as np
import pytest

import mooney_teach as mt
from mooney_teach.faces import portrait, solvay, solvay_sitters
from mooney_teach.faces.scramble import scrambled
from mooney_teach.heads.finding import search
from mooney_teach.heads.finding.landmarks import square_round
from mooney_teach.heads.finding.refusing import require_no_slip
from mooney_teach.heads.simulator.grounds import scenery
from mooney_teach.heads.simulator.stimuli import Stimulus


def test_a_mirror_unsettles_an_imagined_face_more_than_a_real_one():
    errors = []
    for one in map(Stimulus.draw, range(6)):
        pictures = one.white, scrambled(one.white, one.scene.face, np.random.default_rng(0), 14)
        errors.append(
            [search.look(white, square_round(one.scene.landmarks)).flip_error for white in pictures]
        )
    real, imagined = np.median(errors, axis=0)
    assert imagined > 1.5 * real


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
