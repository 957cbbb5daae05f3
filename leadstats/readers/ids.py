"""The rules for ids: integers where that loses nothing, else text. Different ids never merge."""

import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from leadstats.errors import InputError
from leadstats.network.links import IdsWidened
from leadstats.readers import limits
from leadstats.readers.cells import MISSING, NUMBER, bytes_of, digits, first_true, is_text, lengths
from leadstats.readers.table import Rows, Table, contiguous, quote

Place = Callable[[int], str]

INTEGER = r"^(0|-?[1-9][0-9]*)$"
FLOAT = r"^-?(0|[1-9][0-9]*)(\.[0-9]*|(\.[0-9]+)?[eE][-+]?[0-9]{1,3}|,0+)$"
# Without a point or a sign, as in 12e345, it may as well be a hexadecimal id.
EXPONENT = r"^-?[1-9]([.,][0-9]+[eE]\+?|[eE]\+)0?(1[1-9]|[2-9][0-9])$"
AS_TEXT = "Export the ids again as text or integers."

_widening = threading.Lock()


class Kind(IntEnum):
    SIGNED = 0
    UNSIGNED = 1
    TEXT = 2


class _TooNarrowError(Exception):
    def __init__(self, needed: Kind) -> None:
        self.needed = needed


@dataclass
class IdRules:
    """Gives every id of some columns one kind, which widens when an id does not fit it.

    `IdsWidened` is then raised, and the caller starts its pass again.
    """

    kind: Kind
    written: bool  # cells are text that may stand for numbers, as in a CSV file

    @classmethod
    def of(cls, table: Table, columns: Sequence[int]) -> "IdRules":
        """The rules for these columns. Those of a table with types never need to widen."""
        if table.types is None:
            cells = [cell for i in columns for cell in table.head[i].to_pylist() if cell]
            numeric = [bool(NUMBER.fullmatch(cell)) for cell in cells if cell not in MISSING]
            return cls(Kind.SIGNED if numeric and all(numeric) else Kind.TEXT, written=True)
        kinds = {_kind(table, i, stored) for i in columns for stored in table.types[i]}
        if Kind.TEXT in kinds or kinds in ({Kind.SIGNED}, {Kind.UNSIGNED}):
            return cls(max(filter(None, kinds), default=Kind.SIGNED), written=False)
        rules = cls(Kind.SIGNED, written=False)
        while True:  # the types leave it open, so the values decide
            try:
                for rows in table.read(columns):
                    rules.fixed()(rows)
                return rules
            except IdsWidened:
                continue

    def fixed(self) -> Callable[[Rows], list[pa.Array]]:
        """For one pass, the function that makes ids of each column. Missing ones are null.

        It keeps to the present kind, even once another part has widened it.
        """
        return _Pass(self, self.kind)


@dataclass(frozen=True)
class _Pass:
    rules: IdRules
    kind: Kind

    def __call__(self, rows: Rows) -> list[pa.Array]:
        try:
            return [self._ids(column, rows.place) for column in rows.columns]
        except _TooNarrowError as narrow:
            with _widening:
                self.rules.kind = max(self.rules.kind, narrow.needed)
            raise IdsWidened from None

    def _ids(self, column: pa.Array, place: Place) -> pa.Array:
        column = _plain(column, place)
        if self.kind is Kind.TEXT:
            text = column if is_text(column.type) else column.cast(pa.large_string())
            return _checked_text(text, place, self.rules.written)
        if pa.types.is_signed_integer(column.type) and self.kind is Kind.SIGNED:
            return column
        wanted = pa.int64() if self.kind is Kind.SIGNED else pa.uint64()
        if is_text(column.type):
            if (numbers := _plainly_written(column, wanted)) is not None:
                return numbers
            column = _as_integer_text(column, place)
        try:
            return column.cast(wanted)
        except pa.ArrowInvalid:
            raise _TooNarrowError(Kind(self.kind + 1)) from None


