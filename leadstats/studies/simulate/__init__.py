"""The adaptive model of Zhou et al. 2011, run and summarised."""

from leadstats.studies.simulate.result import Simulation
from leadstats.studies.simulate.run import simulate

__all__ = ["Simulation", "simulate"]
