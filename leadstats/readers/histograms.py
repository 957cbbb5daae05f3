"""Histograms and samples: knowing them from links, and reading them."""

import re
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from leadstats.errors import InputError
from leadstats.network.histogram import Histogram
from leadstats.network.origin import Origin
from leadstats.readers import limits
from leadstats.readers.cells import first_true, is_text, numbers
from leadstats.readers.direction import cells, counts_rows, is_numeric, named
from leadstats.readers.header import TELLING_ROWS
from leadstats.readers.table import HEAD_ROWS, Place, Table, quote
from leadstats.readers.vocabulary import ARROWS, SIDES, Meaning, meaning, words
from leadstats.runtime.arrays import Floats, Ints
from leadstats.runtime.options import InputKind


def kind_of(table: Table) -> InputKind:
    """What a table's rows are, where no option says. An ambiguous table is refused."""
    if not any(map(len, table.head)):
        return "links"
    columns = _data_columns(table)
    meanings = [meaning(table.header[i]) if table.header else None for i in columns]
    if len(columns) == 1 and is_numeric(table, columns[0]):
        one_end = meanings[0] in SIDES + ARROWS and not table.label(columns[0]).endswith("s")
        return "links" if one_end else "values"
    if len(columns) < 2:
        return "links"
    ends = [one for one in meanings if one in SIDES + ARROWS]
    if len(ends) < 2 and _named_pair(table):
        return "histogram"
    if _counts_of_users(table, columns):
        raise InputError(
            f"{table.name} seems to hold a count for each user, not links. {table.describe()} "
            "Say which: --input values, --input histogram, or --input links."
        )
    if Meaning.VALUE in meanings and set(meanings) <= {Meaning.VALUE, Meaning.EXTRA}:
        letters = all(re.fullmatch(r"\D\d*", table.label(i)) for i in columns)  # x, y or X1, X2
        return "links" if letters else "values"
    if len(ends) < 2 and _shaped_pair(table, columns):
        raise InputError(
            f"{table.name} looks like a histogram, not links: as one column rises strictly, the "
            "other falls from large counts to small ones. Say which: --input histogram, or "
            "--input links."
        )
    return "links"


def read_histogram(table: Table, name: str, kind: InputKind) -> Histogram:
    if not any(map(len, table.head)):
        raise InputError(f"{table.name} has no values: it holds no rows of data.")
    columns = _pair(table) if kind == "histogram" else [_value_column(table)]
    pieces, missing = [], 0
    for rows in table.read(columns):
        values = _whole(rows.columns[0], rows.place, "value")
        absent = np.isnan(values)
        counts = np.ones(len(values))
        if kind == "histogram":
            counts = _whole(rows.columns[1], rows.place, "count")
            if (row := first_true(absent != np.isnan(counts))) is not None:
                raise InputError(f"{rows.place(row)}: a histogram's row needs a value and a count.")
        missing += int(absent.sum())
        pieces.append(_tally(values[~absent], counts[~absent]))
    distinct, totals = _tally(*map(np.concatenate, zip(*pieces, strict=True)))
    if not 0 < totals.sum() < limits.COUNT:
        problem = f"counts more than {limits.COUNT:,} values" if totals.any() else "has no values"
        raise InputError(f"{table.name} {problem}.")
    notes = (f"Left out {missing:,} missing value{'s' * (missing > 1)}.",) * (missing > 0)
    first = f"Column {quote(table.label(columns[0]))} was read as"
    if kind == "values" and (table.header or table.width > 1):
        notes = (f"{first} one value a row.", *notes)
    elif columns[0] > columns[-1]:
        notes = (f"{first} the values, and {quote(table.label(columns[1]))} as counts.", *notes)
    origin = Origin(name, table.paths, notes=table.notes + notes)
    return Histogram(_ints(distinct[totals > 0]), _ints(totals[totals > 0]), origin)


def _ints(values: Floats) -> Ints:
    return values.astype(np.int64)


def _tally(values: Floats, counts: Floats) -> tuple[Floats, Floats]:
    if 0 < values.max(initial=0) < 4 * len(values):
        totals = np.bincount(_ints(values), counts)
        return np.flatnonzero(totals).astype(float), totals[totals > 0].astype(float)
    distinct, which = np.unique(values, return_inverse=True)
    return distinct, np.bincount(which, counts).astype(float)


def _whole(column: pa.Array, place: Place, what: str) -> Floats:
    values = numbers(column, place, what, whole=True)
    faults = [
        (values > np.floor(values), "is fractional: it must be a whole number"),
        (values >= limits.COUNT, "must be below 2^53"),
    ]
    # 1.000 among 12 and 999 is a thousand, or is it?
    if is_text(column.type) and len(pc.match_substring(column, ".").drop_null().unique()) > 1:
        dotted = pc.match_substring_regex(column, r"^[1-9][0-9]{0,2}\.[0-9]{3}$")
        faults.insert(0, (dotted, "must be a whole number, with no point between its thousands"))
    for rows, fault in faults:
        if (row := first_true(rows)) is not None:
            raise InputError(f"{place(row)}: the {what} {quote(column[row])} {fault}.")
    return values


