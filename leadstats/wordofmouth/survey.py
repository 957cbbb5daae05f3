"""The one pass over the items: each block is joined once, for the real order and every shuffle."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from leadstats.network.ratings import Ratings, Singles, blocks
from leadstats.runtime import progress
from leadstats.runtime.arrays import Bools, Floats, Ints
from leadstats.runtime.threads import parallel_map
from leadstats.wordofmouth import adjustment, join, placebo
from leadstats.wordofmouth.community import Community
from leadstats.wordofmouth.habits import Habits
from leadstats.wordofmouth.independence import Triples, triples

# Who had recommended the item before a rating of it.
NOBODY, STRANGER, ONE_LEADER, MORE_LEADERS = range(4)
Z_EDGES = np.linspace(-4, 4, 33)


@dataclass(frozen=True, eq=False)
class Survey:
    # For each rating:
    z: Singles  # NaN where its author's ratings are all equal
    source: NDArray[np.int8]  # NOBODY, STRANGER, ONE_LEADER or MORE_LEADERS
    link: Ints  # the link that brought its only recommendation, or -1
    # For each item:
    recommendations: Ints  # in the log; without one, ratings by users who have followers
    counts: Floats  # a column for each source: its ratings that have a z-score
    totals: Floats  # and the sum of those
    histogram: Ints  # of z over `Z_EDGES`: a row without a leader's recommendation, a row with
    sums: placebo.Sums
    triples: Triples
    ties: int


class _Part(NamedTuple):
    histogram: Ints
    shuffled: Floats
    triples: Triples
    ties: int


def survey(community: Community, habits: Habits, shuffles: int, rng: np.random.Generator) -> Survey:
    ratings, follows, log = community.ratings, community.follows, community.log
    runs, items = blocks(ratings.starts), len(community.items)
    z, drift = _z_and_drift(ratings, habits, runs)
    source, link = np.empty(len(z), np.int8), np.empty(len(z), np.int32)
    recommendations = np.empty(items, np.int64) if log is None else log.popularity
    table, expected = np.empty((items, 4, placebo.COLUMNS)), np.empty((items, placebo.COLUMNS))
    is_followed = follows.followers() > 0

    def visit(job: tuple[slice, np.random.Generator]) -> _Part:
        run, rng = job
        block, rows = ratings.of(run), ratings.rows(run)
        logged = None if log is None else log.of(run)
        voices = join.voices(block, logged, follows.users)
        pairs = join.pairs(block, voices, follows)
        heard = join.heard(block, voices, pairs, z[rows], rng.random(len(block)))
        recommended, item = heard.recommenders > 0, block.item()
        stranger = _first_time(block if logged is None else logged)[item] < block.time
        source[rows] = np.where(recommended, np.minimum(heard.recommenders, 2) + 1, stranger)
        link[rows] = np.where(np.isnan(z[rows]), -1, heard.link)
        values = adjustment.measures(block, z[rows], drift, heard.leaders)
        for column in range(placebo.COLUMNS):
            sums = np.bincount(4 * item + source[rows], values[:, column], table[run, :, 0].size)
            table[run, :, column] = sums.reshape(-1, 4)
        if log is None:
            recommendations[run] = np.bincount(item, is_followed[block.user])
        seed = int(rng.integers(2**63))
        expected[run], shuffled = placebo.shuffle(block, voices, pairs, values, shuffles, seed)
        found = triples(recommended, z[rows], heard.leader_z)
        return _Part(_histogram(z[rows], recommended), shuffled, found, heard.ties)

    parts = []
    with progress.track("Finding recommendations", len(runs)) as advance:
        for part in parallel_map(visit, list(zip(runs, rng.spawn(len(runs)), strict=True))):
            parts.append(part)
            advance(1)
    histograms, shuffled, found, ties = zip(*parts, strict=True)
    sums = placebo.Sums(
        table.sum(axis=1), table[:, ONE_LEADER:].sum(axis=1), expected, np.sum(shuffled, axis=0)
    )
    return Survey(
        *(z, source, link, recommendations, table[..., 0], table[..., 1]),
        histogram=np.sum(histograms, axis=0),
        sums=sums,
        triples=Triples(*map(np.concatenate, zip(*found, strict=True))),
        ties=sum(ties),
    )


def _z_and_drift(ratings: Ratings, habits: Habits, runs: list[slice]) -> tuple[Singles, Floats]:
    """Every z-score, and the mean of z less its item's mean at each age of the items."""
    z = np.empty(len(ratings), np.float32)

    def visit(run: slice) -> Floats:
        block, rows = ratings.of(run), ratings.rows(run)
        z[rows] = habits.z(block)
        return adjustment.age_totals(block, z[rows])

    total, count = np.sum(list(parallel_map(visit, runs)), axis=0)
    return z, total / np.maximum(count, 1)


def _first_time(ratings: Ratings) -> Floats:
    first = np.append(ratings.time, np.inf)[ratings.starts[:-1]]
    return np.where(ratings.popularity > 0, first, np.inf)


def _histogram(z: Singles, recommended: Bools) -> Ints:
    bins, limits = len(Z_EDGES) - 1, (Z_EDGES[0], Z_EDGES[-1])
    return np.stack(
        [np.histogram(z[rows], bins, limits)[0] for rows in (~recommended, recommended)]
    )
