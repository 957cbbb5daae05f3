"""A report's tables as LaTeX, for the booktabs package."""

import re
from collections.abc import Iterable

from leadstats.report.document import Report, Table
from leadstats.report.text import grid, numeric, visible

_SYMBOLS = {
    "α": r"\alpha",
    "β": r"\beta",
    "γ": r"\gamma",
    "Δ": r"\Delta",
    "η": r"\eta",
    "λ": r"\lambda",
    "μ": r"\mu",
    "ξ": r"\xi",
    "ρ": r"\rho",
    "σ": r"\sigma",
    "τ": r"\tau",
    "χ": r"\chi",
    "±": r"\pm",
    "×": r"\times",
    "≈": r"\approx",
    "≤": r"\leq",
    "≥": r"\geq",
    "≪": r"\ll",
    "≫": r"\gg",
    "→": r"\to",
    "−": "-",
    "′": "'",
}
_ESCAPES = str.maketrans(
    {c: f"\\{c}" for c in "&%$#_{}"}
    | {c: f"{{{c}}}" for c in "[]*"}  # after a row's end, these would be read as its arguments
    | {symbol: f"${command}$" for symbol, command in _SYMBOLS.items()}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "–": "--",
    }
)


def as_latex(report: Report) -> str:
    return "\n\n".join([r"% Needs \usepackage{booktabs}", *map(_table, report.tables)]) + "\n"


def _escape(text: str) -> str:
    escaped = visible(text).translate(_ESCAPES)
    return re.sub(r"-(?=-)", "-{}", escaped) if "--" in text else escaped  # two hyphens, no dash


def _label(text: str) -> str:
    return _escape(text).replace(r"x\_min", r"$x_{\min}$")


def _cell(text: str, number: bool) -> str:
    return _escape(text.replace("-", "−") if number else text)


def _row(cells: Iterable[str]) -> str:
    return "    " + " & ".join(cells) + r" \\"


def _table(table: Table) -> str:
    numbered = re.fullmatch(r"Table \d+", table.title)  # LaTeX gives it a number of its own
    caption = table.caption if numbered else f"{table.title.rstrip('.')}. {table.caption}".strip()
    numbers = numeric(table)
    alignment = "".join("r" if right else "l" for right in numbers)
    return "\n".join(
        [
            r"\begin{table}",
            r"  \centering\small",
            rf"  \caption{{{_label(caption)}}}",
            rf"  \begin{{tabular}}{{{alignment}}}",
            r"    \toprule",
            _row(_label(column.heading) for column in table.columns),
            r"    \midrule",
            *(_row(map(_cell, row, numbers)) for row in grid(table)),
            r"    \bottomrule",
            r"  \end{tabular}",
            r"\end{table}",
        ]
    )
