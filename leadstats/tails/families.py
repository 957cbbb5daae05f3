"""The distributions that compete with the power law. A new one is a class and a row of FAMILIES.

Each is a weight on the integers from x_min, normalised by its sum over them, with the form

    ln weight(x) = base(x) - rate * statistic(x)

where `base` and `statistic` may depend on a positive shape. As the shape goes to 0 each becomes
exactly the discrete power law. Below, L is ln(x / x_min).
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from leadstats.runtime.arrays import Floats


@dataclass(frozen=True)
class Family(ABC):
    xmin: int
    reach: float  # L of the largest observation. Shapes are scaled to bend the tail there at 1.

    nested = False  # the power law is an ordinary member, and not only a limit
    largest_shape = 1e7

    @abstractmethod
    def terms(self, logs: Floats, shape: float) -> tuple[Floats, Floats]:
        """`base` and `statistic` at these values of L."""

    @abstractmethod
    def parameters(self, rate: float, shape: float) -> dict[str, float]:
        """The distribution's usual parameters."""


class Lognormal(Family):
    """exp(-(ln x - mu)² / (2 sigma²)) / x"""

    def terms(self, logs: Floats, shape: float) -> tuple[Floats, Floats]:
        return -shape * (logs / self.reach) ** 2, logs

    def parameters(self, rate: float, shape: float) -> dict[str, float]:
        variance = self.reach**2 / (2 * shape)
        return {"mu": math.log(self.xmin) + (1 - rate) * variance, "sigma": math.sqrt(variance)}


class StretchedExponential(Family):
    """x^(beta - 1) exp(-lambda x^beta)"""

    largest_shape = 100.0

    def terms(self, logs: Floats, shape: float) -> tuple[Floats, Floats]:
        beta = shape / self.reach
        return (beta - 1) * logs, np.expm1(np.minimum(beta * logs, 300)) / beta

    def parameters(self, rate: float, shape: float) -> dict[str, float]:
        beta = shape / self.reach
        return {"beta": beta, "lambda": rate / beta * float(self.xmin) ** -beta}


class Cutoff(Family):
    """x^-alpha exp(-lambda x)"""

    nested = True

    def terms(self, logs: Floats, shape: float) -> tuple[Floats, Floats]:
        return -shape * np.expm1(logs) / math.expm1(self.reach), logs

    def parameters(self, rate: float, shape: float) -> dict[str, float]:
        return {"alpha": rate, "lambda": shape / (self.xmin * math.expm1(self.reach))}


FAMILIES: dict[str, type[Family]] = {
    "lognormal": Lognormal,
    "stretched_exponential": StretchedExponential,
    "cutoff": Cutoff,
}
