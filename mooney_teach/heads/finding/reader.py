"""What is in this square? The reader says which point of a head each pixel shows, and how sure it is."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from scipy.special import expit

from ...faces.frame import Alignment
from ...faces.tones import Tones
from ...pictures.cutting import threshold_for
from ...support.arrays import Array, Mask, extend, single
from ...surfaces.shading import unit
from ..model.morphable import EXPRESSIONS, EYEBALL, OPENINGS, head_model, on_face
from ..pose import Camera, Pose
from . import layout
from .finder import Detection
from .network import named, network

SIZE = layout.READER_SIZE
MIDDLE = np.hypot(*((np.indices((SIZE, SIZE)).T - 63.5) / (42, 32)).T) < 1
"""The part of the square that is face in nearly every pose."""
LOG_ERRORS = (-6, 3)  # on a picture unlike any that it has seen, the network may say anything
OPENING_SIZES = (30, 6, 5)  # millimetres between the lips, for each of the OPENINGS
FLIP = single([-1, 1, 1])


@dataclass(frozen=True, eq=False)
class Prediction:
    """What the reader says about one square of a picture. Its maps are (64, 64), half the square's pixels.

    Attributes
    ----------
    alignment : Alignment
        From the square to the picture.
    tones : Tones
        The square itself, (128, 128).
    picture_side : float
        The side, in pixels, of a square as large as the whole picture.
    head, bare : (64, 64) arrays
        The chance that a pixel is on the head, and that nothing hides it.
    chart, normals : (64, 64, 3) arrays
    chart_error, normal_error : (64, 64) arrays
        How far off the reader expects those to be, in millimetres and radians.
    log_albedo : (64, 64) array
    pose, light, expression
        In the square's own axes.
    clay : float
        The chance that the head has one colour, and casts no shadows.
    log_odds : float
        That all this is right. `confidence.py` works it out.
    """

    alignment: Alignment
    tones: Tones
    picture_side: float
    head: Array
    bare: Array
    chart: Array
    normals: Array
    chart_error: Array
    normal_error: Array
    log_albedo: Array
    pose: Pose
    light: Array
    expression: Array
    clay: float
    log_odds: float = -np.inf

    @property
    def confidence(self) -> float:
        """The chance that there is a face here, in about this place and pose."""
        return float(expit(self.log_odds))

    @cached_property
    def face(self) -> Mask:
        """Pixels (64, 64) of the face."""
        return (self.head > 0.5) & on_face(self.chart)

    @property
    def face_in_square(self) -> Mask:
        """Pixels (128, 128) of the face that nothing hides."""
        face = (self.face & (self.bare > 0.5)).repeat(2, axis=0).repeat(2, axis=1)
        return face if face.sum() > 500 else MIDDLE

    @cached_property
    def white(self) -> Array:
        """The square (128, 128) as 1 for white and 0 for black, or NaN. A grey face is cut at its median."""
        values = self.tones.values
        level = 0.5 if self.tones.two_tone else threshold_for(extend(values)[self.face_in_square], 0.5)
        return np.where(np.isnan(values), np.nan, values > level)

    @property
    def mouth_is_shut(self) -> bool:
        """Whether the lips are read as too nearly together to tell from shut.

        In two tones, dark lips look just like a gap. A wider one is then asked for, unless the face smiles.
        """
        gap = self.expression[OPENINGS].clip(0) @ OPENING_SIZES
        smile = self.expression[EXPRESSIONS.index("smile")]
        least_gaps = (9, 5, 3) if self.tones.two_tone else (5, 4, 3)
        return bool(gap < np.interp(smile, (0.25, 0.6, 0.85), least_gaps))

    @property
    def doubt(self) -> float:
        """The reader's own estimate of its error over the face, in millimetres."""
        return float(np.median(self.chart_error[self.face])) if self.face.sum() > 100 else np.inf

    def correspondences(self, where: Mask) -> tuple[Array, Array]:
        """The places (P, 2) in the square, and the vertices (P,), of the pixels `where` (64, 64)."""
        candidates, tree = _chart_tree()
        return 2.0 * np.argwhere(where)[:, ::-1] + 0.5, candidates[tree.query(self.chart[where])[1]]

    @cached_property
    def camera(self) -> Camera:
        """The view of the mean head that puts its points nearest to where the reader saw them."""
        if self.doubt == np.inf:
            return Camera(self.pose, SIZE / layout.SPAN, 63.5, 63.5)
        places, vertices = self.correspondences(self.face)
        upright = Camera(self.pose._replace(roll=0), 1, 0, 0)
        points = upright.project(head_model().mean_vertices[vertices])[:, :2]
        return upright.moved(Alignment.between(points, places, self.chart_error[self.face] ** -2.0))

    @property
    def detection(self) -> Detection:
        """Where to look again, to see this face squarely."""
        camera = self.camera.moved(self.alignment)
        return Detection(camera.x, camera.y, camera.scale * layout.SPAN, camera.pose.roll)


