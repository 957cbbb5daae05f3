"""Which ranking to trust on one network, after the tests of Lü et al. 2011."""

from leadstats.studies.evaluate.result import Evaluation
from leadstats.studies.evaluate.run import evaluate

__all__ = ["Evaluation", "evaluate"]
