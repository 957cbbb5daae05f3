"""What every study says about the network that it read."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from leadstats.network.network import Census
from leadstats.network.origin import Reading
from leadstats.report.text import counted, listed
from leadstats.runtime.arrays import Ints

_BASES = {
    "options": "as the options say",
    "names": "going by the columns' names",
    "format": "as the graph's edges point",
    "catalogue": "as set for this data set",
    "assumed": "assuming that the first column (or the source) follows the other",
}

# Anyone can gain a million followers, but following takes effort, and most services cap it. So a
# network looks reversed where its keenest followers follow far more than its best-known leaders
# have followers. The more they follow, the smaller the gap that is telling.
HUBS = 10  # the users compared on each side, so that one robot decides nothing
TELLING = ((100_000, 2.0), (1_000, 8.0))  # the least that each follows, and times the other side
# A sample of a few users' lists has that shape too, but there hardly anybody follows anyone.
FOLLOWING = 0.2  # the least share of users who do


def heading(census: Census) -> str:
    return f"{census.origin.name}: {census.users:,} users, {counted(census.links, 'link')}"


def how_read(reading: Reading | None, mutual: bool) -> list[str]:
    """The note on how a row became a link, if there were rows."""
    if mutual:
        return ["Links are mutual: each row was read as two users who follow each other."]
    if reading is None:
        return []
    return [
        f'The first row was read as "{_sentence(reading)}", {_BASES[reading.basis]}. '
        f"To reverse that: {reading.reverse}"
    ]


def describe(census: Census) -> tuple[list[str], list[str]]:
    """Notes on how the input became this network, and warnings that it may be the wrong one."""
    notes = how_read(census.origin.reading, census.mutual)
    if census.strength is not None:
        notes.append(
            "Links are weighted: the rankings use the weights, while followers and followed "
            "still count users."
        )
    if census.names is not None and not _names_anybody(census):
        notes.append("None of the ids in --names is a user of this network, so ids are shown.")
    notes += _dropped(census)
    return [*notes, *census.origin.notes], _reversed(census)


def to_dict(census: Census) -> dict[str, Any]:
    """The same for JSON."""
    reading = census.origin.reading
    notes, warnings = describe(census)
    return {
        "name": census.origin.name,
        "users": census.users,
        "links": census.links,
        "dropped": asdict(census.dropped),
        "reading": reading and {"first_row": _sentence(reading), **asdict(reading)},
        "mutual": census.mutual,
        "weighted": census.strength is not None,
        "notes": notes,
        "warnings": warnings,
    }


def _sentence(reading: Reading) -> str:
    return f"{reading.follower} follows {reading.leader}"


def _names_anybody(census: Census) -> bool:
    assert census.names is not None
    named = census.names["user"].combine_chunks().cast(pa.large_string())
    return any(
        pc.is_in(census.ids[some].cast(named.type), named).true_count
        for some in (slice(10_000), slice(10_000, None))  # the first few usually settle it
    )


def _dropped(census: Census) -> list[str]:
    dropped, weighted = census.dropped, census.strength is not None
    kinds = [
        (dropped.self_follows, "self-follow"),
        (0 if weighted else dropped.repeats, "repeated link"),
        (dropped.incomplete, "incomplete row"),
    ]
    gone = [counted(count, noun) for count, noun in kinds if count]
    notes = [f"Dropped {listed(gone)}."] if gone else []
    if weighted and dropped.repeats:
        notes.append(f"Added up the weights of {counted(dropped.repeats, 'repeated link')}.")
    return notes


def _reversed(census: Census) -> list[str]:
    reading = census.origin.reading
    if not reading or reading.basis not in ("assumed", "format") or census.mutual:
        return []
    followed = _largest(census.followed, TELLING[-1][0])
    if len(followed) < HUBS or np.count_nonzero(census.followed) < FOLLOWING * census.users:
        return []
    followers = _largest(census.followers, 0)
    keenest, best_known = np.median(followed), np.median(followers)
    if not any(keenest >= max(least, times * best_known) for least, times in TELLING):
        return []
    return [
        f'The direction looks reversed. The first row was read as "{_sentence(reading)}", since '
        f"nothing says which end is the leader. Read that way, {HUBS} users each follow "
        f"{followed[0]:,} to {followed[-1]:,} others, while the {HUBS} most followed have only "
        f"{followers[0]:,} to {followers[-1]:,} followers. In most networks the largest counts "
        f"are of followers. If the leader comes first, run again with {reading.reverse}. "
        "If the follower does, --direction follower-leader says so."
    ]


def _largest(counts: Ints, least: int) -> Ints:
    """The largest counts that reach `least`, rising."""
    counts = counts[counts >= least]
    return np.sort(np.partition(counts, -HUBS)[-HUBS:] if len(counts) > HUBS else counts)
