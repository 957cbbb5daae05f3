"""Everything that the study measures, for its tables, figures and findings to describe."""

from dataclasses import dataclass
from pathlib import Path
from statistics import NormalDist
from typing import Any

import numpy as np
import pyarrow as pa

from leadstats.runtime.arrays import Bools, Floats, Ints
from leadstats.tails.fit import TailFit
from leadstats.wordofmouth.community import Tidying
from leadstats.wordofmouth.comparison import Bands, Group, Item
from leadstats.wordofmouth.edges import Asymmetry, Chance, Edges
from leadstats.wordofmouth.factorisation import Training
from leadstats.wordofmouth.independence import Independence
from leadstats.wordofmouth.placebo import Raise
from leadstats.wordofmouth.sides import Contest

FEATURES = {
    "followers": "Followers",
    "pagerank": "PageRank",
    "leaderrank": "LeaderRank",
    "collection_size": "Collection size",
    "collection_frequency": "Collection frequency",
    "sensitivity": "Sensitivity",
}


@dataclass(frozen=True)
class DataSet:
    """Table 1, once the inactive users are gone."""

    users: int
    links: int
    items: int
    ratings: int
    ratings_without_z: int  # by users whose ratings are all equal
    recommendations: int | None  # in the log, if there is one
    recommended_items: int
    ties: int  # ratings whose leaders' earliest recommendation came at the very same time


@dataclass(frozen=True)
class Setting:
    """What was read, and the options."""

    network: dict[str, Any]
    notes: list[str]
    warnings: list[str]
    paths: tuple[Path, ...]
    active: int
    shuffles: int
    seed: int
    chosen_item: bool


@dataclass(frozen=True, eq=False)
class Users:
    """A value for each user."""

    ids: pa.Array
    names: pa.Array
    features: dict[str, Floats]  # the keys of `FEATURES`
    raised: Ints  # followers' ratings that this user alone had recommended
    mean_raise: Floats  # of those; NaN if there are none
    evidence: Floats  # standard errors by which that exceeds the raise that chance gives, or NaN
    influence_links: Ints  # as the influential side

    def contests(self, edges: Edges, chosen: Bools) -> dict[str, Contest]:
        leader, follower = edges.leader[chosen], edges.follower[chosen]
        return {name: Contest(one[leader], one[follower]) for name, one in self.features.items()}

    @property
    def ranked(self) -> Ints:
        """The users who recommended enough to be judged, the strongest evidence first."""
        judged = np.flatnonzero(~np.isnan(self.evidence))
        return judged[np.argsort(-self.evidence[judged], kind="stable")]

    @property
    def telling(self) -> float:
        """The evidence that the luckiest of these users would reach one time in twenty."""
        return -NormalDist().inv_cdf(0.05 / max(len(self.ranked), 1))


@dataclass(frozen=True, eq=False, repr=False)
class Measured:
    setting: Setting
    data: DataSet
    tidying: Tidying
    popularity: TailFit
    recommendations: TailFit
    groups: dict[str, Group]
    histogram: Ints
    item: Item
    bands: Bands
    raise_: Raise
    independence: Independence
    training: Training | None  # None with too few unrecommended ratings
    mean_raise: float | None  # against the factorisation, over ratings with one recommender
    edges: Edges
    chance: Chance
    asymmetry: Asymmetry
    contests: dict[str, Contest]  # the keys of `FEATURES`
    by_chance: dict[str, float | None]  # the accuracy of each on the links that chance gives
    users: Users
    top: Ints  # user numbers

    @property
    def influence_links(self) -> int:
        return int(self.edges.influential.sum())

    @property
    def standing_out(self) -> int:
        """The users whose evidence is beyond chance."""
        return int(np.sum(self.users.evidence > self.users.telling))

    @property
    def involved(self) -> int:
        """The users at either end of an influence link."""
        chosen = self.edges.influential
        return len(np.union1d(self.edges.follower[chosen], self.edges.leader[chosen]))
