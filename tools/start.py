"""Install the course into .venv, then open lesson 1 or run the tests. It needs only Python 3.11 or later.

python3 tools/start.py [DIR] [options for mooney-teach]
python3 tools/start.py test [options for pytest]
python3 tools/start.py book
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
JOBS = {
    "test": ["pytest"],
    "book": ["sphinx-build", "--fail-on-warning", "--quiet", "--conf-dir", "docs", ".", "build/book"],
}


def install(extra: str) -> None:
    """Install the tested versions, unless that is done, so that a second start needs no network."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = ENVIRONMENT / f"installed-{extra}-{hashlib.sha256(wanted).hexdigest()[:12]}"
    if stamp.exists():
        return
    print(f"Installing into {ENVIRONMENT}. This takes a minute or two, once.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = [str(SCRIPTS / "python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "-c", "constraints.txt", "-e", f".[{extra}]" if extra else "."], cwd=ROOT):
        sys.exit("The installation failed; pip's message is above.")
    stamp.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036  this script runs before anything has checked
        sys.exit(f"The course needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    job = arguments[0] if arguments and arguments[0] in JOBS else ""
    install(job)
    program, *options = JOBS[job] + arguments[1:] if job else ["mooney-teach", *arguments]
    with subprocess.Popen([str(SCRIPTS / program), *options], cwd=ROOT if job else None) as child:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the child to answer
        signal.signal(signal.SIGTERM, lambda *_: child.terminate())
        return child.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
