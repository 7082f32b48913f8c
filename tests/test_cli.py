import json
import os
import runpy
import shutil
import subprocess
import sys
import zipfile

import pytest
import requests

from mooney_teach import cli
from mooney_teach.cli import folder, lab, lessons
from tests.course import LESSONS
from tests.lab import serve

ROOT = LESSONS[0].parents[1]
NOTIFICATIONS = "@jupyterlab/apputils-extension:notification"


@pytest.fixture
def launched(monkeypatch, tmp_path):
    """What JupyterLab would have been started with, from an empty working directory."""
    calls = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(lessons, "launch", lambda *arguments: calls.append(arguments))
    return calls


def notebooks_in(place):
    return {path.relative_to(place).as_posix(): path.read_bytes() for path in place.rglob("*.ipynb")}


def test_a_damaged_file_is_kept_and_the_command_says_so_once(launched, tmp_path, capsys):
    (tmp_path / LESSONS[1].name).write_text("my notes")
    cli.main([str(tmp_path), "--no-launch"])
    assert (tmp_path / LESSONS[1].name).read_text() == "my notes"
    assert (tmp_path / LESSONS[0].name).read_bytes() == LESSONS[0].read_bytes()
    said = f"Kept your damaged {LESSONS[1].name}. The new one is beside it, as {LESSONS[1].stem}.new.ipynb\n"
    assert said in capsys.readouterr().out
    cli.main([str(tmp_path), "--no-launch"])
    assert capsys.readouterr().out == f"The lessons are in {tmp_path}\n" and not launched


def test_a_checkout_opens_its_own_notebooks_and_is_not_written_to(launched, tmp_path, monkeypatch):
    cli.main(["--port=9000"])
    assert launched.pop() == (ROOT / "notebooks", ["--port=9000"])
    for name in ("pyproject.toml", "mooney_teach", "notebooks"):
        (tmp_path / name).mkdir()
    cli.main([])
    cli.main(["notebooks"])
    monkeypatch.chdir("notebooks")
    cli.main([])
    assert launched == [(tmp_path / "notebooks", [])] * 3 and not os.listdir()


@pytest.mark.parametrize("has_record", [True, False])
@pytest.mark.parametrize("inside", [".", "my/notes"])
def test_inside_a_lesson_folder_no_second_set_is_made(launched, tmp_path, monkeypatch, has_record, inside):
    mine = tmp_path / "lessons"
    cli.main(["lessons"])
    if not has_record:
        (mine / folder.RECORD).unlink()
    (mine / inside).mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(mine / inside)
    with pytest.raises(SystemExit):
        cli.main(["lessons"])
    cli.main([])
    assert launched == [(mine, [])] * 2 and notebooks_in(mine) == folder.bundled_lessons()


def test_one_stray_lesson_does_not_make_a_lesson_folder(tmp_path):
    shutil.copy(LESSONS[0], tmp_path)
    assert folder.enclosing_lessons(tmp_path) is None


@pytest.mark.parametrize(
    "before, after", [([], []), (["--port=1"], ["-y"]), ([], ["--port", "1", "--no-browser"])]
)
def test_the_folder_is_found_among_other_options(launched, tmp_path, before, after):
    cli.main([*before, "here", *after])
    assert launched == [(tmp_path / "here", before + after)]


@pytest.mark.parametrize(
    "arguments, said",
    [
        ("--no-lanch here", "put DIR first"),
        ("--port 9000", "--port=VALUE"),
        ("--no-launch=yes here", "ignored explicit argument"),
        ("--ServerApp.allow_root here", "allow_root=VALUE"),
        ("--notebook-dir=here", "as DIR"),
        ("make-cours", "subcommand make-course"),
        ("here there", "one DIR"),
        ("here --version", "mooney-teach 0."),
        ("here --help", "make-stimuli"),
    ],
)
def test_a_slip_or_a_question_copies_and_starts_nothing(launched, capsys, arguments, said):
    with pytest.raises(SystemExit):
        cli.main(arguments.split())
    assert said in "".join(capsys.readouterr()) and not launched and not os.listdir()


def test_a_subcommand_gets_the_rest_of_the_arguments(launched, monkeypatch, tmp_path):
    monkeypatch.setitem(cli.SUBCOMMANDS, "open", ("lessons", ""))
    cli.main(["open", "here"])
    assert launched == [(tmp_path / "here", [])]


def test_a_folder_that_is_a_file_gets_a_plain_message(tmp_path, capsys):
    (tmp_path / "taken").touch()
    with pytest.raises(SystemExit):
        cli.main([str(tmp_path / "taken"), "--no-launch"])
    assert "cannot put the lessons" in capsys.readouterr().err


def test_the_server_is_local_asks_for_its_token_and_finds_lesson_1_whatever_the_config(tmp_path):
    elsewhere = tmp_path / "JUPYTER_CONFIG_DIR"
    elsewhere.mkdir()
    away = dict.fromkeys(["root_dir", "preferred_dir"], str(elsewhere))
    config = {"ServerApp": away, "FileContentsManager": away}
    (elsewhere / "jupyter_server_config.json").write_text(json.dumps(config))
    with serve(tmp_path) as server:
        listening = [link.laddr.ip for link in server.process.net_connections() if link.status == "LISTEN"]
        assert listening and set(listening) <= {"127.0.0.1", "::1"}
        assert requests.get(f"{server.url}/api/contents").status_code == 403
        assert requests.get(f"{server.url}/api/contents/{LESSONS[0].name}?token={server.token}").ok
        assert f"/lab/tree/{LESSONS[0].name}?token=" in server.log.read_text()
        settings = requests.get(f"{server.url}/lab/api/settings/{NOTIFICATIONS}?token={server.token}").json()
        assert settings["schema"]["properties"]["fetchNews"]["default"] == "false"


@pytest.mark.skipif(os.name == "nt", reason="Binder's start script needs bash")
def test_binder_gets_the_same_defaults():
    path = subprocess.check_output([ROOT / "binder/start", "printenv", "JUPYTER_CONFIG_PATH"], text=True)
    assert path.strip().endswith(str(lab.SETTINGS))


def test_the_wheel_works_away_from_the_checkout(tmp_path):
    source = tmp_path / "source"
    for name in ("mooney_teach", "notebooks", "tools"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", "LICENSE-APACHE", "CREDITS.md"):
        shutil.copy(ROOT / name, source)
    wanted = ["primers/extra.ipynb", "projects/extra.ipynb"]
    for name in [
        *wanted,
        "Untitled.ipynb",
        "primers/.ipynb_checkpoints/extra.ipynb",
        "primers/.~extra.ipynb",
    ]:
        (source / "notebooks" / name).parent.mkdir(exist_ok=True)
        shutil.copy(LESSONS[0], source / "notebooks" / name)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, source]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    script = f"""
from mooney_teach import cli, faces, reconstruct
assert cli.__file__.startswith({str(tmp_path)!r})
cli.main(["--no-launch"])
print(reconstruct(faces.portrait().image, faces.portrait().landmarks))
"""
    settings = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=settings, text=True)
    assert "by bayes" in printed
    copied = notebooks_in(tmp_path / "mooney-lessons")
    assert copied == notebooks_in(tmp_path / "site/mooney_teach/lessons")
    assert set(copied) == {*folder.bundled_lessons(), *wanted}
    assert runpy.run_path(ROOT / "tools/pack_lessons.py")["PATTERNS"] == folder.PATTERNS
    for path in (source / "mooney_teach").rglob("*"):  # data, scripts and settings too
        assert (tmp_path / "site" / path.relative_to(source)).exists()
