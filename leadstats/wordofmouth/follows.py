"""Links grouped by follower: the study asks, of each rating, whom its author follows."""

from dataclasses import dataclass

import numpy as np

from leadstats.runtime.arrays import Bools, Ints


@dataclass(frozen=True, eq=False)
class Follows:
    """User `u` follows `leader[starts[u] : starts[u + 1]]`. A link's number is its place there."""

    starts: Ints  # int64
    follower: Ints  # int32, rising
    leader: Ints  # int32, rising within each follower

    @classmethod
    def of(cls, follower: Ints, leader: Ints, users: int) -> "Follows":
        """Sort links, and drop repeats and self-follows."""
        keys = np.sort(_keys(follower, leader)[follower != leader])
        keys = keys[np.diff(keys, prepend=-1) > 0]
        starts = np.searchsorted(keys, np.arange(users + 1) << 32)
        return cls(starts, (keys >> 32).astype(np.int32), keys.astype(np.int32))

    @property
    def users(self) -> int:
        return len(self.starts) - 1

    def __len__(self) -> int:
        return len(self.leader)

    def followers(self) -> Ints:
        return np.bincount(self.leader, minlength=self.users)

    def reverse(self, links: Ints) -> tuple[Bools, Ints]:
        """Whether each of these links is returned and, where it is, by which link."""
        keys = _keys(self.follower, self.leader)
        wanted = _keys(self.leader[links], self.follower[links])
        found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        return keys[found] == wanted, found


def _keys(follower: Ints, leader: Ints) -> Ints:
    return follower.astype(np.int64) << 32 | leader
