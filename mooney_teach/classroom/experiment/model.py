"""The "head" method as one more participant, on the very pictures that people saw."""

import os

import numpy as np
import pandas as pd

from ...heads.finding.search import evidence
from ...support.progress import Progress, text_bar
from ...support.saving import as_path
from .pictures import STORED, Pictures, fingerprint, picture_of, read_pictures, same_picture


def pictures_of(trials: pd.DataFrame, page: str | os.PathLike[str] | None = None) -> Pictures:
    """The pictures of some trials, by stimulus id, from the page whose fingerprints match.

    `page` is the experiment's HTML file, or a folder that holds it. Lesson 01's page needs none.
    """
    paths = sorted(STORED.glob("*.json"))
    if page is not None:
        page = as_path(page)
        paths = [*(sorted(page.rglob("*.[hH][tT][mM]*")) if page.is_dir() else [page]), *paths]
    recorded = dict(zip(trials["stimulus"], trials["fingerprint"]))
    for held in (read_pictures(path) for path in paths if path.is_file()):
        try:
            pictures = {stimulus: picture_of(held, stimulus) for stimulus in recorded}
        except KeyError:
            continue
        if all(same_picture(fingerprint(pictures[name]), recorded[name]) for name in recorded):
            return pictures
    raise ValueError(
        "the model needs the pictures that these people saw. Put the experiment's HTML file in the folder "
        "of their answers, and give that folder as the second argument"
    )


def model_trials(
    trials: pd.DataFrame, page: str | os.PathLike[str] | None = None, progress: Progress = text_bar
) -> pd.DataFrame:
    """Give the model the list of trials that most participants had. `page` is as for `pictures_of`.

    Returns
    -------
    DataFrame
        Its trials, like a person's but with no `rt`, and with the `picture` and its `log_odds` of a face.
    """
    viewers = trials.groupby(["condition", "stimulus"])["participant"].transform("size")
    typical = viewers.groupby(trials["participant"]).sum().idxmax()
    mine = trials[trials["participant"] == typical].sort_values(["phase", "stimulus"], ignore_index=True)
    pictures = pictures_of(mine, page)
    log_odds = mine["stimulus"].map({name: evidence(pictures[name]) for name in progress(pictures)})
    said_face = log_odds > 0
    return mine[["phase", "condition", "item", "kind", "orientation", "light", "stimulus", "is_face"]].assign(
        participant="the model",
        said_face=said_face,
        correct=(said_face == mine["is_face"]).astype(int),
        rt=np.nan,
        log_odds=log_odds,
        picture=[pictures[name] for name in mine["stimulus"]],
    )
