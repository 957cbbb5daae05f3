"""From a path, folder, pattern, archive or standard input to streams of unpacked bytes."""

import bz2
import glob
import io
import lzma
import os
import re
import shutil
import sys
import tarfile
import tempfile
import weakref
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pyarrow as pa

from leadstats.errors import InputError
from leadstats.readers import limits
from leadstats.readers.table import shortlist
from leadstats.runtime.files import StrPath
from leadstats.runtime.memory import gigabytes

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


@contextmanager
def _gunzip(packed: IO[bytes]) -> Iterator[Any]:
    """By way of ISA-L, which unpacks about three times as fast as zlib."""
    from isal import igzip, isal_zlib

    try:
        yield igzip.open(packed)
    except isal_zlib.error as error:
        raise zlib.error(error) from error


CODECS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": _gunzip,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": partial(pa.input_stream, compression="zstd"),
}
DAMAGE = (
    *(OSError, EOFError, lzma.LZMAError, zlib.error),
    *(tarfile.TarError, zipfile.BadZipFile, pa.ArrowException),
)
PACKED_SUFFIX = r"(\.(gz|bz2|xz|zst|zip|tar|tgz|tbz2?|txz))*$"
NOT_DATA = re.compile(
    r"(^|/)([._~][^/]*|readme[^/]*|licen[cs]e[^/]*|meta\.[^/]*|thumbs\.db|desktop\.ini)(/|$)"
    r"|\.(md|pdf|html?|crc|bib)$",
    re.IGNORECASE,
)
NUMBERED_PART = re.compile(r"part|chunk|shard|(?<![0-9])00")  # and not years, say
DEEPEST = 4  # layers of packing, as in a .gz inside a .tar.gz


@contextmanager
def decoding(name: str, *errors: type[BaseException]) -> Iterator[None]:
    """Turn a library's complaint about a file's bytes into a message that names the file."""
    try:
        yield
    except InputError:
        raise
    except PermissionError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from error
    except (*DAMAGE, *errors) as error:
        if isinstance(error, MemoryError) and MemoryError not in errors:
            raise
        cause = str(error).strip().partition("\n")[0][:200].rstrip(".") or type(error).__name__
        raise InputError(f"Cannot read {name}: it is cut off or damaged ({cause}).") from error


@dataclass(frozen=True)
class Source:
    """A file's bytes, unpacked, which can be read any number of times."""

    name: str  # for messages
    opener: Opener
    size: int  # as stored, before any unpacking
    path: Path | None = None  # where these very bytes lie, if they do
    container: Path | None = None  # the user's file that they came from
    sheet: str | None = None  # of a workbook

    @cached_property
    def start(self) -> bytes:
        with decoding(self.name), self.opener() as stream:
            return stream.read(4096)

    @property
    def suffix(self) -> str:
        return PurePosixPath(re.sub(PACKED_SUFFIX, "", self.name.lower())).suffix

    def blocks(self, size: int = 1 << 22, first: int = 1 << 16) -> Iterator[bytes]:
        room = max(limits.PACKING_ALLOWANCE, limits.PACKING_RATIO * self.size)
        room, read = min(room, limits.UNPACKED_BYTES), 0
        with decoding(self.name), self.opener() as stream:
            while block := stream.read(size if read else first):
                if (read := read + len(block)) > room:
                    raise InputError(
                        f"{self.name} unpacks to more than {gigabytes(room)}, the limit for a "
                        "file of its size. If it really holds that much, unpack it first."
                    )
                yield block

    def on_disk(self) -> "Source":
        """The same bytes in a plain file, for libraries that must seek."""
        return self if self.path else _spool(self.name, self.blocks(), self.container)


def find_sources(location: StrPath) -> list[Source]:
    """The files that `location` stands for, in order."""
    text = os.fspath(location)
    if text == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("Nothing is piped to standard input. Pipe a file in, or name one.")
        return _unpack(_spool("standard input", _drain(sys.stdin.buffer)))
    path = Path(os.path.expanduser(text))  # noqa: PTH111 - Path's raises on an unknown user
    with decoding(text, ValueError):
        if text and os.path.exists(path):  # noqa: PTH110 - Path's raises on an overlong name
            return _unpack_all(_files_in(path) if path.is_dir() else [path])
        holder = next(filter(os.path.isfile, path.parents), None)
        if holder and _lister(archive := _decompress(_file(holder))):
            return _unpack(archive, path.relative_to(holder).as_posix())
        matches = sorted(glob.glob(str(path), recursive=True)) if text else []  # noqa: PTH207
        if files := [Path(one) for one in matches if not Path(one).is_dir()]:
            return _unpack_all(files)
    if "://" in text:
        raise InputError(f"Cannot read {text}: only local files are read. Download it first.")
    raise InputError(f"Cannot read {text}: there is no such file.")


def _files_in(folder: Path) -> list[Path]:
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if not NOT_DATA.search(path.relative_to(folder).as_posix()) and not path.is_dir()
    ]
    if not files:
        raise InputError(f"Cannot read {folder}: the folder holds no data files.")
    return files


def _unpack_all(paths: Sequence[Path]) -> list[Source]:
    return [source for path in paths for source in _unpack(_file(path))]


def _file(path: Path) -> Source:
    with decoding(str(path)):
        if not path.is_file():  # a pipe, as in <(zcat links.gz)
            with path.open("rb") as stream:
                return _spool(str(path), _drain(stream))
        return Source(str(path), partial(path.open, "rb"), path.stat().st_size, path, path)