def _data_columns(table: Table) -> list[int]:
    """Every column but empty ones and those of row numbers."""
    if table.width == 2 and (not table.header or named(table, Meaning.COUNT)):
        return [0, 1]  # beside counts, 1, 2, 3... may be the values
    rows = [
        i
        for i in named(table, Meaning.ROW)
        if table.width > 2 or (counts_rows(table, i) and table.label(i).lower() != "id")
    ]
    empty = [i for i, column in enumerate(table.head) if column.null_count == len(column)]
    return [i for i in range(table.width) if i not in rows and i not in empty]


def _holds_users(table: Table, column: int) -> bool:
    """Whether a column is named for one user, as "node" and "leader" are and "followers" is not."""
    name = table.header[column] if table.header else "?"
    if meaning(name) in SIDES + ARROWS:
        return "id" in words(name) or not name.lower().endswith(("s", "ed", "ing"))
    return meaning(name) in (Meaning.USER, Meaning.ROW)


def _distinct(table: Table, column: int) -> bool:
    found = cells(table, column)
    return len(set(found)) == len(found)


def _named_values(table: Table) -> list[int]:
    sides = [i for side in SIDES for i in named(table, side) if not _holds_users(table, i)]
    values = [i for i in named(table, Meaning.VALUE) if "id" not in words(table.label(i))]
    return values + [i for i in sides if is_numeric(table, i)]


def _named_pair(table: Table) -> list[int]:
    """The value and count columns, if their names say so."""
    values, counts = _named_values(table), named(table, Meaning.COUNT)
    columns = _data_columns(table)
    if len(columns) > 2:  # in "x,y,n", ids come again where a histogram's values would not
        values = [i for i in values if _distinct(table, i)]
    users = any(_holds_users(table, i) for i in columns)
    return [values[0], counts[0]] if values and counts and not users else []


def _pair(table: Table) -> list[int]:
    if pair := _named_pair(table):
        return pair
    columns = [i for i in _data_columns(table) if is_numeric(table, i)]
    if len(columns) > 2 and not table.header and counts_rows(table, columns[0]):
        second = [float(cell) for cell in cells(table, columns[1]) if cell.isdigit()]
        if all(a < b for a, b in pairwise(second)):  # values rise, where counts would not
            columns = columns[1:]
    if len(columns) < 2:
        raise InputError(
            f"{table.name}: a histogram needs two columns of numbers, value and count. "
            f"{table.describe()} For one value a row, use --input values."
        )
    counts = [i for i in named(table, Meaning.COUNT) if i in columns]
    if len(counts) == 1:
        return [next(i for i in columns if i not in counts), *counts]
    return _shaped_pair(table, columns) or columns[:2]


def _value_column(table: Table) -> int:
    numeric = [i for i in range(table.width) if not _holds_users(table, i) and is_numeric(table, i)]
    unnumbered = [i for i in numeric if not counts_rows(table, i)]
    for found in ([0] * (table.width == 1), numeric, unnumbered, _named_values(table)):
        if len(found) == 1 and not _named_pair(table):
            return found[0]
    raise InputError(
        f"{table.name}: --input values needs one column of numbers. {table.describe()} "
        "Name it 'value' or, for (value, count) rows, use --input histogram."
    )


def _counts_of_users(table: Table, columns: list[int]) -> bool:
    """Whether the table is like "user,degree" or "id,followers,following", a row for each user."""
    keyed = [i for i in range(table.width) if i in columns or table.label(i).lower() == "id"]
    users = [i for i in keyed if _holds_users(table, i)]
    others = [i for i in columns if i not in users]
    counts = {table.label(i).lower(): i for i in others if is_numeric(table, i)}
    if len(users) != 1 or not counts:
        return False
    if len(others) == 1 and meaning(table.label(others[0])) in (Meaning.VALUE, Meaning.COUNT):
        return True
    alone = len(others) == 1 and meaning(table.label(users[0])) is not Meaning.FOLLOWER
    plurals = counts.keys() & {"followers", "fans", *["following", "friends"] * alone}
    if not plurals or len(table.head[0]) < TELLING_ROWS or not _distinct(table, users[0]):
        return False
    # The first rows of a long list of links may all differ too, but there both columns are ids.
    ids, found = (_typical(table, i) for i in (users[0], counts[min(plurals)]))
    return len(table.head[0]) < HEAD_ROWS or 4 * found < ids


def _typical(table: Table, column: int) -> float:
    """The median of a column's first cells, where text is larger than any number."""
    sizes = [float(cell) if cell.isdecimal() else np.inf for cell in cells(table, column)]
    return float(np.median(sizes or [0]))


def _shaped_pair(table: Table, columns: list[int]) -> list[int]:
    """The value and count columns, if their numbers say so. `uniq -c` puts the counts first."""
    orders = columns[:2], columns[1::-1]
    return next((pair for pair in orders if _shaped_like_histogram(table, *pair)), [])


def _shaped_like_histogram(table: Table, value: int, count: int) -> bool:
    try:
        values, counts = (numbers(table.head[i], str, "count", whole=True) for i in (value, count))
    except InputError:
        return False
    if np.all(np.diff(values) < 0):
        values, counts = values[::-1], counts[::-1]
    if len(values) < TELLING_ROWS or not np.all(np.diff(values) > 0):
        return False
    quarter = len(counts) // 4
    early, late = counts[:quarter], counts[-quarter:]
    # Ids would be as large late as early.
    return bool(early.max() >= 10 and early.mean() >= 4 * late.mean() > 0)
