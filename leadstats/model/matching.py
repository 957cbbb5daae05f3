"""Setting follower counts of different sizes and densities side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from leadstats.model.measures import Spread
from leadstats.network.histogram import Histogram
from leadstats.runtime.arrays import Ints

LEEWAY = 2  # times the mean distance between realisations: about three of its standard deviations
PARTNERS = 9  # the other realisations that each one is compared with, at most
TAIL = 10  # the upper tail is the most followed one in this many users


@dataclass(frozen=True)
class Closeness:
    """How far a model's realisations are from the data, and from one another."""

    distance: Spread
    own: Spread

    @property
    def fits(self) -> bool | None:
        """None with one realisation, or with so much scatter that any distance would pass."""
        allowed = LEEWAY * self.own.mean
        return self.distance.mean <= allowed if allowed < 1 else None


def mean_of(histogram: Histogram) -> float:
    return float(np.average(histogram.values, weights=histogram.counts.astype(float)))


def draw(histogram: Histogram, users: int, keep: float, rng: np.random.Generator) -> Ints:
    """The counts of up to `users` random users, shuffled, with each link kept at chance `keep`."""
    ends = histogram.counts.cumsum()
    chosen = rng.choice(ends[-1], min(users, ends[-1]), replace=False)
    return rng.binomial(histogram.values[np.searchsorted(ends, chosen, side="right")], keep)


def distance(first: Ints, second: Ints) -> float:
    """The two-sample Kolmogorov-Smirnov statistic."""
    first, second = np.sort(first), np.sort(second)
    points = np.union1d(first, second)
    below = [np.searchsorted(side, points, side="right") / len(side) for side in (first, second)]
    return float(np.abs(below[0] - below[1]).max())


def closeness(data: Sequence[Ints], model: Sequence[Ints], *, tail: bool) -> Closeness:
    """Compare each shuffled realisation with a draw of the data, and with other realisations.

    A realisation that stands in for the data is cut to the data's size, so a small network is
    allowed the scatter that its size brings. A large one is allowed the model's own.
    """

    def apart(first: Ints, second: Ints) -> float:
        return distance(_top(first), _top(second)) if tail else distance(first, second)

    count, size = len(model), len(data[0])
    return Closeness(
        Spread.of(map(apart, data, model)),
        Spread.of(
            apart(model[at][:size], model[(at + step) % count])
            for at in range(count)
            for step in range(1, min(count, PARTNERS + 1))
        ),
    )


def _top(counts: Ints) -> Ints:
    return np.sort(counts)[-max(1, len(counts) // TAIL) :]