def exact_ids(column: pa.Array, place: str) -> pa.Array:
    """The ids of a graph's vertices: integers if every one is, or is written as, an integer."""
    column = contiguous(pa.chunked_array([column]) if isinstance(column, pa.Array) else column)
    if pa.types.is_floating(column.type) or pa.types.is_integer(column.type):
        column = _plain(column, lambda _row: place)
    else:
        column = column.cast(pa.large_string())
        found = (_plainly_written(column, wanted) for wanted in (pa.int64(), pa.uint64()))
        column = next((numbers for numbers in found if numbers is not None), column)
    if column.null_count or pc.count_distinct(column).as_py() < len(column):
        raise InputError(f"{place} has users whose ids are empty, or print alike as 1 and '1' do.")
    if is_text(column.type):
        return _checked_text(column, lambda _row: place, written=False)
    return column if column.type == pa.uint64() else column.cast(pa.int64())


def _kind(table: Table, column: int, stored: pa.DataType) -> Kind | None:
    """The kind that holds every value of a type; None where that depends on the values."""
    if pa.types.is_dictionary(stored):
        return _kind(table, column, stored.value_type)
    if stored == pa.uint64():
        return Kind.UNSIGNED
    if pa.types.is_decimal(stored):
        return Kind.SIGNED if stored.precision - stored.scale <= 18 else None
    if pa.types.is_integer(stored) or pa.types.is_floating(stored) or pa.types.is_null(stored):
        return Kind.SIGNED
    if is_text(stored) or _is_binary(stored) or pa.types.is_string_view(stored):
        return Kind.TEXT
    raise InputError(
        f"{table.name}: column {quote(table.label(column))} holds {str(stored)[:60]}, not ids. "
        f"{table.describe()} Choose with --follower and --leader."
    )


def _is_binary(stored: pa.DataType) -> bool:
    fixed = pa.types.is_fixed_size_binary(stored) or stored == pa.uuid()
    return fixed or stored in (pa.binary(), pa.large_binary(), pa.binary_view())


def _plain(column: pa.Array, place: Place) -> pa.Array:
    """A column of any type that holds ids, as integers or text."""
    stored = column.type
    if pa.types.is_integer(stored) or is_text(stored):
        return column
    if pa.types.is_dictionary(stored):
        values = column.dictionary
        values = values.cast(pa.large_string()) if values.type == pa.string_view() else values
        return _plain(values.take(column.indices), place)
    if pa.types.is_floating(stored):
        return _whole_floats(column, place)
    if pa.types.is_decimal(stored):
        column = column.cast(pa.decimal256(76, stored.scale))
        if (row := first_true(pc.not_equal(pc.floor(column), column))) is not None:
            raise InputError(f"{place(row)}: the id {column[row]} is not a whole number.")
        return column.cast(pa.decimal256(76, 0)).cast(pa.large_string())
    if _is_binary(stored):
        return _binary_text(column.storage if stored == pa.uuid() else column)
    return column.cast(pa.int64() if pa.types.is_null(stored) else pa.large_string())


def _binary_text(column: pa.Array) -> pa.Array:
    """Bytes of a fixed width (hashes, UUIDs) in hexadecimal; others as text, escaped if need be."""
    spell: Callable[[bytes], str] = bytes.hex
    if not pa.types.is_fixed_size_binary(column.type):
        column, spell = column.cast(pa.large_binary()), _escaped
        raw = bytes_of(column)
        if raw.max(initial=0) < 128 and not (raw == ord("\\")).any():
            return column.cast(pa.large_string())
    coded = column.dictionary_encode()
    spelled = [spell(value) for value in coded.dictionary.to_pylist()]
    return pa.array(spelled, pa.large_string()).take(coded.indices)


def _escaped(value: bytes) -> str:
    return value.replace(b"\\", b"\\\\").decode(errors="backslashreplace")


