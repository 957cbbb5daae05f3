"""Histograms and samples: knowing them from links, and reading them."""

from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from leadstats.errors import InputError
from leadstats.network.histogram import Histogram
from leadstats.network.origin import Origin
from leadstats.readers import limits
from leadstats.readers.cells import NUMBER, first_true, is_text, numbers
from leadstats.readers.direction import cells, counts_rows, named
from leadstats.readers.table import Place, Table, quote
from leadstats.readers.vocabulary import ARROWS, SIDES, Meaning, meaning, words
from leadstats.runtime.arrays import Floats, Ints
from leadstats.runtime.options import InputKind

TELLING_ROWS = 20  # fewer rows have the shape of a histogram by chance


def kind_of(table: Table) -> InputKind:
    """What a table's rows are, where no option says. An ambiguous table is refused."""
    if not any(map(len, table.head)):
        return "links"
    columns = _data_columns(table)
    meanings = [meaning(table.header[i]) if table.header else None for i in columns]
    if len(columns) == 1 and _numeric(table, columns[0]):
        one_end = meanings[0] in SIDES + ARROWS and not table.label(columns[0]).endswith("s")
        return "links" if one_end else "values"
    ends = [one for one in meanings if one in SIDES + ARROWS]
    if len(ends) > 1 or len(columns) < 2:
        return "links"
    if _named_pair(table):
        return "histogram"
    if len(columns) == 2 and _counts_of_users(table, *columns):
        raise InputError(
            f"{table.name} seems to hold a count for each user, not links. {table.describe()} "
            "Say which: --input values, or --input links."
        )
    if Meaning.VALUE in meanings and set(meanings) <= {Meaning.VALUE, Meaning.EXTRA}:
        return "links" if all(len(table.label(i)) == 1 for i in columns) else "values"
    if not ends and _shaped_like_histogram(table, *columns[:2]):
        raise InputError(
            f"{table.name} looks like a histogram, not links: its first column rises strictly, and "
            "its second falls from large counts to small ones. Say which: --input histogram, or "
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
    if kind == "values":
        notes = (f"Column {quote(table.label(columns[0]))} was read as one value a row.", *notes)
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
    row = first_true((values > np.floor(values)) | (values >= limits.COUNT))
    if row is None and is_text(column.type):  # 1.000 among 12 and 999 is a thousand, or is it?
        dotted = pc.match_substring_regex(column, r"^[1-9][0-9]{0,2}\.000$")
        if dotted.true_count and pc.match_substring(column, ".").false_count:
            row = first_true(dotted)
    if row is not None:
        raise InputError(
            f"{place(row)}: the {what} {quote(column[row])} must be a whole number below 2^53, "
            "with no point between its thousands."
        )
    return values


def _numeric(table: Table, column: int) -> bool:
    found = cells(table, column)
    return bool(found) and 2 * sum(bool(NUMBER.fullmatch(cell)) for cell in found) > len(found)


def _data_columns(table: Table) -> list[int]:
    """Every column but empty ones and those of row numbers."""
    if table.width == 2 and not table.header:
        return [0, 1]
    rows = [
        i
        for i in named(table, Meaning.ROW)
        if table.width > 2 or (counts_rows(table, i) and table.label(i).lower() != "id")
    ]
    empty = [i for i, column in enumerate(table.head) if column.null_count == len(column)]
    return [i for i in range(table.width) if i not in rows and i not in empty]


def _named_values(table: Table) -> list[int]:
    sides = [i for side in SIDES for i in named(table, side) if _numeric(table, i)]
    return [i for i in named(table, Meaning.VALUE) + sides if "id" not in words(table.label(i))]


def _named_pair(table: Table) -> list[int]:
    """The value and count columns, if their names say so."""
    values, counts = _named_values(table), named(table, Meaning.COUNT)
    users = named(table, Meaning.USER)
    return [values[0], counts[0]] if values and counts and not users else []


def _pair(table: Table) -> list[int]:
    if pair := _named_pair(table):
        return pair
    columns = [i for i in _data_columns(table) if _numeric(table, i)]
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
    count = counts[0] if len(counts) == 1 else columns[1]
    return [next(i for i in columns if i != count), count]


def _value_column(table: Table) -> int:
    users = named(table, Meaning.USER) + named(table, Meaning.ROW)
    numeric = [i for i in range(table.width) if i not in users and _numeric(table, i)]
    unnumbered = [i for i in numeric if not counts_rows(table, i)]
    for found in ([0] * (table.width == 1), numeric, unnumbered, _named_values(table)):
        if len(found) == 1 and not _named_pair(table):
            return found[0]
    raise InputError(
        f"{table.name}: --input values needs one column of numbers. {table.describe()} "
        "Name it 'value' or, for (value, count) rows, use --input histogram."
    )


def _counts_of_users(table: Table, user: int, count: int) -> bool:
    """Whether the table is like "user,degree" or "user,followers", each user on one row."""
    if not table.header or not _numeric(table, count):
        return False
    name, users = table.header[count], cells(table, user)
    if meaning(name) in (Meaning.VALUE, Meaning.COUNT):
        return meaning(table.header[user]) in (Meaning.USER, Meaning.ROW)
    plural = words(name) in (["followers"], ["following"], ["friends"], ["fans"])
    return plural and len(set(users)) == len(users) >= TELLING_ROWS


def _shaped_like_histogram(table: Table, first: int, second: int) -> bool:
    try:
        values, counts = (numbers(table.head[i], str, "count", whole=True) for i in (first, second))
    except InputError:
        return False
    if len(values) < TELLING_ROWS or not np.all(np.diff(values) > 0):
        return False
    quarter = len(counts) // 4
    early, late = counts[:quarter], counts[-quarter:]
    # Ids in the second column would be as large late as early.
    return bool(early.max() >= 10 and early.mean() >= 4 * late.mean() > 0)
