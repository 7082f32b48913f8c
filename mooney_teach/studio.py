"""The learner's own photograph on its way to 3D. It lives in memory only."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image
from scipy import ndimage

from .faces import Alignment, portrait
from .faces.frame import as_points
from .faces.portraits import portrait_colours
from .heads.finding.finder import Detection, pyramid
from .heads.finding.landmarks import look_at_landmarks, square_round
from .heads.finding.reader import Prediction
from .heads.finding.search import NoFace
from .heads.result import WholeHead
from .methods import reconstruct
from .pictures.cutting import cut
from .pictures.files import Source, load_image
from .support.arrays import Array, Mask
from .support.checks import as_choice
from .threshold import two_tone

MAX_SIDE = 1600  # pixels kept of a photograph
CLOSE_UP = 360  # pixels across the square round its face
UNDO_STEPS = 30
SETTINGS = ("black", "blur", "method", "grey")


@dataclass(frozen=True, eq=False)
class Sitting:
    """One picture, as bytes (H, W, 3), and its landmarks (M, 2), with M up to 5.

    `square` maps a close-up to the picture. It is chosen once the face's size is known, and then kept, so
    that the view holds still while points are dragged. `notice` says what the search for a face came to.
    """

    name: str
    pixels: Array
    landmarks: Array = field(default_factory=lambda: np.empty((0, 2)))
    square: Alignment | None = None
    notice: str = ""

    @property
    def image(self) -> Array:
        """The picture (H, W) in grey."""
        return load_image(Image.fromarray(self.pixels))

    def marked(self, landmarks: Array) -> "Sitting":
        """The same picture with other landmarks, which must be laid out like a face if there are five."""
        if len(landmarks) < 5:
            square = self._small_face_at(*landmarks[0]) if len(landmarks) == 1 else self.square
            return replace(self, landmarks=landmarks, square=square if len(landmarks) else None, notice="")
        square = _close_up(square_round(landmarks))
        marked = replace(self, landmarks=landmarks, square=self.square or square, notice="")
        marked.prediction  # noqa: B018  it raises if the points are off the picture
        return marked

    def _small_face_at(self, x: float, y: float) -> Alignment | None:
        """A close-up of the face under a first click, if it is too small to click on five times."""
        click, most = Detection(x, y, 0, 0), max(self.pixels.shape) / 4
        near = [one for level in pyramid(self.image) for one in level if one.is_near(click, 0.5)]
        best = max(near, key=lambda one: one.chance, default=None)
        return _close_up(best) if best and best.span < most else None

    def found(self, check: bool = True) -> "Sitting":
        """The same picture with the landmarks of its main face or, if one of several is marked, the next."""
        image = self.image
        result = reconstruct(image, check=check)
        landmarks, count, number = result.landmarks, len(result.faces), 0
        if len(self.landmarks) == 5:
            distances = np.linalg.norm(result.faces[:, :2] - self.landmarks.mean(axis=0), axis=1)
            number = (int(distances.argmin()) + 1) % count
        if number:
            x, y, height = result.faces[number]
            left, top = max(0, int(x - height)), max(0, int(y - height))
            near = image[top : int(y + height), left : int(x + height)]
            landmarks = reconstruct(near, check=False).landmarks + (left, top)
        several = f"There are {count} faces, and this is number {number + 1}. Find the face goes to the next."
        return replace(replace(self, square=None).marked(landmarks), notice=several if count > 1 else "")

    def found_or_guessed(self) -> "Sitting":
        """As `found`, but a face that is refused is marked all the same, with a notice that says so."""
        try:
            return self.found()
        except NoFace as refusal:
            sorry = f"Sorry, {refusal}."
        try:
            return replace(self.found(check=False), notice=f"{sorry} The points are only that guess.")
        except ValueError:
            return replace(self, notice=sorry)

    @cached_property
    def prediction(self) -> Prediction:
        """Where the face's pixels are, and whether they are two-tone."""
        if len(self.landmarks) < 5:
            raise ValueError(f"place all five landmarks first; there are {len(self.landmarks)}")
        return look_at_landmarks(self.image, self.landmarks)


def _close_up(face: Detection) -> Alignment:
    side = 1.4 * face.span
    return Alignment(side / CLOSE_UP, complex(face.x - side / 2, face.y - side / 2))


