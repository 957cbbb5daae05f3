"""The Dask engine: workers hold the links, and this process holds the per-user vectors."""

from leadstats.ranking.engines.cluster.engine import cluster_engine

__all__ = ["cluster_engine"]
