"""What every study of the model says about it, and how it tabulates spreads."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from leadstats.model.dynamics import ATTEMPTS
from leadstats.model.measures import Spread
from leadstats.model.parameters import Parameters
from leadstats.network.histogram import Histogram
from leadstats.report.document import Cell, Column
from leadstats.report.text import counted
from leadstats.runtime.arrays import Ints
from leadstats.tails.binning import log_binned

_VARIANTS = {
    "standard": "",
    "active": (
        "A share of {active_share:g} of the users posted {active_posts:g} times as often as the "
        "others, who judged a share of {attention:g} of what reached them."
    ),
    "same-noise": "Every user had the same noise, the middle of that range.",
    "same-coverage": "Every user cared about half of the attributes, rounded up.",
    "alike": "Every user had the same taste and the same noise, the middle of that range.",
}
_REDRAW = (
    "A poster redrew the item until approving it, or posted a random one where approval was "
    f"impossible or had not come in {ATTEMPTS:,} draws."
)
_INTERPRETATIONS = {
    "printed": _REDRAW,
    "no-redraw": "A poster posted a random item, whatever their own opinion of it.",
    "opinion-over-coverage": f"An opinion was divided by the user's coverage, not D. {_REDRAW}",
}


def setting(parameters: Parameters, realisations: int) -> str:
    """The parameters in one sentence."""
    p = parameters
    choices = [
        f", {name} {value}"
        for name in ("variant", "interpretation")
        if (value := getattr(p, name)) != getattr(Parameters, name)
    ]
    return (
        f"The adaptive model ran {counted(realisations, 'realisation')} of "
        f"{counted(p.steps, 'step')}, with N {p.users:,}, M {p.leaders}, T {p.period:,}, "
        f"D {p.dimensions}, Rc {p.threshold:g} and η from {p.noise[0]:g} to {p.noise[1]:g}"
        f"{''.join(choices)}."
    )


def variant(parameters: Parameters) -> str:
    return _VARIANTS[parameters.variant].format(**asdict(parameters))


def methods(parameters: Parameters, realisations: int) -> list[str]:
    sentences = [
        "We simulated the adaptive model of Zhou et al. (2011).",
        setting(parameters, realisations),
        variant(parameters),
        _INTERPRETATIONS[parameters.interpretation],
        "Items spread breadth-first, each reader credited the first sender, and rewiring followed "
        "the cascade.",
    ]
    return list(filter(None, sentences))


def slope(followers: Ints) -> float:
    """Of the least-squares line through the log density in the bins 1, 2-3, 4-7 and so on."""
    centres, density = log_binned(Histogram.of(followers))
    if len(centres) < 2:
        return math.nan
    return float(np.polyfit(np.log(centres), np.log(density), 1)[0])


def spreads(rows: Sequence[Mapping[str, float | None]]) -> dict[str, Spread]:
    """From each realisation's measures to each measure's spread."""
    return {key: Spread.of(row[key] for row in rows) for key in rows[0]}


def flat(measures: Mapping[str, Spread]) -> dict[str, Any]:
    """For JSON: each mean under its name, and its standard deviation under `name_sd`."""
    return {
        f"{key}{suffix}": None if math.isnan(value) else value
        for key, spread in measures.items()
        for suffix, value in (("", spread.mean), ("_sd", spread.sd))
    }


def with_sd(columns: Sequence[Column]) -> list[Column]:
    """Follow each column with one for its standard deviation, keyed as `flat` does."""
    return [
        one
        for column in columns
        for one in (column, Column(f"{column.key}_sd", "±", column.format))
    ]


def cells(columns: Sequence[Column], entries: Sequence[Mapping[str, Any]]) -> list[list[Cell]]:
    return [[entry[column.key] for column in columns] for entry in entries]
