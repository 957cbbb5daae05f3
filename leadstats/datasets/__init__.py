"""The catalogue of public data sets, and their download."""

from leadstats.datasets.cache import Resolved, fetch, resolve
from leadstats.datasets.catalogue import Entry, entries

__all__ = ["Entry", "Resolved", "entries", "fetch", "resolve"]
