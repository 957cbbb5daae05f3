"""Long tables as Parquet or CSV files, written a batch at a time, whole or not at all."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from leadstats.errors import InputError
from leadstats.report.data import FORMULA, NUMBER
from leadstats.runtime.files import StrPath, check_writable, replacing

if TYPE_CHECKING:
    import polars as pl

BATCH = 1 << 20  # rows
_PARQUET = (".parquet", ".pq")
_SEPARATORS = {".csv": ",", ".tsv": "\t"}


def check_table_path(path: StrPath, inputs: Iterable[StrPath] = ()) -> None:
    """Refuse a path that `write_table` would, before the work that makes the table."""
    if check_writable(path, inputs).suffix.lower() not in (*_PARQUET, *_SEPARATORS):
        raise InputError(f"Cannot write {path}: the name must end in .parquet, .csv or .tsv.")


def write_table(
    table: "pl.DataFrame | pa.Table | Iterator[pa.RecordBatch]",
    path: StrPath,
    inputs: Iterable[StrPath] = (),
) -> None:
    """Write Parquet, which keeps text exact, or CSV, in which no cell is a live formula."""
    check_table_path(path, inputs)
    batches = _reader(table)
    suffix = Path(path).suffix.lower()
    with replacing(path) as scratch:
        if suffix in _PARQUET:
            _write_parquet(batches, scratch)
        else:
            _write_text(batches, scratch, _SEPARATORS[suffix])


def _reader(table: Any) -> pa.RecordBatchReader:
    if isinstance(table, pa.RecordBatchReader):  # it has a schema even without a batch
        return table
    if isinstance(table, Iterator):
        first = next(table)
        return pa.RecordBatchReader.from_batches(first.schema, chain([first], table))
    return (table if isinstance(table, pa.Table) else table.to_arrow()).to_reader(BATCH)


def _write_parquet(batches: pa.RecordBatchReader, path: Path) -> None:
    import pyarrow.parquet as pq

    # Ids and scores hardly repeat, so a dictionary costs time and saves nothing.
    with pq.ParquetWriter(path, batches.schema, use_dictionary=False) as writer:
        for batch in batches:
            writer.write_batch(batch)


def _write_text(batches: pa.RecordBatchReader, path: Path, separator: str) -> None:
    import polars as pl

    text = pl.col(pl.String)
    live = text.str.contains(FORMULA) & ~text.str.contains(NUMBER)
    inert = pl.when(live).then("'" + text).otherwise(text).name.keep()
    with path.open("wb") as file:
        pl.DataFrame(batches.schema.empty_table()).write_csv(file, separator=separator)
        for batch in batches:
            frame = pl.DataFrame(batch).with_columns(inert)
            frame.write_csv(file, separator=separator, include_header=False)
