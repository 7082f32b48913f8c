import os
import subprocess
import sys
import zipfile

import pytest
import requests

from mooney_teach import cli
from tests.lab import LESSONS, serve

ROOT = LESSONS[0].parents[1]


def test_copying_never_overwrites_and_says_what_it_kept(tmp_path, capsys):
    (tmp_path / LESSONS[1].name).write_text("my notes")
    cli.main([str(tmp_path), "--no-launch"])
    assert (tmp_path / LESSONS[1].name).read_text() == "my notes"
    assert (tmp_path / LESSONS[0].name).read_bytes() == LESSONS[0].read_bytes()
    assert f"of {len(LESSONS)} lessons.\nKept your {LESSONS[1].name}" in capsys.readouterr().out


def test_a_checkout_opens_its_own_notebooks(monkeypatch):
    launched = []
    monkeypatch.setattr(cli, "launch", lambda *arguments: launched.append(arguments))
    cli.main(["--port", "9000"])
    assert launched == [(ROOT / "notebooks", ["--port", "9000"])]


@pytest.mark.parametrize("before", [[], ["--port=1"], ["--port", "1"], ["--no-browser"]])
def test_the_folder_is_found_among_other_options(before):
    assert cli.split_arguments([*before, "here", "--debug"]) == (["here"], [*before, "--debug"])


def test_a_folder_that_is_a_file_gets_a_plain_message(tmp_path, capsys):
    (tmp_path / "taken").touch()
    with pytest.raises(SystemExit):
        cli.main([str(tmp_path / "taken"), "--no-launch"])
    assert "cannot put the lessons" in capsys.readouterr().err


def test_the_server_is_local_asks_for_its_token_and_prints_a_link_to_lesson_1(tmp_path):
    with serve(tmp_path) as server:
        listening = [link.laddr.ip for link in server.process.net_connections() if link.status == "LISTEN"]
        assert listening and set(listening) <= {"127.0.0.1", "::1"}
        assert requests.get(f"{server.url}/api/contents").status_code == 403
        assert len(requests.get(f"{server.url}/api/contents?token={server.token}").json()["content"]) == len(
            LESSONS
        )
        assert f"/lab/tree/{LESSONS[0].name}?token=" in server.log.read_text()


def test_the_wheel_works_away_from_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    script = f"""
from mooney_teach import cli, faces, reconstruct
from mooney_teach.demos import lesson01, lesson11
assert cli.__file__.startswith({str(tmp_path)!r})
cli.main(["--no-launch"])
assert lesson01.lift().error is None
print(reconstruct(faces.portrait().image, faces.portrait().landmarks))
"""
    settings = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=settings, text=True)
    assert "by bayes" in printed
    assert sorted(os.listdir(tmp_path / "mooney-lessons")) == [lesson.name for lesson in LESSONS]
