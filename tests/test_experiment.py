"""The experiment's designs, its command, its reader and its analysis."""

import json
import re
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy import ndimage, stats

from mooney_teach.classroom.experiment import analysis, make_experiment, model, page_of
from mooney_teach.classroom.experiment import pictures as stored
from mooney_teach.classroom.experiment.designs import COLUMNS, EXPOSURES
from mooney_teach.classroom.experiment.pictures import fingerprint, picture_of, same_picture
from mooney_teach.classroom.experiment.reading import read_folder
from mooney_teach.classroom.experiment.simulated import SENSITIVITIES, simulate
from mooney_teach.cli import main

NAMES = [
    "=1+1.png",
    "a,b;c.png",
    "$plan &amp; 'x'.png",
    "Zoë.png",
    "e.pgm",
    "f.pbm",
    "g.avif",
    "h.jfif",
    "i.TIF",
]


@pytest.fixture(scope="module")
def default():
    return make_experiment()


def write_set(folder, pictures, names, first=1):
    """A folder in the layout of make-stimuli."""
    for number, name in enumerate(names, first):
        for version, kind in ("upright", "face"), ("scrambled", "scrambled"), ("grey", "face"):
            (folder / version).mkdir(parents=True, exist_ok=True)
            Image.fromarray(255 * np.uint8(pictures[f"{kind}/upright/above/head{number:02}"])).save(
                folder / version / name
            )
    return folder


@pytest.fixture(scope="module")
def faces(tmp_path_factory, default):
    """Nine faces in many formats, with names that a page or a spreadsheet could misread."""
    return write_set(tmp_path_factory.mktemp("own") / "faces", default.pictures, NAMES)


@pytest.fixture(scope="module", params=["0.2.0", "0.3.0"])
def released(tmp_path_factory, request):
    """Pages, their answers and a stimulus set, as a release made them. A script gave the answers."""
    folder = tmp_path_factory.mktemp("released")
    zipfile.ZipFile(Path(__file__).parent / f"data/classroom_{request.param}.zip").extractall(folder)
    return folder


def runs(count=3, experiment=None):
    trials = simulate(count, experiment or make_experiment(heads=4, exposure=200)).trials
    return [run[COLUMNS].assign(shown=200.1) for _, run in trials.groupby("participant")]


def hand_in(folder, tables):
    folder.mkdir(exist_ok=True)
    for number, table in enumerate(tables):
        table.to_csv(folder / f"{number}.csv", index=False)
    return folder


def heads_in(block):
    return {trial["stimulus"].split("/")[-1] for trial in block.trials}


# ---- Designs ----


def test_each_person_meets_each_face_once_and_the_lists_show_it_in_every_condition(default):
    lists = [pd.DataFrame(blocks[1].trials) for blocks in default.lists]
    for trials in lists:
        assert set(trials.groupby(["item", "kind"]).size()) == {1}
        assert (
            trials.groupby(["condition", "exposure", "kind"]).size().tolist() == [3] * 4 * len(EXPOSURES) * 2
        )
        assert set(trials.groupby("item")["orientation"].nunique()) == {2}
    for factor in "condition", "exposure":
        assert pd.concat(lists).groupby(["item", "kind", factor]).size().tolist() == [1] * 48 * 2 * 4


@pytest.mark.parametrize("design", ["faces", "reveal"])
@pytest.mark.parametrize("heads", [None, 3, 5, 9])
def test_any_number_of_own_pictures_is_balanced_and_practice_uses_the_others(faces, design, heads):
    experiment = make_experiment(design, stimuli=faces, heads=heads)
    for practice, *rest in experiment.lists:
        assert len(heads_in(practice)) >= 2 and not heads_in(practice) & heads_in(rest[0])
        assert all("/unknown/" in trial["stimulus"] for trial in practice.trials)
        counts = pd.DataFrame(rest[-1].trials).value_counts(["condition", "exposure", "kind"]).unstack()
        assert set(counts.to_numpy().ravel()) == {1}
    if heads is None:
        assert len(heads_in(practice) | heads_in(rest[0])) == len(NAMES)  # no format is dropped


