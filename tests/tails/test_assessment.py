import json

import numpy as np
import pytest

from leadstats import Histogram
from leadstats.tails.alternatives import Alternative
from leadstats.tails.assessment import assess, verdict
from leadstats.tails.bootstrap import Goodness
from leadstats.tails.extremes import tail_indices
from leadstats.tails.fit import fit_tail
from tests.tails import naive

BEATEN = Alternative("exponential", "fitted", 90.0, 6.0, 1e-9)
LEVEL = Alternative("exponential", "fitted", 1.0, 0.5, 0.6)
WINNER = Alternative("cutoff", "fitted", -5.0, None, 0.002)


@pytest.mark.parametrize(
    ("p_value", "replicates", "rivals", "outcome", "words"),
    [
        (0.5, 2500, (BEATEN,), "plausible", "0.83 percentage points"),
        (0.5, 2500, (BEATEN, WINNER), "outdone", "cut-off fits better"),
        (0.5, 2500, (LEVEL, WINNER), "inconclusive", "no better than an exponential"),
        (0.01, 2500, (BEATEN, WINNER), "rejected", "a close approximation"),
        (0.105, 2500, (BEATEN,), "borderline", "2,500 replicates"),
        (1 / 6, 5, (BEATEN,), "borderline", "5 replicates"),
    ],
)
def test_the_verdict_follows_its_rule(shipped, p_value, replicates, rivals, outcome, words):
    fit = fit_tail(Histogram.of(shipped("words")))
    found = verdict(fit, Goodness(p_value, 0.01, np.zeros(replicates)), rivals)
    assert found.outcome == outcome
    assert words in found.sentence


def test_a_tail_of_under_a_decade_is_inconclusive():
    fit = fit_tail(Histogram.of(np.random.default_rng(0).zipf(6, 10_000)))
    found = verdict(fit, Goodness(0.5, 0.01, np.zeros(2500)), (BEATEN,))
    assert (found.outcome, "factor of 10" in found.sentence) == ("inconclusive", True)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "sample",
    [
        [0, 0],
        [7] * 100,
        [1, 2],
        [1, 2, 3],
        [1] * 5000 + [2] * 100 + [3],
        [1, 2**62],
        [1] * 60 + [10**k for k in range(1, 19)],
        [10**12] * 90 + [10**12 + k for k in range(40)],
        np.random.default_rng(0).poisson(20, 5000),
        np.random.default_rng(0).integers(1, 100, 5000),
        np.minimum(np.random.default_rng(0).zipf(1.3, 5000), 100),
    ],
)
def test_awkward_samples_get_finite_numbers_and_no_endorsement(sample):
    found = assess(fit_tail(Histogram.of(sample)), 100, seed=0)
    json.dumps(found.to_dict(), allow_nan=False)
    assert found.verdict.outcome != "plausible"
    assert all(one.status != "failed" for one in found.alternatives)


@pytest.mark.parametrize("alpha", [1.8, 2.5, 3.2])
def test_hill_and_moments_find_the_exponent(alpha):
    sample = np.random.default_rng(0).zipf(alpha, 300_000)
    estimates = tail_indices(Histogram.of(sample), seed=0)
    assert [one.name for one in estimates] == ["hill", "moments"]
    for one in estimates:
        assert one.alpha == pytest.approx(alpha, rel=0.05)
        assert one.xi == pytest.approx(naive.tail_indices(sample, one.xmin)[one.name], abs=1e-4)
        assert one.n_tail == (sample >= one.xmin).sum()


def test_the_moments_estimator_sees_a_bounded_tail():
    _, moments = tail_indices(Histogram.of(np.random.default_rng(0).integers(1, 500, 20_000)), 0)
    assert moments.xi == pytest.approx(-1, abs=0.2)
    assert moments.alpha is None
