"""The way in: any path or object, as links, a histogram or a table."""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from leadstats.network.histogram import Histogram
from leadstats.network.links import Links
from leadstats.readers.frames import open_frame
from leadstats.readers.histograms import kind_of, read_histogram
from leadstats.readers.links import table_links
from leadstats.readers.parquet import open_parquet
from leadstats.readers.sources import find_sources
from leadstats.readers.table import Table, concatenate
from leadstats.readers.text.table import open_text
from leadstats.runtime.options import ReadOptions


def open_input(source: Any, options: ReadOptions) -> Links | Histogram:
    wanted = [str(options[key]) for key in ("follower", "leader", "weight") if options.get(key)]
    table = open_table(source, encoding=options.get("encoding"), wanted=wanted)
    name = Path(table.name).name.partition(".")[0]
    kind = options.get("input") or kind_of(table)
    if kind == "links":
        return table_links(table, name, options)
    return read_histogram(table, name, kind)


def open_table(source: Any, *, encoding: str | None = None, wanted: Collection[str] = ()) -> Table:
    """A path or an in-memory table. `wanted` are column names that mark a row as the header."""
    if not isinstance(source, str | os.PathLike):
        return open_frame(source)
    sources = find_sources(source)
    if sources[0].start.startswith(b"PAR1"):
        table = open_parquet(str(source), sources)
    else:
        table = concatenate(str(source), [open_text(one, encoding, wanted) for one in sources])
    return replace(table, paths=tuple(one.container for one in sources if one.container))