def test_reveal_studies_every_picture_alike_but_for_whose_photograph_it_gets(faces):
    taught = []
    for _, before, study, after in make_experiment("reveal", stimuli=faces, exposure=100).lists:
        assert (
            len({str([trial["stimulus"] for trial in block.trials]) for block in (before, study, after)}) == 1
        )
        own = [t for t in study.trials if t["grey"].split("/")[-1] == t["stimulus"].split("/")[-1]]
        taught.append({trial["item"] for trial in own})
        assert taught[-1] == {trial["item"] for trial in after.trials if trial["photograph"] == "shown"}
        strangers = {trial["grey"].split("/")[-1] for trial in study.trials if trial not in own}
        assert not strangers & heads_in(after)
    assert len(taught[0]) == 3 and taught[0] ^ taught[1] == {1, 2, 3, 4, 5, 6}


# Written apart from the package's own cues, which the foils were chosen by.
CUES = {
    "white": np.mean,
    "edge": lambda white: np.sum(white ^ ndimage.binary_erosion(white, border_value=1)),
    "blobs": lambda white: sum(ndimage.label(tone, np.ones((3, 3)))[1] for tone in (white, ~white)),
    "symmetry": lambda white: np.corrcoef(white.ravel(), white[:, ::-1].ravel())[0, 1],
    "agreement with its mirror": lambda white: np.mean(white == white[:, ::-1]),
    "spread": lambda white: np.argwhere(white).std(axis=0).sum(),
    "frame": lambda white: white.sum() - white[3:-3, 3:-3].sum(),
}


def area(cue, pictures):
    values = [[cue(pictures[name]) for name in pictures if kind in name] for kind in ("face/", "scrambled/")]
    return stats.mannwhitneyu(*values).statistic / len(values[0]) ** 2


@pytest.mark.parametrize("cue", CUES)
def test_no_simple_cue_tells_a_face_from_its_foil(default, cue):
    assert area(CUES[cue], default.pictures) == pytest.approx(0.5, abs=0.15)


def test_a_foil_has_its_faces_straight_edge_against_the_padding(default, tmp_path):
    for number in range(1, 5):  # tall pictures on a white ground, so that the padding shows
        tall = default.pictures[f"face/upright/above/head0{number}"][:, 30:162]
        Image.fromarray(np.pad(tall, ((0, 0), (4, 4)), constant_values=True)).save(tmp_path / f"{number}.png")
    for picture in make_experiment(stimuli=tmp_path).pictures.values():
        assert not picture[:, :26].any() and picture[:, [26, 165]].all()


def test_a_seed_gives_the_same_head_again():
    first, again, other = (stored.synthetic_pictures(["a"], seed, ["above"], iter) for seed in (5, 5, 6))
    assert all(np.array_equal(first[name], again[name]) for name in first)
    assert not same_picture(*(fingerprint(made["face/upright/above/a"]) for made in (first, other)))


def test_fingerprints_tell_all_the_heads_apart_and_forgive_a_few_pixels(default):
    names = [trial["stimulus"] for blocks in default.lists for trial in blocks[1].trials]
    prints = [fingerprint(picture_of(default.pictures, name)) for name in names]
    heads = [name.split("/")[-1] for name in names]  # a foil is meant to be laid out like its own face
    assert all(x == y for a, x in zip(prints, heads) for b, y in zip(prints, heads) if same_picture(a, b))
    nudged = picture_of(default.pictures, names[0]).copy()
    nudged[90, ::10] ^= True
    assert same_picture(fingerprint(nudged), prints[0])


def test_the_default_page_is_small_and_names_no_address():
    html = page_of(make_experiment())
    assert len(html) < 400_000 and "about 4 min" in html and not re.search("https?:", html)


def test_a_teachers_file_names_stay_text(faces):
    html = page_of(make_experiment(stimuli=faces))
    plan = json.loads(re.search('application/json">(.*?)</script>', html)[1])
    names = {trial["stimulus"] for blocks in plan["lists"] for block in blocks for trial in block["trials"]}
    assert len(names) == 30 and all(re.fullmatch(r"(face|scrambled)/[a-z0-9/%.~_-]+", name) for name in names)


# ---- The command ----


