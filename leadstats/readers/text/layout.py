"""How a text file is laid out, judged from its first lines."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from leadstats.errors import InputError
from leadstats.readers import limits
from leadstats.readers.header import ROLES, Row, filled_width, find_heading, is_number, usual_width
from leadstats.readers.table import HEAD_ROWS, quote
from leadstats.readers.text.fields import BLANKS, NO_DELIMITER, records
from leadstats.readers.vocabulary import Meaning, meaning

MARKS = ("#", "%")
ATTRIBUTES = re.compile(r"[ \t,;|]\{('.*)?\}\s*$")  # networkx ends a row with {'weight': 2}


@dataclass(frozen=True)
class Layout:
    delimiter: str
    header: tuple[str, ...] | None
    width: int
    first_line: int  # of the data, from 0
    head: Sequence[Row]
    marks_are_data: bool = False  # a row of the right shape may start with # or %, as "#news" does
    exact: bool = False  # a field too many is a fault: an id may have held the delimiter
    attributes: tuple[str, ...] | None = None  # the keys of networkx's last field
    notes: tuple[str, ...] = ()


def find_layout(name: str, lines: Sequence[str], wanted: Collection[str]) -> Layout:
    plain = [line for line in lines if line.strip() and not line.lstrip().startswith(MARKS)]
    if plain and all(ATTRIBUTES.search(line) for line in plain):
        return _networkx(lines, plain)
    delimiter = _delimiter(plain or [line for line in lines if line.strip()])
    every = [(line, row) for line, row in records(lines, delimiter) if any(row)]
    if max((len(row) for _, row in every), default=0) > limits.COLUMNS:
        raise InputError(f"{name} has more than the limit of {limits.COLUMNS:,} columns.")
    unmarked = [row for _, row in every if not row[0].startswith(MARKS)]
    shape = usual_width(unmarked or [row for _, row in every])
    tags = not unmarked or any(cell.startswith(MARKS) for row in unmarked for cell in row[:2])
    tags = tags and not any(is_number(row[0]) for row in unmarked[-1:])
    kept = [pair for pair in every if not is_comment(pair[1], shape if tags else None)]
    heading = find_heading([row for _, row in kept], wanted)
    header, width = heading.names, heading.width
    if header:
        first_line = kept[heading.titles][0] + 1 + "".join(header).count("\n")
    else:
        first_line = kept[heading.titles][0] if kept else len(lines)
        header = _commented_header(lines[:first_line], delimiter, width, wanted)
    data = [row for _, row in kept[heading.first_row :]]
    text_ids = not any(is_number(row[0]) for row in data[:20])
    marks_are_data = tags or (delimiter != BLANKS and (text_ids or heading.names is not None))
    head = [
        row
        for line, row in every
        if line >= first_line
        and not is_comment(row, width if marks_are_data else None)
        and tuple(row) != header
    ]
    exact = heading.names is not None or text_ids
    if exact and not header and head:
        width = max(usual_width([row[: filled_width(row)] for row in head]), min(width, 2))
    notes = [
        f"Skipped the title {quote(lines[line].strip())}." for line, _ in kept[: heading.titles]
    ]
    return Layout(
        delimiter, header, width, first_line, head[:HEAD_ROWS], marks_are_data, exact,
        notes=tuple(notes[:1]) if heading.names is None else (),
    )  # fmt: skip


def is_comment(row: Row, data_width: int | None) -> bool:
    """Whether a row is a comment. One `data_width` wide that starts like a hashtag is not."""
    tag = len(row) == data_width and re.match(r"[#%][^\s#%]", row[0])
    return row[0].startswith(MARKS) and not tag


def _delimiter(lines: Sequence[str]) -> str:
    """The first of the delimiters that most lines have, titles aside."""
    sample = re.sub(r'"[^"]*"', "q", "\n".join(lines[:200])).split("\n")
    if len(sample) < len(lines[:200]) / 10:  # stray quotes, not cells of many lines
        sample = list(lines[:200])
    body = sample[min(30, len(sample) // 2) :]
    for delimiter in "\t;|,":
        rows = [line.split(delimiter) for line in body if delimiter in line]
        if 2 * len(rows) > len(body) or (rows and delimiter in sample[0] and len(body) < 3):
            if not _inside_fields(delimiter, sample, body):
                return BLANKS if _aligned(delimiter, rows, sample) else delimiter
    several = sum(len(line.split()) > 1 for line in body)
    return BLANKS if 2 * several >= len(body) else NO_DELIMITER


def _inside_fields(delimiter: str, sample: Sequence[str], body: Sequence[str]) -> bool:
    """Whether a later delimiter cuts the lines more evenly, as commas do "ana,ben,red;blue"."""

    def even(mark: str) -> int:
        counts = [line.count(mark) for line in sample]
        return max((counts.count(n) for n in {line.count(mark) for line in body} if n), default=0)

    if delimiter == "," and all(re.fullmatch(r"\d{1,3}(,\d{3})*", line) for line in body):
        return (
            any("," not in line for line in sample if line.isdigit())
            and len(body) > 2
            and (sum("," not in line for line in sample) > 2)
        )
    later = "\t;|,".partition(delimiter)[2]
    return any(even(mark) > even(delimiter) for mark in later)


def _aligned(delimiter: str, rows: Sequence[Row], sample: Sequence[str]) -> bool:
    """Whether blanks part the fields after all, as in "1 2 0,5" or where tabs only line them up."""
    if all(re.fullmatch(r"\s*\d+ +\d+( .*)?", row[0]) for row in rows):
        return True
    if delimiter != "\t":
        return False
    untabbed = [line.split() for line in sample if "\t" not in line]
    if len({len(line.split()) for line in sample}) > 1:
        return any(len(row) > 1 and all(map(is_number, row)) for row in untabbed)
    return len(sample[0].split()) > 1 and (bool(untabbed) or len({len(row) for row in rows}) > 1)


def _commented_header(
    above: Sequence[str], delimiter: str, width: int, wanted: Collection[str]
) -> tuple[str, ...] | None:
    """Names in the last comment above the data, as SNAP and numpy.savetxt write them."""
    comments = [line.strip() for line in above if line.lstrip().startswith(MARKS)]
    for mark in (delimiter, ",", BLANKS) if comments else ():
        for _, names in records([comments[-1].lstrip("#% ")], mark):
            telling = (*ROLES, Meaning.VALUE, Meaning.COUNT)
            known = sum(meaning(name) in telling or name in wanted for name in names)
            sure = known > 1 or (known and all(meaning(name) or name in wanted for name in names))
            if len(names) == width and sure and not any(map(is_number, names)):
                return tuple(names)
    return None


def _networkx(lines: Sequence[str], plain: Sequence[str]) -> Layout:
    ends = [ATTRIBUTES.sub("", line) for line in plain]
    delimiter = _delimiter(ends)
    keys = tuple(dict.fromkeys(re.findall(r"[{ ]'(\w+)': ", "\n".join(plain))))[:20]
    head = [row[:2] for _, row in records(ends[:HEAD_ROWS], delimiter)]
    header = ("source", "target", *keys)
    return Layout(delimiter, header, len(header), lines.index(plain[0]), head, attributes=keys)
