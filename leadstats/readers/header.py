"""Where a table's data starts, and what its columns are called, from its first rows as text."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from leadstats.readers.cells import MISSING, NUMBER
from leadstats.readers.table import fold
from leadstats.readers.vocabulary import Meaning, meaning

Row = Sequence[str]

TITLE_ROWS = 30  # how far down a header is looked for
ROLES = (Meaning.FOLLOWER, Meaning.LEADER, Meaning.FOLLOWING, Meaning.SOURCE, Meaning.TARGET)


@dataclass(frozen=True)
class Heading:
    names: tuple[str, ...] | None
    titles: int  # rows above the header or, without one, above the data
    width: int

    @property
    def first_row(self) -> int:
        return self.titles + (self.names is not None)


def is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell))


def filled_width(row: Row) -> int:
    """A row's fields, up to the last one that holds anything."""
    return max((i + 1 for i, cell in enumerate(row) if cell), default=0)


def usual_width(rows: Sequence[Row]) -> int:
    """The commonest number of fields; of two as common, that of the later rows."""
    return Counter(map(len, reversed(rows))).most_common(1)[0][0] if rows else 0


def find_heading(rows: Sequence[Row], wanted: Collection[str] = ()) -> Heading:
    """Judge rows that are neither empty nor comments. `wanted` are names that options gave."""
    body = rows[min(TITLE_ROWS, len(rows) // 2) :][:200]
    width = max(map(filled_width, body), default=0)
    numeric = [i for i in range(min(width, 64)) if _mostly_numbers(body, i)]
    least = min(2, usual_width([row[: filled_width(row)] for row in body]))
    top = []  # the rows that may be titles or the header
    for row in rows[:TITLE_ROWS]:
        if any(is_number(row[i]) for i in numeric if i < len(row)) and _filled(row) >= least:
            if not (numeric[:2] == [0, 1] or least < 2) or is_number(row[0]) or not row[0]:
                break
        top.append(row)

    def headed(at: int) -> Heading:
        names = tuple(rows[at][: max(width, filled_width(rows[at]))])
        below = rows[at + 1 :]
        if below and len(rows[at]) + 1 == usual_width(below) == width and _numbered(below):
            names = ("", *names)  # R's write.table gives row names no heading
        return Heading(names + ("",) * (width - len(names)), at, max(width, len(names)))

    scores = [_naming(row, rows[i + 1 :], wanted, least) for i, row in enumerate(top)]
    if rows and _pandas_default(rows[0], numeric):
        return headed(0)
    if any(scores):
        sized = [len(row) - len(rows[-1]) in (0, -1) for row in top]
        return headed(max(range(len(top)), key=lambda i: (bool(scores[i]) and sized[i], scores[i])))
    if numeric and top and len(top) < min(len(rows), TITLE_ROWS):
        last = top[-1]
        labels = [last[i] for i in numeric if i < len(last)]
        if not any(is_number(cell) or cell in MISSING for cell in labels) and any(labels):
            if _filled(last) >= least and filled_width(last) <= width:
                return headed(len(top) - 1)
            return Heading(None, len(top), width)
    titles = next((i for i, row in enumerate(top) if not _title(row, body, least)), 0)
    return Heading(None, titles, max(width, *map(filled_width, rows[titles:] or [[]])))


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _mostly_numbers(rows: Sequence[Row], column: int) -> bool:
    cells = [row[column] for row in rows if column < len(row) and row[column] not in ("", *MISSING)]
    return bool(cells) and sum(map(is_number, cells)) >= 0.9 * len(cells)


def _numbered(rows: Sequence[Row]) -> bool:
    firsts = [row[0] for row in rows]
    return all(map(str.isdigit, firsts)) and len(set(firsts)) == len(firsts)


def _pandas_default(row: Row, numeric: Sequence[int]) -> bool:
    """Whether a row is the 0, 1... that pandas writes above columns without names."""
    names = row[1:] if not row[0] else row
    counting = list(names) == [str(i) for i in range(len(names))]
    return counting and bool(names) and (not row[0] or 0 not in numeric)


def _naming(row: Row, below: Sequence[Row], wanted: Collection[str], least: int) -> int:
    """How many of a row's cells are names of columns; 0 unless that makes it a header."""
    cells = [cell for cell in row[:64] if cell]
    if len(cells) < least or any(map(is_number, cells)):
        return 0
    asked = sum(fold(cell) in map(fold, wanted) for cell in cells)
    known = [cell for cell in cells if meaning(cell)]
    if not asked and not known:
        return 0
    # Users may be called "user1" or "leader" too, but then they come again further down.
    shapes = {_shape(cell) for other in below[:200] if other != row for cell in other[:64]}
    fresh = [cell for cell in known if _shape(cell) not in shapes]
    roles = {meaning(cell) for cell in known if cell.isalpha()}.intersection(ROLES)
    if len(roles) > 1:
        return 2 * asked + len(known)
    strangers = all(_shape(cell) not in shapes for cell in cells)
    telling = len(fresh) >= min(2, len(cells)) or any(
        meaning(cell) in ROLES[:3] or "id" in cell.lower() for cell in fresh
    )
    return 2 * asked + len(fresh) * (telling and (strangers or len(fresh) > 1))


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "0", cell)


def _title(row: Row, body: Sequence[Row], least: int) -> bool:
    """Whether a row above data without a header is prose."""
    if any(map(is_number, row[:1])) or any(row[0] in other for other in body if other is not row):
        return False
    if _filled(row) < least:
        return bool(row[0]) and (len(row) < least or " " in row[0])
    return len(row) > max(map(len, body)) and not is_number(row[-1])
