"""Results for programs to read: strict JSON, and CSV in which no cell is a live formula."""

import csv
import json
import re
from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any

from leadstats.report.document import Cell, Table
from leadstats.report.text import exact

# A spreadsheet runs a cell that starts like a formula, unless it is just a number. A leading
# apostrophe keeps it text. Python and polars read these patterns alike.
FORMULA = r"^(?:\s*[=+\-@]|[\t\r])"
NUMBER = r"^-[0-9]+(?:\.[0-9]+)?$"


def as_json(content: Mapping[str, Any]) -> str:
    """JSON that any parser takes: NaN and infinities become null."""
    return json.dumps(_plain(content), indent=2, allow_nan=False) + "\n"


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(inner) for inner in value]
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars
        return _plain(value.tolist())
    return exact(value) if isinstance(value, float) else value


def as_csv(tables: Sequence[Table]) -> str:
    """One rectangle of unrounded values. Of several tables, a first column names each row's own."""
    several = len(tables) > 1
    keys = dict.fromkeys(column.key for table in tables for column in table.columns)
    # Rows are written with CRLF, since older Pythons otherwise leave a CR in a cell unquoted.
    lines: list[str] = []
    sink = SimpleNamespace(write=lines.append)
    writer = csv.DictWriter(sink, ["table", *keys] if several else keys)
    writer.writeheader()
    for table in tables:
        for row in table.rows:
            cells = {c.key: _inert(cell) for c, cell in zip(table.columns, row, strict=True)}
            writer.writerow({"table": _inert(table.name), **cells} if several else cells)
    return "".join(line.removesuffix("\r\n") + "\n" for line in lines)


def _inert(cell: Cell) -> Cell:
    value = exact(cell)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and re.match(FORMULA, value) and not re.fullmatch(NUMBER, value):
        return f"'{value}"
    return value
