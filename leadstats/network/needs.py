"""The memory that holding and ranking a network takes on one machine."""

from leadstats.network.links import Links
from leadstats.runtime import memory

BYTES_PER_LINK = 4
BYTES_PER_WEIGHT = 8
BYTES_PER_USER = 125  # its id, its counts, and the solver's vectors for two rankings
TALLY_BYTES_PER_USER = 40  # held by the first pass, and given back before the peak
TOO_LARGE = "Use a larger machine, or spread it over a cluster with --engine dask --scheduler."


def link_bytes(links: Links, rows: int) -> int:
    """What the adjacency of so many of these rows takes."""
    return rows * (1 + links.mutual) * (BYTES_PER_LINK + BYTES_PER_WEIGHT * links.weighted)


def check(links: Links, rows: int, users: int) -> None:
    """Refuse a network that is already known to be too large."""
    size = f"{rows:,} rows" + (f" and {users:,} users or more" if users else "")
    memory.require(
        link_bytes(links, rows) + BYTES_PER_USER * users,
        f"{links.origin.name}, with {size},",
        TOO_LARGE,
        held=TALLY_BYTES_PER_USER * users,
    )
