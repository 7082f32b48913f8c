"""A library of rendered heads. It keeps greys, so that every batch can crop and cut them afresh."""

from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from mooney_teach.heads.model.morphable import EXPRESSIONS
from mooney_teach.heads.scenes import Lighting, Sitter, stage
from mooney_teach.heads.simulator.grounds import scenery
from mooney_teach.heads.simulator.sitters import random_pose
from mooney_teach.support.arrays import Array
from mooney_teach.support.threads import one_thread
from mooney_teach.surfaces.shading import light_from

from .things import still_life

SIZE, LAMPS, SHELF = 192, 4, 250
OTHERS = 80  # pictures with no face, for each shelf of heads
RECORD = np.dtype(
    [
        ("greys", np.uint8, (LAMPS, SIZE, SIZE)),
        ("masks", np.bool_, (2, SIZE, SIZE)),  # figure, visible face
        ("labels", np.int8, (9, SIZE, SIZE)),  # head, bare, chart (3), normals (3), log albedo
        ("pose", np.float32, 3),
        ("lights", np.float32, (LAMPS, 3)),
        ("expression", np.float32, len(EXPRESSIONS)),
        ("clay", np.float32),
    ]
)
LABEL_STEPS = np.float32([1, 1, 1, 1, 1, 1 / 127, 1 / 127, 1 / 127, 1 / 40])


def render_head(rng: np.random.Generator) -> tuple[Array, ...]:
    """One RECORD. One head in ten is bare clay with no cast shadows, as the paper assumes."""
    clay, pose = rng.random() < 0.1, random_pose(rng)
    if clay and rng.random() < 0.5:
        pose = pose._replace(yaw=rng.normal(0, 8))
    sitter = Sitter.draw(rng, spread=rng.uniform(0.7, 1.25), oddity=rng.uniform(0.2, 1.2))
    distance = rng.uniform(450, 2000) if rng.random() < 0.35 else np.inf
    disguise = np.clip(rng.uniform(-0.6, 1.2), 0, 1)
    scene = stage(
        sitter, pose, rng, SIZE, painted=not clay, dressed=not clay, distance=distance, disguise=disguise
    )
    if scene.face.sum() < 800:
        return render_head(rng)
    lightings = [
        Lighting(light_from(rng.uniform(-75, 75), rng.normal(15, 17)), ambient=0.01, shadows=False)
        if clay
        else Lighting.draw(rng, pose)
        for _ in range(LAMPS)
    ]
    head, log_albedo = np.isfinite(scene.chart[..., 0]), np.log(scene.albedo / sitter.complexion.skin)
    labels = np.dstack([head, scene.bare, scene.chart, scene.head_normals, log_albedo]) / LABEL_STEPS
    return (
        np.round([255 * scene.photograph(lighting) for lighting in lightings]),
        np.array([scene.figure, scene.face]),
        np.round(np.nan_to_num(labels) * head[..., None]).clip(-127, 127).transpose(2, 0, 1),
        np.array(pose),
        np.array([lighting.key for lighting in lightings]),
        sitter.coefficients[-len(EXPRESSIONS) :],
        np.array(clay),
    )


@one_thread()
def fill_shelf(path: Path) -> None:
    rng = np.random.default_rng([12, int(path.stem)])
    others = [(still_life if number % 2 else scenery)(rng, SIZE) for number in range(OTHERS)]
    np.save(path.with_suffix(".others.npy"), np.uint8(np.round(255 * np.array(others))))
    np.save(path.with_suffix(".part.npy"), np.array([render_head(rng) for _ in range(SHELF)], RECORD))
    path.with_suffix(".part.npy").replace(path)


class Library(NamedTuple):
    """Shelves of RECORDs, mapped from disk, and pictures (N, SIZE, SIZE) of things and scenery."""

    shelves: list[Array]
    others: Array


def open_library(folder: Path, heads: int) -> Library:
    """A library of so many heads. The shelves that are missing are rendered first."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{number:04}.npy" for number in range(-(-heads // SHELF))]
    missing = [path for path in paths if not path.exists()]
    with ProcessPoolExecutor() as pool:
        list(tqdm(pool.map(fill_shelf, missing), "shelves", len(missing), disable=not missing))
    others = np.concatenate([np.load(path.with_suffix(".others.npy")) for path in paths])
    return Library([np.load(path, mmap_mode="r") for path in paths], others)