class Crop:
    """A face, cut out of its picture.

    Attributes
    ----------
    colours, grey : (h, w, 3) and (h, w) arrays
    landmarks : (5, 2) array
    face : (h, w) bool array
    millimetre : float
        Its length in pixels, on the face.
    placing : Alignment
        From these pixels to the whole picture's.
    """

    def __init__(self, sitting: Sitting) -> None:
        self.sitting, prediction, square = sitting, sitting.prediction, sitting.square or Alignment()
        rows, columns = square.window(sitting.pixels.shape[:2], (CLOSE_UP, CLOSE_UP))
        step = square.scale
        self.placing = Alignment(step, complex(columns.start, rows.start) + max(step - 1, 0) * (0.5 + 0.5j))
        shape = int((rows.stop - rows.start - 1) / step), int((columns.stop - columns.start - 1) / step)
        self.colours = colours_in(self.placing, sitting.pixels, shape)
        self.grey = self.placing.pull(sitting.image, shape)
        self.landmarks = self.placing.to_frame(sitting.landmarks)
        self.face = (
            prediction.alignment.inverse.after(self.placing).pull(prediction.face_in_square, shape) > 0.5
        )
        self.millimetre = prediction.camera.scale * prediction.alignment.scale / step

    @cached_property
    def head(self) -> WholeHead:
        """The head that the grey picture gives."""
        return reconstruct(self.grey, self.landmarks, "head", check=False)

    @cached_property
    def photograph(self) -> Array:
        """Greys (h, w) to relight. For a ready-made Mooney image, they are what the model imagines."""
        return self.head.imagined() if self.head.two_tone else self.grey

    def cut(self, grey: Array, black: float, blur: float = 1.0) -> Mask:
        """A picture (h, w) of this view, blurred by `blur` millimetres, and cut as `mooney` cuts."""
        blurred = ndimage.gaussian_filter(grey, blur * self.millimetre)
        return cut(blurred, blurred[self.face], black)


def colours_in(view: Alignment, pixels: Array, shape: tuple[int, int]) -> Array:
    """Part of a picture of bytes (H, W, 3), as colours (h, w, 3) from 0 to 1, and NaN beyond its edge."""
    channels = [view.pull(pixels[..., channel], shape) for channel in range(3)]
    return np.stack(channels, axis=-1, dtype=np.float32) / 255


def _as_bytes(colours: Array) -> Array:
    return (255 * colours + 0.5).astype(np.uint8)


