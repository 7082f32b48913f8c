"""Run every method of the course on the 24 held-out faces, for `mooney_teach/course/data/scoreboard.csv`.

python tools/build_scoreboard.py [LESSON ...]

With lesson numbers, only their rows are made again. Each lesson's test checks its rows against its own cells.
"""

import csv
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

import mooney_teach as mt
from mooney_teach.course.lesson07 import bend
from mooney_teach.course.lesson08 import ridge_weights
from mooney_teach.course.scores import error
from mooney_teach.faces import MASK, reference_face, training_faces, unmask
from mooney_teach.support.arrays import Array
from mooney_teach.topdown.cases import Case, make_cases
from mooney_teach.topdown.csh import as_rows, couple, fit_coefficients, smoothed

TABLE = Path(__file__).parents[1] / "mooney_teach" / "course" / "data" / "scoreboard.csv"
CLAY_FACES = [replace(face, albedo=np.ones(MASK.shape)) for face in training_faces()]
SHAPES = np.array([face.depth[MASK] for face in training_faces()])


def smooth_twin(case: Case) -> float:
    depth, threshold = unmask(case.face.depth[MASK]), np.quantile(case.grey[MASK], case.black)
    return error(mt.ambiguous_twin(depth, threshold, progress=iter, light=case.light), case)


def kb(case: Case) -> float:
    known = reference_face()
    reference = replace(known, albedo=np.ones(MASK.shape)) if case.kind == "clay" else known
    return case.error(case.solve("kb", reference=reference))


def bent_reference(case: Case) -> float:
    start, white = reference_face().depth[MASK], case.white[MASK]
    threshold = np.quantile(mt.render(unmask(start), case.light)[MASK], 1 - white.mean())
    change = unmask(bend(start, white, threshold, case.light))
    return error(start + (change + change[:, ::-1])[MASK] / 2, case)


def csh(case: Case) -> float:
    """The package's constants suit photographs. For clay, these are lesson 08's."""
    if case.kind == "photo":
        return case.error(case.solve("csh"))
    images, shapes = as_rows(CLAY_FACES, case.light)
    P, Q = couple(images, shapes)
    c = fit_coefficients(1.0 * case.white[MASK], images.mean(axis=0), P[:20], 1)
    return error(shapes.mean(axis=0) + smoothed(c @ Q[:20]), case)


def ridge(case: Case) -> float:
    known = np.array([smoothed(1.0 * replace(case, face=face).white[MASK]) for face in training_faces()])
    weights: Array = ridge_weights(known, smoothed(1.0 * case.white[MASK]), 100)
    return error(SHAPES.mean(axis=0) + weights @ (SHAPES - SHAPES.mean(axis=0)), case)


def landmarks_alone(case: Case) -> float:
    known = np.array([face.landmarks.ravel() for face in training_faces()])
    weights: Array = ridge_weights(known, case.face.landmarks.ravel(), 100)
    return error(SHAPES.mean(axis=0) + weights @ (SHAPES - SHAPES.mean(axis=0)), case)


def head(case: Case, landmarks: Array | None) -> mt.Reconstruction:
    return mt.reconstruct(case.white, landmarks, "head", check=False)


# (lesson, method, what it is given) -> its error on one case
ROWS: dict[tuple[int, str, str], Callable[[Case], float]] = {
    (6, "The mean face", "no picture"): lambda case: error(SHAPES.mean(axis=0), case),
    (6, "The smooth twin", "lamp, some true heights"): smooth_twin,
    (7, "The reference", "no picture"): lambda case: error(reference_face().depth[MASK], case),
    (7, "KB", "landmarks"): kb,
    (7, "The bent reference", "landmarks, lamp"): bent_reference,
    (8, "CSH", "landmarks, lamp, kind"): csh,
    (8, "Ridge regression", "landmarks, lamp, kind"): ridge,
    (9, "Landmarks alone", "landmarks, no picture"): landmarks_alone,
    (10, "Bayes", "landmarks"): lambda case: case.error(case.solve("bayes")),
    (11, "Head", "landmarks"): lambda case: case.error(head(case, case.face.landmarks)),
    (12, "The mean head, found", "only the picture"): lambda case: case.error(head(case, None).prior),
    (13, "Head, unaided", "only the picture"): lambda case: case.error(head(case, None)),
}


def main(lessons: list[str]) -> None:
    rows = list(csv.reader(TABLE.read_text("utf-8").splitlines()))[1:] if lessons and TABLE.exists() else []
    rows = [row for row in rows if row[0] not in lessons]
    for key, method in tqdm([row for row in ROWS.items() if not lessons or str(row[0][0]) in lessons]):
        for kind in ("clay",) if key[0] == 6 else ("clay", "photo"):  # a photograph has no exact twin
            rows.append([*map(str, key), kind, *(f"{method(case):.2f}" for case in make_cases(kind))])
    with TABLE.open("w", encoding="utf-8", newline="") as file:
        heading = ["lesson", "method", "given", "kind", *range(24)]
        csv.writer(file, lineterminator="\n").writerows([heading, *sorted(rows, key=lambda row: int(row[0]))])


if __name__ == "__main__":
    main(sys.argv[1:])
