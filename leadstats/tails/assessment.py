"""Every test of one fit, and the verdict that they add up to."""

import math
from dataclasses import asdict, dataclass
from typing import Any, Literal

from leadstats.report.text import counted
from leadstats.tails.alternatives import SIGNIFICANT, Alternative, alternatives
from leadstats.tails.bootstrap import Goodness, Intervals, goodness_of_fit, intervals
from leadstats.tails.extremes import TailIndex, tail_indices
from leadstats.tails.fit import TailFit

Outcome = Literal["none", "rejected", "borderline", "inconclusive", "outdone", "plausible"]

LEAST_SPAN = 10  # the largest value over x_min: on a shorter stretch, any curve looks straight
SMALL_DEPARTURE = 0.02  # a KS distance up to which a rejected law is still a close description


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    sentence: str


@dataclass(frozen=True, eq=False)
class Assessment:
    """What was not asked for, or could not be had, is None or empty."""

    verdict: Verdict
    goodness: Goodness | None = None
    intervals: Intervals | None = None
    alternatives: tuple[Alternative, ...] = ()
    estimators: tuple[TailIndex, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        goodness, spread = self.goodness, self.intervals
        return {
            "p_value": goodness and goodness.p_value,
            "p_value_se": goodness and goodness.p_value_se,
            "replicates": goodness and len(goodness.distances),
            "alpha_ci": spread and list(spread.alpha_ci),
            "xmin_ci": spread and list(spread.xmin_ci),
            "modes": [mode.to_dict() for mode in spread.modes] if spread else [],
            "alternatives": [one.to_dict() for one in self.alternatives],
            "estimators": [asdict(one) for one in self.estimators],
            "verdict": asdict(self.verdict),
        }


def assess(fit: TailFit, replicates: int, seed: int, *, full: bool = True) -> Assessment:
    """Test the fit: in `full`, or by its p-value alone."""
    if fit.alpha is None:
        return Assessment(Verdict("none", f"There is no fit to test: {fit.reason}."))
    goodness = goodness_of_fit(fit, replicates, seed)
    if not full:
        return Assessment(verdict(fit, goodness, ()), goodness)
    rivals = alternatives(fit)
    return Assessment(
        verdict(fit, goodness, rivals),
        goodness,
        intervals(fit, replicates, seed),
        rivals,
        tail_indices(fit.histogram, seed),
    )


def verdict(fit: TailFit, goodness: Goodness, rivals: tuple[Alternative, ...]) -> Verdict:
    """The first of these cases that applies."""
    assert fit.ks is not None
    replicates, p, departure = len(goodness.distances), goodness.p_value, fit.ks
    if not fit.reliable or not replicates:
        return Verdict("none", "The tail is too small to say whether it follows a power law.")
    winners = [one for one in rivals if one.favours == "alternative"]
    winner = min(winners, key=lambda one: one.ratio or 0.0, default=None)
    better = f"the {winner.label} fits better" if winner else ""
    standing = {one.name for one in rivals if one.favours != "power law"}

    def said(outcome: Outcome, claim: str, doubt: str = "", more: str = "") -> Verdict:
        return Verdict(
            outcome,
            f"A power law for the {fit.n_tail:,} values of {fit.xmin:,} or more is {claim} "
            f"(p = {p:.2g}){doubt and f', {doubt}'}; the law departs from the data by up to "
            f"{100 * departure:.2g} percentage points{more and f', {more}'}.",
        )

    if abs(p - SIGNIFICANT) <= 2 * math.sqrt(SIGNIFICANT * (1 - SIGNIFICANT) / replicates):
        doubt = f"too near {SIGNIFICANT} for {counted(replicates, 'replicate')} to decide"
        return said("borderline", "borderline", doubt, better and f"and {better}")
    if p < SIGNIFICANT:
        size = f"a {'close' if departure <= SMALL_DEPARTURE else 'poor'} approximation"
        return said("rejected", "rejected", more=f"{size}, and {better}" if better else size)
    if "exponential" in standing:
        return said("inconclusive", "not rejected", "but is no better than an exponential")
    if winner:
        return said("outdone", "not rejected", f"but {better}")
    if fit.histogram.values[-1] < LEAST_SPAN * fit.law.xmin:
        return said("inconclusive", "not rejected", f"but spans under a factor of {LEAST_SPAN}")
    doubt = "though a lognormal is not ruled out" if "lognormal" in standing else ""
    return said("plausible", "plausible", doubt)
