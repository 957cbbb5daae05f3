"""Table 1 for scripts: a row for each fit, with every figure that fits in one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from leadstats.report.document import Cell, Column, Table

if TYPE_CHECKING:
    from leadstats.studies.fit.result import SideFit

FIGURES = ("xmin", "alpha", "ks", "alpha_se", "n_tail", "tail_share", "gini", "top_share")


def sheet(fits: Sequence["SideFit"]) -> Table:
    rows = [_row(fit) for fit in fits]
    keys = dict.fromkeys(key for row in rows for key in row)
    cells = [[row.get(key) for key in keys] for row in rows]
    return Table("fits", "Table 1", [Column(key, key) for key in keys], cells)


def _row(fit: "SideFit") -> dict[str, Cell]:
    row: dict[str, Cell] = {"network": fit.name, "side": fit.side, "n": fit.n, "links": fit.total}
    row |= {key: getattr(fit, key) for key in (*FIGURES, "reliable", "partial", "reason")}
    if not (test := fit.test):
        return row
    row |= {
        "verdict": test.verdict.outcome,
        "p_value": test.goodness.p_value if test.goodness else None,
    }
    if test.intervals:
        row["alpha_low"], row["alpha_high"] = test.intervals.alpha_ci
        row["xmin_low"], row["xmin_high"] = test.intervals.xmin_ci
    for one in test.alternatives:
        row |= {f"{one.name}_ratio": one.ratio, f"{one.name}_p_value": one.p_value}
    return row
