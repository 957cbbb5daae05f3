"""Table 1 of Zhou et al. 2011 for any network, the tests of its tails, and its top users."""

from leadstats.studies.fit.result import FitResult, InputFit, SideFit
from leadstats.studies.fit.run import fit

__all__ = ["FitResult", "InputFit", "SideFit", "fit"]
