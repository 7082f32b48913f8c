"""How well `confidence` and `fit` tell right heads from wrong ones, on hard pictures and on non-faces.

python -m benchmarks.confidence [COUNT]
"""

import sys
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

import mooney_teach as mt
from mooney_teach.course.tricks import TRICKS
from mooney_teach.heads.pose import Pose
from mooney_teach.heads.simulator.stimuli import Stimulus

from .heads import FIRST_SEED, is_found

KINDS = ("upright", "upright", "upright", "upside down", "negative", "scrambled")


def trial(number: int) -> dict[str, Any]:
    """One picture, with the checks that name a turned or reversed picture switched off."""
    rng, kind = np.random.default_rng([1, number]), KINDS[number % len(KINDS)]
    pose = Pose(rng.uniform(-90, 90), rng.uniform(-20, 20), rng.uniform(-20, 20))
    side, up, black = rng.uniform(-110, 110), rng.uniform(0, 60), rng.uniform(0.45, 0.9)
    stimulus = Stimulus(2 * FIRST_SEED + number, pose, side, up, black=black, size=160)
    try:
        result = mt.reconstruct(TRICKS[kind](stimulus), check=False)
    except ValueError:
        return {"kind": kind}
    right = kind == "upright" and is_found(result, stimulus.scene) and abs(result.pose.yaw - pose.yaw) < 30
    return {"kind": kind, "right": right, "confidence": result.confidence, "fit": result.fit}


def main(count: int = 240) -> None:
    heads = pd.DataFrame(map(trial, range(count))).dropna().astype({"right": bool})
    right, wrong = heads[heads.right], heads[~heads.right]
    print(f"{count} pictures gave {len(right)} right heads and {len(wrong)} wrong ones.")
    for name in "confidence", "fit":
        area = mannwhitneyu(right[name], wrong[name]).statistic / (len(right) * len(wrong))
        print(f"Area under the ROC curve, by {name}: {area:.2f}")
    bands = pd.cut(heads.confidence, [0, 0.5, 0.8, 0.95, 1])
    print(heads.groupby(bands, observed=False).right.agg(heads="size", right="sum"))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
