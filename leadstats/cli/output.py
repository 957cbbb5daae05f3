"""Print a result in the format asked for, and write its folder."""

import io
import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from leadstats.report.data import as_csv, as_json
from leadstats.report.document import Report
from leadstats.report.folder import check_folder
from leadstats.report.latex import as_latex
from leadstats.report.markdown import as_markdown
from leadstats.report.result import Result
from leadstats.report.text import visible


def prepare(args: Namespace) -> None:
    """Refuse an unusable `--out` before the long work."""
    if args.out is not None:
        check_folder(Path(args.out))


def show(result: Result, args: Namespace) -> None:
    """Obey the options of `options.add_output`."""
    try:
        _print(result, args.format)
    finally:  # the folder is still wanted where a reader such as `head` has closed the pipe
        if args.out is not None and isinstance(sys.exception(), BrokenPipeError | None):
            page = result.save(
                args.out, figure_formats=args.figure_format, command=args.command_line
            )
            tell([f"Wrote {page}"])


def tell(sentences: Iterable[str]) -> None:
    """Say on standard error what is not part of the output."""
    for sentence in sentences:
        print(visible(sentence), file=sys.stderr)


def _print(result: Result, form: str) -> None:
    report, watched = result.report(), sys.stdout.isatty()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if watched else "utf-8", errors="backslashreplace")
    if form == "table":
        _print_tables(report, watched)
    elif form == "markdown":
        sys.stdout.write(as_markdown(report))
    elif form == "json":
        sys.stdout.write(as_json(result.to_dict()))
    else:
        tables = [report.sheet] if report.sheet else report.tables
        text = as_csv(tables) if form == "csv" else as_latex(report)
        sys.stdout.write("\n".join(map(visible, text.split("\n"))) if watched else text)
    sys.stdout.flush()
    if form in ("csv", "latex"):
        tell(filter(None, [*report.notes, report.conclusion]))
    if form in ("csv", "latex", "json"):
        tell(f"Warning: {warning}" for warning in report.warnings)


def _print_tables(report: Report, watched: bool) -> None:
    from rich.console import Console

    from leadstats.report.terminal import View, as_text

    if watched:
        Console().print(View(report))
    else:
        print(as_text(report))