@cache
def _chart_tree() -> tuple[Array, Any]:
    """The vertices that can be seen from outside, and a way to find the nearest by its place on the chart."""
    from scipy.spatial import KDTree  # slow to import

    model = head_model()
    outside = np.flatnonzero(model.outside & (model.part <= EYEBALL))
    return outside, KDTree(model.chart[outside])


def _ask(tones: Array, mirrored: bool) -> dict[str, Array]:
    """The network's maps and summary for tones (128, 128), or for their mirror image, turned back."""
    maps, summary = network("reader")((tones[:, ::-1] if mirrored else tones)[..., None])
    said = named(maps[:, ::-1] if mirrored else maps, layout.READER_MAPS)
    said |= named(summary, layout.READER_SUMMARY)
    if mirrored:
        for name in ("chart", "normals", "light"):
            said[name] = said[name] * FLIP
        said["pose"] = said["pose"] * [-1, 1, -1]
        said["expression"] = said["expression"] * np.where(np.array(EXPRESSIONS) == "mouth sideways", -1, 1)
    return said


def _view(tones: Tones, face: Mask) -> Array:
    """What the network is shown (128, 128): -1 for black, 1 for white, and 0 off the picture."""
    known = np.isfinite(tones.values)
    if tones.two_tone:
        return np.where(known, 2 * tones.values - 1, 0)
    grey = extend(tones.values)
    bright = max(threshold_for(grey[face & known], 0.9), 0.06)  # so that exposure does not matter
    return known * ((1 + layout.BRIGHT) * grey / bright - 1).clip(-1, 1)


def read(image: Array, detection: Detection, face: Mask = MIDDLE, both_ways: bool = False) -> Prediction:
    """Read one square of an (H, W) image.

    `face` (128, 128) is the best guess so far of its face. `both_ways` averages over the mirror image.
    """
    tones = Tones.of(image, detection.alignment, face).unmarked()
    view = _view(tones, face)
    answers = [_ask(view, mirrored) for mirrored in ((False, True) if both_ways else (False,))]
    said = {name: np.mean([answer[name] for answer in answers], axis=0) for name in answers[0]}
    return Prediction(
        detection.alignment,
        tones,
        picture_side=np.sqrt(image.size),
        head=expit(said["head"]),
        bare=expit(said["bare"]),
        chart=layout.CHART_UNIT * said["chart"],
        normals=unit(said["normals"]),
        chart_error=layout.CHART_UNIT * np.exp(said["log_chart_error"].clip(*LOG_ERRORS)),
        normal_error=np.exp(said["log_normal_error"].clip(*LOG_ERRORS)),
        log_albedo=said["log_albedo"],
        pose=Pose(*(layout.ANGLE_UNIT * said["pose"]).tolist()),
        light=unit(said["light"]),
        expression=said["expression"],
        clay=float(expit(said["clay"])),
    )
