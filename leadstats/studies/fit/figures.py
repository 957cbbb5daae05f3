"""Figures of fitted tails."""

from typing import TYPE_CHECKING

import numpy as np

from leadstats.network.histogram import Histogram
from leadstats.report.style import COLOURS, MARKERS, plain
from leadstats.tails.binning import log_binned
from leadstats.tails.fit import TailFit

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def draw_density(
    ax: "Axes", histogram: Histogram, fit: TailFit | None, label: str, series: int = 0
) -> None:
    """Draw a log-binned density and, given a fit, its line and its range.

    `series` picks the colour and the marker.
    """
    colour, marker = COLOURS[series % len(COLOURS)], MARKERS[series % len(MARKERS)]
    ax.plot(*log_binned(histogram), marker=marker, linestyle="", color=colour, label=plain(label))
    if histogram.values.any():
        ax.set(xscale="log", yscale="log")
    if fit is not None and fit.alpha is not None:
        ends = np.array([fit.law.xmin, histogram.values[-1]], float)
        ax.plot(ends, fit.tail_share * np.exp(fit.law.log_mass(ends)), color=colour)
        ax.axvspan(*ends, color=colour, alpha=0.08, linewidth=0)
