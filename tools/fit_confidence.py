"""Fit the weights of the confidence, `mooney_teach/heads/data/confidence.json`. It needs the `train` extra.

python tools/fit_confidence.py [--pictures N]

It searches new simulated pictures, cut and framed as the networks' own were: faces, scrambled faces, things
and scenery, some in wide clutter. Every square that the search would read is one example, so
wrong squares on true faces are among them. None is upside down, or a negative.

Run it after `train_heads.py`. It then tries the whole search on a quarter as many other pictures,
and prints how often it was right.
"""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from scipy.optimize import minimize
from scipy.special import expit
from tqdm import tqdm
from training.trials import is_right, trial

from mooney_teach.heads.finding.confidence import BELIEVED, clues
from mooney_teach.heads.finding.search import best_prediction, candidates, looks
from mooney_teach.support.arrays import Array
from mooney_teach.support.threads import one_thread

WEIGHTS = Path(__file__).parents[1] / "mooney_teach" / "heads" / "data" / "confidence.json"


@one_thread()
def examples(number: int) -> list[dict[str, float]]:
    """For each square of one picture: its clues, and whether it is right."""
    torch.set_num_threads(1)
    picture, truth = trial(number)
    seen = [one for squares in candidates(picture) for one in looks(picture, squares)]
    return [clues(one) | {"bias": 1, "right": is_right(one, truth)} for one in seen]


@one_thread()
def outcome(number: int) -> dict[str, float]:
    """How the search does on one picture."""
    torch.set_num_threads(1)
    picture, truth = trial(number)
    best = best_prediction(picture)
    confidence, right = (best.confidence, is_right(best, truth)) if best else (0, False)
    return {"confidence": confidence, "right": right, "has a face": truth is not None}


def logistic_regression(inputs: Array, right: Array) -> Array:
    """The weights (K,) that make the outcomes (N,) likeliest, for inputs (N, K)."""

    def cost(weights: Array) -> tuple[float, Array]:
        log_odds = inputs @ weights
        return np.sum(np.logaddexp(0, log_odds) - right * log_odds), (expit(log_odds) - right) @ inputs

    return minimize(cost, np.zeros(inputs.shape[1]), jac=True).x


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pictures", type=int, default=2400)
    count = parser.parse_args().pictures
    with ProcessPoolExecutor() as pool:
        rows = [row for some in tqdm(pool.map(examples, range(count)), total=count) for row in some]
    *inputs, right = np.array([list(row.values()) for row in rows]).T
    weights = dict(zip(rows[0], logistic_regression(np.transpose(inputs), right).round(3).tolist()))
    WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n")
    print(f"{len(rows)} squares, of which {right.mean():.0%} are right: {weights}")

    with ProcessPoolExecutor() as pool:
        tried = pd.DataFrame(tqdm(pool.map(outcome, range(count, count + count // 4)), total=count // 4))
    bands = tried.groupby(pd.cut(tried["confidence"], [0, 0.2, 0.5, 0.8, 0.95, 1], include_lowest=True))
    print(bands.mean().assign(pictures=bands.size()).round(2))
    answered = tried[tried["confidence"] >= BELIEVED]
    print(f"Of {len(tried)} pictures, {tried['has a face'].sum()} have a face. Answered:")
    print(answered.value_counts(["has a face", "right"]))


if __name__ == "__main__":
    main()
