"""Two rivals of the adaptive model. Each gives every user's leaders, as a users × M array."""

import numpy as np

from leadstats.runtime.arrays import Ints
from leadstats.runtime.jit import kernel


def random_following(users: int, leaders: int, rng: np.random.Generator) -> Ints:
    """Each user follows M others, all equally likely. The adaptive model starts from this."""
    # Floyd's sampling without replacement, for all users at once.
    chosen = np.empty((users, leaders), np.int32)
    for m, top in enumerate(range(users - 1 - leaders, users - 1)):
        draw = rng.integers(top + 1, size=users, dtype=np.int32)
        chosen[:, m] = np.where((chosen[:, :m] == draw[:, None]).any(axis=1), top, draw)
    return chosen + (chosen >= np.arange(users)[:, None])


@kernel
def preferential_attachment(users: int, leaders: int, rng: np.random.Generator) -> Ints:
    """Price's model: each newcomer follows M earlier users, in proportion to followers + 1.

    The first M + 1 users follow one another.
    """
    chosen = np.empty((users, leaders), np.int32)
    taken_by = np.full(users, -1)
    for user in range(users):
        m = 0
        while m < leaders:
            if user <= leaders:
                leader = m + (m >= user)
            else:  # an earlier user holds one ticket, and so does the leader of each earlier link
                earlier, slot = divmod(int(rng.random() * user * (leaders + 1)), leaders + 1)
                leader = earlier if slot == leaders else chosen[earlier, slot]
            if taken_by[leader] != user:
                taken_by[leader], chosen[user, m] = user, leader
                m += 1
    return chosen


def follower_counts(leaders: Ints) -> Ints:
    return np.bincount(leaders.ravel(), minlength=len(leaders))
