"""The tricks that psychologists play with a Mooney face, and whether the model still sees it."""

from collections.abc import Callable

import numpy as np

from ..faces.scramble import scrambled
from ..heads.finding.search import evidence
from ..heads.simulator.stimuli import Stimulus
from ..pictures.images import transition_curve
from ..support.arrays import Array, Mask
from ..support.progress import Progress, checked, text_bar

TRICKS: dict[str, Callable[[Stimulus], Mask]] = {
    "upright": lambda stimulus: stimulus.white,
    "upside down": lambda stimulus: stimulus.white[::-1, ::-1],
    "negative": lambda stimulus: ~stimulus.white,
    "scrambled": lambda stimulus: stimulus.cut(
        scrambled(stimulus.grey(), stimulus.scene.face, stimulus.seed)
    ),
    "outline only": lambda stimulus: ~transition_curve(stimulus.white),
    "lit from below": lambda stimulus: stimulus.cut(stimulus.grey(up=-stimulus.up)),
}


def play_tricks(heads: int = 12, progress: Progress = text_bar) -> dict[str, Array]:
    """For each of the TRICKS, the log odds (heads,) that the same heads are seen."""
    stimuli = map(Stimulus.draw, checked(progress)(range(heads)))
    found = [[evidence(trick(stimulus)) for trick in TRICKS.values()] for stimulus in stimuli]
    return dict(zip(TRICKS, np.transpose(found)))
