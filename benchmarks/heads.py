"""The head method on simulated heads that it was not trained on, by pose, skin tone, sex and light.

python -m benchmarks.heads [COUNT]
"""

import sys
import time
from typing import Any

import numpy as np
import pandas as pd

import mooney_teach as mt
from mooney_teach.heads.pose import Pose
from mooney_teach.heads.scenes import Scene, Sitter
from mooney_teach.heads.simulator.stimuli import Stimulus
from mooney_teach.support.tables import mean_interval
from mooney_teach.surfaces.shading import unit

FIRST_SEED = 10**6
GROUPS = {
    "All": lambda case: True,
    "Yaw under 30°": lambda case: case["yaw"] < 30,
    "Yaw 30° to 60°": lambda case: 30 <= case["yaw"] < 60,
    "Yaw over 60°": lambda case: case["yaw"] >= 60,
    "Skin albedo under 0.2": lambda case: case["skin"] < 0.2,
    "Skin albedo 0.2 to 0.4": lambda case: 0.2 <= case["skin"] < 0.4,
    "Skin albedo over 0.4": lambda case: case["skin"] >= 0.4,
    "Female": lambda case: not case["male"],
    "Male": lambda case: case["male"],
    "Lamp under 55° from the nose": lambda case: case["lamp"] < 55,
    "Lamp 55° to 75° from the nose": lambda case: case["lamp"] >= 55,
}


def is_found(result: Any, scene: Scene) -> bool:
    """Whether its nose and mouth are within 0.3 of the eye-to-mouth distance of their true places."""
    size = np.linalg.norm(scene.landmarks[:2].mean(axis=0) - scene.landmarks[3])
    return bool(np.linalg.norm(result.landmarks - scene.landmarks, axis=1)[2:4].max() <= 0.3 * size)


def trial(number: int) -> dict[str, Any]:
    """One head, from its two-tone picture and from its grey one."""
    rng, seed = np.random.default_rng(number), FIRST_SEED + number
    pose = Pose(rng.uniform(-90, 90), rng.uniform(-20, 20), rng.uniform(-20, 20))
    lamp, smile = rng.uniform(20, 75), 0.8 * (number % 2)
    side = np.clip(pose.yaw + rng.choice([-1, 1]) * lamp, -90, 90)
    stimulus = Stimulus(seed, pose, side, smile=smile, black=0.45)
    who, scene = Sitter.draw(np.random.default_rng(seed), smile).complexion, stimulus.scene
    case = {"yaw": abs(pose.yaw), "skin": who.skin, "male": who.male, "lamp": abs(side - pose.yaw)}
    white, start = stimulus.white, time.process_time()
    try:
        result = mt.reconstruct(white)
        case["seconds"] = time.process_time() - start
        from_grey = mt.reconstruct(stimulus.grey())
    except ValueError:
        return case | {"found": False}
    if not is_found(result, scene):
        return case | {"found": False}
    for name, head in ("prior", result.prior), ("error", result), ("grey", from_grey):
        case[name] = mt.angular_error(head.normals_in_image(), scene.head_normals, scene.face)
    own_normals = result.head.coverage(white.shape).picture(result.head.normals)
    case["unsmoothed"] = mt.angular_error(unit(own_normals), scene.head_normals, scene.face)
    return case | {"found": True, "yaw error": abs(result.pose.yaw - pose.yaw)}


def summary(name: str, cases: list[dict[str, Any]]) -> dict[str, Any]:
    found = [case for case in cases if case["found"]]
    row = {"heads": name, "found": f"{len(found)} of {len(cases)}"}
    for column in "yaw error", "prior", "error", "unsmoothed", "grey":
        row[column] = "{:.1f} ± {:.1f}".format(*mean_interval([case[column] for case in found]))
    return row


def main(count: int = 120) -> None:
    cases = [trial(number) for number in range(count)]
    print(
        pd.DataFrame(summary(name, list(filter(belongs, cases))) for name, belongs in GROUPS.items())
        .round(1)
        .to_string(index=False)
    )
    print(f"Median time: {np.median([case['seconds'] for case in cases if case['found']]):.2f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
