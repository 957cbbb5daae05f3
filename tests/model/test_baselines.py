import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from leadstats.model import baselines, matching
from leadstats.network.histogram import Histogram

MAKERS = [baselines.random_following, baselines.preferential_attachment]


@pytest.mark.parametrize("make", MAKERS)
@given(leaders=st.integers(1, 12), more=st.integers(1, 30), seed=st.integers(0, 1000))
def test_everyone_follows_m_distinct_others(make, leaders, more, seed):
    network = make(leaders + more, leaders, np.random.default_rng(seed))
    others = set(range(leaders + more))
    assert all(len(set(row) & others - {user}) == leaders for user, row in enumerate(network))


def test_random_following_favours_nobody():
    rng = np.random.default_rng(0)
    counts = sum(
        baselines.follower_counts(baselines.random_following(8, 3, rng)) for _ in range(1000)
    )
    assert stats.chisquare(counts).pvalue > 0.01


def test_preferential_attachment_follows_prices_law():
    m = 5
    counts = baselines.follower_counts(
        baselines.preferential_attachment(200_000, m, np.random.default_rng(0))
    )
    expected = [(m + 1) / (2 * m + 1)]
    for k in range(1, 8):
        expected.append(expected[-1] * k / (k + 2 + 1 / m))
    assert np.bincount(counts)[:8] / len(counts) == pytest.approx(expected, abs=0.004)


samples = st.lists(st.integers(0, 20), min_size=2, max_size=40).map(np.array)


@given(samples, samples)
def test_the_distance_is_scipys(first, second):
    expected = stats.ks_2samp(first, second, method="asymp").statistic
    assert matching.distance(first, second) == pytest.approx(expected)


def test_a_draw_takes_each_user_once_and_thins_binomially():
    rng = np.random.default_rng(0)
    assert sorted(matching.draw(Histogram.of([0, 3, 3, 9]), 100, 1.0, rng)) == [0, 3, 3, 9]
    huge = Histogram(np.array([40]), np.array([10**12]))
    drawn = matching.draw(huge, 50_000, 0.25, rng)
    assert (len(drawn), drawn.mean(), drawn.var()) == pytest.approx((50_000, 10, 7.5), rel=0.03)
