"""The simulator: a random person, in a random pose, under random lamps. The networks saw nothing else."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.special import expit

from ..support.arrays import Array, Mask, single
from ..surfaces.raster import rasterise, sunlit, vertex_normals
from ..surfaces.shading import light_from, unit
from .hair import scalp_hair, thick_beard
from .model import EXPRESSIONS, head_model, on_face
from .noise import smooth_noise
from .paint import Complexion, paint, strangers_shading
from .pose import Camera, Pose
from .props import Prop, accessories, shoulders

FIELD = 320.0  # millimetres across a scene
GAMMA = 2.2


def random_pose(rng: np.random.Generator) -> Pose:
    """Any yaw up to a little past profile, with frontal heads commonest."""
    yaw = rng.uniform(-95, 95) if rng.random() < 0.72 else rng.normal(0, 10)
    return Pose(yaw, float(np.clip(rng.normal(0, 10.5), -35, 35)), rng.normal(0, 7))


def random_expression(rng: np.random.Generator, smile: float | None = None) -> Array:
    """Amounts (E,) of the EXPRESSIONS: a few at random, and perhaps a smile or an open mouth."""
    amounts = dict(
        zip(EXPRESSIONS, rng.exponential(0.2, len(EXPRESSIONS)) * (rng.random(len(EXPRESSIONS)) < 0.2))
    )
    parted = rng.random() < 0.12 and smile is None
    for name, most in (("upper lip up", 0.5), ("lower lip down", 0.6), ("jaw open", 0.45)):
        amounts[name] = parted * rng.uniform(0.1, 1) * most
    amounts["mouth sideways"] = rng.normal(0, 0.08)
    amounts["eyes closed"] = rng.uniform(0.5, 1) if rng.random() < 0.06 else rng.exponential(0.08)
    if smile is None:
        smile = rng.uniform(0.25, 1.1) * (rng.random() < 0.42)
    teeth = smile * rng.uniform(0.5, 1) * (rng.random() < 0.72)
    amounts["smile"] = smile
    amounts["cheeks raised"] += smile * rng.uniform(0, 0.8)
    for name, most in (("upper lip up", 1.5), ("lower lip down", 1.4), ("jaw open", 0.27)):
        amounts[name] += teeth * rng.uniform(0.25, 1) * most
    return np.minimum(list(amounts.values()), 1.1)


@dataclass(frozen=True, eq=False)
class Sitter:
    """A person: K + E `coefficients` of the head model, and a complexion."""

    coefficients: Array
    complexion: Complexion

    @classmethod
    def draw(cls, rng: np.random.Generator, smile: float | None = None, spread: float = 1.0) -> "Sitter":
        """A random person, whose identity has `spread` times the model's standard deviations."""
        model = head_model()
        identity = spread * rng.standard_normal(model.identities)
        male = float(identity @ model.by_sex > 0)
        return cls(np.concatenate([identity, random_expression(rng, smile)]), Complexion.draw(rng, male))


@dataclass(frozen=True, eq=False)
class Lighting:
    """A `key` lamp (3,), an optional `second` one, `ambient` light, and how glossy the skin is."""

    key: Array
    second: Array | None = None
    ambient: float = 0.05
    gloss: float = 0.0
    softness: float = 1.0  # millimetres of penumbra
    shadows: bool = True

    @classmethod
    def draw(cls, rng: np.random.Generator, pose: Pose) -> "Lighting":
        """Anything from a flash to a rim light. One in five is a photographer's even light."""
        kind = rng.random()
        if kind > 0.78:  # Mooney's own choice: one hard lamp, far to the side or high above
            side = rng.choice([-1, 1]) * rng.uniform(55, 130) if kind > 0.83 else rng.uniform(-90, 90)
            key = light_from(side, rng.uniform(-10, 45) if kind > 0.83 else rng.uniform(50, 80))
            rim = light_from(-np.sign(side) * rng.uniform(95, 140), 20) if rng.random() < 0.2 else None
            return cls(key, rim, rng.uniform(0.005, 0.06), rng.exponential(0.12), rng.exponential(1))
        if kind < 0.2:
            key = light_from(rng.normal(0, 12), rng.normal(12, 12))
            return cls(key, None, rng.uniform(0.1, 0.6), rng.exponential(0.06), rng.uniform(1, 6))
        side = (
            rng.uniform(-75, 75) if rng.random() < 0.55 else np.clip(pose.yaw + rng.normal(0, 60), -120, 120)
        )
        key = light_from(side, np.clip(rng.normal(20, 20), -40, 70))
        second = rng.uniform(0.1, 0.9) * light_from(-side + rng.normal(0, 40), rng.normal(10, 25))
        gloss = rng.exponential(0.05) * (rng.random() < 0.5)
        return cls(
            key, second if rng.random() < 0.22 else None, rng.uniform(0.02, 0.25), gloss, rng.exponential(1.5)
        )


