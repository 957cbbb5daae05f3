"""The discrete power-law fit of Clauset, Shalizi and Newman (2009), on a histogram."""

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from leadstats.errors import InputError
from leadstats.network.histogram import Histogram
from leadstats.runtime import memory
from leadstats.tails.curve import FEWEST_OBSERVATIONS, FEWEST_VALUES, Curve, ks_curve
from leadstats.tails.law import PowerLaw


@dataclass(frozen=True)
class Minimum:
    """The fit at a local minimum of the KS curve."""

    xmin: int
    alpha: float
    alpha_se: float
    ks: float
    n_tail: int


@dataclass(frozen=True, eq=False)
class TailFit:
    """A power law fitted to the values from `xmin`; or, with `alpha` None, the `reason` why not."""

    histogram: Histogram = field(repr=False)
    n: int  # observations of 1 or more
    fixed: bool  # x_min was given, not chosen
    xmin: int | None = None
    alpha: float | None = None
    alpha_se: float | None = None  # at this x_min: it leaves out the doubt about x_min itself
    ks: float | None = None
    n_tail: int = 0
    rivals: tuple[Minimum, ...] = ()
    reliable: bool = False  # the tail has enough observations, and enough distinct values
    reason: str | None = None

    @property
    def tail_share(self) -> float:
        return self.n_tail / self.n if self.n else 0.0

    @property
    def law(self) -> PowerLaw:
        """The fitted distribution of the tail."""
        if self.xmin is None or self.alpha is None:
            raise InputError(f"There is no fit: {self.reason}.")
        return PowerLaw(self.xmin, self.alpha)

    def curve(self, per_octave: int = 256) -> Curve:
        """α and KS against x_min. Where candidates are denser than `per_octave`, the best stay."""
        return ks_curve(self.histogram.values, self.histogram.counts, None, per_octave)

    def to_dict(self) -> dict[str, Any]:
        keys = ("n", "xmin", "alpha", "alpha_se", "ks", "n_tail", "tail_share", "reliable")
        return {
            **{key: getattr(self, key) for key in keys},
            "xmin_fixed": self.fixed,
            "rivals": [asdict(rival) for rival in self.rivals],
            **({"reason": self.reason} if self.reason else {}),
        }

    def to_powerlaw(self) -> Any:
        """A `powerlaw.Fit` of the same values at the same x_min, with its cap on α lifted."""
        import powerlaw

        law, positive = self.law, self.histogram.values > 0
        memory.require(48 * self.n, "Handing every observation to powerlaw")
        return powerlaw.Fit(
            np.repeat(self.histogram.values[positive], self.histogram.counts[positive]),
            discrete=True,
            estimate_discrete=False,
            xmin=law.xmin,
            parameter_ranges={"alpha": [1, None]},
            verbose=0,
        )


def fit_tail(histogram: Histogram, xmin: int | None = None) -> TailFit:
    """Fit by exact maximum likelihood, from `xmin` or else where the KS distance is smallest."""
    values, counts = histogram.values, histogram.counts
    n, fixed = int(counts[values > 0].sum()), xmin is not None
    curve = ks_curve(values, counts, xmin, per_octave=1)
    if not len(curve.xmin):
        n_tail = int(counts[values >= (xmin or 1)].sum())
        return TailFit(histogram, n, fixed, xmin, n_tail=n_tail, reason=_obstacle(histogram, xmin))

    def minimum(index: int) -> Minimum:
        # The curve holds floats, which round values above 2^53.
        start = xmin or int(values[np.searchsorted(values, curve.xmin[index])])
        n_tail = int(counts[values >= start].sum())
        law = PowerLaw(start, float(curve.alpha[index]))
        error = (n_tail * law.information()) ** -0.5
        return Minimum(start, law.alpha, error, float(curve.ks[index]), n_tail)

    best = minimum(curve.best)
    distinct = int(np.count_nonzero(values >= best.xmin))
    return TailFit(
        histogram,
        n,
        fixed,
        **asdict(best),
        rivals=tuple(map(minimum, curve.rivals())),
        reliable=best.n_tail >= FEWEST_OBSERVATIONS and distinct >= FEWEST_VALUES,
    )


def _obstacle(histogram: Histogram, xmin: int | None) -> str:
    tail = histogram.values[histogram.values >= (xmin or 1)]
    if len(tail) > 1:
        return "the values are too close together, for their size, to be told apart"
    if len(tail):
        which = f"from x_min {xmin:,}" if xmin else "above 0"
        return f"every value {which} is {tail[0]:,}, and a fit needs two distinct values"
    if xmin and histogram.values.any():
        return f"no value reaches x_min {xmin:,}; the largest is {histogram.values[-1]:,}"
    return "no value is above 0"
