"""Which of a rating's author's leaders rated or recommended the same item, and when.

As a join of two tables this has a row for every rating and leader: billions. Here an item's
voices are marked in a bit set, and each rater's leaders are looked up in it, so only the matches
are ever stored, and only for one block of items at a time.
"""

from typing import NamedTuple

import numpy as np

from leadstats.network.ratings import Ratings, Singles
from leadstats.runtime.arrays import Floats, Ints
from leadstats.runtime.jit import kernel, prefetch
from leadstats.wordofmouth.follows import Follows

AHEAD = 8  # ratings between asking for a user's leaders and reading them


class Voices(NamedTuple):
    """Everyone who rated or recommended the items of a block.

    The raters come first, row for row with the ratings. Those who recommended item `i` without
    rating it are `unrated[i] : unrated[i + 1]`.
    """

    user: Ints
    told: Floats  # when the voice recommended the item: infinity for never
    unrated: Ints


class Pairs(NamedTuple):
    """Rating `r` has the pairs `starts[r] : starts[r + 1]`: its leaders among the voices."""

    starts: Ints
    voice: Ints
    link: Ints


class Heard(NamedTuple):
    """What reached each rating's author beforehand."""

    recommenders: Ints
    leaders: Ints  # who recommended the item at any time, before or after
    link: Ints  # the link that it came by, where there is exactly one recommender; else -1
    leader_z: Singles  # the paper's r′, or NaN
    ties: int  # ratings not recommended only because the same time is not earlier


def voices(ratings: Ratings, log: Ratings | None, users: int) -> Voices:
    """Without a log, to rate is to recommend."""
    if log is None:
        return Voices(ratings.user, ratings.time, np.full_like(ratings.starts, len(ratings)))
    _, rated, logged = np.intersect1d(
        ratings.item() * users + ratings.user,
        log.item() * users + log.user,
        assume_unique=True,
        return_indices=True,
    )
    told = np.full(len(ratings), np.inf)
    told[rated] = log.time[logged]
    others = log.where(~np.isin(np.arange(len(log)), logged))
    return Voices(
        np.concatenate([ratings.user, others.user]),
        np.concatenate([told, others.time]),
        others.starts + len(ratings),
    )


def pairs(ratings: Ratings, voices: Voices, follows: Follows) -> Pairs:
    followed = follows.starts[ratings.user + 1] - follows.starts[ratings.user]
    present = np.repeat(ratings.popularity + np.diff(voices.unrated), ratings.popularity)
    # Room for every possible match. Pages that no match reaches are never really allocated.
    voice, link = np.empty((2, np.minimum(followed, present).sum() + 1), np.int32)
    starts = _match(
        ratings.starts, voices.user, voices.unrated, follows.starts, follows.leader, voice, link
    )
    return Pairs(starts, voice[: starts[-1]], link[: starts[-1]])


def heard(ratings: Ratings, voices: Voices, pairs: Pairs, z: Singles, draws: Floats) -> Heard:
    """`draws`, uniform in [0, 1), choose the leader whose z-score is r′."""
    return Heard(*_hear(ratings.time, voices.told, *pairs, z, draws))


@kernel
def _match(
    items: Ints, user: Ints, unrated: Ints, follows: Ints, leader: Ints, voice: Ints, link: Ints
) -> Ints:
    present = np.zeros(len(follows) // 32 + 1, np.uint32)
    voice_of = np.empty(len(follows), np.int32)
    starts = np.zeros(items[-1] + 1, np.int64)
    found = np.uint64(0)  # unsigned, like the other indices below: no check for negative ones
    for item in range(len(items) - 1):
        runs = (items[item], items[item + 1]), (unrated[item], unrated[item + 1])
        for begin, end in runs:
            for one in range(begin, end):
                present[user[one] >> 5] |= 1 << (user[one] & 31)
                voice_of[user[one]] = one
        for row in range(items[item], items[item + 1]):
            if row + 2 * AHEAD < len(user):
                prefetch(follows, user[row + 2 * AHEAD])
                coming = follows[user[row + AHEAD]]
                for line in range(4):
                    prefetch(leader, coming + 16 * line)
            for at in range(np.uint64(follows[user[row]]), np.uint64(follows[user[row] + 1])):
                them = np.uint32(leader[at])
                link[found] = at  # kept only if it matches: a branch here would be mispredicted
                found += np.uint64(present[them >> np.uint32(5)] >> (them & np.uint32(31)) & 1)
            starts[row + 1] = found
        for pair in range(starts[items[item]], starts[items[item + 1]]):
            voice[pair] = voice_of[leader[link[pair]]]
        for begin, end in runs:
            for one in range(begin, end):
                present[user[one] >> 5] = 0
    return starts


@kernel
def _hear(
    time: Floats, told: Floats, starts: Ints, voice: Ints, link: Ints, z: Singles, draws: Floats
) -> tuple[Ints, Ints, Ints, Singles, int]:
    recommenders = np.empty(len(time), np.int32)
    leaders = np.empty(len(time), np.int32)
    sole = np.empty(len(time), np.int32)
    leader_z = np.empty(len(time), np.float32)
    candidates = np.empty(len(told) + 1, np.float32)
    ties = 0
    for row in range(len(time)):
        count, ever, by, tied = 0, 0, -1, False
        for pair in range(starts[row], starts[row + 1]):
            before = told[voice[pair]] < time[row]
            count += before
            ever += told[voice[pair]] < np.inf
            by = link[pair] if before else by
            tied |= told[voice[pair]] == time[row]
        recommenders[row], leaders[row], sole[row] = count, ever, by if count == 1 else -1
        ties += tied and count == 0
        choices = 0
        for pair in range(starts[row], starts[row + 1]):
            if voice[pair] < len(z):
                candidates[choices] = score = z[voice[pair]]
                choices += (score == score) & ((count == 0) | (told[voice[pair]] < time[row]))
        leader_z[row] = candidates[int(draws[row] * choices)] if choices else np.nan
    return recommenders, leaders, sole, leader_z, ties
