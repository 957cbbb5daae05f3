"""A report for the terminal.

Nothing is ever cut off. A table that is too wide wraps its headings, then its text, and then goes
on in a second block that repeats the columns naming each row.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.constrain import Constrain
from rich.panel import Panel
from rich.table import Table as RichTable
from rich.text import Text

from leadstats.report.document import Report, Table
from leadstats.report.text import grid, numeric, visible

GAP = 2  # blanks between columns
PROSE = 100  # the longest line of running text
UNBROKEN = 36  # words and ids up to this long stay on one line: enough for a UUID
RULE = box.Box("    \n    \n ── \n    \n    \n    \n    \n    \n")  # a line under the headings


@dataclass(frozen=True)
class _Extent:
    """The widths that one column can take."""

    least: int  # with its heading and text wrapped
    body: int  # with its heading wrapped
    full: int
    attached: bool  # headed by a sign such as ± or #: it goes with the column before it


@dataclass(frozen=True)
class View:
    """A report that rich can print."""

    report: Report

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        report, room = self.report, options.max_width
        sections: list[Sequence[RenderableType]] = [
            [_prose(report.title, room, "bold")],
            [_warning(warning, room) for warning in report.warnings],
            *([*_table(table, room)] for table in report.tables),
            [_bullets(report.findings, room)] if report.findings else [],
            [_bullets(report.notes, room, "dim")] if report.notes else [],
            [_prose(report.conclusion, room, "bold")] if report.conclusion else [],
        ]
        for at, section in enumerate(filter(None, sections)):
            yield Group(*([Text()] if at else []), *section)


def as_text(report: Report) -> str:
    """The report without colour, as wide as the terminal."""
    console = Console(color_system=None, force_jupyter=False)
    with console.capture() as capture:
        console.print(View(report))
    return "\n".join(line.rstrip() for line in capture.get().splitlines())


def _prose(text: str, room: int, style: str = "") -> RenderableType:
    return Constrain(Text(visible(text), style, overflow="fold"), min(room, PROSE))


def _bullets(sentences: Iterable[str], room: int, style: str = "") -> RenderableType:
    shape = RichTable.grid(padding=(0, 1))
    for sentence in sentences:
        shape.add_row(Text("•", style), _prose(sentence, room - 2, style))
    return shape


def _warning(warning: str, room: int) -> Panel:
    return Panel(
        _prose(warning, room),
        title="Warning",
        title_align="left",
        border_style="bold yellow",
        width=min(room, PROSE),
    )


def _table(table: Table, room: int) -> Iterable[RenderableType]:
    rows, right = grid(table), numeric(table)
    headings = [visible(column.heading) for column in table.columns]
    extents = [
        _extent(heading, [row[at] for row in rows], right[at], room)
        for at, heading in enumerate(headings)
    ]
    yield _prose(table.title, room, "bold")
    for number, block in enumerate(_blocks(extents, right, room)):
        shape = RichTable(box=RULE, show_edge=False, pad_edge=False, padding=(0, GAP - 1, 0, 0))
        for at, width in zip(block, _widths([extents[at] for at in block], room), strict=True):
            shape.add_column(
                Text(headings[at]),
                justify="right" if right[at] else "left",
                width=width,
                overflow="fold",
            )
        for row in rows:
            shape.add_row(*(Text(row[at]) for at in block))
        yield Group(*([Text()] if number else []), shape)
    if table.caption:
        yield _prose(table.caption, room, "dim")


def _extent(heading: str, cells: Sequence[str], numbers: bool, room: int) -> _Extent:
    def longest(texts: Iterable[str]) -> int:
        return max(map(cell_len, texts), default=1)

    word, body = longest(heading.split()), longest(cells)
    words = longest(word for cell in cells for word in cell.split())
    least = body if numbers else min(body, max(words, 12), UNBROKEN, room // 2)
    full = max(cell_len(heading), body, 1)
    return _Extent(max(word, least), max(word, body), full, heading in ("±", "#"))


def _blocks(extents: Sequence[_Extent], right: Sequence[bool], room: int) -> list[list[int]]:
    """Deal the columns into as few blocks as fit the room."""

    def fits(block: list[int]) -> bool:
        return sum(extents[at].least + GAP for at in block) - GAP <= room

    # A row is named by its first column, and by the text columns straight after it.
    names = next((at for at in range(1, len(right)) if right[at]), 1)
    while names and not all(fits([*range(names), at]) for at in range(names, len(right))):
        names -= 1
    blocks = [list(range(names))]
    for at in range(names, len(right)):
        if len(blocks[-1]) > names and not fits([*blocks[-1], at]):
            parted = extents[at].attached and len(blocks[-1]) > names + 1
            together = parted and fits([*range(names), at - 1, at])
            blocks.append([*range(names), *([blocks[-1].pop()] if together else [])])
        blocks[-1].append(at)
    return blocks


def _widths(extents: Sequence[_Extent], room: int) -> list[int]:
    """Share the spare room: first to unwrap text, then to unwrap headings."""
    widths = [extent.least for extent in extents]
    spare = max(0, room - sum(widths) - GAP * (len(widths) - 1))
    for wanted in ([one.body for one in extents], [one.full for one in extents]):
        for at in sorted(range(len(widths)), key=lambda at: wanted[at] - widths[at]):
            step = min(spare, wanted[at] - widths[at])
            widths[at] += step
            spare -= step
    return widths
