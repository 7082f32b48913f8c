"""Rebuild everything in `mooney_teach/faces/data` from MakeHuman's CC0 assets. It takes a few minutes.

python tools/build_faces.py [--wheel anny-0.6.2-py3-none-any.whl] [--sheet contact_sheet.png]
"""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image
from population.assets import Assets
from population.cage import CHART_ORIGIN
from population.camera import depth_map, fine_picture, shrink
from population.heads import Person, Sculptor, Variety
from population.space import face_space, vary_albedo, vary_shape
from tqdm import trange

from mooney_teach.faces import MASK, Face
from mooney_teach.faces.population import DEPTH_STEP
from mooney_teach.faces.space import MODE_STEP
from mooney_teach.heads.model.fields import smooth_noise
from mooney_teach.heads.model.paint import Complexion, paint
from mooney_teach.support.arrays import Array, extend
from mooney_teach.surfaces.shading import light_from, normals
from mooney_teach.threshold import two_tone

DATA = Path(__file__).parents[1] / "mooney_teach" / "faces" / "data"
LIFELIKE = Variety(modifiers=0.15, warp=0.007, pose=1.5, smile=0.08)
WIDE = Variety(modifiers=0.22, warp=0.012, pose=2.0, smile=0.05)
SKIN_TONES = (0.25, 0.58, 0.72)  # by ancestry
TRAINING, HELD_OUT, PRIOR = 77, 24, 1000


def pack(values: Array, step: float) -> Array:
    """Round to multiples of `step` and keep second differences, which compress well."""
    whole = np.round(values / step).astype(np.int64)
    # int16 may wrap round here; it wraps back in `unpack`.
    return np.diff(np.diff(whole, prepend=0), prepend=0).astype(np.int16)


def photograph(sculptor: Sculptor, variety: Variety, rng: np.random.Generator) -> tuple[Person, Array, Array]:
    """A person, their landmarks (5, 2), and a fine picture of their depth, chart (4) and normals (3)."""
    assets, person = sculptor.assets, Person.draw(rng)
    vertices = sculptor.sculpt(person, variety, rng)
    picture = fine_picture(assets.to_smooth @ vertices, assets.triangles, assets.chart)
    return person, (assets.to_landmarks @ vertices)[:, :2], picture


def albedo_of(fine: Array, person: Person, rng: np.random.Generator) -> Array:
    """Albedo (160, 128) for a fine picture, by the simulator's own painter."""
    *place, eyeball = extend(fine[..., 1:5]).reshape(-1, 4).T
    chart = 100 * (np.transpose(place) - CHART_ORIGIN)
    parts = np.column_stack([1 - eyeball, eyeball, 0 * eyeball, 0 * eyeball])
    noise = [smooth_noise(rng, len(fine), blobs)[:, : fine.shape[1]].ravel() for blobs in (6, 19, 56)]
    skin = np.clip(person.ancestry @ SKIN_TONES * rng.lognormal(0, 0.18), 0.14, 0.75)
    stubble = rng.beta(1.3, 4) * (rng.random() < 0.6 * person.male)
    who = Complexion(skin, rng.uniform(0.1, 0.4) * skin, person.male, 0.4 * person.old, stubble, bald=True)
    return shrink(paint(chart, parts, np.array(noise), who, rng).reshape(fine.shape[:2]))


def make_faces(sculptor: Sculptor, count: int, seed: int) -> list[Face]:
    """Faces, with the one nearest to their mean first."""
    rng, faces = np.random.default_rng(seed), []
    for _ in trange(count, desc="faces"):
        person, landmarks, fine = photograph(sculptor, LIFELIKE, rng)
        faces.append(Face(depth_map(fine[..., 0]), albedo_of(fine, person, rng), landmarks))
    shapes = np.array([normals(face.depth)[MASK] for face in faces])
    faces.insert(0, faces.pop(np.abs(shapes - shapes.mean(axis=0)).sum(axis=(1, 2)).argmin()))
    return faces


def save_faces(name: str, faces: list[Face]) -> None:
    np.savez_compressed(
        DATA / name,
        depth=pack(np.array([extend(face.depth) for face in faces]), DEPTH_STEP),
        mask=[face.mask for face in faces],
        albedo=np.round(255 * np.sqrt([face.albedo for face in faces])).astype(np.uint8),
        landmarks=[face.landmarks for face in faces],
    )


def save_space(sculptor: Sculptor, seed: int) -> None:
    rng, samples = np.random.default_rng(seed), []
    for _ in trange(PRIOR, desc="prior"):
        person, landmarks, fine = photograph(sculptor, WIDE, rng)
        facing = shrink(extend(fine[..., 5:]))
        albedo = albedo_of(fine, person, rng)
        samples.append((*vary_shape(facing, landmarks, rng), vary_albedo(albedo, facing[..., 2], rng)))
    space = face_space(*(np.array(column, np.float32) for column in zip(*samples)))
    for name in ("normal_modes", "albedo_modes"):
        space[name] = np.round(np.moveaxis(space[name], 1, -1) / MODE_STEP).astype(np.int16)
    np.savez_compressed(DATA / "space.npz", **space)


def contact_sheet(faces: list[Face], across: int = 12) -> Image.Image:
    """Rows of photographs, each above its Mooney image."""
    photos = [face.photo(light_from(35 * (-1) ** number, 15)) for number, face in enumerate(faces)]
    pairs = [np.vstack([photo, two_tone(photo, np.percentile(photo[MASK], 40), 0.8)]) for photo in photos]
    rows = [np.hstack(pairs[start : start + across]) for start in range(0, len(pairs) - across + 1, across)]
    return Image.fromarray(np.uint8(255 * np.vstack(rows)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--wheel", type=Path, help="the anny wheel; by default pip downloads it")
    parser.add_argument("--sheet", type=Path, help="also save a contact sheet here")
    options = parser.parse_args()
    sculptor = Sculptor(Assets(options.wheel))
    training, held_out = make_faces(sculptor, TRAINING, seed=1), make_faces(sculptor, HELD_OUT, seed=2)
    save_faces("training.npz", training)
    save_faces("held_out.npz", held_out)
    if options.sheet:
        contact_sheet(held_out + training).save(options.sheet)
    save_space(sculptor, seed=3)


if __name__ == "__main__":
    main()