class Studio:
    """A photograph, its landmarks and the cut. A step that fails changes nothing, and any step can be undone.

    Attributes
    ----------
    sitting : Sitting
        What is being worked on.
    black, blur : float
        The share of the face that is cut to black, and the blur before that, in millimetres on the face.
    method, grey : str, bool
        How `result` is made.
    own : Sitting or None
        The learner's latest picture, which is kept while they look at a sample.
    private : bool
        Whether the learner has ever loaded a picture of their own. Undo leaves it set, since the notebook's
        variables may still hold that picture.
    watchers : list of functions
        Called after every change.
    """

    sitting: Sitting

    def __init__(self) -> None:
        self.black, self.blur, self.method, self.grey = 0.45, 1.0, "head", False
        self.own: Sitting | None = None
        self.private = False
        self.watchers: list[Callable[[], None]] = []
        self._history: list[dict[str, Any]] = []
        self._last_step: object = None
        self._crop: Crop | None = None
        self._solved: tuple[object, Any, str] = None, None, ""
        self.sitting = _sample("collins")

    @classmethod
    @cache
    def current(cls) -> "Studio":
        """This kernel's studio. Running a notebook again finds it as it was left."""
        return cls()

    def __repr__(self) -> str:
        return f"<Studio with {len(self.landmarks)} of 5 landmarks>"

    @property
    def state(self) -> dict[str, Any]:
        """All that Undo puts back."""
        return {name: getattr(self, name) for name in ("sitting", "own", *SETTINGS)}

    @property
    def image(self) -> Array:
        """The picture (H, W)."""
        return self.sitting.image

    @property
    def landmarks(self) -> Array:
        """The points (M, 2) placed so far."""
        return self.sitting.landmarks

    @property
    def is_ready_made(self) -> bool:
        """Whether the picture is two-tone already."""
        return self.sitting.prediction.tones.two_tone

    def use_sample(self, name: str) -> None:
        """Work on a bundled portrait or, if `name` is "own", on the learner's picture again."""
        sitting = self.own if name == "own" else _sample(name)
        if sitting is None:
            raise ValueError("you have not loaded a photograph yet")
        self._keep(sitting)

    def load(self, source: Source) -> None:
        """Work on a picture from a path, bytes or a file object, with its landmarks if a face is found."""
        sitting = Sitting("own", _as_bytes(load_image(source, MAX_SIDE, colour=True)))
        if np.ptp(sitting.image) == 0:
            raise ValueError("the image has one tone only")
        try:
            sitting = sitting.found_or_guessed()
        except ValueError:
            sitting = replace(sitting, notice="Sorry, no face was found in the picture.")
        self.private = True
        self._keep(sitting)

    def find(self) -> None:
        """Find the landmarks again. Of several faces, each call goes on to the next."""
        self._keep(self.sitting.found_or_guessed())

    def place(self, landmarks: ArrayLike) -> None:
        """Set all five landmarks (5, 2), in pixels of `image`."""
        self._keep(replace(self.sitting, square=None).marked(as_points(landmarks)))

    def click(self, x: float, y: float) -> None:
        """Add the next landmark. Once there are five, a click changes nothing."""
        if len(self.landmarks) < 5:
            try:
                sitting = self.sitting.marked(np.vstack([self.landmarks, (x, y)]))
            except ValueError:
                raise ValueError(
                    "these five points do not lie like the guide's. Click the chin again or, if an earlier "
                    "point is at fault, drag it or press Undo."
                ) from None
            self._keep(sitting)

    def move(self, number: int, x: float, y: float) -> None:
        """Move one landmark, counting from 0. It may go beyond the edge of the picture."""
        points = self.landmarks.copy()
        points[number] = x, y
        try:
            sitting = self.sitting.marked(points)
        except ValueError:
            raise ValueError(f"point {number + 1} cannot be there on any face, so it was put back") from None
        self._keep(sitting, step=number)

    def clear(self) -> None:
        """Remove the landmarks."""
        self._keep(self.sitting.marked(np.empty((0, 2))))

    def undo(self) -> None:
        """Take back the last change. Moves of one point or one setting, in a row, count as one change."""
        if self._history:
            vars(self).update(self._history.pop())
            self._last_step = None
            self._tell()

    def set(self, **settings: Any) -> None:
        """Change `black`, `blur`, `method` or `grey`."""
        self._change(settings, step=[as_choice(name, "a setting", SETTINGS) for name in settings])

    @property
    def crop(self) -> Crop:
        """The face, cut out of the picture."""
        if self._crop is None or self._crop.sitting is not self.sitting:
            self._crop = Crop(self.sitting)
        return self._crop

    def mooney(self) -> Mask:
        """The close-up in two tones. A ready-made Mooney image keeps its own threshold."""
        crop = self.crop
        return two_tone(crop.grey) if self.is_ready_made else crop.cut(crop.grey, self.black, self.blur)

    @property
    def result(self) -> Any:
        """The reconstruction of the close-up as it is now. It is made when first asked for."""
        return self._solve()[0]

    def _solve(self) -> tuple[Any, str]:
        as_it_is = self.grey and not self.is_ready_made
        inputs = self.sitting, self.method, as_it_is or self.is_ready_made or (self.black, self.blur)
        if self._solved[0] != inputs:
            picture = self.crop.grey if as_it_is else self.mooney()
            try:
                result, refusal = reconstruct(picture, self.crop.landmarks, self.method), ""
            except NoFace as error:
                result = reconstruct(picture, self.crop.landmarks, self.method, check=False)
                refusal = f"This is only a guess, since {error}."
            self._solved = inputs, result, refusal
        return self._solved[1:]

    @property
    def warning(self) -> str:
        """Why `result` is not to be believed, or nothing if it is."""
        return self._solve()[1]

    def _keep(self, sitting: Sitting, step: object = None) -> None:
        self._change({"sitting": sitting, "own": sitting if sitting.name == "own" else self.own}, step)

    def _change(self, changes: dict[str, Any], step: object) -> None:
        if self.state | changes == self.state:
            return
        if step is None or step != self._last_step:
            self._history = [*self._history, self.state][-UNDO_STEPS:]
        vars(self).update(changes)
        self._last_step = step
        self._tell()

    def _tell(self) -> None:
        for watcher in list(self.watchers):
            watcher()


def _sample(name: str) -> Sitting:
    return Sitting(name, _as_bytes(portrait_colours(name))).marked(portrait(name).landmarks)
