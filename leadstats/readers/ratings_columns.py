"""Which columns of a table hold the user, the item, the rating and the time."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from leadstats.errors import InputError
from leadstats.readers.table import Table, quote
from leadstats.readers.times import read_times
from leadstats.readers.vocabulary import Meaning, meaning, words

# Within a role, earlier words win: "timestamp" over "date", "item" over "title".
WORDS = {
    "user": "user userid uid username reviewer reviewerid rater recommender customer customerid "
    "member reader viewer person account author",
    "item": "item itemid iid movie movieid film book bookid product productid asin isbn business "
    "song track album game anime article subject work title",
    "rating": "rating ratings stars star score overall grade vote rate value",
    "time": "timestamp unixreviewtime unixtime datetime time ts date created createdat rated "
    "recommended added when day t",
}
FILLERS = {"id", "no", "number", "at", "on", "of", "the", "review", "utc", "ms", "unix", "epoch"}
LARGEST_RATING = 10_000  # a column above this is taken for times


def find_columns(
    table: Table, roles: Sequence[str], chosen: Sequence[str | int] | None, option: str
) -> list[int]:
    """The column of each role: as chosen, else by name, else by order if nothing else is left."""
    remedy = f"Choose them, by name or position, with {option} {','.join(roles).upper()}."
    if chosen is not None:
        columns = [table.find(one, option) for one in chosen]
        if len(columns) != len(roles) or len(set(columns)) != len(roles):
            raise InputError(f"{option} takes {len(roles)} different columns. {remedy}")
        return columns
    found: dict[str, int] = {}
    for role in reversed(roles):  # "rating date" is a time, and "user rating" a rating
        if (column := _named(table, role, set(found.values()), remedy)) is not None:
            found[role] = column
    spare = [
        column
        for column in range(table.width)
        if column not in found.values()
        and not (table.header and meaning(table.header[column]) is Meaning.ROW)
    ]
    unnamed = [role for role in roles if role not in found]
    if "time" in unnamed and not any(_holds_times(table, column) for column in spare):
        raise InputError(
            f"{table.name} has no column of times, and without them nothing says which came "
            f"first, a recommendation or a rating. {table.describe()} If one of them holds the "
            f"times, name the columns with {option} {','.join(roles).upper()}."
        )
    if unnamed and len(spare) == len(unnamed):
        found |= zip(unnamed, spare, strict=True)
    if len(found) < len(roles) or any(
        _holds_times(table, found[role]) != (role == "time")
        for role in unnamed
        if role in ("rating", "time")
    ):
        raise InputError(
            f"Cannot tell which column of {table.name} holds the {' or the '.join(unnamed)}. "
            f"{table.describe()} {remedy}"
        )
    return [found[role] for role in roles]


def _named(table: Table, role: str, taken: set[int], remedy: str) -> int | None:
    names = {
        column: [word for word in words(name) if word not in FILLERS]
        for column, name in enumerate(table.header or ())
        if column not in taken
    }
    for whole in True, False:  # a name of its own, and then the last word of a longer one
        for word in WORDS[role].split():
            columns = [
                at for at, name in names.items() if "".join(name if whole else name[-1:]) == word
            ]
            if len(columns) > 1:
                labels = " and ".join(quote(table.label(at)) for at in columns[:2])
                raise InputError(f"{table.name}: {labels} could each hold the {role}. {remedy}")
            if columns:
                return columns[0]
    return None


def _holds_times(table: Table, column: int) -> bool:
    with suppress(InputError):
        times = read_times(table.head[column], str)
        return any(
            np.any(values > LARGEST_RATING) if times.counted else not np.isnan(values).all()
            for values in times.readings.values()
        )
    return False
