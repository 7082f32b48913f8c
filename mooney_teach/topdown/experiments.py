"""The paper's experiments and the course's controls. Each returns a DataFrame, with angles in degrees."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from numbers import Real

import numpy as np
import pandas as pd
from scipy.special import ndtri

from ..faces import MASK, Face
from ..faces.reconstruction import difference
from ..faces.scramble import scrambled
from ..support.checks import as_count, as_generator, as_instance, as_list
from ..support.progress import Progress, checked, text_bar
from ..surfaces.shading import angle_between, normals
from . import bayes
from .cases import Case


def paper_measure(
    cases: Sequence[Case], methods: Sequence[str] = ("kb", "csh"), progress: Progress = text_bar
) -> pd.DataFrame:
    """Table 1: each method's two-tone result against its own grey-level one. A row for each case.

    Parameters
    ----------
    cases : sequence of Case
    methods : sequence of "kb", "csh" or "bayes"

    Examples
    --------
    >>> from mooney_teach.topdown.cases import make_cases
    >>> list(paper_measure(make_cases()[:1], progress=iter))
    ['face', 'kb', 'csh']
    """
    cases, methods = as_list(cases, "cases", Case), as_list(methods, "methods", str)
    return pd.DataFrame(
        {"face": number}
        | {name: difference(case.solve(name), case.solve(name, grey=True)) for name in methods}
        for number, case in checked(progress)(list(enumerate(cases)))
    )


def shifted_landmarks(
    case: Case, shifts: Sequence[int], method: str = "kb", progress: Progress = text_bar
) -> pd.DataFrame:
    """Fig. 6 and 7: the paper's measure with all landmarks moved right, or down, by each of `shifts`.

    Parameters
    ----------
    case : Case
    shifts : sequence of numbers, in pixels
    method : {"kb", "csh", "bayes"}

    Examples
    --------
    >>> from mooney_teach.topdown.cases import make_cases
    >>> list(shifted_landmarks(make_cases()[0], [2], progress=iter))
    ['shift', 'right', 'down']
    """
    grey, shifts = as_instance(case, "case", Case).solve(method, grey=True), as_list(shifts, "shifts", Real)
    return pd.DataFrame(
        {
            "shift": shift,
            "right": difference(case.solve(method, shift=(shift, 0)), grey),
            "down": difference(case.solve(method, shift=(0, shift)), grey),
        }
        for shift in checked(progress)(shifts)
    )


def thresholds(
    case: Case, percents: Sequence[int], method: str = "kb", progress: Progress = text_bar
) -> pd.DataFrame:
    """Fig. 8: the paper's measure, and the true error, with each of `percents` of the face black.

    Parameters
    ----------
    case : Case
    percents : sequence of numbers
    method : {"kb", "csh", "bayes"}

    Examples
    --------
    >>> from mooney_teach.topdown.cases import make_cases
    >>> list(thresholds(make_cases()[0], [30], progress=iter))
    ['black', 'paper', 'error']
    """
    grey, rows = as_instance(case, "case", Case).solve(method, grey=True), []
    for percent in checked(progress)(as_list(percents, "percents", Real)):
        result = replace(case, black=percent / 100).solve(method)
        rows.append({"black": percent, "paper": difference(result, grey), "error": case.error(result)})
    return pd.DataFrame(rows)


def against_truth(
    cases: Sequence[Case],
    methods: Sequence[str] = ("kb", "csh"),
    grey: bool = False,
    progress: Progress = text_bar,
) -> pd.DataFrame:
    """The control that the paper lacks. A row for each case and method.

    `prior` and `error` are the angles from the truth before and after looking at the image, and `gain`
    is their difference. `moved` is the angle from the prior, and `light` the error in the light.

    Parameters
    ----------
    cases : sequence of Case
    methods : sequence of "kb", "csh" or "bayes"
    grey : bool
        Give the methods the grey pictures.

    Examples
    --------
    >>> from mooney_teach.topdown.cases import make_cases
    >>> list(against_truth(make_cases()[:1], ["kb"], progress=iter))
    ['face', 'method', 'prior', 'error', 'gain', 'moved', 'light']
    """
    rows, cases, methods = [], as_list(cases, "cases", Case), as_list(methods, "methods", str)
    for (number, case), method in checked(progress)(list(product(enumerate(cases), methods))):
        result = case.solve(method, grey)
        prior, error = case.error(result.prior), case.error(result)
        row = {"face": number, "method": method, "prior": prior, "error": error, "gain": prior - error}
        light = float(angle_between(result.light, case.light))
        rows.append(row | {"moved": difference(result, result.prior), "light": light})
    return pd.DataFrame(rows)


def swaps(cases: Sequence[Case], references: Sequence[Face], progress: Progress = text_bar) -> pd.DataFrame:
    """How far KB's result moves with the next reference, or the next case's face under the same light.

    Parameters
    ----------
    cases : sequence of Case
    references : sequence of Face

    Examples
    --------
    >>> from mooney_teach.topdown.cases import make_cases
    >>> from mooney_teach.faces import training_faces
    >>> list(swaps(make_cases()[:2], training_faces(), progress=iter).swapped)
    ['reference', 'image']
    """
    rows, cases, references = [], as_list(cases, "cases", Case), as_list(references, "references", Face)
    for number in checked(progress)(range(min(len(cases), len(references)) - 1)):
        case, reference = cases[number], references[number]
        result = case.solve("kb", reference=reference)
        others = {
            "reference": case.solve("kb", reference=references[number + 1]),
            "image": replace(case, face=cases[number + 1].face).solve("kb", reference=reference),
        }
        rows += [{"swapped": name, "change": difference(result, other)} for name, other in others.items()]
    return pd.DataFrame(rows)


def coverage(
    cases: Sequence[Case], levels: Sequence[int] = (50, 70, 80, 90, 95, 99), progress: Progress = text_bar
) -> pd.DataFrame:
    """The percentage of true normal components that the Bayesian intervals hold, at each `claimed` level.

    Parameters
    ----------
    cases : sequence of Case
    levels : sequence of percentages

    Examples
    --------
    >>> from mooney_teach.topdown.cases import make_cases
    >>> list(coverage(make_cases()[:1], [90], progress=iter))
    ['face', 'claimed', 'held']
    """
    rows, levels = [], [as_count(level, "a level", 1, 99) for level in as_list(levels, "levels", Real)]
    for number, case in checked(progress)(list(enumerate(as_list(cases, "cases", Case)))):
        result = case.solve("bayes")
        alignment, true = result.observation.alignment, normals(case.face.depth)
        true = np.stack([alignment.pull(true[..., axis]) for axis in range(3)], axis=-1) @ alignment.rotation
        misses = np.abs(normals(result.depth) - true) / result.uncertainty
        misses = misses[np.isfinite(misses)]
        rows += [
            {"face": number, "claimed": level, "held": 100 * np.mean(misses <= ndtri(0.5 + level / 200))}
            for level in levels
        ]
    return pd.DataFrame(rows)


def inversion(cases: Sequence[Case], seed: int = 0, progress: Progress = text_bar) -> pd.DataFrame:
    """The percentage of pixels that Bayes gets wrong, for upright, inverted and scrambled faces.

    It is told where an upright face would be.

    Parameters
    ----------
    cases : sequence of Case
    seed : int
        It fixes the scrambling.

    Examples
    --------
    >>> from mooney_teach.topdown.cases import make_cases
    >>> list(inversion(make_cases()[:1], progress=iter).image)
    ['upright', 'upside down', 'scrambled']
    """
    rng, rows = as_generator(seed), []
    for case in checked(progress)(as_list(cases, "cases", Case)):
        pictures = {
            "upright": case.white,
            "upside down": case.white[::-1],
            "scrambled": scrambled(case.white, MASK, rng, parts=12),
        }
        for name, picture in pictures.items():
            result = bayes.reconstruct(picture, case.face.landmarks)
            wrong = result.redrawn() != (result.observation.image > 0.5)
            rows.append({"image": name, "wrong": 100 * wrong[result.observation.seen].mean()})
    return pd.DataFrame(rows)