def test_the_command_overwrites_nothing(tmp_path, capsys):
    (tmp_path / "class.html").write_text("mine")
    main(["make-experiment", "--out", str(tmp_path / "class.html")])
    said = capsys.readouterr().out
    assert (tmp_path / "class.html").read_text() == "mine" and "class-2.html" in said and "alone" not in said
    assert (tmp_path / "class-2.html").read_text("utf-8") == page_of(make_experiment())


def test_the_command_takes_consent_and_says_when_texture_gives_foils_away(tmp_path, default, capsys):
    folder = write_set(tmp_path / "set", default.pictures, [f"{number}.png" for number in range(10)])
    for path in folder.glob("scrambled/*"):
        Image.eval(Image.open(path), lambda grey: 255 - grey).save(path)
    (tmp_path / "consent.txt").write_bytes("Zoë asks.\r\n\r\nAgreed?".encode("utf-8-sig"))
    options = {"--out": "x.html", "--stimuli": "set", "--consent": "consent.txt"}
    main(["make-experiment", *(f"{name}={tmp_path / file}" for name, file in options.items())])
    assert re.search("tests 8 faces.*texture alone tells", capsys.readouterr().out, re.DOTALL)
    assert '"consent":["Zo\\u00eb asks.","Agreed?"]' in (tmp_path / "x.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--heads 6", "multiple of 4"),
        ("--exposure 0", "from 16 to 5000"),
        ("--heads 8 --exposure 20 40 80", "1 to 2 exposures for 8 heads"),
        ("--seed -1", "seed must be"),
        ("--stimuli ~nowhere", "not a folder"),
        ("--stimuli .", "2 for practice"),
        ("--stimuli faces/upright --design reveal", "grey"),
        ("--stimuli photos", "png: it is not a two-tone"),
        ("--consent photos/a.png", "not plain text"),
        ("--out answers.csv", "end in .html"),
    ],
)
def test_the_command_explains_bad_input(faces, monkeypatch, capsys, options, message):
    monkeypatch.chdir(faces.parent)
    Path("photos").mkdir(exist_ok=True)
    for name in "abcd":
        Image.linear_gradient("L").save(f"photos/{name}.png")
    with pytest.raises(SystemExit):
        main(["make-experiment", "--out", "x.html", *options.split()])
    assert re.search(message, capsys.readouterr().err) and not Path("x.html").exists()


# ---- Reading ----

SPREADSHEETS = {
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "capitals": str.upper,
    "empty rows": lambda text: text.replace("\n", "\n\n,,,\n"),
    "title": lambda text: 'Zoë, "week 3\n\n' + text,
    "sorted": lambda text: "\n".join([text.split("\n")[0], *text.split("\n")[:0:-1]]),
    "a column of notes": lambda text: text.replace("\n", ",note\n"),
    "each row in one quoted cell": lambda text: re.sub(r"(?m)^(.+)$", r'"\1";', text),
    "pasted twice": lambda text: text + text,
}


@pytest.mark.parametrize("change", SPREADSHEETS)
def test_a_trip_through_a_spreadsheet_changes_nothing(tmp_path, change):
    before = read_folder(hand_in(tmp_path, runs())).trials
    path = tmp_path / "1.csv"
    path.write_text(SPREADSHEETS[change](path.read_text()), "utf-8")
    pd.testing.assert_frame_equal(read_folder(tmp_path).trials, before)
    assert before["rt"].tolist() == pd.concat(runs())["rt"].tolist() and set(before["shown"]) == {200.1}


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda run: run[:5], "in 2.csv: unfinished, with 5 of 8 trials"),
        (lambda run: run.assign(rt=30), "100% of the answers came within 150 ms"),
        (lambda run: run.assign(rt=0.68), "seem to be in seconds"),
        (lambda run: run.assign(rt=0.682), "rt must be milliseconds"),
        (lambda run: run[:0], "2.csv: it holds no trials"),
        (lambda run: run.assign(rt="1,234"), "line 2: rt must be .* not '1,234'"),
        (lambda run: run.assign(response="maybe"), "response must be yes or no"),
        (lambda run: run.assign(correct=1 - run["correct"]), "correct does not follow"),
        (lambda run: run.assign(format="mooney-experiment-3"), "format must be mooney-experiment-1"),
        (lambda run: run.drop(columns="rt"), "one column called rt"),
        (lambda run: run[["rt"]], "no line names the column trial_index"),
        (lambda run: pd.concat([run, run.assign(rt=999)]), "different rows for one trial"),
    ],
)
def test_a_bad_file_is_named_and_the_rest_are_pooled(tmp_path, spoil, message):
    *good, bad = runs()
    pool = read_folder(hand_in(tmp_path, [*good, spoil(bad)]))
    assert pool.trials["participant"].nunique() == 2 and re.search(message, str(pool))


