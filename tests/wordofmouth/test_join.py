"""Grouping, z-scores, the join and the shuffles, against their plain twins."""

import numpy as np
import pytest

from leadstats.network import ratings as grouping
from leadstats.network.ratings import DAY
from leadstats.wordofmouth import join, placebo
from leadstats.wordofmouth.follows import Follows
from leadstats.wordofmouth.habits import habits
from tests.wordofmouth import naive


def grouped(rows, items):
    user, item, time, stars = np.array(rows, float).reshape(-1, 4).T
    columns = user.astype(np.int32), item.astype(np.int32), time.copy(), stars.astype(np.float32)
    return grouping.by_item(*columns, items)


def keys(ratings):
    return list(zip(ratings.user.tolist(), ratings.item().tolist(), strict=True))


class Case:
    """A small world full of repeats, ties, self-follows and empty items."""

    def __init__(self, seed, logged, users=40, items=9, rows=150):
        rng = np.random.default_rng(seed)
        ends = rng.integers(users, size=(4 * users, 2))
        self.links = {(a, b) for a, b in ends.tolist() if a != b}
        self.follows = Follows.of(*ends.T, users)
        rated, log = rng.integers([users, items, 6, 3], size=(2, rows, 4)).tolist()
        self.plain, self.ratings = naive.earliest(rated), grouped(rated, items + 1)
        self.told = {key: one[0] for key, one in naive.earliest(log if logged else rated).items()}
        self.voices = join.voices(self.ratings, grouped(log, items + 1) if logged else None, users)
        self.pairs = join.pairs(self.ratings, self.voices, self.follows)


@pytest.mark.parametrize("seed", range(4))
def test_grouping_keeps_each_users_earliest_rating_in_order(seed, monkeypatch):
    monkeypatch.setattr(grouping, "BLOCK", 16)
    case = Case(seed, logged=False)
    found = case.ratings
    rows = zip(found.item(), found.time, found.user, found.stars, strict=True)
    assert list(rows) == sorted((i, t, u, stars) for (u, i), (t, stars) in case.plain.items())


@pytest.mark.parametrize("seed", range(4))
def test_habits(seed):
    case = Case(seed, logged=False)
    found, z = habits(case.ratings, 40), naive.z_scores(case.plain)
    expected = [z[key] for key in keys(case.ratings)]
    assert np.isnan(expected).any()
    np.testing.assert_allclose(found.z(case.ratings), expected, atol=1e-6)
    np.testing.assert_allclose(
        found.sensitivity, [naive.sensitivity(case.plain, u) for u in range(40)]
    )


def test_the_papers_example_of_sensitivity():
    first = [(user, 0, (user + 9) % 100 * DAY, 1) for user in range(100)]
    second = [(user, 1, (user + 19) % 50 * DAY, 1) for user in range(50)]
    found = habits(grouped(first + second, 2), 100)
    assert found.sensitivity[0] == pytest.approx(0.8)
    assert found.frequency[0] == pytest.approx(2 / 11)


def test_equal_ratings_that_floats_cannot_hold_have_no_spread():
    assert np.isnan(habits(grouped([(0, i, 0, 3.3) for i in range(7)], 7), 1).spread[0])


@pytest.mark.parametrize("logged", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_recommenders_and_their_ratings(seed, logged):
    case = Case(seed, logged)
    rows = keys(case.ratings)
    z = np.where(case.ratings.user % 7 == 0, np.nan, np.arange(len(rows))).astype(np.float32)
    draws = [np.full(len(rows), at) for at in np.linspace(0, 0.999, 12)]
    heard = [join.heard(case.ratings, case.voices, case.pairs, z, one) for one in draws]
    first, ties = heard[0], 0
    for row, (user, item) in enumerate(rows):
        time = case.plain[user, item][0]
        before, by_then, ever = (
            naive.recommenders(case.links, case.told, user, item, at)
            for at in (time, time + 0.5, 99)
        )
        ties += bool(by_then) and not before
        assert (first.recommenders[row], first.leaders[row]) == (len(before), len(ever))
        if len(before) == 1:
            link = first.link[row]
            assert (case.follows.follower[link], case.follows.leader[link]) == (user, *before)
        else:
            assert first.link[row] == -1
        leaders = before or [b for a, b in case.links if a == user]
        allowed = {rows.index((b, item)) for b in leaders if (b, item) in case.plain and b % 7}
        assert {one.leader_z[row] for one in heard if not np.isnan(one.leader_z[row])} == allowed
    assert first.ties == ties


@pytest.mark.parametrize("logged", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_shuffles_match_every_permutation(seed, logged):
    case = Case(seed, logged, users=6, items=4, rows=22)
    exact = naive.chance_of_recommendation(case.links, case.plain, case.told)
    chances = np.array([exact[key] for key in keys(case.ratings)])
    values = np.random.default_rng(seed).random((len(chances), placebo.COLUMNS))
    by_item, by_shuffle = placebo.shuffle(case.ratings, case.voices, case.pairs, values, 40_000, 1)
    expected = np.zeros_like(by_item)
    np.add.at(expected, case.ratings.item(), chances[:, None] * values)
    np.testing.assert_allclose(by_item, expected, atol=0.02)
    np.testing.assert_allclose(by_shuffle.mean(axis=0), by_item.sum(axis=0))
    assert abs(np.corrcoef(by_shuffle[1:, 0], by_shuffle[:-1, 0])[0, 1]) < 0.03
