"""Influence link by link (section 6.1): the mean raise of the ratings that it alone recommended."""

from dataclasses import dataclass, replace

import numpy as np

from leadstats.network.ratings import Singles
from leadstats.runtime.arrays import Bools, Floats, Ints
from leadstats.wordofmouth.follows import Follows

FEWEST_ITEMS = 5
THRESHOLD = 0.1
DEALS = 19  # by chance alone, the real count lies outside the range of this many one time in ten
_POOL = 100_000  # raises that are dealt from, at most


@dataclass(frozen=True, eq=False)
class Edges:
    """The links that have a raise: a value for each."""

    follower: Ints
    leader: Ints
    items: Ints
    influence: Floats  # the paper's f
    mutual: Bools
    back: Ints  # the place here of the link the other way, or -1

    @property
    def reliable(self) -> Bools:
        return self.items >= FEWEST_ITEMS

    @property
    def influential(self) -> Bools:
        """The paper's influence edges."""
        return self.reliable & (self.influence > THRESHOLD)

    def one_way(self) -> Bools:
        """Influence links between mutual followers that have none the other way."""
        influential = self.influential
        returned: Bools = np.append(influential, False)[self.back]
        return influential & self.mutual & ~returned


@dataclass(frozen=True)
class Asymmetry:
    """Of mutual pairs with a reliable influence each way."""

    pairs: int  # both influences are positive
    other_pairs: int  # one or both are not, so that they have no ratio
    twice: float | None  # the share of `pairs` with a ratio of 2 or more


@dataclass(frozen=True, eq=False)
class Chance:
    """The influence links that there would be if no link had any influence."""

    mean: float  # their number
    range: tuple[int, int]
    one_way: Ints  # for each of the `Edges`, the deals in which it was an influence link one way


def edges(follows: Follows, link: Ints, raises: Singles) -> Edges:
    """`link` says by which link each of the raised ratings was recommended."""
    items = np.bincount(link, minlength=len(follows))
    links = np.flatnonzero(items)
    influence = np.bincount(link, raises, len(follows))[links] / items[links]
    mutual, reverse = follows.reverse(links)
    place = np.where(items > 0, np.cumsum(items > 0) - 1, -1)
    back = np.where(mutual, place[reverse], -1)
    return Edges(
        follows.follower[links], follows.leader[links], items[links], influence, mutual, back
    )


def asymmetry(edges: Edges) -> Asymmetry:
    reliable = edges.reliable
    first = reliable & (edges.back > np.arange(len(reliable))) & reliable[edges.back]
    low, high = np.sort([edges.influence[first], edges.influence[edges.back[first]]], axis=0)
    ratios = high[low > 0] / low[low > 0]
    twice = float(np.mean(ratios >= 2)) if len(ratios) else None
    return Asymmetry(len(ratios), len(low) - len(ratios), twice)


def chance(edges: Edges, raises: Singles, real: float, rng: np.random.Generator) -> Chance:
    """Take the `real` raise out of every rating, and deal the ratings to the links at random."""
    reliable, one_way = edges.reliable, np.zeros(len(edges.items), np.int8)
    if not len(items := edges.items[reliable]):
        return Chance(0, (0, 0), one_way)
    pool = (raises if len(raises) <= _POOL else rng.choice(raises, _POOL)).astype(np.float64)
    pool += raises.mean(dtype=np.float64) - pool.mean() - real
    starts, counts = np.cumsum(items) - items, []
    dealt = replace(edges, influence=np.zeros(len(reliable)))
    for _ in range(DEALS):
        drawn = pool[rng.integers(len(pool), size=items.sum(), dtype=np.int32)]
        dealt.influence[reliable] = np.add.reduceat(drawn, starts) / items
        counts.append(int(dealt.influential.sum()))
        one_way += dealt.one_way()
    return Chance(float(np.mean(counts)), (min(counts), max(counts)), one_way)