def test_a_run_handed_in_twice_or_in_part_as_well_counts_once(tmp_path):
    first, second, _ = runs()
    pool = read_folder(hand_in(tmp_path, [first, second.assign(shown=400), first, first[:3]]))
    assert len(pool.trials) == 16 and pool.trials["clean"].sum() == 8
    assert "more than once: 0.csv, 2.csv, 3.csv" in pool.notes[0] and "8 trials" in pool.notes[1]


def test_excels_unicode_text_is_read(tmp_path):
    before = read_folder(hand_in(tmp_path, runs())).trials
    (tmp_path / "1.csv").write_text(
        (tmp_path / "1.csv").read_text().replace(",", "\t"), "utf-16", newline="\r\n"
    )
    pd.testing.assert_frame_equal(read_folder(tmp_path).trials, before)


def test_what_is_kept_but_doubtful_is_named(tmp_path):
    first, second, third = (run.assign(code="code-007") for run in runs())
    first.loc[first.index[0], "rt"] = 30
    second = second.assign(response="no", correct=1 * (second["kind"] != "face"))
    pool = read_folder(hand_in(tmp_path, [first, second, third.assign(code="")]))
    assert pool.trials["clean"].tolist() == [False] + [True] * 23
    assert re.search("1 trials were.*always said no.*01 and simulated-02.* code 007", str(pool), re.DOTALL)


def test_different_experiments_are_not_pooled(tmp_path):
    first = runs()[0]
    other = first.assign(participant="z")
    with pytest.raises(ValueError, match="1.csv is faces with seed 7"):
        read_folder(hand_in(tmp_path, [first, other.assign(seed=7)]))
    with pytest.raises(ValueError, match="shown for 50 ms"):
        read_folder(hand_in(tmp_path, [first, other.assign(exposure=50)]))
    with pytest.raises(ValueError, match="no run that can be counted"):
        read_folder(hand_in(tmp_path / "none", []))


@pytest.mark.parametrize("names", ["abcd", "wxyz"])
def test_two_folders_of_pictures_are_not_pooled_whatever_their_names_and_groups(tmp_path, default, names):
    one = write_set(tmp_path / "one", default.pictures, [f"{name}.png" for name in "abcd"])
    two = write_set(tmp_path / "two", default.pictures, [f"{name}.png" for name in names], first=5)
    ours, theirs = (runs(2, make_experiment(stimuli=folder)) for folder in (one, two))
    assert len(read_folder(hand_in(tmp_path / "answers", ours)).trials) == 8
    with pytest.raises(ValueError, match="0.csv and 1.csv show different pictures"):
        read_folder(hand_in(tmp_path / "answers", [ours[0], theirs[1]]))


# ---- What earlier releases made ----


@pytest.mark.parametrize("design", ["faces", "reveal"])
def test_its_answers_pool_whole_and_the_model_reads_their_page(released, design):
    pool = read_folder(released / design)
    raw = pd.concat(map(pd.read_csv, sorted(released.glob(f"{design}/*.csv")))).query("phase != 'practice'")
    if "code" in raw:
        raw["code"] = raw["code"].str.removeprefix("code-")
    assert len(raw) == 16 and "Left out" not in str(pool)
    pd.testing.assert_frame_equal(pool.trials[raw.columns], raw.reset_index(drop=True), check_dtype=False)
    pictures = model.pictures_of(pool.trials, released / design)
    assert [fingerprint(pictures[name]) for name in raw["stimulus"]] == raw["fingerprint"].tolist()
    with pytest.raises(ValueError, match="Put the experiment's HTML file"):
        model.pictures_of(pool.trials, released / "set")


