"""Random histograms, drawn at a cost that follows their distinct values and not their users."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from leadstats.errors import InputError
from leadstats.runtime import progress
from leadstats.runtime.arrays import Floats, Ints
from leadstats.runtime.threads import parallel_map, spans
from leadstats.tails.law import PowerLaw

Outcome = TypeVar("Outcome")

BLOCK = 20  # replicates that share a random stream, and so a thread
MOST_VALUES = 20_000_000  # in one sample. Twitter has 15,000.
LARGEST_LOG = 600.0  # with α near 1, draws would overflow a float


def replicate(
    work: Callable[[np.random.Generator], Outcome], times: int, seed: int, task: str
) -> Iterator[Outcome]:
    """Run `work` many times. The outcomes depend on the seed and the task's name alone."""

    def run_block(block: slice) -> list[Outcome]:
        rng = np.random.default_rng([seed, block.start, *task.encode()])
        return [work(rng) for _ in range(block.start, block.stop)]

    with progress.track(task, times) as advance:
        for outcomes in parallel_map(run_block, spans(times, BLOCK)):
            advance(len(outcomes))
            yield from outcomes


@dataclass(frozen=True, eq=False)
class Mixture:
    """Observed values below a power law's x_min, and the law itself from there.

    Values common enough to recur are listed, and drawn all at once by binomial splits. Those
    beyond are drawn one by one.
    """

    size: int
    listed: Floats
    shares: Floats  # of each listed value, and last of all that lie beyond
    alpha: float
    beyond: float  # the first value that is not listed

    @classmethod
    def of(cls, law: PowerLaw, n_tail: int, body: Ints, body_counts: Ints) -> "Mixture":
        size, width = n_tail + int(body_counts.sum()), _common_values(law, n_tail)
        beyond = float(law.xmin + width)
        rare = float(law.at_least(np.array([beyond]))[0])
        if (distinct := width + n_tail * rare) > MOST_VALUES:
            raise InputError(
                f"The p-value would need samples of about {distinct:,.0f} distinct values, and "
                f"the limit is {MOST_VALUES:,}. Raise --xmin, or fit without the test."
            )
        common = law.xmin + np.arange(width, dtype=np.float64)
        tail = np.append(np.exp(law.log_mass(common)), rare)
        shares = np.append(body_counts, n_tail * tail / tail.sum()) / size
        return cls(size, np.append(body, common), shares, law.alpha, beyond)

    def draw(self, rng: np.random.Generator) -> tuple[Floats, Ints]:
        """Rising values, and their counts, some of which are 0."""
        counts = rng.multinomial(self.size, self.shares)
        rare, repeats = np.unique(self._draw_beyond(rng, counts[-1]), return_counts=True)
        return np.concatenate([self.listed, rare]), np.concatenate([counts[:-1], repeats])

    def _draw_beyond(self, rng: np.random.Generator, size: int) -> Floats:
        """Exact draws, by rejection from a Pareto variable rounded down (Devroye 1986)."""
        logs = np.minimum(rng.standard_exponential(size) / (self.alpha - 1), LARGEST_LOG)
        values: Floats = np.floor(self.beyond * np.exp(logs))
        refused = rng.random(size) * self._excess(values) > self._excess(np.array(self.beyond))
        if refused.any():
            values[refused] = self._draw_beyond(rng, int(refused.sum()))
        return values

    def _excess(self, values: Floats) -> Floats:
        """The proposal's probability over the law's, up to a constant. It rises with the value."""
        excess: Floats = -values * np.expm1((1 - self.alpha) * np.log1p(1 / values))
        return excess


def _common_values(law: PowerLaw, n_tail: int) -> int:
    """How many values from x_min are expected in at least every other sample."""
    log_expected = math.log(2 * n_tail) + float(law.log_mass(np.array(law.xmin)))
    return max(0, math.ceil(law.xmin * math.expm1(log_expected / law.alpha)))
