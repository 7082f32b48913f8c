"""`mooney-teach make-stimuli`, and the scrambling and CSV files that it uses."""

import csv
import errno
import io
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import trimesh
from PIL import Image
from scipy import ndimage

import mooney_teach as mt
from mooney_teach import faces
from mooney_teach.classroom.stimuli import foils
from mooney_teach.classroom.stimuli.photographs import cropped
from mooney_teach.classroom.stimuli.synthetic import drawn
from mooney_teach.classroom.stimuli.texture import roc_area, texture, texture_evidence
from mooney_teach.classroom.stimuli.versions import VERSIONS, Original, versions
from mooney_teach.cli import main, make_stimuli
from mooney_teach.faces.scramble import scrambled
from mooney_teach.heads.pose import Pose
from mooney_teach.heads.simulator.stimuli import Stimulus
from mooney_teach.support.tables import csv_bytes

SMALL = "--size", 96
RNG = np.random.default_rng(0)


def run(*words):
    try:
        main(["make-stimuli", *map(str, words)])
    except SystemExit as stop:
        return stop.code
    return 0


def pixels(out, kind, name):
    with Image.open(out / kind / name) as picture:
        return np.array(picture)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def photograph(name):
    return Image.fromarray(np.uint8(255 * faces.portrait(name).image))


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    """A set made from an untidy folder."""
    photos, out = tmp_path_factory.mktemp("photos"), tmp_path_factory.mktemp("set")
    exif = Image.Exif()
    exif[0x010F], exif[0x0112], exif[0x8825] = "SECRET", 6, {1: "N", 2: (51.0, 30.0, 0.0)}
    photograph("hopper").rotate(90, expand=True).save(photos / "Zoë.jpg", exif=exif, comment="SECRET")
    photograph("collins").save(photos / "zoë.png")
    Image.new("L", (80, 80), 128).save(photos / "wall.png")
    (photos / "broken.jpg").write_bytes(b"not a picture")
    (photos / "notes.txt").write_text("consent forms are in the drawer")
    assert run(photos, "--out", out, "--black", 0.4, *SMALL) == 1
    return out


@pytest.fixture(scope="module")
def synthetic(tmp_path_factory):
    out = tmp_path_factory.mktemp("heads")
    assert run("--synthetic", 2, "--out", out, "--yaw", 30, 50, "--light", 10, 20, "--size", 150) == 0
    return out


@pytest.mark.parametrize("kind", ["real", "synthetic"])
def test_every_version_has_the_same_share_of_black(kind, request):
    out = request.getfixturevalue(kind)
    table = pd.read_csv(out / "stimuli.csv")
    assert len(table) == 2 and (out / "contact-sheet.png").exists()
    for version in VERSIONS:
        assert {path.name for path in (out / version).iterdir()} == set(table.file)
    for row in table.itertuples():
        grey, upright, inverted, negative, foil, face = (
            pixels(out, v, row.file) for v in (*VERSIONS, "masks")
        )
        assert grey.shape == upright.shape == (row.size, row.size)
        assert np.array_equal(inverted, upright[::-1, ::-1]) and np.array_equal(negative, ~upright)
        assert np.mean(~upright[face]) == pytest.approx(row.black, abs=0.005)
        assert foil.mean() == pytest.approx(upright.mean(), abs=0.02)
        assert np.mean(foil[face] != upright[face]) > 0.15
        again = ndimage.gaussian_filter(grey.astype(float), row.blur_pixels) > row.threshold
        assert np.mean(again != upright) < 0.001


def test_skipped_files_are_listed_with_the_reason(real):
    reasons = pd.read_csv(real / "skipped.csv").set_index("source").reason
    assert len(reasons) == 3
    for name, reason in ("wall", "no face"), ("broken", "not an image"), ("notes", "extension"):
        assert reason in reasons.filter(like=name).item()


def test_names_differ_in_more_than_case(real):
    assert [name.lower() for name in pd.read_csv(real / "stimuli.csv").file] == ["zoë.png", "zoë-2.png"]


def test_no_metadata_gets_through(real):
    assert not any(b"SECRET" in data for data in contents(real).values())
    for path in real.rglob("*.png"):
        with Image.open(path) as picture:
            assert not picture.info and not picture.getexif()


