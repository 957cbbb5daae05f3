"""A leadership network in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from leadstats.errors import InputError
from leadstats.network import convert
from leadstats.network.histogram import Histogram
from leadstats.network.origin import Origin, Side
from leadstats.runtime.arrays import Floats, Ints, to_arrow
from leadstats.runtime.threads import parallel_map, spans

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Dropped:
    """Rows that gave no link of their own."""

    self_follows: int = 0
    repeats: int = 0
    incomplete: int = 0


@dataclass(frozen=True, eq=False)
class Census:
    """A network's users and their counts: all that is known where the links lie elsewhere.

    Users are numbered from 0, and every per-user array follows that numbering.
    """

    ids: pa.Array  # int64, uint64 or large_string
    followers: Ints  # how many users follow each user
    followed: Ints  # how many users each user follows
    origin: Origin
    dropped: Dropped = field(default_factory=Dropped)
    mutual: bool = False
    strength: Floats | None = None  # with weights: the total weight of each user's follows
    names: pa.Table | None = None  # text columns `user` and `name`

    @property
    def users(self) -> int:
        return len(self.ids)

    @cached_property
    def links(self) -> int:
        return int(self.followers.sum(dtype=np.int64))

    def histogram(self, side: Side) -> Histogram:
        """How many users have each number of followers, or of users followed, 0 included."""
        blocks = [getattr(self, side)[users] for users in spans(self.users, 1 << 20)]
        found = parallel_map(partial(np.unique, return_counts=True), blocks)
        values, counts = map(np.concatenate, zip(*found, strict=True))
        return Histogram(values, counts, self.origin)

    def _ids(self, users: Ints | Sequence[int]) -> pa.Array:
        return self.ids.take(to_arrow(np.asarray(users, np.int64)))

    def id_of(self, users: Ints | Sequence[int]) -> list[str]:
        """The ids of the users with these numbers, as text."""
        return [str(one) for one in self._ids(users).to_pylist()]

    def name_of(self, users: Ints | Sequence[int]) -> pa.Array:
        """What to show for the users with these numbers: a name, else the id as text."""
        ids = self._ids(users).cast(pa.large_string())
        if self.names is None:
            return ids
        named = self.names.cast(pa.schema({"user": ids.type, "name": ids.type}))
        found = named["name"].take(pc.index_in(ids, named["user"].combine_chunks()))
        return pc.coalesce(found.combine_chunks(), ids)

    def find(self, user: str | int) -> int:
        """The number of the user with this id or, failing that, this name."""
        text = str(user)
        namesakes = []
        if self.names is not None:
            namesakes = self.names.filter(pc.field("name") == text)["user"].to_pylist()
        if (number := self._number(text)) < 0 and len(namesakes) == 1:
            number = self._number(namesakes[0])
        if number < 0 and len(namesakes) > 1:
            raise InputError(f"Several users are named {text!r}. Give an id: {namesakes[:5]}.")
        if number < 0:
            raise InputError(f"{self.origin.name} has no user {text!r}.")
        return number

    def _number(self, text: str) -> int:
        try:
            wanted = pa.scalar(text).cast(self.ids.type)
        except pa.ArrowInvalid:
            return -1
        return int(self.ids.index(wanted).as_py()) if str(wanted) == text else -1

    def __repr__(self) -> str:
        return f"<Network {self.origin.name}: {self.users:,} users, {self.links:,} links>"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Network(Census):
    """A census with its links, grouped by leader, free of self-follows and repeats.

    The followers of user `u` are `adjacency[starts[u] : starts[u + 1]]`, in rising order.
    """

    starts: Ints  # int64
    adjacency: Ints  # int32
    weights: Floats | None = None  # beside `adjacency`

    @classmethod
    def of(cls, census: Census, starts: Ints, adjacency: Ints, weights: Floats | None) -> "Network":
        known = {item.name: getattr(census, item.name) for item in fields(Census)}
        return cls(**known, starts=starts, adjacency=adjacency, weights=weights)

    def to_scipy(self) -> Any:
        """A sparse array whose entry (i, j) says that `ids[i]` follows `ids[j]`."""
        return convert.to_scipy(self)

    def to_polars(self) -> "pl.DataFrame":
        """The links, as columns `follower`, `leader` and perhaps `weight`."""
        return convert.to_polars(self)

    def to_networkx(self) -> Any:
        """A networkx DiGraph on the ids, with edges from follower to leader."""
        return convert.to_networkx(self)

    def to_graph_tool(self) -> Any:
        """A graph-tool Graph with edges from follower to leader, and the ids in `vp.id`."""
        return convert.to_graph_tool(self)
