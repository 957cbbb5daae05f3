"""The tables of a fit. Each is kept narrow enough for 80 columns at Twitter's size."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from leadstats.report.document import Cell, Column, Table
from leadstats.tails.alternatives import SIGNIFICANT, Alternative
from leadstats.tails.curve import RIVAL_SLACK
from leadstats.tails.fit import Minimum, TailFit

if TYPE_CHECKING:
    from leadstats.studies.fit.result import InputFit, SideFit

Rows = Iterator[Sequence[Cell]]

XMIN = Column("xmin", "x_min", ",")
N_TAIL = Column("n_tail", "In tail", ",")
ALPHA = Column("alpha", "α", ".3f")
MINIMUM = (
    XMIN,
    ALPHA,
    Column("alpha_se", "SE", "#.2g"),
    Column("ks", "KS", ".4f"),
    N_TAIL,
    Column("tail_share", "Share", ".0%"),
)


def tables(networks: Sequence["InputFit"]) -> list[Table]:
    fits = [fit for network in networks for fit in network.fits]
    found = [
        _table_1(networks),
        *(_by_fit(fits, *one) for one in _DETAILS),
        _concentration(networks),
    ]
    for at, network in enumerate(networks, 1):
        if network.ranked and len(networks) == 1:
            found.append(network.ranked.top.table())
        elif network.ranked:
            title = f"The most influential users of {network.name}"
            stem = re.sub(r"\W+", "_", network.name, flags=re.ASCII)[-40:]  # it names a file
            found.append(network.ranked.top.table(f"top{at}_{stem}", title))
    return [table for table in found if table.rows]


def _by_fit(
    fits: Sequence["SideFit"], blank: Table, rows: Callable[["SideFit"], Rows], named: bool = False
) -> Table:
    """Fill a table with each fit's rows, led by the columns that tell the fits apart."""
    shown = {
        Column("network", "Network"): named or len({fit.name for fit in fits}) > 1,
        Column("side", "Side"): any(fit.side != "values" for fit in fits),
    }
    filled: list[list[Cell]] = []
    for fit in fits:
        names = fit.name, f"{fit.side} (reached)" if fit.partial else fit.side
        lead = [name for name, wanted in zip(names, shown.values(), strict=True) if wanted]
        filled += [[*lead, *row] for row in rows(fit)]
    columns = [*(column for column, wanted in shown.items() if wanted), *blank.columns]
    return Table(blank.name, blank.title, columns, filled, blank.caption)


def _table_1(networks: Sequence["InputFit"]) -> Table:
    fits = [fit for network in networks for fit in network.fits]
    compared = any(fit.published for fit in fits)

    def rows(fit: "SideFit") -> Rows:
        found: list[list[Cell]] = []
        if (paper := fit.published) and (refit := fit.refit):
            found.append(["paper", paper.n, paper.links, paper.xmin, paper.alpha, paper.ks])
            found.append(["refit", refit.n, fit.total, refit.xmin, refit.alpha, refit.ks])
        found.append(
            ["fixed" if fit.fixed else "best", fit.n, fit.total, fit.xmin, fit.alpha, fit.ks]
        )
        return (row if compared else row[1:] for row in found)

    columns = [
        *[Column("fit", "Fit")] * compared,
        Column("n", "N", ","),
        Column("links", "E", ","),
        XMIN,
        Column("alpha", "α", ".2f"),
        Column("ks", "KS", ".3f"),
    ]
    caption = "N counts the values of 1 or more, and E is their sum."
    if any(fit.side != "values" for fit in fits):
        caption = (
            "Followers (the out-degree of Zhou et al.) counts who follows a user, and followed "
            "whom a user follows. N is the users with a count of 1 or more, and E the links."
        )
    if compared:
        caption += " Paper is the row of Zhou et al. 2011, and refit is ours at their x_min."
    chosen = "was fixed" if fits[0].fixed else "gives the smallest KS distance"
    caption += f" {'Otherwise x_min' if compared else 'The x_min'} {chosen}."
    return _by_fit(fits, Table("table1", "Table 1", columns, [], caption), rows, named=True)


def _tail_rows(fit: "SideFit") -> Rows:
    if fit.alpha is not None:
        yield _minimum_row(fit, fit.n)


def _rival_rows(fit: "SideFit") -> Rows:
    return (_minimum_row(rival, fit.n) for rival in fit.rivals)


def _minimum_row(one: TailFit | Minimum, n: int) -> list[Cell]:
    return [one.xmin, one.alpha, one.alpha_se, one.ks, one.n_tail, _Share(one.n_tail / n)]


