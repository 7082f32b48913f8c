"""Lesson 14: from answers to a sensitivity and a threshold, for people and for programs."""

from collections.abc import Callable
from itertools import compress
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri, softmax

from ..classroom.experiment.analysis import conditions_of, scores
from ..classroom.experiment.model import pictures_of
from ..classroom.experiment.reading import Pool, is_simulated, read_folder
from ..classroom.experiment.simulated import simulate
from ..classroom.stimuli.texture import learnt_evidence, roc_area, texture_evidence
from ..exercises import challenge, exercise
from ..heads.finding.search import evidence
from ..support.arrays import Array, Mask
from ..support.tables import mean_interval
from .scores import scoreboard

__all__ = [
    "answers", "evidence", "learnt_evidence", "mean_interval", "pairs_of", "pictures_of", "score_design",
    "scoreboard", "texture_evidence", "the_class",
]  # fmt: skip


@exercise(
    lambda: [(0.84, 0.16), (0.9, 0.5), (0.3, 0.02), (0.4, 0.6)],
    [
        "`ndtri(hit_rate)` is how far the faces' centre, d'/2, lies above C. Write the same for the others.",
        "Subtract your two equations and C cancels. Add them and d' cancels.",
    ],
    {
        "return the sensitivity first, and then the criterion.": lambda *rates: detection(*rates)[::-1],
        "one who seldom says yes has a positive criterion.": lambda *r: np.multiply(detection(*r), [1, -1]),
        "adding the equations gives twice the criterion.": lambda *r: np.multiply(detection(*r), [1, 2]),
        "the faces' bell is the higher one.": lambda hits, alarms: detection(alarms, hits),
        "turn each rate into a z-score first.": lambda *rates: detection(*ndtr(rates)),
    },
)
def detection(hit_rate: float, false_alarm_rate: float) -> tuple[float, float]:
    hit, false_alarm = ndtri(hit_rate), ndtri(false_alarm_rate)
    return hit - false_alarm, -(hit + false_alarm) / 2


def _sessions() -> list[tuple[Mask, Mask]]:
    rng = np.random.default_rng(0)
    few, many = np.arange(5) < 3, rng.random(40) < 0.4
    return [(few, np.arange(5) < 2), (many, many + rng.normal(size=40) > 0), (few, few)]


def _scored(faces: Mask, others: Mask, yeses: float = 0.5, trials: float = 1) -> tuple[float, float]:
    return detection(*((answers.sum() + yeses) / (len(answers) + trials) for answers in (faces, others)))


@exercise(
    _sessions,
    [
        "`said_face[is_face]` holds the answers to the faces, and `~is_face` picks out the other trials.",
        "In each, add a half to the count of yeses and one to the count of trials. Then call `detection`.",
    ],
    {
        "correct both rates.": lambda face, said: _scored(said[face], said[~face], 0, 0),
        "the halves make one more trial.": lambda face, said: _scored(said[face], said[~face], 0.5, 0),
        "a false alarm is a yes, and you counted noes.": lambda face, said: _scored(said[face], ~said[~face]),
        "each rate is out of its own kind of trial.": lambda face, said: _scored(said & face, said & ~face),
    },
)
def score_observer(is_face: Mask, said_face: Mask) -> tuple[float, float]:
    to_faces, to_others = said_face[is_face], said_face[~is_face]
    hit_rate = (to_faces.sum() + 0.5) / (len(to_faces) + 1)
    false_alarm_rate = (to_others.sum() + 0.5) / (len(to_others) + 1)
    return detection(hit_rate, false_alarm_rate)


def _answers() -> list[tuple[float, float, Array, Mask]]:
    exposure, correct = np.array([33.0, 83, 83, 200, 500]), np.array([False, True, False, True, True])
    return [(100, 0.8, exposure, correct), (60, 1.5, exposure, ~correct)]


def _logged(low: float, high: float, threshold: float, width: float, exposure: Array, correct: Mask) -> float:
    chance = low + (high - low) * ndtr(np.log(exposure / threshold) / width)
    return np.log(np.where(correct, chance, 1 - chance)).sum()


@exercise(
    _answers,
    [
        "`ndtr(np.log(exposure / threshold) / width)` runs from 0 to 1. Stretch it to run from 0.5 to 0.98.",
        "A wrong answer has one minus that chance. `np.where` picks for each trial. Add the logarithms.",
    ],
    {
        "with no time to look, a guess is still right half the time.": lambda *case: _logged(0, 0.98, *case),
        "the curve must top out at 0.98, to allow for slips.": lambda *case: _logged(0.5, 1, *case),
        "a wrong answer has one minus the chance of a right one.": (
            lambda *case: curve_likelihood(*case[:3], case[3] | True)
        ),
        "return the logarithm.": lambda *case: np.exp(curve_likelihood(*case)),
    },
)
def curve_likelihood(threshold: float, width: float, exposure: Array, correct: Mask) -> float:
    chance = 0.5 + 0.48 * ndtr(np.log(exposure / threshold) / width)
    return np.log(np.where(correct, chance, 1 - chance)).sum()


