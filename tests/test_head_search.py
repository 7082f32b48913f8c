"""How the search settles a doubtful picture."""

from dataclasses import replace

import numpy as np
import pytest

from mooney_teach.course.tricks import TRICKS
from mooney_teach.heads import plausible, search
from mooney_teach.heads.finding.reader import read
from mooney_teach.heads.simulator.stimuli import Stimulus


def careful_reading(picture):
    look = search.best_reading(picture)
    return read(picture, look.detection, look.face_in_square, carefully=True)


def test_a_mirror_unsettles_an_imagined_face_more_than_a_real_one():
    stimuli = [Stimulus.draw(number) for number in range(6)]
    real, imagined = (
        [careful_reading(TRICKS[trick](one)) for one in stimuli] for trick in ("upright", "scrambled")
    )
    assert all(search.clearness(one) > search.first_impression(one) for one in real)
    assert np.median([one.discord for one in imagined]) > 1.5 * np.median([one.discord for one in real])


def test_a_doubtful_picture_is_read_again_beside_the_finders_square(monkeypatch):
    stimulus = Stimulus.draw(0)
    true = search.square_round(stimulus.scene.landmarks)
    astray = replace(true, y=true.y + 0.35 * true.span)
    monkeypatch.setattr(search, "detections", lambda *_: [astray])
    once, again = (search.predictions(stimulus.white, persist)[0] for persist in (False, True))
    assert search.clearness(once) < 0 < search.clearness(again) and again.detection.overlaps(true)


def test_only_a_picture_with_no_upright_face_is_said_to_be_on_its_side():
    lying = np.rot90(Stimulus.draw(0).white)
    with pytest.raises(search.NoFace, match="Turn it clockwise"):
        plausible.require_upright(lying, -np.inf)
    plausible.require_upright(lying, search.CLEAR_ENOUGH + 0.1)
