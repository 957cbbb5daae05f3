"""Small tools for columns of cells, and the reading of numbers that are not ids."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from leadstats.errors import InputError
from leadstats.readers.table import Place, quote
from leadstats.runtime.arrays import Bools, Floats, Ints, to_numpy

NUMBER = re.compile(
    r"[-+]?([0-9]+([.,' \xa0\u202f][0-9]{3})*([.,][0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?"
)
# What spreadsheets and databases write for no value, and no user is called.
BROKEN = ("#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "<NA>", r"\N")
# These mean the same among numbers, but among text ids they are names.
MISSING = (*BROKEN, "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "-")
# Blanks of every kind, a byte-order mark where files were joined, and the end mark of DOS.
SPACES = " \t\r\n\xa0\u202f\u3000\u200b\ufeff\x1a"


def is_text(stored: pa.DataType) -> bool:
    return bool(pa.types.is_string(stored) or pa.types.is_large_string(stored))


def text_array(cells: Sequence[str | bytes | None]) -> pa.Array:
    """Text in which empty cells are null. `pa.array` would spend 0.3 s importing pandas."""
    encoded = [
        cell.encode(errors="backslashreplace") if isinstance(cell, str) else cell or b""
        for cell in cells
    ]
    sizes = np.fromiter(map(len, encoded), np.int64, len(encoded))
    buffers = np.packbits(sizes > 0, bitorder="little"), np.append(0, sizes.cumsum())
    return pa.Array.from_buffers(
        pa.large_string(), len(sizes), [*map(pa.py_buffer, (*buffers, b"".join(encoded)))]
    )


def mask(flags: pa.Array) -> Bools:
    """Arrow's booleans as NumPy's, with null as false."""
    found = np.zeros(len(flags), bool)
    found[to_numpy(pc.indices_nonzero(flags))] = True
    return found


def first_true(flags: Any) -> int | None:
    """The first row that an Arrow or NumPy mask marks, if any."""
    if isinstance(flags, np.ndarray):
        return int(flags.argmax()) if flags.any() else None
    return int(pc.indices_nonzero(flags)[0].as_py()) if flags.true_count else None


def _offsets(text: pa.Array) -> Ints:
    if not len(text):
        return np.zeros(1, np.int32)
    width: Any = np.int32 if text.type in (pa.string(), pa.binary()) else np.int64
    return np.frombuffer(text.buffers()[1], width, text.offset + len(text) + 1)[text.offset :]


def lengths(text: pa.Array) -> Ints:
    """The bytes in each cell of text."""
    return np.diff(_offsets(text))


def bytes_of(text: pa.Array) -> NDArray[np.uint8]:
    """All the cells of text end to end, without a copy: a quick way to rule a character out."""
    offsets = _offsets(text)
    return np.frombuffer(text.buffers()[2] or b"", np.uint8)[offsets[0] : offsets[-1]]


def trimmed(cells: pa.Array) -> pa.Array:
    """Cells without the blanks around them, and null where nothing is left."""
    raw = bytes_of(cells)
    if raw.min(initial=255) <= ord(" ") or raw.max(initial=0) > 127:
        cells = pc.utf8_trim(cells, SPACES)
    return nonempty(cells)


def nonempty(cells: pa.Array) -> pa.Array:
    """Text in which empty cells are null."""
    if np.count_nonzero(lengths(cells)) + cells.null_count == len(cells):
        return cells
    return pc.if_else(pc.equal(cells, ""), None, cells)


def without(text: pa.Array, marks: Sequence[str]) -> pa.Array:
    """Text in which these cells are null."""
    marked = pc.is_in(text, text_array(marks).cast(text.type))
    return pc.if_else(marked, pa.nulls(len(text), text.type), text) if marked.true_count else text


def digits(integers: pa.Array) -> int:
    """How many characters it takes to print these integers."""
    values = to_numpy(integers.drop_null() if integers.null_count else integers)
    total = len(values)
    if values.min(initial=0) < 0:
        total += int(np.count_nonzero(values < 0))
        values = np.abs(values).astype(np.uint64)
    largest = int(values.max(initial=0))
    if largest < 2**31:
        values = values.astype(np.int32)
    powers = range(1, len(str(largest)))
    return total + sum(int(np.count_nonzero(values >= 10**power)) for power in powers)


def numbers(
    column: pa.Array,
    place: Place,
    what: str,
    *,
    signed: bool = False,
    whole: bool = False,
) -> Floats:
    """A column of finite numbers, each of which is a `what`. Missing ones are NaN.

    Only `signed` ones may be negative. Where they are to be `whole`, 1,234 is not ambiguous.
    """
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    try:
        if is_text(column.type):
            column[:16].cast(pa.float64())  # a failing cast is slow, so try a few first
        floats = column.cast(pa.float64(), safe=False)
    except pa.ArrowNotImplementedError as error:
        raise InputError(f"{place(0)}: a {what} must be a number, not {column.type}.") from error
    except pa.ArrowInvalid:
        floats = _spelled(column.cast(pa.large_string()), place, what, whole)
    values: Floats = np.asarray(floats) if floats.null_count else to_numpy(floats)
    if (row := first_true(np.isinf(values) | ((values < 0) & (not signed)))) is not None:
        fault = "infinite" if np.isinf(values[row]) else "negative"
        raise InputError(f"{place(row)}: the {what} {quote(column[row])} must not be {fault}.")
    return values


def _spelled(text: pa.Array, place: Place, what: str, whole: bool) -> pa.Array:
    """Numbers with decimal commas, or with marks between the thousands."""
    text = without(text, MISSING)
    plain = pc.replace_substring_regex(text, r"[' \x{a0}\x{202f}]([0-9]{3})", r"\1")

    def matches(pattern: str) -> pa.Array:
        return pc.match_substring_regex(plain, f"^[-+]?({pattern})([eE][-+]?[0-9]+)?$")

    english = matches(r"([0-9]+|[1-9][0-9]{0,2}(,[0-9]{3})+)(\.[0-9]*)?|\.[0-9]+")
    european = matches(r"([0-9]+|[1-9][0-9]{0,2}(\.[0-9]{3})+)(,[0-9]+)?")
    if (row := first_true(pc.invert(pc.or_(english, european)))) is not None:
        raise InputError(f"{place(row)}: the {what} {quote(text[row])} is not a number.")
    if not english.false_count and (european.false_count or whole):
        return pc.replace_substring(plain, ",", "").cast(pa.float64())
    if english.false_count and not european.false_count:
        plain = pc.replace_substring(plain, ".", "")
        return pc.replace_substring(plain, ",", ".").cast(pa.float64())
    row = first_true(pc.match_substring(plain, ","))
    if row is None:
        return plain.cast(pa.float64())
    raise InputError(
        f"{place(row)}: in the {what} {quote(text[row])}, the comma may mark decimals or "
        "thousands. Save the numbers with a decimal point and no other marks."
    )
