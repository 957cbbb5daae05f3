"""A real network against the adaptive model and two baselines."""

from leadstats.studies.compare.result import Comparison
from leadstats.studies.compare.run import compare

__all__ = ["Comparison", "compare"]
