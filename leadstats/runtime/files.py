"""Files that appear whole or not at all."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from leadstats.errors import InputError

StrPath = str | PathLike[str]


def check_writable(path: StrPath, inputs: Iterable[StrPath] = ()) -> Path:
    """Refuse a target that is a folder, lies in none, or is one of the `inputs`."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"Cannot write {target}: it is a folder. Name a file.")
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {target}: there is no folder {target.parent}.")
    if target.exists() and any(Path(one).exists() and target.samefile(one) for one in inputs):
        raise InputError(f"Cannot write {target}: it is also an input. Choose another name.")
    return target


@contextmanager
def replacing(path: StrPath, inputs: Iterable[StrPath] = ()) -> Iterator[Path]:
    """Yield a scratch path beside `path`, which takes its place only if the block succeeds."""
    target = check_writable(path, inputs).resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"Cannot write {path}: it is not an ordinary file.")
    scratch = target.with_name(f".{secrets.token_hex(4)}.{target.name}")
    try:
        scratch.touch()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    try:
        if target.exists():
            scratch.chmod(target.stat().st_mode | 0o200)
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