class _Share(float):
    """A share that readers see as a percentage of two figures, however small it is."""

    def __format__(self, _specification: str) -> str:
        return f"{100 * self:.2g}%" if self < 0.1 else f"{100 * self:.0f}%"


def _goodness_rows(fit: "SideFit") -> Rows:
    if fit.test and (goodness := fit.test.goodness):
        figures = goodness.p_value, goodness.p_value_se, len(goodness.distances)
        yield [*figures, fit.test.verdict.outcome]


def _interval_rows(fit: "SideFit") -> Rows:
    if fit.test and (spread := fit.test.intervals):
        yield [1.0, *spread.xmin_ci, *spread.alpha_ci]
        if len(spread.modes) > 1:
            yield from ([mode.share, *mode.xmin_ci, *mode.alpha_ci] for mode in spread.modes)


def _alternative_rows(fit: "SideFit") -> Rows:
    for one in fit.test.alternatives if fit.test else ():
        yield [one.name.replace("_", " "), one.ratio, one.p_value, _better(one)]


def _better(one: Alternative) -> str:
    if one.favours is None:
        return "no fit"
    return one.favours if one.status == "fitted" else f"{one.favours} ({one.status})"


def _estimator_rows(fit: "SideFit") -> Rows:
    for one in fit.test.estimators if fit.test else ():
        yield [one.name.capitalize(), one.xmin, one.n_tail, one.xi, one.alpha]


def _concentration(networks: Sequence["InputFit"]) -> Table:
    returned = {network.name: network.reciprocity for network in networks}
    known = any(share is not None for share in returned.values())

    def rows(fit: "SideFit") -> Rows:
        if fit.test:
            yield [fit.gini, fit.top_share, *[returned[fit.name]] * known]

    columns = [Column("gini", "Gini", ".3f"), Column("top_share", "Top 1% hold", ".1%")]
    columns += [Column("reciprocity", "Reciprocity", ".1%")] * known
    caption = "Counts of 0 take part, where the input has them."
    caption += " Reciprocity is the share of links that are returned." * known
    blank = Table("concentration", "Concentration", columns, [], caption)
    return _by_fit([fit for network in networks for fit in network.fits], blank, rows)


_DETAILS: list[tuple[Table, Callable[["SideFit"], Rows]]] = [
    (
        Table("tails", "The tails", MINIMUM, [], "SE is the standard error of α at that x_min."),
        _tail_rows,
    ),
    (
        Table(
            "rivals",
            "Rival fits",
            MINIMUM,
            [],
            f"Other minima of KS, at most {RIVAL_SLACK:g} times the best. --xmin picks one.",
        ),
        _rival_rows,
    ),
    (
        Table(
            "goodness",
            "Goodness of fit",
            [
                *(Column("p_value", "p", ".3g"), Column("p_value_se", "SE", ".4f")),
                *(Column("replicates", "Replicates", ","), Column("verdict", "Verdict")),
            ],
            [],
            "p is the share of true power laws that lie at least as far from their own fit. Below "
            f"{SIGNIFICANT}, the power law is rejected.",
        ),
        _goodness_rows,
    ),
    (
        Table(
            "intervals",
            "95% bootstrap intervals",
            [
                Column("resamples", "Resamples", ".0%"),
                *(Column("xmin_low", "x_min from", ","), Column("xmin_high", "to", ",")),
                *(Column("alpha_low", "α from", ".3f"), Column("alpha_high", "to", ".3f")),
            ],
            [],
            "Where x_min jumps between minima, the rows below 100% show each apart.",
        ),
        _interval_rows,
    ),
    (
        Table(
            "alternatives",
            "Other distributions of the same tail",
            [
                *(Column("alternative", "Alternative"), Column("ratio", "Ratio", "+,.2f")),
                *(Column("p_value", "p", ".2g"), Column("favours", "Favours")),
            ],
            [],
            "A positive log-likelihood ratio favours the power law, and p says whether its sign "
            "can be trusted. At the limit, the alternative's best fit is the power law itself.",
        ),
        _alternative_rows,
    ),
    (
        Table(
            "estimators",
            "A second opinion",
            [Column("estimator", "Estimator"), XMIN, N_TAIL, Column("xi", "ξ", ".3f"), ALPHA],
            [],
            "These choose their own x_min, by a double bootstrap. α is 1 + 1/ξ, and a ξ of 0 or "
            "less means a tail lighter than any power law.",
        ),
        _estimator_rows,
    ),
]
