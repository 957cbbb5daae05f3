"""Is the tail test honest? Run it on many samples whose true distribution is known.

    python -m benchmarks.calibration [--samples 200] [--replicates 400] [NAME...]

The samples come from NumPy's generators, not from the sampler that the test itself uses.
"""

import argparse
from dataclasses import dataclass

import numpy as np

from leadstats import Histogram
from leadstats.tails.alternatives import SIGNIFICANT, alternatives
from leadstats.tails.assessment import verdict
from leadstats.tails.bootstrap import goodness_of_fit, intervals
from leadstats.tails.fit import fit_tail

SIZE = 10_000
FIXED_XMIN = 6


def with_body(rng, alpha, xmin):
    """A power law from `xmin` for a third of the sample, and a flat body below it."""
    tail = np.empty(0, np.int64)
    while len(tail) < SIZE / 2:
        draws = rng.zipf(alpha, 4 * SIZE)
        tail = np.append(tail, draws[draws >= xmin])
    in_tail = rng.binomial(SIZE, 1 / 3)
    return np.append(tail[:in_tail], rng.integers(1, xmin, SIZE - in_tail))


def lognormal(rng, mu, sigma):
    return np.ceil(rng.lognormal(mu, sigma, SIZE)).astype(np.int64)


def cut_off(rng, alpha, scale):
    draws = rng.zipf(alpha, 2 * SIZE)
    return draws[rng.random(len(draws)) < np.exp(-draws / scale)][:SIZE]


# Each world's true exponent and x_min, if it has them, and a way to draw a sample of it.
WORLDS = {
    "power law, α 2.5": ((2.5, 1), lambda rng: rng.zipf(2.5, SIZE)),
    "power law, α 3.5": ((3.5, 1), lambda rng: rng.zipf(3.5, SIZE)),
    "α 2 from 6, flat below": ((2.0, 6), lambda rng: with_body(rng, 2.0, 6)),
    "lognormal, σ 1": (None, lambda rng: lognormal(rng, 1.0, 1.0)),
    "lognormal, σ 2": (None, lambda rng: lognormal(rng, 0.3, 2.0)),
    "cut-off": (None, lambda rng: cut_off(rng, 2.0, 100)),
    "exponential": (None, lambda rng: rng.geometric(0.125, SIZE)),
}


@dataclass(frozen=True)
class Trial:
    p_value: float
    covered: tuple[bool, bool] | None  # the intervals hold the true exponent, and the true x_min
    outcome: str


def trials(name, seeds, replicates, xmin=None):
    truth, draw = WORLDS[name]

    def trial(seed):
        fit = fit_tail(Histogram.of(draw(np.random.default_rng(seed))), xmin)
        goodness, covered = goodness_of_fit(fit, replicates, seed), None
        if truth and not xmin:
            spread = intervals(fit, replicates, seed)
            ends = zip(truth, (spread.alpha_ci, spread.xmin_ci), strict=True)
            covered = tuple(low <= true <= high for true, (low, high) in ends)
        return Trial(goodness.p_value, covered, verdict(fit, goodness, alternatives(fit)).outcome)

    return [trial(seed) for seed in seeds]


def plausible(found):
    return np.mean([trial.outcome == "plausible" for trial in found])


def row(name, chosen, fixed):
    p_values = np.array([trial.p_value for trial in chosen])
    fifths = np.histogram(p_values, 5, (0, 1))[0] / len(chosen)
    rates = np.mean([trial.covered for trial in chosen], axis=0) if WORLDS[name][0] else ()
    covered = ", ".join(f"{rate:.0%}" for rate in rates)
    return (
        f"| {name} | {np.mean(p_values < SIGNIFICANT):.0%} "
        f"| {' '.join(f'{100 * share:.0f}' for share in fifths)} | {covered} "
        f"| {plausible(chosen):.0%} | {plausible(fixed):.0%} |"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=WORLDS, metavar="NAME")
    parser.add_argument("--samples", type=int, default=200)
    parser.add_argument("--replicates", type=int, default=400)
    args = parser.parse_args()
    print(
        "| Truth | p < 0.1 | p by fifths, % | Intervals cover α, x_min | Plausible "
        f"| Plausible at x_min {FIXED_XMIN} |\n|---|---|---|---|---|---|"
    )
    seeds = range(args.samples)
    for name in args.names:
        chosen, fixed = (trials(name, seeds, args.replicates, x) for x in (None, FIXED_XMIN))
        print(row(name, chosen, fixed), flush=True)


if __name__ == "__main__":
    main()
