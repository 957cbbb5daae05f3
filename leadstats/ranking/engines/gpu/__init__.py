"""The GPU engine, on CuPy: the links and the solver's vectors both live on the device."""

from leadstats.ranking.engines.gpu.engine import gpu_engine

__all__ = ["gpu_engine"]
