"""The fit at every candidate x_min: which values are candidates, and which of them stand out."""

from dataclasses import dataclass

import numpy as np

from leadstats.runtime.arrays import Floats, Ints
from leadstats.tails.scan import scan

# What a candidate must leave in the tail. With less, a pile of users at a platform's cap would
# win with a distance of 0.
FEWEST_OBSERVATIONS = 50
FEWEST_VALUES = 5

RIVAL_SLACK = 2.0  # a rival's distance is within this factor of the smallest
MOST_RIVALS = 3


@dataclass(frozen=True, eq=False)
class Curve:
    """Parallel arrays, by rising x_min. Empty where the tail has under two distinct values."""

    xmin: Floats
    alpha: Floats
    ks: Floats

    @property
    def best(self) -> int:
        return int(self.ks.argmin())

    def rivals(self) -> list[int]:
        """The other minima that come close to the best, closest first.

        A minimum is the lowest point of its octave of x_min (1, 2-3, 4-7, ...) and of the octave
        on either side.
        """
        octaves = octave(self.xmin)
        minima = []
        for one in np.unique(octaves):
            near = np.flatnonzero(abs(octaves - one) <= 1)
            lowest = int(near[self.ks[near].argmin()])
            if octaves[lowest] == one and self.ks[lowest] <= RIVAL_SLACK * self.ks[self.best]:
                minima.append(lowest)
        return sorted(minima, key=lambda index: self.ks[index])[1 : 1 + MOST_RIVALS]


def octave(values: Floats) -> Floats:
    """0 for 1, 1 for 2 and 3, 2 for 4 to 7, and so on."""
    return np.floor(np.log2(values))


def ks_curve(values: Ints | Floats, counts: Ints, xmin: int | None, per_octave: int) -> Curve:
    """Fit at each candidate, or at `xmin` alone. Values rise, and may have a count of 0.

    Each octave of x_min is cut into `per_octave` bands, and the curve has the best fit of each
    band; with 0, the best fit of all. Losers are known early, so fewer bands take less time. A
    sample too small to have candidates is fitted whole.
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

    bands = np.floor(per_octave * np.log2(points[:candidates]))
    fits = np.empty((3, candidates))
    return Curve(*fits[:, : scan(points, at_least, bands, *fits)])
