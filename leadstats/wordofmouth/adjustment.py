"""Take out of z what the placebo would mistake for influence.

Shuffling keeps quality and taste, but two things still set the real order apart from a random one.
Ratings drift as an item ages, and recommended ratings come late. And the real order may have more
or fewer recommended ratings, as when leaders are quick or followers copy their choice of items,
which changes the mix of good and bad items, and of fans and others, on each side of the gap.
"""

import numpy as np

from leadstats.network.ratings import Ratings, Singles
from leadstats.runtime.arrays import Floats, Ints

AGES = 10  # parts of an item's order of ratings, each with its own drift
MANY = 8  # leaders; more are not told apart


def age_totals(ratings: Ratings, z: Singles) -> Floats:
    """At each age: the sum of z less its item's mean, and the count. Their ratio is the drift."""
    scored = ~np.isnan(z)
    item, age, z = ratings.item()[scored], _age(ratings)[scored], z[scored]
    centred = z - np.bincount(item, z)[item] / np.bincount(item)[item]
    return np.stack([np.bincount(age, centred, AGES), np.bincount(age, minlength=AGES)])


def measures(ratings: Ratings, z: Singles, drift: Floats, leaders: Ints) -> Floats:
    """For each rating: 1, z, z less drift, and that against like ratings. Zeros if it has no z.

    Like ratings are the others of its item, and then those of the block whose authors have as many
    `leaders` who ever recommended their item. Neither depends on the order.
    """
    scored = ~np.isnan(z)
    z = np.where(scored, z, 0)
    steady = scored * (z - drift[_age(ratings)])
    item, kind = ratings.item(), np.minimum(leaders, MANY)
    size = np.bincount(item, scored)[item]
    apart = scored * (steady * size - np.bincount(item, steady)[item]) / np.maximum(size - 1, 1)
    usual = np.bincount(kind, apart) / np.maximum(np.bincount(kind, scored), 1)
    return np.stack([scored, z, steady, scored * (apart - usual[kind])], axis=1)


def _age(ratings: Ratings) -> Ints:
    """The part of its item's order that holds the middle of each rating, or of a run of ties."""
    earlier, later = ratings.places()
    size = np.repeat(ratings.popularity, ratings.popularity)
    age: Ints = AGES * (size + earlier - later) // (2 * size)
    return age
