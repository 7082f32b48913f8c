"""Heads from the simulator, whose pose, light and shape are known."""

import io

import numpy as np
from scipy import ndimage

from ...heads.model.fields import smooth_noise
from ...heads.model.morphable import head_model
from ...heads.pose import Pose
from ...heads.scenes import Lighting, Sitter, stage
from ...heads.simulator.staging import FIELD as SCENE_FIELD
from ...pictures.cutting import cut
from ...support.arrays import Array, Mask
from ...support.threads import one_thread
from ...surfaces.meshes import mesh_file
from ...surfaces.shading import light_from, unit
from .versions import BLACK, BLUR, FIELD, Original, Range, lamp

LANDMARKS = ("eye1", "eye2", "nose", "mouth", "chin")
TURNS, PITCHES = (20.0, 70.0), (-10.0, 10.0)  # degrees, to either side and up
AMBIENT = 0.05
LEAST_OUTLINE = 380  # millimetres round the white of a face. With less, it is only a blob or two.


def _outline(grey: Array, face: Mask) -> float:
    smooth = ndimage.gaussian_filter(grey, BLUR * len(grey) / FIELD)
    edge = np.hypot(*np.gradient(1.0 * cut(smooth, smooth[face], BLACK)))
    return float(edge[face].sum() * FIELD / len(grey))


@one_thread()
def drawn(
    rng: np.random.Generator,
    size: int,
    yaws: Range | None = None,
    sides: Range | None = None,
    from_below: bool = False,
) -> Original:
    """A random head before a wall that is lit, dark or partly each, in a square of `size` pixels.

    Parameters
    ----------
    yaws, sides : (low, high), optional
        Degrees to the picture's right, of the nose and of the lamp. By default the head turns either way.
    """
    margin = round(size * (SCENE_FIELD / FIELD - 1) / 2)  # a scene is wider than a stimulus
    crop = np.s_[margin:-margin, margin:-margin]
    for _ in range(4):
        yaw = rng.uniform(*yaws) if yaws else rng.choice([-1, 1]) * rng.uniform(*TURNS)
        sitter, pose = Sitter.draw(rng), Pose(yaw, rng.uniform(*PITCHES))
        side, up = lamp(rng, yaw, sides)
        up = -up if from_below else up
        light = light_from(side, up)
        scene = stage(sitter, pose, rng, size + 2 * margin, clutter=False)
        wall = rng.uniform(-1.5, 1.5) + smooth_noise(rng, size + 2 * margin, 2)  # clutter would hide the face
        grey = scene.photograph(Lighting(light, ambient=AMBIENT), wall.clip(0, 1))[crop]
        if _outline(grey, scene.face[crop]) > LEAST_OUTLINE:
            break

    model, landmarks = head_model(), scene.landmarks - margin
    vertices, arrays = model.vertices(sitter.coefficients), io.BytesIO()
    np.savez_compressed(
        arrays,
        depth=scene.heights[crop].astype(np.float32),
        normals=unit(scene.normals[crop]).astype(np.float32),
        head=scene.bare[crop],
        points=scene.camera.project(vertices) - np.array([margin, margin, 0], np.float32),
        landmarks=landmarks,
        light=light,
        pose=np.array(pose),
        coefficients=sitter.coefficients,
    )
    facts = pose._asdict() | {"light_side": side, "light_up": up, "ambient": AMBIENT}
    facts["pixels_per_mm"] = scene.camera.scale
    for name, (x, y) in zip(LANDMARKS, landmarks):
        facts |= {f"{name}_x": x, f"{name}_y": y}
    return Original(
        grey,
        scene.face[crop],
        {name: round(float(value), 4) for name, value in facts.items()},
        {"glb": mesh_file(vertices, model.triangles, "glb"), "npz": arrays.getvalue()},
    )
