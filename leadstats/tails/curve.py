"""The fit at every candidate x_min: which values are candidates, and which of them stand out."""

import math
from dataclasses import dataclass

import numpy as np

from leadstats.runtime.arrays import Floats, Ints
from leadstats.tails.scan import scan

# What a candidate must leave in the tail. With less, a pile of users at a platform's cap would
# win with a distance of 0.
FEWEST_OBSERVATIONS = 50
FEWEST_VALUES = 5

RIVAL_SLACK = 2.0  # a rival's distance is within this factor of the smallest
RIVAL_REACH = 3.0  # and is the smallest within this factor of its own x_min
MOST_RIVALS = 3


@dataclass(frozen=True, eq=False)
class Curve:
    """Parallel arrays, by rising x_min. Empty where the tail has under two distinct values."""

    xmin: Floats
    alpha: Floats
    ks: Floats
    n_tail: Floats

    @property
    def best(self) -> int:
        return int(self.ks.argmin())

    def rivals(self) -> list[int]:
        """The other minima that come close to the best, closest first."""
        close = np.flatnonzero(self.ks <= RIVAL_SLACK * self.ks[self.best])
        close = close[np.argsort(self.ks[close], kind="stable")]
        minima: list[int] = []
        while len(close) and len(minima) <= MOST_RIVALS:
            lowest, xmin = int(close[0]), self.xmin[close[0]]
            near = (self.xmin >= xmin / RIVAL_REACH) & (self.xmin <= xmin * RIVAL_REACH)
            near[max(lowest - 1, 0) : lowest + 2] = True
            if self.ks[lowest] <= self.ks[near].min():
                minima.append(lowest)
            close = close[~near[close]]
        return minima[1:]


def ks_curve(
    values: Ints | Floats, counts: Ints, xmin: int | None = None, slack: float = math.inf
) -> Curve:
    """Fit at each candidate, or at `xmin` alone. Values rise, and may have a count of 0.

    A sample too small to have candidates is fitted whole. Only distances within `slack` times
    the smallest are exact, and a low slack saves most of the work.
    """
    kept = (counts > 0) & (values >= (xmin or 1))
    points = values[kept].astype(np.float64)
    at_least = np.zeros(len(points) + 1)
    at_least[:-1] = counts[kept][::-1].cumsum()[::-1]
    if len(points) and points[-1] > 2**53:  # neighbours may have become one float
        points, firsts = np.unique(points, return_index=True)
        at_least = np.append(at_least[firsts], 0.0)

    if len(points) < 2:
        candidates = 0
    elif xmin is None:
        large_enough = int(np.count_nonzero(at_least >= FEWEST_OBSERVATIONS))
        candidates = max(1, min(large_enough, len(points) - FEWEST_VALUES + 1))
    else:
        candidates = 1
        if points[0] > xmin:
            points, at_least = np.append(float(xmin), points), np.append(at_least[0], at_least)

    alphas, distances = np.empty(candidates), np.empty(candidates)
    scan(points, at_least, slack, alphas, distances)
    return Curve(points[:candidates], alphas, distances, at_least[:candidates])