def _drain(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(stream.read, 1 << 20), b"")


def _spool(name: str, blocks: Iterator[bytes], container: Path | None = None) -> Source:
    """Copy `blocks` to a scratch file, which lasts as long as something can still open it."""
    folder = Path(tempfile.mkdtemp(prefix="leadstats-"))
    path = folder / "input"
    opener = partial(path.open, "rb")
    weakref.finalize(opener, shutil.rmtree, folder, ignore_errors=True)
    with path.open("wb") as copy:
        for block in blocks:
            if shutil.disk_usage(folder).free < 16 * len(block):
                raise InputError(f"No room to copy {name} to {folder.parent}. Set TMPDIR.")
            copy.write(block)
    return Source(name, opener, path.stat().st_size, path, container)


def _decompress(source: Source) -> Source:
    for magic, codec in CODECS.items():
        if re.match(magic, source.start):
            return replace(source, opener=partial(_through, source.opener, codec), path=None)
    return source


@contextmanager
def _through(opener: Opener, codec: Callable[[IO[bytes]], Any]) -> Iterator[IO[bytes]]:
    with opener() as packed, codec(packed) as stream:
        yield stream


def _unpack(source: Source, member: str | None = None, depth: int = 0) -> list[Source]:
    if depth > DEEPEST:
        raise InputError(f"{source.name} is packed more than {DEEPEST} times over. Unpack it.")
    if (unpacked := _decompress(source)) is not source:
        return _unpack(unpacked, member, depth + 1)
    if not (lister := _lister(source)):
        return [source]
    with decoding(source.name, ValueError, NotImplementedError):
        members = lister(source)
    if "[Content_Types].xml" in members or "mimetype" in members:  # a workbook, not an archive
        for name in members:  # its library unpacks without a limit
            deque(replace(source, opener=members[name]).blocks(), 0)
        return [replace(source, sheet=member)]
    return [
        found
        for name in _choose(source.name, sorted(members), member)
        for found in _unpack(
            Source(f"{source.name}/{name}", members[name], source.size, None, source.container),
            depth=depth + 1,
        )
    ]


def _lister(source: Source) -> Callable[[Source], dict[str, Opener]] | None:
    if source.start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zip_members
    return _tar_members if source.start[257:263] in (b"ustar\0", b"ustar ") else None


def _zip_members(source: Source) -> dict[str, Opener]:
    local = source.on_disk()

    @contextmanager
    def open_member(info: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
        if info.flag_bits & 1:
            raise InputError(f"{source.name} needs a password. Unpack it first.")
        with (
            decoding(source.name, ValueError, NotImplementedError),
            local.opener() as stream,
            zipfile.ZipFile(stream).open(info) as member,
        ):
            yield member

    with local.opener() as stream:
        listed = [info for info in zipfile.ZipFile(stream).infolist() if not info.is_dir()]
    return {info.filename: partial(open_member, info) for info in listed}


class _Forward(io.RawIOBase):
    """A source's blocks as a file that is read once from start to end."""

    def __init__(self, source: Source) -> None:
        self.blocks, self.block = source.blocks(1 << 20), io.BytesIO()

    def read(self, size: int = -1) -> bytes:
        if data := self.block.read(size):
            return data
        self.block = io.BytesIO(next(self.blocks, b""))
        return self.block.read(size)


def _tar_members(source: Source) -> dict[str, Opener]:
    @contextmanager
    def open_member(info: tarfile.TarInfo) -> Iterator[IO[bytes]]:
        with tarfile.open(fileobj=_Forward(source), mode="r|", bufsize=1 << 16) as archive:
            yield archive.extractfile(info) or io.BytesIO()

    members: dict[str, Opener] = {}
    stream = _Forward(source)
    with tarfile.open(fileobj=stream, mode="r|", bufsize=1 << 16) as archive:
        for count, info in enumerate(archive):
            if count == limits.ARCHIVE_MEMBERS:
                raise InputError(f"{source.name} holds over {count:,} files. Unpack it first.")
            if info.isfile():
                members[PurePosixPath(info.name).as_posix()] = partial(open_member, info)
        # tarfile takes a missing or damaged header for the end, where a whole archive has zeros.
        rest = archive.fileobj.read(1 << 20)  # type: ignore[union-attr]
        if not rest or any(rest):
            raise EOFError("the archive has no end")
    deque(stream.blocks, 0)  # the checksum of a compressed archive comes last
    return members


def _choose(archive: str, names: Sequence[str], wanted: str | None) -> list[str]:
    """The members that hold the data: the one asked for, the only one, or numbered parts."""
    if wanted:
        chosen = [name for name in names if PurePosixPath(name).match(wanted)]
        if wanted in names or chosen:
            return [wanted] if wanted in names else chosen
        raise InputError(f"{archive} has no file {wanted!r}. It holds {shortlist(names)}.")
    data = [name for name in names if not NOT_DATA.search(name)]
    if not data:
        raise InputError(f"Cannot read {archive}: the archive holds no data files.")
    konect = [name for name in data if PurePosixPath(name).name.startswith("out.")]
    edges = [name for name in data if re.search(r"(edges|links)[^/]*$", name, re.IGNORECASE)]
    for group in (data, konect, edges):
        alike = len({re.sub(r"[0-9]+", "", name) for name in group}) == 1
        if len(group) == 1 or (alike and all(map(NUMBERED_PART.search, group))):
            return group
    raise InputError(
        f"{archive} holds several files: {shortlist(data)}. Name one, as in {archive}/{data[0]}, "
        "or several with a pattern."
    )
