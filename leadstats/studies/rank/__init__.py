"""The rankings of one network: who leads, how far the rankings agree, and why."""

from leadstats.studies.rank.result import Ranking
from leadstats.studies.rank.run import rank

__all__ = ["Ranking", "rank"]