def _evidence() -> list[tuple[Array, Array]]:
    rng = np.random.default_rng(0)
    return [(np.array([3.0, 1, 2]), np.array([0.0, 2])), (rng.normal(-1, 1, 9), rng.normal(0, 1, 12))]


exercise(
    _evidence,
    [
        "`faces[:, None] - foils` has an entry for every pair.",
        "Add the share of those above 0 to half the share that are exactly 0.",
    ],
    {
        "a tie counts a half.": lambda faces, foils: np.mean(faces[:, None] > foils),
        "count the pairs in which the face is higher.": lambda faces, foils: roc_area(foils, faces),
    },
)(roc_area)


def answers(folder: str | None, who: str | None) -> tuple[Pool, pd.DataFrame, str]:
    """Everyone's trials, one person's, and what to call that person.

    `who` is an id or a code from a class's `folder`. With no folder, the newest finished download is used.
    """
    pool = read_folder(folder) if folder else _newest_download()
    people = pool.trials["participant"]
    wanted = str(who).strip().lower() if who else people.iloc[0]
    mine = pool.trials[(people == wanted) | (pool.trials["code"] == wanted)]
    if mine.empty:
        raise ValueError(f"no id or code is {who!r}. The ids are {', '.join(people.unique())}")
    mine = mine[mine["participant"] == mine["participant"].iloc[0]]
    if is_simulated(mine):
        return pool, mine, "The SIMULATED stand-in"
    return pool, mine, "You" if who or not folder else f"Participant {wanted}"


def the_class(pool: Pool) -> tuple[pd.DataFrame, dict[str, tuple[str, str]], str]:
    """Each person's d' in each condition, the conditions to compare, and who the people are.

    Simulated observers stand in for a pool of one.
    """
    trials = pool.trials if pool.trials["participant"].nunique() > 1 else simulate(24).trials
    d_primes, conditions = scores(trials)["d_prime"].unstack(), conditions_of(trials)
    pairs = {" against ".join(pair): pair for pair in zip(conditions[::2], conditions[1::2])}
    return d_primes, pairs, f"{len(d_primes)} {'SIMULATED observers' if is_simulated(trials) else 'people'}"


def pairs_of(trials: pd.DataFrame, pictures: dict[str, Mask]) -> tuple[list[Mask], list[Mask]]:
    """The faces that someone saw and their foils, in matching order, and all upright."""
    shown = trials.drop_duplicates(["item", "kind"]).sort_values("item")
    turns = np.where(shown["orientation"] == "inverted", 2, 0)
    upright = [np.rot90(pictures[name], turn) for name, turn in zip(shown["stimulus"], turns)]
    return list(compress(upright, shown["is_face"])), list(compress(upright, ~shown["is_face"]))


def _newest_download() -> Pool:
    faults = []
    for path in sorted(Path().glob("mooney-p-*.csv"), key=lambda path: -path.stat().st_mtime):
        try:
            pool = read_folder(path)
        except ValueError as error:
            faults.append(str(error))
        else:
            return Pool(pool.trials, faults + pool.notes)
    if faults:
        raise ValueError("\n".join(faults))
    return simulate(1)


@challenge("Your experiment misses a threshold by {:.0f}% on average", goal=20, lower_is_better=True)
def score_design(next_exposure: Callable[[list[float], list[bool]], float]) -> float:
    """The error in 200 made-up observers' thresholds, each from 48 trials at the exposures chosen."""
    rng, grid, errors = np.random.default_rng(0), np.geomspace(20, 800, 100), []
    for threshold in np.geomspace(20, 800, 200):
        exposures: list[float] = []
        correct: list[bool] = []
        for luck in rng.random(48):
            if not 1 <= (exposure := next_exposure(exposures[:], correct[:])) <= 5000:
                raise ValueError(f"An exposure must be from 1 to 5000 ms, not {exposure:g}.")
            exposures.append(exposure)
            correct.append(bool(luck < 0.5 + 0.48 * ndtr(np.log(exposure / threshold) / 0.5)))
        chances = 0.5 + 0.48 * ndtr(np.log(exposures / grid[:, None]) / 0.5)
        posterior = softmax(np.log(np.where(correct, chances, 1 - chances)).sum(axis=1))
        errors.append(abs(posterior @ np.log(grid / threshold)))
    return 100 * np.expm1(np.mean(errors))