def test_its_stimulus_set_makes_an_experiment(released):
    pictures = make_experiment("reveal", stimuli=released / "set").pictures
    theirs = Image.open(released / "set/scrambled/head-0001.png").resize((192, 192))
    assert (
        len(pictures) == 8 * 3
        and np.mean(pictures["scrambled/upright/unknown/head-0001.png"] == theirs) > 0.98
    )


def test_the_pictures_of_its_lesson_01_are_still_known(default):
    trials = pd.DataFrame(
        {"stimulus": ["face/inverted/below/head07"], "fingerprint": ["aaankaaahumaaamvgdaalppdaakmeaaaaaaa"]}
    )
    (picture,) = model.pictures_of(trials).values()
    assert fingerprint(picture) == trials["fingerprint"][0]
    assert not np.array_equal(picture, picture_of(default.pictures, trials["stimulus"][0]))


# ---- Analysis ----


def test_scores_agree_with_a_contingency_table():
    trials = simulate(3).trials
    table = analysis.scores(trials)
    for cell, rows in trials.groupby(["participant", "condition"]):
        counts = pd.crosstab(rows["is_face"], rows["said_face"]).to_numpy() + 0.5
        alarm, hit = stats.norm.ppf(counts[:, 1] / counts.sum(axis=1))
        assert table.loc[cell, ["d_prime", "criterion"]].tolist() == pytest.approx(
            [hit - alarm, -(hit + alarm) / 2]
        )
        assert table.loc[cell, "rt"] == np.median(rows["rt"][rows["correct"] == 1])
    assert analysis.scores(trials[trials["is_face"]])["d_prime"].isna().all()


@pytest.mark.parametrize("answer", [False, True])
def test_one_who_always_gives_one_answer_shows_no_effect_even_with_uneven_counts(answer):
    trials = simulate(3).trials.assign(said_face=answer).sample(frac=0.7, random_state=0)
    assert analysis.scores(trials)["d_prime"].to_numpy() == pytest.approx(0, abs=1e-9)


def test_a_large_simulated_class_gives_back_the_order_of_its_sensitivities(default):
    trials = simulate(160).trials
    means = analysis.scores(trials).groupby("condition")["d_prime"].mean()[default.conditions]
    assert np.argsort(means.to_numpy()).tolist() == np.argsort(SENSITIVITIES).tolist()
    assert trials.groupby("exposure")["correct"].mean().is_monotonic_increasing


# ---- The model ----


def test_the_pictures_come_back_from_their_own_page_and_no_other(faces, default, tmp_path):
    experiment = make_experiment(seed=3, stimuli=faces)
    trials = simulate(2, experiment).trials
    other = write_set(tmp_path / "other", default.pictures, NAMES, first=2)
    (tmp_path / "a.html").write_text(page_of(make_experiment(seed=3, stimuli=other)), "utf-8")
    with pytest.raises(ValueError, match="the pictures that these people saw"):
        model.pictures_of(trials, tmp_path)
    (tmp_path / "b.HTM").write_text(page_of(experiment), "utf-8")
    for place in tmp_path, tmp_path / "b.HTM":
        found = model.pictures_of(trials, place)
        assert all(
            np.array_equal(found[name], picture_of(experiment.pictures, name)) for name in trials["stimulus"]
        )


def test_the_real_model_sees_the_stored_faces_and_not_their_foils(default):
    faces, foils = (
        [model.evidence(default.pictures[f"{kind}/upright/above/head0{number}"]) for number in range(1, 6)]
        for kind in ("face", "scrambled")
    )
    assert np.median(faces) > 0 > np.median(foils)


def test_the_model_takes_the_commonest_list(monkeypatch):
    monkeypatch.setattr(model, "evidence", lambda picture: 1.0 if picture[96, 96] else -np.inf)
    trials = simulate(9, make_experiment(heads=4)).trials
    answers = model.model_trials(trials, progress=iter)
    assert Counter(answers["stimulus"]) == Counter(trials.query("participant == 'simulated-01'")["stimulus"])
    assert answers["said_face"].tolist() == [picture[96, 96] for picture in answers["picture"]]
    assert analysis.by_picture(trials, answers)["people"].tolist() == [3] * 8