@dataclass(frozen=True, eq=False)
class Scene:
    """All that the camera sees of one sitter before the lamps are lit, as square pictures.

    Attributes
    ----------
    camera : Camera
    landmarks : (5, 2) array
    chart, head_normals : (S, S, 3) arrays
        Of the head, even where a prop hides it; NaN elsewhere.
    heights, normals, albedo : (S, S), (S, S, 3) and (S, S) arrays
        Of the nearest surface, head or prop; NaN on the ground.
    bare : (S, S) bool array
        Where the head is not hidden.
    casters : (N, 3) and (T, 3) arrays
        The mesh that casts shadows, in the picture's axes.
    """

    camera: Camera
    landmarks: Array
    chart: Array
    head_normals: Array
    heights: Array
    normals: Array
    albedo: Array
    bare: Mask
    casters: tuple[Array, Array]

    @property
    def figure(self) -> Mask:
        """Pixels (S, S) that are not ground."""
        return np.isfinite(self.heights)

    @property
    def face(self) -> Mask:
        """Pixels (S, S) of the face that can be seen."""
        return self.bare & on_face(self.chart)

    def photograph(self, lighting: Lighting, ground: Array | float = 0.0) -> Array:
        """A grey picture (S, S), exposed so that the brighter parts of the face come out at 0.75."""
        figure, scale = self.figure, self.camera.scale
        row, column = np.nonzero(figure)
        points = single([column - self.camera.x, self.camera.y - row, self.heights[figure]]).T / scale
        normals, albedo = self.normals[figure], self.albedo[figure]

        def blurred(values: Array, millimetres: float) -> Array:
            picture = np.full(figure.shape, values.mean(), np.float32)
            picture[figure] = values
            return ndimage.uniform_filter(picture, 2 * round(millimetres * scale) + 1)[figure]

        # Light from all round reaches hollows less, and comes more from above.
        openness = (1 + (points[:, 2] - blurred(points[:, 2], 9)) / 9).clip(0.25, 1.05)
        brightness = lighting.ambient * albedo * openness * (0.6 + normals @ [0, 0.15, 0.4])
        for lamp in (lamp for lamp in (lighting.key, lighting.second) if lamp is not None):
            direction = single(unit(lamp))
            highlight = (normals @ single(unit(direction + [0, 0, 1]))).clip(0.5) ** 24
            direct = (
                (normals @ direction).clip(0) * (albedo + lighting.gloss * highlight) * np.linalg.norm(lamp)
            )
            if lighting.shadows:
                lit = sunlit(points, normals, *self.casters, direction, step=max(0.7 / scale, 1.1))
                direct *= blurred(lit, lighting.softness)
            brightness += (1 - lighting.ambient) * direct
        picture = np.full(figure.shape, ground, np.float32)
        exposure = np.quantile(brightness[self.face[figure]], 0.9) + 1e-4
        picture[figure] = (0.75 * (brightness / exposure) ** (1 / GAMMA)).clip(0, 1)
        return picture


