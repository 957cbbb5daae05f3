"""Any input as Parquet, or as GraphML with its scores."""

from leadstats.studies.ingest.result import Ingested
from leadstats.studies.ingest.run import ingest

__all__ = ["Ingested", "ingest"]
