"""From a data set's name to a Parquet file in the user's cache folder.

A finished data set is `NAME-KEY.parquet`, where the key changes with any field that decides its
content. Work in progress lies under `downloads/`, where only a whole file loses the ending `.part`.
"""

import hashlib
import os
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

import msgspec
import platformdirs

from leadstats.datasets.catalogue import Entry, entries, find
from leadstats.errors import InputError
from leadstats.network.origin import Published
from leadstats.runtime.files import StrPath
from leadstats.runtime.options import ReadOptions


@dataclass(frozen=True)
class Resolved:
    """A data set on this machine, and how to read it."""

    name: str
    path: Path
    reading: ReadOptions
    published: Published | None
    notes: tuple[str, ...]


def resolve(name: str) -> Resolved | None:
    """The data set with this name, fetched if need be; None if no catalogue has it."""
    return None if (found := find(name)) is None else _obtain(*found)


def fetch(
    name: str, *, file: StrPath | None = None, reading: ReadOptions | None = None
) -> Resolved:
    """Download, verify and convert a data set, unless the cache has it.

    With `file`, take that copy in place of a download, and replace whatever the cache has.
    `reading` says how to read the copy, where it differs from the catalogue's file.
    """
    found = lookup(name)
    chosen = ReadOptions(**{key: value for key, value in (reading or {}).items() if value})  # type: ignore[typeddict-item]
    if file is None and chosen:
        raise InputError("Options for reading apply only to your own copy. Give it with --from.")
    return _obtain(*found, None if file is None else Path(file), chosen)


def lookup(name: str) -> tuple[str, Entry]:
    """As `catalogue.find`, but an unknown name is an error."""
    if found := find(name):
        return found
    near = get_close_matches(name, entries(), n=1, cutoff=0.5)
    hint = f"Did you mean {near[0]}?" if near else "`leadstats datasets list` shows them all."
    raise InputError(f"There is no data set {name!r}. {hint}")


def cache_folder() -> Path:
    if named := os.environ.get("LEADSTATS_CACHE"):
        return Path(named).expanduser()
    return platformdirs.user_cache_path("leadstats") / "datasets"


def path_of(name: str, entry: Entry) -> Path:
    """Where the data set lies once fetched."""
    file = entry.checksum or (entry.urls, entry.counts)
    key = _key(file, entry.member, entry.format, entry.direction, entry.columns)
    return cache_folder() / f"{name}-{key}.parquet"


def _obtain(
    name: str, entry: Entry, file: Path | None = None, reading: ReadOptions | None = None
) -> Resolved:
    from leadstats.datasets import verify

    path = path_of(name, entry)
    if file is not None:
        verify.adopt(name, entry, file, reading or {}, path)
    elif not path.exists():
        if not entry.urls:
            raise InputError(
                f"No copy of {name} is known. If you have one, add it with "
                f"`leadstats datasets fetch {name} --from FILE`."
            )
        base = PurePosixPath(urlsplit(entry.urls[0]).path).name
        download = path.parent / "downloads" / f"{_key(entry.urls, entry.checksum)}-{base[-100:]}"
        verify.retrieve(name, entry, download, path)
    notes = [*entry.notes, *verify.remarks(name, entry, path)]
    if entry.citation:
        notes.append(f"Data of {name}: {entry.citation}")
    how = ReadOptions() if entry.format == "ratings" else ReadOptions(input=entry.format)
    return Resolved(name, path, how, entry.published, tuple(notes))


def _key(*fields: object) -> str:
    return hashlib.sha256(msgspec.json.encode(fields)).hexdigest()[:8]
