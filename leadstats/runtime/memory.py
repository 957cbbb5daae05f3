"""How much memory is left, so that a job too large is refused rather than killed."""

from collections.abc import Iterator
from pathlib import Path

import psutil

from leadstats.errors import InputError

CGROUPS = Path("/sys/fs/cgroup")
MEMBERSHIP = Path("/proc/self/cgroup")


def available() -> int:
    """Bytes that this process can still take, within the machine and any container or job."""
    return min([psutil.virtual_memory().available, *_cgroup_room()])


def require(need: float, job: str, remedy: str = "", *, held: int = 0) -> None:
    """Refuse `job` at once if it needs more bytes than are left, and those it has `held` so far."""
    if need > (room := available() + held):
        raise InputError(
            f"{job} needs about {gigabytes(need)} of memory, and {gigabytes(room)} is free. "
            f"{remedy}".strip()
        )


def gigabytes(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


def _cgroup_room() -> Iterator[int]:
    """The room under each limit of this process's control groups and their parents."""
    if not MEMBERSHIP.exists():
        return
    for line in MEMBERSHIP.read_text().splitlines():
        _, controllers, group = line.split(":", 2)
        if not controllers:
            root, limit_file, held = CGROUPS, "memory.max", "anon"
        elif "memory" in controllers.split(","):
            root, limit_file, held = CGROUPS / "memory", "memory.limit_in_bytes", "total_rss"
        else:
            continue
        own = Path(group.lstrip("/"))
        for folder in (root / level for level in (own, *own.parents)):
            if (folder / limit_file).exists():
                limit = (folder / limit_file).read_text().strip()
                if limit != "max":
                    # The page cache is left out of what is held: it gives way when asked.
                    usage = (folder / "memory.stat").read_text().split()
                    yield int(limit) - int(usage[usage.index(held) + 1])
