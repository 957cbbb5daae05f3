"""Each claim that Zhou et al. 2011 make about their model, measured."""

from leadstats.studies.claims.result import Claims
from leadstats.studies.claims.run import claims

__all__ = ["Claims", "claims"]
