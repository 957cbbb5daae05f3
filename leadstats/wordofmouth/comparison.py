"""Ratings with and without a recommendation (section 3.2): the numbers behind Figs. 3 to 5."""

from dataclasses import dataclass

import numpy as np

from leadstats.runtime.arrays import Floats, Ints
from leadstats.wordofmouth.community import Community
from leadstats.wordofmouth.survey import MORE_LEADERS, NOBODY, ONE_LEADER, STRANGER, Survey

GROUPS = {
    "no leader": [NOBODY, STRANGER],
    "nobody at all": [NOBODY],
    "strangers only": [STRANGER],
    "any leader": [ONE_LEADER, MORE_LEADERS],
    "one leader": [ONE_LEADER],
    "several leaders": [MORE_LEADERS],
}
MOST_VALUES = 20  # ratings on a finer scale are drawn in this many bins


@dataclass(frozen=True)
class Group:
    """The ratings whose item had been recommended beforehand by one of `GROUPS`."""

    ratings: int
    mean_z: float | None


@dataclass(frozen=True, eq=False)
class Item:
    """One item's ratings, on the scale that they were given in."""

    id: str
    values: Floats
    counts: Ints  # of each value: a row without a leader's recommendation, and a row with
    means: list[float | None]  # of those two rows


@dataclass(frozen=True, eq=False)
class Bands:
    """Items in bands of 0, 1, 2-3, 4-7... recommendations."""

    recommendations: Floats  # the mean in each band
    popularity: Floats
    counts: Floats  # of ratings, with a column for each source
    totals: Floats  # of their z-scores


def groups(survey: Survey) -> dict[str, Group]:
    counts, totals = survey.counts.sum(axis=0), survey.totals.sum(axis=0)
    return {
        name: Group(
            n := int(counts[sources].sum()), float(totals[sources].sum() / n) if n else None
        )
        for name, sources in GROUPS.items()
    }


def item(community: Community, survey: Survey, number: int) -> Item:
    rows = community.ratings.rows(slice(number, number + 1))
    stars, recommended = community.ratings.stars[rows], survey.source[rows] >= ONE_LEADER
    values = np.unique(stars).astype(np.float64)
    edges = np.append(values, np.inf)
    if len(values) > MOST_VALUES:
        edges = np.linspace(values[0], values[-1], MOST_VALUES + 1)
        values = (edges[:-1] + edges[1:]) / 2
    sides = stars[~recommended], stars[recommended]
    counts = np.stack([np.histogram(side, edges)[0] for side in sides])
    means = [float(side.mean(dtype=np.float64)) if len(side) else None for side in sides]
    return Item(str(community.items[number]), values, counts, means)


def bands(community: Community, survey: Survey) -> Bands:
    band = np.frexp(survey.recommendations)[1]
    columns = [
        survey.recommendations,
        community.ratings.popularity,
        *survey.counts.T,
        *survey.totals.T,
    ]
    items = np.bincount(band)
    sums = np.stack([np.bincount(band, column) for column in columns], axis=1)[items > 0]
    recommendations, popularity = sums[:, :2].T / items[items > 0]
    return Bands(recommendations, popularity, *np.hsplit(sums[:, 2:], 2))
