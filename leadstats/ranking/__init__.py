"""The rankings: one linear system, one solver, and engines that supply its product."""

from leadstats.ranking.scores import Scores
from leadstats.ranking.solver import solve

__all__ = ["Scores", "solve"]
