"""What the "head" method returns: a whole head, and where it is in the picture."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..faces.frame import LANDMARKS, SHAPE, Alignment
from ..faces.reconstruction import Reconstruction, agreement, to_unit_length
from ..pictures.cutting import threshold_for
from ..pictures.images import as_colours, as_grey
from ..support.arrays import Array, Mask
from ..support.checks import as_count, as_generator, as_image, as_light
from ..support.threads import one_thread
from ..surfaces.meshes import mesh_file
from .finding.reader import Prediction
from .fitting import pictures
from .fitting.canvas import Canvas
from .fitting.fit import another_explanation
from .fitting.guess import Guess
from .fitting.texture import vertex_colours
from .model.head import Head
from .model.morphable import EXPRESSIONS, head_model
from .model.paint import clay_colours
from .pose import Camera, Pose

UNSURE = 1.4  # millimetres: about how far a crease may lie from where the fit has put it
AMBIENT = 0.05


@dataclass(frozen=True, eq=False, repr=False)
class WholeHead(Reconstruction):
    """A head in any pose, with its own outline, jaw, ears and expression.

    Attributes
    ----------
    prediction : Prediction
        What the networks said.
    path : list of Guess
        Every step of the fit, in the reader's square. The last is this head.
    """

    prediction: Prediction
    path: list[Guess]
    image_shape: tuple[int, int]

    @cached_property
    def head(self) -> Head:
        """The head, before the camera that took the picture."""
        return self.path[-1].head.seen_by(self.path[-1].head.camera.moved(self.prediction.alignment))

    @property
    def vertices(self) -> Array:
        """The mesh (V, 3) in millimetres, facing +z with y up."""
        return self.head.vertices

    @property
    def triangles(self) -> Array:
        """Its triangles (T, 3)."""
        return head_model().triangles

    @property
    def expression(self) -> dict[str, float]:
        """How much of each expression it shows, from about 0 to 1."""
        return dict(zip(EXPRESSIONS, self.head.coefficients[-len(EXPRESSIONS) :].tolist()))

    @property
    def two_tone(self) -> bool:
        return self.prediction.tones.two_tone

    @property
    def pose(self) -> Pose:
        return self.head.camera.pose

    @property
    def landmarks(self) -> Array:
        return self.head.landmarks

    @property
    def prior(self) -> "WholeHead":
        return replace(self, path=self.path[:1])

    @cached_property
    def depth(self) -> Array:
        upright = self.head.seen_by(Camera(Pose(), 1, 0, 0))
        in_frame = upright.seen_by(upright.camera.moved(Alignment.between(upright.landmarks, LANDMARKS)))
        return in_frame.coverage(SHAPE).picture(in_frame.points[:, 2]).astype(float)

    @cached_property
    def fit(self) -> float:
        # Its own albedo could copy any picture, so the usual one is used.
        canvas = Canvas.round(self.head, self.image_shape, scale=0.6)
        counted, white = pictures.counted_pixels(canvas, self.prediction)
        predicted = pictures.brightness(canvas, self.prediction, self.path[-1], AMBIENT, own_paint=False)
        return agreement(predicted[counted], white[counted] > 0.5) if counted.any() else 0.0

    def normals_in_image(self) -> Array:
        """Unit normals (H, W, 3) in the picture, NaN off the head.

        Each is the mesh's, averaged over where its point may really lie. That is nearer the truth than a
        sharp crease in slightly the wrong place.
        """
        canvas = self._canvas
        return to_unit_length(canvas.to_image(canvas.blurred(canvas.draw(canvas.head.normals), UNSURE)))

    def redrawn(self) -> Mask:
        """The two-tone picture (H, W) that this head predicts, with its fitted light and albedo, on black."""
        counted, white = pictures.counted_pixels(self._canvas, self.prediction)
        predicted = pictures.brightness(self._canvas, self.prediction, self.path[-1], AMBIENT)
        threshold = threshold_for(predicted[counted], np.mean(white[counted] < 0.5))
        return self._canvas.to_image(predicted) > threshold

    def imagined(self) -> Array:
        """The grey picture (H, W) that the blobs suggest, from 0 to 1, on black.

        Examples
        --------
        >>> import mooney_teach as mt
        >>> from mooney_teach.faces import portrait
        >>> mt.reconstruct(portrait("hopper").mooney()).imagined().shape
        (280, 224)
        """
        return np.nan_to_num(
            self._canvas.to_image(pictures.imagined(self._canvas, self.prediction, self.path[-1]))
        )

    def relit(self, grey: ArrayLike, light: ArrayLike) -> Array:
        """The photograph under another lamp, in a dark room. It works best on one that is flatly lit.

        Parameters
        ----------
        grey : (H, W) array
            The photograph that this head came from.
        light : (3,) array
            Direction toward the new lamp, in the image's axes.

        Returns
        -------
        (H, W) array in [0, 1]

        Examples
        --------
        >>> import mooney_teach as mt
        >>> from mooney_teach.faces import portrait
        >>> grey = portrait("collins").image
        >>> from_right = mt.reconstruct(grey).relit(grey, mt.light_from(70, 20))
        >>> bool(from_right[:, 68:].mean() > from_right[:, :68].mean())
        True
        """
        photo = as_colours(as_grey(as_image(grey, "grey", self.image_shape)), "grey")[..., 0]
        return pictures.relit(self._canvas, photo, self.light, as_light(light))

    @one_thread()
    def samples(self, count: int, rng: np.random.Generator | int = 0) -> list["WholeHead"]:
        """Other heads that explain the same picture.

        Parameters
        ----------
        count : int
            Up to 1,000. Each takes about as long as the fit did.
        rng : Generator or seed
        """
        rng, best = as_generator(rng), self.path[-1]
        others = (
            another_explanation(best, self.prediction, rng) for _ in range(as_count(count, "count", 1, 1000))
        )
        return [replace(self, path=[self.path[0], other]) for other in others]

    @one_thread()
    def colours(self, texture: ArrayLike | None = None) -> Array:
        """A colour (V, 3) for each vertex, from 0 to 1.

        Parameters
        ----------
        texture : (H, W) or (H, W, 3) array, optional
            The head's picture, or another of the same view: colour, grey or two-tone. Without it, the head is
            clay, with its eyes and teeth picked out.
        """
        if texture is None:
            return clay_colours()
        return vertex_colours(self.head, self.image_shape, as_colours(texture, "texture", self.image_shape))

    def file(self, file_type: str, texture: ArrayLike | None = None) -> bytes:
        vertices = self.vertices
        if file_type == "stl":  # a printer's z is up, and its bed is at 0
            vertices = (vertices - (0, vertices[:, 1].min(), 0))[:, [0, 2, 1]] * (1, -1, 1)
        is_bare = texture is None and file_type != "glb"
        return mesh_file(vertices, self.triangles, file_type, None if is_bare else self.colours(texture))

    @cached_property
    def _canvas(self) -> Canvas:
        return Canvas.round(self.head, self.image_shape)
