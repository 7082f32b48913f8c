"""The learner's own photograph on its way to 3D. It lives in memory only."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from .arrays import Array
from .faces import Alignment, Portrait, portrait
from .faces.frame import checked_landmarks
from .files import Source, load_image
from .images import two_tone
from .topdown import Reconstruction, observe, reconstruct

MAX_SIDE = 1600  # pixels kept of a photograph
CLOSE_UP = 320  # pixels kept of the face in it


class Studio:
    """A photograph, its landmarks, the cut and the latest result. A step that fails changes nothing.

    Attributes
    ----------
    image : (H, W) array
    landmarks : (M, 2) array, with M up to 5
    black, blur : float
        The share of the face that is cut to black, and the blur before that in frame pixels.
    result : Reconstruction or None
    private : bool
        Whether the learner has loaded a picture of their own.
    watchers : dict of lists of functions
        Called after a change to the "picture", with its landmarks, or to the "result".
    """

    def __init__(self) -> None:
        self.black, self.blur = 0.4, 1.0
        self.result: Reconstruction | None = None
        self._solved_from: tuple[object, ...] = ()
        self.private, self._pictures_opened = False, 0
        self.watchers: dict[str, list[Callable[[], None]]] = {"picture": [], "result": []}
        self._told: tuple[Reconstruction | None, bool] = None, True
        self.use_sample("collins")

    def __repr__(self) -> str:
        return f"<Studio with {len(self.landmarks)} of 5 landmarks>"

    def use_sample(self, name: str) -> None:
        """Work on a bundled portrait, whose landmarks are known."""
        sample = portrait(name)
        self._begin(sample.image, sample.landmarks)

    def load(self, source: Source) -> None:
        """Work on a picture from a path, bytes or a file object."""
        image = load_image(source, MAX_SIDE)
        if image.min() == image.max():
            raise ValueError("the image has one tone only")
        self.private = True
        self._begin(image, np.empty((0, 2)))

    def place(self, landmarks: ArrayLike) -> None:
        """Set all five landmarks (5, 2), in pixels of `image`."""
        points = checked_landmarks(landmarks)
        observe(self.image, points)
        self._mark(points)

    def click(self, x: float, y: float) -> None:
        """Add the next landmark or, once there are five, move the nearest one here."""
        points = np.vstack([self.landmarks, (x, y)])
        if len(points) == 6:
            points[np.linalg.norm(self.landmarks - (x, y), axis=1).argmin()] = x, y
        try:
            (self._mark if len(points) < 5 else self.place)(points[:5])
        except ValueError as error:
            raise ValueError(f"{error}. If an earlier point is at fault, press Undo or Clear.") from None

    def clear(self) -> None:
        """Remove the landmarks."""
        self._mark(np.empty((0, 2)))

    def undo(self) -> None:
        """Take back the last change to the landmarks."""
        if len(self._history) > 1:
            self._history.pop()
        self._changed()

    @property
    def landmarks(self) -> Array:
        """The points placed so far."""
        return self._history[-1]

    def close_up(self) -> tuple[Portrait, Alignment]:
        """The face cut out of the image, and the map from its pixels to the image's."""
        if len(self.landmarks) < 5:
            raise ValueError(f"place all five landmarks first; there are {len(self.landmarks)}")
        rows, columns = Alignment.fit(self.landmarks).window(self.image.shape)
        crop = Image.fromarray(self.image[rows, columns])
        step = max(1, max(crop.size) / CLOSE_UP)
        size = max(1, int(crop.width / step)), max(1, int(crop.height / step))
        box = 0, 0, min(size[0] * step, crop.width), min(size[1] * step, crop.height)
        small = np.asarray(crop.resize(size, Image.Resampling.BILINEAR, box))
        placing = Alignment(step, complex(columns.start, rows.start) + (step - 1) * (0.5 + 0.5j))
        return Portrait(small, placing.to_frame(self.landmarks)), placing

    @cached_property
    def is_ready_made(self) -> bool:
        """Whether the picture is two-tone already."""
        face = self.close_up()[0]
        return observe(face.image, face.landmarks).two_tone

    def mooney(self) -> Array:
        """The close-up in two tones. A ready-made Mooney image keeps its own threshold."""
        face = self.close_up()[0]
        return two_tone(face.image) if self.is_ready_made else face.mooney(self.black, self.blur)

    def solve(self, method: str = "bayes", grey: bool = False) -> Reconstruction:
        """Reconstruct the close-up, and keep the result."""
        face = self.close_up()[0]
        self.result = reconstruct(face.image if grey else self.mooney(), face.landmarks, method)
        self._solved_from = self._inputs()
        self._changed(picture=False)
        return self.result

    def cut(self, black: float, blur: float) -> None:
        """Choose the share of the face that is black, and the blur."""
        if (black, blur) != (self.black, self.blur):
            self.black, self.blur = black, blur
            self._changed(picture=False)

    @property
    def is_stale(self) -> bool:
        """Whether the picture, its landmarks or the cut has changed since the result was made."""
        return self._solved_from != self._inputs()

    def _inputs(self) -> tuple[object, ...]:
        return self._pictures_opened, self.landmarks.tolist(), self.black, self.blur

    def _begin(self, image: Array, landmarks: Array) -> None:
        self.image, self._history = image, [landmarks]
        self._pictures_opened += 1
        self._changed()

    def _mark(self, landmarks: Array) -> None:
        self._history.append(landmarks)
        self._changed()

    def _changed(self, picture: bool = True) -> None:
        if picture:
            vars(self).pop("is_ready_made", None)
        news, self._told = self._told != (self.result, self.is_stale), (self.result, self.is_stale)
        for watcher in self.watchers["picture"] * picture + self.watchers["result"] * news:
            watcher()