def _joined(meshes: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    starts = np.cumsum([0] + [len(vertices) for vertices, _ in meshes])
    triangles = np.vstack([triangles + start for (_, triangles), start in zip(meshes, starts)])
    return np.vstack([vertices for vertices, _ in meshes], dtype=np.float32), triangles


def _dress(
    who: Complexion, vertices: Array, pose: Pose, clutter: bool, rng: np.random.Generator
) -> list[Prop]:
    model = head_model()
    props, cage = [shoulders(who, pose, rng)], vertices[: len(model.mean)]
    if not who.bald and rng.random() < 0.9:  # the rest have it cropped short
        props += scalp_hair(cage, who, rng)
    if who.bearded > 0.65:
        props.append(thick_beard(cage, who, rng))
    return props + (accessories(who, model.to_landmarks[:2] @ vertices, pose, rng) if clutter else [])


def _props_picture(props: list[Prop], camera: Camera, size: int) -> Array:
    """Height, normal and albedo (S, S, 5) of the props."""
    vertices, triangles = _joined([(prop.vertices, prop.triangles) for prop in props])
    points, normals = camera.project(vertices), vertex_normals(vertices, triangles) @ camera.pose.rotation.T
    albedo = np.concatenate([np.broadcast_to(prop.albedo, len(prop.vertices)) for prop in props])
    return rasterise(points, triangles, (size, size)).picture(
        np.column_stack([points[:, 2], normals, albedo])
    )


def stage(
    sitter: Sitter,
    pose: Pose,
    rng: np.random.Generator,
    size: int = 192,
    *,
    painted: bool = True,
    dressed: bool = True,
    clutter: bool = True,
    distance: float = np.inf,
    disguise: float = 0.0,
) -> Scene:
    """Put a sitter before the camera.

    Parameters
    ----------
    size : int
        Pixels a side, which span FIELD millimetres.
    painted, dressed : bool
        Without paint the head is clay. Undressed, it has no hair, shoulders or other props.
    clutter : bool
        Whether a dressed head may have glasses, a hat, or a hand before it.
    distance : float
        From the camera, in millimetres. A near camera enlarges the nose.
    disguise : float
        From 0 to 1: how much of a stranger's shading and brows is painted on, as make-up might.
    """
    model, shape = head_model(), (size, size)
    camera = Camera(pose, size / FIELD, (size - 1) / 2, (size - 1) / 2)
    vertices = model.vertices(sitter.coefficients)
    if distance < np.inf:
        toward = single(pose.rotation[2])
        near = (vertices @ toward)[:, None]
        vertices += (vertices - near * toward) * (near - 30) / (distance - near)
    triangles = model.triangles if size > 100 else model.coarse_triangles
    points, normals = (
        camera.project(vertices),
        vertex_normals(vertices, triangles) @ single(pose.rotation.T),
    )
    carried = np.column_stack([points[:, 2], normals, model.chart, np.eye(4, dtype=np.float32)[model.part]])
    coverage = rasterise(points, triangles, shape)
    head = coverage.picture(carried)
    head_normals, chart, bare = single(unit(head[..., 1:4])), head[..., 4:7], np.isfinite(head[..., 0])

    albedo = np.where(bare, single(sitter.complexion.skin), np.nan)
    if painted:
        noise = np.array([smooth_noise(rng, size, blobs)[bare] for blobs in (9, 30, 90)])
        spots, shading = chart[bare], np.ones(1)
        if disguise:  # the brows are painted a little higher or lower, and unevenly
            spots[:, 1] -= disguise * (rng.normal(3, 3) + 2 * noise[0]) * expit((spots[:, 1] - 42) / 3)
            shading = coverage.picture(strangers_shading(rng))[bare] ** disguise
        albedo[bare] = shading * paint(spots, head[bare, 7:], noise, sitter.complexion, rng)
    nearest, meshes = np.dstack([head[..., 0], head_normals, albedo]), [(vertices, model.coarse_triangles)]
    if dressed:
        props = _dress(sitter.complexion, vertices, pose, clutter, rng)
        picture = _props_picture(props, camera, size)
        in_front = picture[..., 0] > np.where(bare, head[..., 0], -np.inf)
        nearest[in_front], bare = picture[in_front], bare & ~in_front
        meshes += [(prop.vertices, prop.triangles) for prop in props]
    casters, caster_triangles = _joined(meshes)
    return Scene(
        camera,
        (model.to_landmarks @ points)[:, :2],
        chart,
        head_normals,
        heights=nearest[..., 0],
        normals=nearest[..., 1:4],
        albedo=nearest[..., 4],
        bare=bare,
        casters=(casters @ single(pose.rotation.T), caster_triangles),
    )
