"""Downloads through libcurl, which go on from where an earlier one broke off."""

import hashlib
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from email.utils import formatdate
from pathlib import Path

import pycurl
from rich.filesize import decimal

from leadstats.errors import LeadstatsError
from leadstats.runtime.progress import track

TRIES = 3  # in a row that bring nothing new, for each URL
PAUSE = 1.0  # seconds between them
SILENCE = 30  # seconds that a server may send nothing


class DownloadError(LeadstatsError):
    """A file could not be had, or is not the one that the catalogue describes."""


def download(urls: Sequence[str], target: Path, checksum: str | None) -> None:
    """Get `target` from the first of `urls` that gives it. It appears only once whole."""
    parts = {url: target.with_name(f"{target.name}.{at}.part") for at, url in enumerate(urls)}
    failures = []
    for url, part in parts.items():
        try:
            _complete(url, part)
            _verify(part, checksum)
        except DownloadError as error:
            failures.append(f"{url}: {error}")
            continue
        part.replace(target)
        for other in parts.values():
            other.unlink(missing_ok=True)
        return
    raise DownloadError("\n".join(failures))


def mismatch(path: Path, checksum: str) -> str | None:
    """How the file fails to have this checksum, if it does."""
    algorithm, expected = checksum.lower().split(":")
    with path.open("rb") as file:
        found = hashlib.file_digest(file, algorithm).hexdigest()
    return None if found == expected else f"its {algorithm} checksum is {found}, not {expected}"


def _verify(part: Path, checksum: str | None) -> None:
    if checksum and (problem := mismatch(part, checksum)):
        part.unlink()
        raise DownloadError(f"{problem}, so the file was deleted.")


def _complete(url: str, part: Path) -> None:
    """Go on until the file is whole, for as long as tries get further than any before."""
    furthest, fruitless = _size(part), 0
    while True:
        with closing(pycurl.Curl()) as curl:
            try:
                return _transfer(curl, url, part)
            except pycurl.error as error:
                code, cause = error.args
                status = curl.getinfo(pycurl.RESPONSE_CODE)
        cannot_resume = code in (pycurl.E_RANGE_ERROR, pycurl.E_BAD_DOWNLOAD_RESUME)
        if cannot_resume or status in (412, 416) or not _size(part):  # 412: the file has changed
            part.unlink()
        elif _size(part) > furthest:
            furthest, fruitless = _size(part), 0
            continue
        fruitless += 1
        if fruitless == TRIES or status in (401, 403, 404, 410):
            kept = f" The next try goes on from {decimal(_size(part))}." if _size(part) else ""
            raise DownloadError(f"{cause.rstrip('.')}.{kept}")
        time.sleep(PAUSE)


def _transfer(curl: pycurl.Curl, url: str, part: Path) -> None:
    """Append to `part` what it still lacks."""
    start = _size(part)
    if start:
        since = formatdate(part.stat().st_mtime, usegmt=True)
        curl.setopt(pycurl.HTTPHEADER, [f"If-Unmodified-Since: {since}"])
    with part.open("ab") as file, ExitStack() as shown:
        advance: Callable[[float], None] | None = None
        counted = start

        def report(remaining: int, *_: int) -> None:
            nonlocal advance, counted
            if advance is None and file.tell() > start:  # past any redirects
                _announce(url, start, remaining)
                advance = shown.enter_context(track("Downloading", remaining or None))
            if advance is not None:
                advance(file.tell() - counted)
                counted = file.tell()

        options = {
            pycurl.URL: url,
            pycurl.USERAGENT: "leadstats",
            pycurl.FOLLOWLOCATION: True,
            pycurl.FAILONERROR: True,
            pycurl.RESUME_FROM_LARGE: start,
            pycurl.CONNECTTIMEOUT: SILENCE,
            pycurl.LOW_SPEED_LIMIT: 1,
            pycurl.LOW_SPEED_TIME: SILENCE,
            pycurl.BUFFERSIZE: 1 << 20,
            pycurl.WRITEDATA: file,
            pycurl.NOPROGRESS: False,
            pycurl.XFERINFOFUNCTION: report,
        }
        for option, value in options.items():
            curl.setopt(option, value)
        curl.perform()


def _announce(url: str, start: int, remaining: int) -> None:
    size = decimal(remaining) if remaining else "a file of unknown size"
    verb = "Resuming with the last" if start else "Downloading"
    print(f"{verb} {size} from {url}", file=sys.stderr)


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
