"""A sitter, dressed and posed before the camera, and their photograph under any lamps."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.special import expit

from ...support.arrays import Array, Mask, single
from ...surfaces.raster import rasterise, sunlit, vertex_normals
from ...surfaces.shading import GAMMA, unit
from ..model.fields import smooth_noise
from ..model.morphable import head_model, on_face
from ..model.paint import Complexion, paint, strangers_shading, wrinkles
from ..pose import Camera, Pose
from .hair import scalp_hair, thick_beard
from .lighting import Lighting
from .props import Prop, accessories, body_under, joined, props_picture
from .sitters import Sitter

FIELD = 320.0  # millimetres across a scene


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
        bright, brightest = np.quantile(brightness[self.face[figure]], [0.9, 0.995])
        exposure = max(bright, brightest / 2) + 1e-4  # a sliver of light must not burn out
        picture[figure] = (0.75 * (brightness / exposure) ** (1 / GAMMA)).clip(0, 1)
        return picture


def _dress(
    who: Complexion, vertices: Array, pose: Pose, clutter: bool, rng: np.random.Generator
) -> list[Prop]:
    model, props = head_model(), []
    cage = vertices[: len(model.mean)]
    if rng.random() < (0.6 if who.bald else 0.92):  # the rest have it cropped short
        props += scalp_hair(cage, who, pose, rng)
    if who.bearded > 0.6:
        props.append(thick_beard(cage, who, rng))
    return props + (accessories(who, model.to_landmarks[:2] @ vertices, pose, rng) if clutter else [])


def _furrowed(normals: Array, chart: Array, depth: float, rng: np.random.Generator) -> Array:
    """Normals (S, S, 3) of skin whose wrinkles are `depth` pixels deep. They are too fine for the mesh."""
    x, y, z = np.moveaxis(np.nan_to_num(chart, nan=-100), -1, 0)
    lines = wrinkles(np.abs(x), y + smooth_noise(rng, len(x), 25), rng) * expit(z / 4)
    down, across = np.gradient(depth * lines)
    return single(unit(normals + np.dstack([across, -down, 0 * down])))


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
    vertices, who = model.vertices(sitter.coefficients, sitter.extra), sitter.complexion
    if dressed:
        vertices, props = body_under(vertices, who, pose, rng)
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

    albedo, skin_normals = np.where(bare, single(who.skin), np.nan), head_normals
    if painted:
        noise = np.array([smooth_noise(rng, size, blobs)[bare] for blobs in (9, 30, 90)])
        spots, shading = chart[bare], np.ones(1)
        if disguise:  # the brows are painted a little higher or lower, and unevenly
            spots[:, 1] -= disguise * (rng.normal(3, 3) + 2 * noise[0]) * expit((spots[:, 1] - 42) / 3)
            shading = coverage.picture(strangers_shading(rng))[bare] ** disguise
        albedo[bare] = shading * paint(spots, head[bare, 7:], noise, who, rng)
        if who.lined:
            skin_normals = _furrowed(head_normals, chart, 1.3 * who.lined * camera.scale, rng)
    nearest, solids = (
        np.dstack([head[..., 0], skin_normals, albedo]),
        [Prop(vertices, model.coarse_triangles)],
    )
    if dressed:
        props += _dress(who, vertices, pose, clutter, rng)
        picture = props_picture(props, camera, size)
        in_front = picture[..., 0] > np.where(bare, head[..., 0], -np.inf)
        nearest[in_front], bare = picture[in_front], bare & ~in_front
        solids += [prop for prop in props if prop.casts_shadow]
    casters, caster_triangles = joined(solids)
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
