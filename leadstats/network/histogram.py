"""A distribution of whole numbers, as distinct values and how often each occurs."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from leadstats.network.origin import Origin
from leadstats.runtime.arrays import Ints


@dataclass(frozen=True, eq=False)
class Histogram:
    """`values` rise strictly from 0 or more, and every count is positive. Both are int64."""

    values: Ints
    counts: Ints
    origin: Origin = field(default=Origin("values"), repr=False)

    @classmethod
    def of(cls, sample: ArrayLike) -> "Histogram":
        """Count a sample of non-negative integers."""
        values, counts = np.unique(np.asarray(sample), return_counts=True)
        return cls(values.astype(np.int64), counts.astype(np.int64))