def test_a_moved_turned_and_enlarged_face_is_cropped_alike():
    moved = Image.new("L", (900, 700))
    moved.paste(photograph("hopper").resize((336, 420)), (400, 150))
    first, second = (
        cropped(mt.load_image(p), 96, RNG, relight=False) for p in (photograph("hopper"), moved.rotate(15))
    )
    assert second.facts["crop_roll"] - first.facts["crop_roll"] == pytest.approx(15, abs=5)
    assert first.facts["enlargement"] / second.facts["enlargement"] == pytest.approx(1.5, rel=0.12)
    assert np.corrcoef(*(ndimage.gaussian_filter(c.grey, 2)[first.face] for c in (first, second)))[0, 1] > 0.8


@pytest.mark.parametrize("side", [-70, 70])
def test_a_photograph_is_relit_from_the_side_that_was_asked_for(side):
    made = cropped(faces.portrait("collins").image, 96, RNG, (side, side))
    columns = np.nonzero(made.face & (made.grey > np.quantile(made.grey[made.face], 0.65)))[1]
    assert np.mean(np.sign(columns - np.nonzero(made.face)[1].mean()) == np.sign(side)) > 0.85


def test_the_smallest_size_and_blur_skip_no_head(tmp_path):
    assert run("--synthetic", 4, "--size", 64, "--blur", 0.5, "--out", tmp_path) == 0


def test_a_foil_in_which_the_model_sees_a_face_either_way_up_is_drawn_again(monkeypatch):
    head, looked_at, verdicts = drawn(RNG, 64), [], iter([1, -9, 1, -9, -9])
    monkeypatch.setattr(foils, "evidence", lambda picture: looked_at.append(picture) or next(verdicts, 1))
    foil = versions(head, 0.65, 3, RNG)[0]["scrambled"]
    assert [np.array_equal(foil, picture) for picture in looked_at[:4]] == [False, False, False, True]
    with pytest.raises(ValueError, match="still shows a face"):
        versions(head, 0.65, 3, RNG)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGHUP")
def test_closing_the_terminal_leaves_a_whole_set(tmp_path):
    script = """
import signal
from mooney_teach.cli import main, make_stimuli
signal.signal(signal.SIGHUP, signal.SIG_DFL)  # even if the tests run under nohup
make = make_stimuli.make
make_stimuli.make = lambda job, options: make(job, options) if job < "head-0002" else signal.raise_signal(1)
main("make-stimuli --synthetic 3 --size 64 --out set".split())
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 129
    assert list(pd.read_csv(tmp_path / "set/stimuli.csv").file) == ["head-0001.png"]


def test_pictures_that_cannot_be_cut_are_refused():
    with pytest.raises(ValueError, match="two tones already"):
        cropped(faces.portrait("collins").mooney().astype(float), 96, RNG)
    burnt = np.tile(np.linspace(0, 4, 80).clip(0, 1), (80, 1))
    with pytest.raises(ValueError, match="flat tone"):
        versions(Original(burnt, np.ones(burnt.shape, bool), {}), 0.45, 1, RNG)


def test_the_truth_lines_up_with_the_picture(synthetic):
    for row in pd.read_csv(synthetic / "stimuli.csv").itertuples():
        assert 30 <= row.yaw <= 50 and 10 <= row.light_side <= 20
        with np.load((synthetic / "truth" / row.file).with_suffix(".npz")) as file:
            truth = dict(file)
        grey, face = pixels(synthetic, "grey", row.file), pixels(synthetic, "masks", row.file)
        assert truth["light"] == pytest.approx(mt.light_from(row.light_side, row.light_up), abs=1e-4)
        assert np.isfinite(truth["depth"][face]).all()
        assert np.corrcoef(truth["normals"][face] @ truth["light"], grey[face])[0, 1] > 0.4
        assert mt.angular_error(mt.normals(truth["depth"]), truth["normals"], face) < 12

        mesh = trimesh.load_mesh((synthetic / "truth" / row.file).with_suffix(".glb"), process=False)
        turned = 1000 * row.pixels_per_mm * mesh.vertices @ Pose(row.yaw, row.pitch, row.roll).rotation.T
        points = turned * [1, -1, 1] + [(row.size - 1) / 2, (row.size - 1) / 2, 0]
        assert np.abs(points - truth["points"]).max() < 0.01
        nose = [row.nose_x, row.nose_y, truth["depth"][round(row.nose_y), round(row.nose_x)]]
        assert np.linalg.norm(points - nose, axis=1).min() < 2


def test_the_seed_fixes_each_head_whatever_their_number(tmp_path):
    for name, count, seed in ("one", 1, 3), ("two", 2, 3), ("other", 1, 4):
        assert run("--synthetic", count, "--seed", seed, "--out", tmp_path / name, "--size", 64) == 0
    one, two, other = (contents(tmp_path / name) for name in ("one", "two", "other"))
    shared = [path for path in one if path.stem == "head-0001"]
    assert len(shared) == 8 and all(one[path] == two[path] != other[path] for path in shared)


def test_a_second_run_changes_nothing(synthetic, capsys):
    before = contents(synthetic)
    assert run("--synthetic", 1, "--out", synthetic) == 2
    assert "exists already" in capsys.readouterr().err and contents(synthetic) == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "either"),
        ("a.jpg --synthetic 1", "either"),
        ("a.jpg --yaw 0 0", "is for --synthetic"),
        ("a.jpg --as-lit --light 0 0", "no --light"),
        ("--synthetic 0", "--synthetic must"),
        ("--synthetic 10001", "--synthetic must"),
        ("a.jpg --size 5000", "--size must"),
        ("a.jpg --black 45", "--black must"),
        ("a.jpg --blur nan", "--blur must"),
        ("a.jpg --seed -1", "--seed must"),
        ("--synthetic 1 --light 30 -30", "LOW and then HIGH"),
    ],
)
def test_bad_options_are_refused_before_anything_is_made(words, message, tmp_path, capsys):
    assert run(*words.split(), "--out", tmp_path / "set") == 2
    assert message in capsys.readouterr().err and not (tmp_path / "set").exists()


@pytest.mark.parametrize(
    ("error", "status"), [(KeyboardInterrupt(), 130), (OSError(errno.ENOSPC, "full"), 1)]
)
def test_a_run_that_is_cut_short_leaves_a_whole_set(error, status, tmp_path, monkeypatch):
    write = make_stimuli.write_new_file

    def failing(path, data):
        if path.match("negative/head-0002.png"):
            raise error
        return write(path, data)

    monkeypatch.setattr(make_stimuli, "write_new_file", failing)
    assert run("--synthetic", 3, "--out", tmp_path, "--size", 64) == status
    assert {path.stem for path in tmp_path.glob("*/*")} == {"head-0001"}
    assert list(pd.read_csv(tmp_path / "stimuli.csv").file) == ["head-0001.png"]


def test_the_commands_import_no_plotting_or_widgets(tmp_path):
    photograph("collins").save(tmp_path / "a.png")
    script = """
