"""What a reader needs to repeat a result: the versions, and the input's fingerprint."""

import hashlib
import platform
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

WHOLE = 1 << 28  # bytes: inputs up to this size are hashed in full, and larger ones sampled
BLOCK = 1 << 16
SAMPLES = 1024  # blocks, shared among the files
LISTED = 12  # more files than this get one fingerprint between them
_PACKAGES = "leadstats numpy numba pyarrow polars scipy graph_tool dask cupy matplotlib"


@dataclass(frozen=True)
class Fingerprint:
    name: str
    size: int
    method: str
    digest: str


def versions() -> dict[str, str]:
    """leadstats, Python, and the libraries that this process has used."""
    used = {name: sys.modules[name] for name in _PACKAGES.split() if sys.modules.get(name)}
    found = {name.replace("_", "-"): one.__version__.split()[0] for name, one in used.items()}
    return found | {"Python": platform.python_version()}


def fingerprints(paths: Sequence[Path]) -> list[Fingerprint]:
    """One for each file, or one for a heap of them. Large inputs cost no more than small ones."""
    files = [path for path in dict.fromkeys(paths) if path.is_file()]
    if len(files) <= LISTED:
        return [_fingerprint(file.name, [file]) for file in files]
    return [_fingerprint(f"{files[0].name} and {len(files) - 1:,} more files, joined", files)]


def _fingerprint(name: str, files: Sequence[Path]) -> Fingerprint:
    sizes = [file.stat().st_size for file in files]
    whole = sum(sizes) <= WHOLE
    steps = max(1, SAMPLES // len(files) - 1)
    digest = hashlib.sha256()
    for file, size in zip(files, sizes, strict=True):
        # The last block is always among the samples: in Parquet it describes every row group.
        spread = (max(0, size - BLOCK) * step // steps for step in range(steps + 1))
        with file.open("rb") as stream:
            for offset in range(0, size, BLOCK) if whole else spread:
                stream.seek(offset)
                digest.update(stream.read(BLOCK))
    sampled = f"SHA-256 of {len(files) * (steps + 1):,} evenly spaced blocks of {BLOCK >> 10} KiB"
    return Fingerprint(name, sum(sizes), "SHA-256" if whole else sampled, digest.hexdigest())
