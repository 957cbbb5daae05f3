"""How far two rankings agree: on who is at the top, and on the order of everybody."""

import math
from dataclasses import replace

import numpy as np

from leadstats.ranking import order
from leadstats.ranking.scores import Scores
from leadstats.runtime.arrays import Ints
from leadstats.runtime.jit import kernel

SAMPLE = 100_000  # users; Kendall's τ of so many has a standard error below 0.005


def overlaps(first: Ints, second: Ints) -> Ints:
    """For each k from 1, how many users are among the first k of both lists."""
    _, here, there = np.intersect1d(first, second, assume_unique=True, return_indices=True)
    return np.cumsum(np.bincount(np.maximum(here, there), minlength=len(first)))


def sampled_places(scores: Scores) -> Ints:
    """Every user's place or, past `SAMPLE` users, the places within one fixed random sample."""
    users = len(scores.values)
    if users > SAMPLE:
        chosen = np.sort(np.random.default_rng(0).choice(users, SAMPLE, replace=False))
        scores = replace(scores, values=scores.values[chosen])
    return order.places(scores, np.arange(len(scores.values)))


def kendall_tau(first: Ints, second: Ints) -> float | None:
    """Kendall's τ-b between two sets of places, or None where one of them is all ties.

    scipy.stats has it too, but takes longer to import than a small network takes to rank.
    """
    size = len(first) + 1
    both = np.sort(first * size + second)
    pairs = math.comb(len(first), 2)
    apart_first, apart_second = pairs - _tied_pairs(first), pairs - _tied_pairs(second)
    if not (apart_first and apart_second):
        return None
    apart_in_both = apart_first + apart_second - (pairs - _tied_pairs(both))
    discordant = _inversions(both % size, np.zeros(size, np.int64))
    return (apart_in_both - 2 * discordant) / math.sqrt(apart_first * apart_second)


def _tied_pairs(values: Ints) -> int:
    counts = np.unique(values, return_counts=True)[1]
    return int((counts * (counts - 1) // 2).sum())


@kernel
def _inversions(places: Ints, tree: Ints) -> int:
    """The pairs in which the earlier place is the larger, counted with a Fenwick tree."""
    total = 0
    for earlier in range(len(places)):
        total += earlier
        at = places[earlier]
        while at > 0:
            total -= tree[at]
            at -= at & -at
        at = places[earlier]
        while at < len(tree):
            tree[at] += 1
            at += at & -at
    return total
