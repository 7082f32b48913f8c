"""Writing files so that a failure, or a name that is taken, loses nothing."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path


def as_path(name: str | os.PathLike[str]) -> Path:
    """A path in which ~ is the home folder. A name such as "~draft.png" stays as it is."""
    return Path(os.path.expanduser(name))


@contextmanager
def _draft_of(path: Path, data: bytes) -> Iterator[Path]:
    """A hidden file beside `path`, with all of `data` on the disk. Errors name `path`."""
    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def replace_file(path: str | os.PathLike[str], data: bytes, even_if_read_only: bool = False) -> None:
    """Write a whole file or nothing: what was at `path` stays until all of `data` is on the disk."""
    path = as_path(path).resolve()
    with _draft_of(path, data) as draft:
        if path.exists() and even_if_read_only:
            path.chmod(path.stat().st_mode | 0o200)
        if path.exists():
            path.open("r+b").close()  # a file that was made read-only is not ours to replace
            shutil.copymode(path, draft)
        draft.replace(path)


def write_new_file(path: Path, data: bytes) -> Path:
    """Write to `path` or, if that is taken, to "name-2", "name-3" and so on. Return the path used."""
    names = chain([path], (path.with_stem(f"{path.stem}-{number}") for number in count(2)))
    with _draft_of(path, data) as draft:
        while True:
            with suppress(FileExistsError):
                (free := next(names)).touch(exist_ok=False)
                return draft.replace(free)
