"""A delimited text file as a table."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

import pyarrow as pa

from leadstats.readers.sources import Source
from leadstats.readers.table import HEAD_ROWS, RowsPart, Table
from leadstats.readers.text.blocks import Text, unix_lines
from leadstats.readers.text.layout import MARKS, find_layout
from leadstats.readers.text.parse import parse


def open_text(source: Source, encoding: str | None, wanted: Collection[str]) -> Table:
    text = Text(source, encoding)
    layout = find_layout(source.name, _first_lines(text), wanted)
    head = [
        pa.array([(row[i] or None) if i < len(row) else None for row in layout.head], pa.string())
        for i in range(layout.width)
    ]

    def parts(columns: Sequence[int]) -> Iterator[RowsPart]:
        skip = layout.first_line
        for block in text.blocks():
            lines = unix_lines(block.data).count(b"\n") if skip else 1
            if skip < lines:
                yield partial(parse, block, skip, layout, columns)
            skip = max(0, skip - lines)

    return Table(source.name, layout.header, head, parts, notes=layout.notes)


def _first_lines(text: Text) -> list[str]:
    """The lines up to the first thousand that are neither empty nor comments."""
    lines: list[str] = []
    rows = size = 0
    for block in text.blocks():
        block.check()
        for line in unix_lines(block.data).decode().split("\n")[:-1]:
            lines.append(line)
            rows += bool(line.strip(" \t,;|")) and not line.startswith(MARKS)
            if rows > HEAD_ROWS or len(lines) > 100 * HEAD_ROWS:
                return lines
        if (size := size + len(block.data)) > 1 << 15 and rows > 50:
            break
    return lines
