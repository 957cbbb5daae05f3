import pytest

from leadstats import Histogram, InputError


def test_values_are_sorted_and_merged():
    histogram = Histogram([5, 1.0, 5, 3], [2, 7, 1, 0])
    assert (histogram.values.tolist(), histogram.counts.tolist()) == ([1, 5], [7, 3])


@pytest.mark.parametrize(("sample", "fault"), [([1, -2], "-2 is negative"), ([1.5], "fractional")])
def test_what_is_no_count_is_refused_by_name(sample, fault):
    with pytest.raises(InputError, match=fault):
        Histogram.of(sample)
