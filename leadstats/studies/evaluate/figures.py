"""The three tests side by side."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from leadstats.report.document import Figure
from leadstats.studies.evaluate.outcome import Outcome
from leadstats.studies.rank.figures import look

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SPREAD = 0.45  # of the space between two conditions, that over which the rankings are set apart


def tests(spreading: Outcome, noise: Outcome, fakes: Outcome) -> Figure:
    def draw(axes: Sequence["Axes"]) -> None:
        _draw(axes[0], spreading, "{probability:#.2g}", "Probability for each link")
        axes[0].set(title="Spreading: more is better", ylabel="Users reached")
        axes[0].legend(loc="upper left")
        _draw(axes[1], noise, "{share:.0%} {links}", "Links changed at random")
        axes[1].set(title="Noisy links: fewer is better", ylabel="Places moved")
        places = np.array([condition["place"] for condition in fakes.conditions], float)
        climbed = replace(fakes, values=100 * fakes.values / places[:, None, None])
        _draw(axes[2], climbed, "{fakes}\n{place:,}", "Fakes (above) and starting place (below)")
        axes[2].set(title="Fake followers: fewer is better", ylabel="Places gained (% of start)")
        for ax in axes:
            ax.set_ylim(bottom=-0.03 * ax.get_ylim()[1])

    caption = "Each ranking's mean in the three tests, with its 95% interval."
    return Figure("evaluation", caption, draw, (1, 3))


def _draw(ax: "Axes", outcome: Outcome, tick: str, xlabel: str) -> None:
    at = np.arange(len(outcome.conditions))
    shifts = np.linspace(-SPREAD / 2, SPREAD / 2, len(outcome.rankings))
    columns = zip(outcome.rankings, shifts, outcome.means.T, outcome.margins.T, strict=True)
    for key, shift, means, margins in columns:
        ax.errorbar(at + shift, means, margins, linestyle="", **look(key))
    ax.set_xticks(at, [tick.format(**condition) for condition in outcome.conditions])
    ax.set(xlabel=xlabel, xlim=(-0.5, len(at) - 0.5))
    ax.grid(axis="y")