import sys
from mooney_teach.cli import main
main("make-stimuli --synthetic 1 --size 64 --out set".split())
main("reconstruct a.png --out heads".split())
assert not {"matplotlib", "IPython", "ipywidgets", "anywidget"} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("seed", range(3))
def test_scrambling_moves_the_blobs_and_keeps_their_amount_and_the_neck(seed):
    head = Stimulus.draw(seed)
    face, white = head.scene.face, head.white
    foil = foils.foil(white, face, np.random.default_rng(0))
    assert np.mean((foil != white)[face]) > 0.15 and abs(foil.mean() - white.mean()) < 0.02
    assert np.array_equal(foil[-12:], white[-12:])


def test_texture_is_blind_to_turning_over_and_tells_stripes_from_blobs():
    rng = np.random.default_rng(0)
    blobs, stripes = (
        [ndimage.gaussian_filter(rng.normal(size=(64, 64)), sigma) > 0 for _ in range(12)]
        for sigma in (3, (5, 2))
    )
    assert np.allclose(texture(blobs[0]), texture(np.rot90(blobs[0], 2)), atol=1e-3)
    assert roc_area(*texture_evidence(blobs, stripes)) == 1
    assert roc_area(*texture_evidence(blobs, [np.rot90(one, 2) for one in blobs])) == pytest.approx(
        0.5, abs=0.1
    )


def test_scrambling_needs_a_face():
    with pytest.raises(ValueError, match="too few white pixels"):
        scrambled(np.zeros((20, 30), bool), np.ones((20, 30), bool), RNG)


def test_text_stays_text_in_a_spreadsheet():
    names = ["=1+1", "-a", " @b", "a;=1", 'Zoë "李",\n', "\udcff"]
    data = csv_bytes([{"name": name, "x": -1.5} for name in names] + [{"late": 1}])
    assert data.startswith(b"\xef\xbb\xbf") and b'"a;=1",-1.5' in data
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert [row["name"] for row in rows] == ["'=1+1", "'-a", "' @b", "a;=1", names[4], "\\udcff", ""]
    assert rows[-1]["late"] == "1"
