"""A histogram as points for logarithmic axes. Zeros are left out, also from the total."""

import math

import numpy as np

from leadstats.network.histogram import Histogram
from leadstats.runtime.arrays import Floats


def log_binned(histogram: Histogram, ratio: float = 2.0) -> tuple[Floats, Floats]:
    """The centre of each occupied bin, and the mean probability of the integers in it.

    Bins start at the powers of `ratio`, rounded up: 1, 2-3, 4-7 and so on by default. A centre is
    the geometric mean of the bin's first and last integer.
    """
    values, shares = _shares(histogram)
    if not len(values):
        return values, shares
    edges = np.unique(np.ceil(ratio ** np.arange(math.log(values[-1], ratio) + 2)))
    bins = np.searchsorted(edges, values, side="right") - 1
    density = np.bincount(bins, shares, len(edges) - 1) / np.diff(edges)
    centres = np.sqrt(edges[:-1] * (edges[1:] - 1))
    return centres[density > 0], density[density > 0]


def ccdf(histogram: Histogram) -> tuple[Floats, Floats]:
    """Each distinct value, and the share of observations that are at least as large."""
    values, shares = _shares(histogram)
    return values, shares[::-1].cumsum()[::-1]


def _shares(histogram: Histogram) -> tuple[Floats, Floats]:
    positive = histogram.values > 0
    counts = histogram.counts[positive]
    return histogram.values[positive].astype(np.float64), counts / counts.sum()
