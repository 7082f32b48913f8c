"""Rebuild the morphable head, `mooney_teach/heads/data/model.npz`, from MakeHuman's and SOMA's.

python tools/build_heads.py [--wheel anny-0.6.2-py3-none-any.whl]

It needs the `train` extra. The networks are trained on this model, so run `train_heads.py` after it.
"""

import argparse
from pathlib import Path

import numpy as np
from population.assets import Assets
from population.bust import Bust
from population.heads import Person
from population.space import mixtures
from tqdm import tqdm

from mooney_teach.heads.model.morphable import MODE_STEP
from mooney_teach.support.arrays import Array
from mooney_teach.surfaces.raster import vertex_normals

MODEL = Path(__file__).parents[1] / "mooney_teach" / "heads" / "data" / "model.npz"
SAMPLES, MODES = 1500, 150
MM_PER_RADIAN = 25.0  # how much a turn of the surface counts, against a shift of it


def looks(bust: Bust, cages: Array) -> Array:
    """What the modes should explain (F, N): the face's normals most, since shading measures them."""
    a, b, c = bust.chart[bust.cage_triangles.T]
    areas = np.bincount(bust.cage_triangles.ravel(), np.linalg.norm(np.cross(b - a, c - a), axis=1).repeat(3))
    outward = np.sum(bust.normals * (bust.chart - (0, 0, -50)), axis=1) > 0
    weights = np.sqrt(areas * np.where(bust.face & outward, 1, 0.03))[:, None]
    normals = np.array([vertex_normals(cage, bust.cage_triangles) for cage in cages])
    return np.float32(np.concatenate([cages * weights, MM_PER_RADIAN * normals * weights], axis=1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--wheel", type=Path, help="the anny wheel; by default pip downloads it")
    bust, rng = Bust(Assets(parser.parse_args().wheel)), np.random.default_rng(4)
    people = [Person.draw(rng) for _ in range(SAMPLES)]
    cages = np.float32([bust.head(person, rng) for person in tqdm(people, "heads")])
    mixing = mixtures(looks(bust, cages), MODES)
    modes = np.concatenate([np.tensordot(mixing, cages - cages.mean(axis=0), 1), bust.expressions()])
    male = np.array([person.male > 0.5 for person in people])
    coefficients = SAMPLES * mixing.T
    vertices, cage_points = bust.smoothing.shape
    np.savez_compressed(
        MODEL,
        mean=cages.mean(axis=0),
        modes=np.round(modes / MODE_STEP).astype(np.int16),
        shares=np.float32(bust.smoothing.data),
        sources=np.int32(bust.smoothing.indices),
        starts=np.int32(bust.smoothing.indptr),
        triangles=np.uint16(bust.triangles),
        coarse_triangles=np.uint16(bust.cage_triangles),  # smoothing keeps the cage's points first
        chart=np.float32(bust.smoothing @ bust.chart),
        part=np.uint8((bust.smoothing @ np.eye(4)[bust.part]).argmax(axis=1)),
        to_landmarks=np.float32(np.pad(bust.landmark_weights(), ((0, 0), (0, vertices - cage_points)))),
        by_sex=np.float32(coefficients[male].mean(axis=0) - coefficients[~male].mean(axis=0)),
    )


if __name__ == "__main__":
    main()
