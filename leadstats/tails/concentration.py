"""How unequally the links are shared. Users with a count of 0 take part."""

import numpy as np

from leadstats.network.histogram import Histogram
from leadstats.runtime.arrays import Floats


def gini(histogram: Histogram) -> float:
    """The Gini coefficient: 0 where all are equal, and near 1 where one user holds everything."""
    if not histogram.values.any():
        return 0.0
    users, held = _lorenz(histogram)
    return max(0.0, float(1 - 2 * np.trapezoid(held, users)))


def top_share(histogram: Histogram, fraction: float = 0.01) -> float:
    """The share of the total that the top `fraction` of users hold, splitting a user if need be."""
    if not histogram.values.any():
        return fraction
    return float(1 - np.interp(1 - fraction, *_lorenz(histogram)))


def _lorenz(histogram: Histogram) -> tuple[Floats, Floats]:
    """The corners of the Lorenz curve: shares of the users, from the least, and what they hold."""
    counts = histogram.counts.astype(np.float64)
    users = np.append(0.0, counts.cumsum())
    held = np.append(0.0, (counts * histogram.values).cumsum())
    return users / users[-1], held / held[-1]
