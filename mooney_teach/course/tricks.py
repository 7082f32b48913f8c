"""The tricks that psychologists play with a Mooney face, and whether the model still sees it."""

from collections.abc import Callable

import numpy as np

from ..faces.scramble import scrambled
from ..heads.finding.search import best_reading, clearness
from ..heads.simulator.stimuli import Stimulus
from ..pictures.images import transition_curve
from ..support.arrays import Array, Mask
from ..support.progress import Progress, checked, text_bar
from ..support.threads import one_thread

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


@one_thread()
def play_tricks(heads: int = 12, progress: Progress = text_bar) -> dict[str, Array]:
    """For each of the TRICKS, the clearness (heads,) of the same heads. It is at least -5."""
    found: dict[str, list[float]] = {name: [] for name in TRICKS}
    for stimulus in map(Stimulus.draw, checked(progress)(range(heads))):
        for name, trick in TRICKS.items():
            reading = best_reading(trick(stimulus))
            found[name].append(clearness(reading) if reading else -np.inf)
    return {name: np.maximum(each, -5) for name, each in found.items()}
