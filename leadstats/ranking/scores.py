"""Every user's score under one ranking, and how certain it is."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from leadstats.runtime.arrays import Floats


@dataclass(frozen=True, eq=False)
class Scores:
    values: Floats  # by user number
    y: Floats  # the solution of the ranking's system, of which `values` is a rescaling
    bound: float  # on each score's relative error; if not `relative`, on the errors' total
    sweeps: int
    relative: bool = True

    @classmethod
    def exact(cls, counts: ArrayLike) -> "Scores":
        """Counts, such as followers, as scores without error."""
        return cls(np.asarray(counts), np.asarray(counts), 0.0, 0)
