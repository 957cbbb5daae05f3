"""The figure of `compare`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from leadstats.network.histogram import Histogram
from leadstats.report.style import COLOURS, MARKERS, plain
from leadstats.tails.binning import ccdf

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def draw_comparison(curves: Sequence[tuple[str, Histogram]], axes: Sequence["Axes"]) -> None:
    """The data, which comes first, and the models: on a linear scale, then a logarithmic one."""
    for series, (label, histogram) in enumerate(curves, -1):
        values, shares = ccdf(histogram)
        shares *= histogram.counts[histogram.values > 0].sum() / histogram.counts.sum()
        for ax in axes:
            ax.plot(
                values,
                shares,
                color="black" if series < 0 else COLOURS[series],
                linewidth=2.2 if series < 0 else 1.2,
                marker="" if series < 0 else MARKERS[series],
                markevery=0.1,
                label=plain(label),
            )
    for ax, title, scale in zip(axes, ("All users", "Upper tail"), ("linear", "log"), strict=True):
        ax.set(title=title, xscale="log", yscale=scale)
        ax.set(xlabel="Followers, $k$", ylabel="Share of users with $k$ or more")
    axes[0].legend()