def _whole_floats(column: pa.Array, place: Place) -> pa.Array:
    values = column.to_numpy(zero_copy_only=False)
    missing = np.isnan(values)
    exact_below = 2.0 ** (np.finfo(values.dtype).nmant + 1)
    if (row := first_true(np.abs(values) >= exact_below)) is not None:
        raise InputError(
            f"{place(row)}: the id {values[row]} is stored as a float, which cannot keep ids of "
            f"that size apart. {AS_TEXT}"
        )
    if (row := first_true((values != np.floor(values)) & ~missing)) is not None:
        raise InputError(
            f"{place(row)}: the id {values[row]} is not a whole number. If this column does not "
            "hold ids, choose with --follower and --leader."
        )
    return pa.array(np.where(missing, 0, values).astype(np.int64), mask=missing)


def _plainly_written(text: pa.Array, wanted: pa.DataType) -> pa.Array | None:
    """The integers, if each is written as it would print; any other decimal form is longer."""
    try:
        text[:16].cast(wanted)  # a failing cast is slow, so try a few first
        numbers = text.cast(wanted)
    except pa.ArrowInvalid:
        return None
    raw = bytes_of(text)
    hexadecimal = raw.max(initial=0) > ord("9")
    return numbers if not hexadecimal and digits(numbers) == len(raw) else None


def _as_integer_text(text: pa.Array, place: Place) -> pa.Array:
    """Numbers among which some are floats or marks such as NA, all written as integers."""
    text = pc.if_else(pc.is_in(text, pa.array(MISSING, text.type)), None, text)
    odd = pc.invert(pc.match_substring_regex(text, INTEGER)).fill_null(False)
    floats, rows = text.filter(odd), pc.indices_nonzero(odd)

    def place_of(row: int) -> str:
        return place(rows[row].as_py())

    _refuse_rounded(floats, place_of)
    if not pc.all(pc.match_substring_regex(floats, FLOAT), min_count=0).as_py():
        raise _TooNarrowError(Kind.TEXT)
    values = pc.replace_substring(floats, ",", ".").cast(pa.float64()).to_numpy()
    large = np.abs(values) >= 2.0**53
    hexadecimal = (
        large.any() and pc.any(pc.match_substring_regex(floats, "^[0-9]+[eE][0-9]")).as_py()
    )
    if hexadecimal or (values != np.floor(values)).any():
        raise _TooNarrowError(Kind.TEXT)
    if (row := first_true(large)) is not None:
        raise InputError(
            f"{place_of(row)}: the id {quote(floats[row])} has passed through a float, which "
            f"cannot keep ids of that size apart. {AS_TEXT}"
        )
    return pc.replace_with_mask(text, odd, pa.array(values.astype(np.int64)).cast(text.type))


def _refuse_rounded(text: pa.Array, place: Place) -> None:
    suspects = text.filter(pc.match_substring_regex(text, EXPONENT))
    for cell in suspects.unique().to_pylist():
        if int(Decimal(re.sub(",", ".", cell)).as_tuple().exponent) > 0:
            raise InputError(
                f"{place(pc.index(text, cell).as_py())}: the id {cell} has lost digits; a "
                f"spreadsheet has rounded it, so different users may now look alike. {AS_TEXT}"
            )


def _checked_text(text: pa.Array, place: Place, written: bool) -> pa.Array:
    sizes, raw = lengths(text), bytes_of(text)
    if sizes.max(initial=0) > limits.ID_BYTES:
        raise InputError(
            f"{place(int(sizes.argmax()))}: an id is longer than the limit of "
            f"{limits.ID_BYTES:,} bytes. Choose the id columns with --follower and --leader."
        )
    if written and raw.min(initial=255) <= ord("+"):
        if (raw == ord("+")).any():
            _refuse_rounded(text, place)
        if (raw == ord("\n")).any():
            row = first_true(pc.match_substring(text, "\n")) or 0
            raise InputError(
                f"{place(row)}: the id {quote(text[row])} runs over several lines. "
                "Is a quotation mark left open?"
            )
    if not written and raw.max(initial=0) > 127:
        try:
            text.validate(full=True)
        except pa.ArrowInvalid as error:
            raise InputError(f"{place(0)} or later: an id is damaged; it is not UTF-8.") from error
    if np.count_nonzero(sizes) + text.null_count < len(text):
        return pc.if_else(pc.equal(text, ""), None, text)
    return text
