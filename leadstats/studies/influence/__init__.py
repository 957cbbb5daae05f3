"""The word-of-mouth study: does a leader's recommendation raise a follower's rating?"""

from leadstats.studies.influence.result import InfluenceResult
from leadstats.studies.influence.run import influence

__all__ = ["InfluenceResult", "influence"]
