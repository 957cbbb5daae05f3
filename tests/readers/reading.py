"""What the readers give, as plain Python values."""

import pytest

from leadstats.errors import InputError
from leadstats.network.histogram import Histogram
from leadstats.readers.open import open_input
from leadstats.runtime.threads import parallel_map


def batches(links):
    return links.read(lambda parts: list(parallel_map(lambda part: part(), parts)))


def pairs(links):
    return [
        pair
        for batch in batches(links)
        for pair in zip(batch.follower.to_pylist(), batch.leader.to_pylist(), strict=True)
    ]


def read(source, **options):
    """A list of (follower, leader), or for a histogram {value: count}."""
    opened = open_input(source, options)
    if isinstance(opened, Histogram):
        return dict(zip(opened.values.tolist(), opened.counts.tolist(), strict=True))
    return pairs(opened)


def weights(source, **options):
    return [one for batch in batches(open_input(source, options)) for one in batch.weight]


def refusal(source, **options):
    with pytest.raises(InputError) as raised:
        read(source, **options)
    return str(raised.value)
