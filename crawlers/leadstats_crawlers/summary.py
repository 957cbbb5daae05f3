"""What a crawl has gathered so far."""

import shlex
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from leadstats.readers.crawl import LINKS, read_users
from leadstats.report.document import Column, Report, Table
from leadstats.report.result import Result
from leadstats.report.text import counted

_USERS = {
    "visited": "Users visited",
    "frontier": "Users met, not visited",
    "unreachable": "Users unreachable",
    "opted_out": "Left out: opted out",
    "gone": "Left out: deleted or suspended",
    "links": "Links",
}
_LISTS = {
    "complete": "Lists complete",
    "cut": "Lists cut short",
    "looped": "Lists that went in a loop",
    "hidden": "Lists hidden",
}


@dataclass(frozen=True, repr=False, eq=False)
class Crawl(Result):
    folder: Path
    service: str
    limit: str | None  # what stopped it: users, depth or time
    visited: int
    frontier: int
    unreachable: int
    opted_out: int
    gone: int
    links: int
    lists: Mapping[str, int]  # how many of the visited users' lists are in each state
    problems: Mapping[str, int]  # how many users each cause kept from being read in full

    def to_dict(self) -> dict[str, Any]:
        return {**asdict(self), "folder": str(self.folder)}

    def report(self) -> Report:
        rows = [(label, getattr(self, field)) for field, label in _USERS.items()]
        rows += [(label, self.lists.get(state, 0)) for state, label in _LISTS.items()]
        columns = [Column("what", "What"), Column("count", "Count", ",")]
        ending = "No user is left to visit."
        if self.limit:
            more = "" if self.limit == "time" else f" with a higher --max-{self.limit}"
            ending = f"It stopped at the limit on {self.limit}. To go on, run it again{more}."
        return Report(
            title=f"Crawl of {self.service}",
            tables=[Table("crawl", str(self.folder), columns, [row for row in rows if row[1]])],
            findings=[ending, f"Next: leadstats fit {shlex.quote(str(self.folder))}"],
            warnings=[
                f"{counted(users, 'user')} could not be read in full: {problem}. "
                "Another run tries again."
                for problem, users in self.problems.items()
            ],
        )


def summarise(folder: Path, limit: str | None) -> Crawl:
    stamp, users = read_users(folder / LINKS)
    statuses = Counter(users["status"].to_pylist())
    visited = users.filter(users["status"].to_numpy() == "read")
    return Crawl(
        folder=folder,
        service=stamp.service,
        limit=limit,
        visited=len(visited),
        frontier=statuses["frontier"],
        unreachable=statuses["unreachable"],
        opted_out=stamp.opted_out,
        gone=stamp.gone,
        links=pq.read_metadata(folder / LINKS).num_rows,
        lists=dict(
            Counter(visited["followers_list"].to_pylist() + visited["followed_list"].to_pylist())
        ),
        problems=dict(Counter(users["problem"].drop_null().to_pylist())),
    )
