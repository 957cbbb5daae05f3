"""The catalogue of public data sets, and their download."""

from leadstats.datasets.cache import Resolved, fetch, resolve
from leadstats.datasets.listing import Listing, describe

__all__ = ["Listing", "Resolved", "describe", "fetch", "resolve"]
