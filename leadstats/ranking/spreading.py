"""How far an item spreads from leaders to followers: the independent cascade.

Each user who takes an item up has one chance to pass it to each follower. Which links pass it is
drawn from the run's key and the leader's number alone, so within a run every set of starting
users meets the same luck, and the differences between sets are measured with little noise.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from leadstats.network.network import Census, Network
from leadstats.runtime import progress
from leadstats.runtime.arrays import Floats, Ints
from leadstats.runtime.jit import kernel, prefetch
from leadstats.runtime.threads import parallel_map, spans

PIECE = 1 << 19  # users times runs in one piece of work
AHEAD = 8  # places in the queue

# The constants of the SplitMix64 generator.
_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)


def mean_weight(census: Census) -> float:
    """A link's mean weight: 1 without weights, or where all are 0."""
    return 1.0 if census.strength is None else float(census.strength.sum()) / census.links or 1.0


def threshold(network: Network, audience: Floats) -> float:
    """The probability at which each user reached passes the item to one more, on average.

    This is the mean-field estimate. `audience` is each user's followers, or their total weight.
    It is infinite where nobody both follows and is followed.
    """
    followed = network.followed if network.strength is None else network.strength
    two_steps = float(np.einsum("i,i", audience, followed, dtype=np.float64))
    return float(audience.sum()) ** 2 / network.links / two_steps if two_steps else np.inf


def reach(
    network: Network, groups: Sequence[Ints], probability: float, keys: NDArray[np.uint64]
) -> Ints:
    """The users reached beyond each group, in a row a group and a column for each run's key.

    The groups are of one size. A link of w times the mean weight has w chances.
    """
    weights = np.empty(0) if network.weights is None else network.weights
    spacing = mean_weight(network) / -np.log1p(-probability)
    first = np.array(groups, np.int64)

    def run(piece: slice) -> Ints:
        reached = np.empty((len(first), len(keys[piece])), np.int64)
        seen, queue = np.zeros(network.users, np.bool_), np.empty(network.users, np.int32)
        links = network.starts, network.adjacency, weights
        _cascades(*links, first, spacing, keys[piece], seen, queue, reached)
        return reached

    pieces = spans(len(keys), max(1, PIECE // network.users))
    done = []
    with progress.track(f"Spreading with probability {probability:.2g}", len(pieces)) as advance:
        for reached in parallel_map(run, pieces):
            done.append(reached)
            advance(1)
    return np.hstack(done)


@kernel
def _mix(state: np.uint64) -> np.uint64:
    state = (state ^ (state >> np.uint64(30))) * _FIRST
    state = (state ^ (state >> np.uint64(27))) * _SECOND
    return state ^ (state >> np.uint64(31))


@kernel
def _cascades(
    starts: Ints,
    adjacency: Ints,
    weights: Floats,
    groups: Ints,
    spacing: float,
    keys: NDArray[np.uint64],
    seen: NDArray[np.bool_],
    queue: Ints,
    reached: Ints,
) -> None:
    """Passes fall along a leader's links as a Poisson process, so failures cost nothing to draw."""
    for run in range(len(keys)):
        for group in range(len(groups)):
            end = 0
            for user in groups[group]:
                seen[user], queue[end] = True, user
                end += 1
            at = 0
            while at < end:
                if at + AHEAD < end:
                    prefetch(starts, queue[at + AHEAD])
                leader = queue[at]
                at += 1
                state = _mix(keys[run] + np.uint64(leader) * _STEP)
                link, stop = starts[leader], starts[leader + 1]
                while link < stop:
                    state += _STEP
                    gap = -spacing * np.log(((_mix(state) >> np.uint64(11)) + 0.5) / 2.0**53)
                    if len(weights):
                        while link < stop and gap >= weights[link]:
                            gap -= weights[link]
                            link += 1
                    else:
                        link += int(gap)
                    if link < stop and not seen[adjacency[link]]:
                        seen[adjacency[link]], queue[end] = True, adjacency[link]
                        end += 1
                    link += 1
            reached[group, run] = end - groups.shape[1]
            for at in range(end):
                seen[queue[at]] = False
