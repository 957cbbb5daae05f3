"""Groups of options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import Any, cast, get_args

from leadstats.runtime.options import Direction, EngineName, InputKind, ReadOptions


def at_least(least: int) -> Callable[[str], int]:
    """An argparse type for whole numbers, which may be written 1_000_000, 1,000,000 or 1e6."""

    def whole_number(text: str) -> int:
        from decimal import Decimal, InvalidOperation

        try:
            number = Decimal(text.replace(",", "") if len(text.split(",")[-1]) == 3 else text)
            if least <= number < 2**63 and number == int(number):
                return int(number)
        except InvalidOperation:
            pass
        raise ArgumentTypeError(f"must be a whole number of {least} or more, not {text!r}")

    return whole_number


def add_reading(parser: ArgumentParser, *, histograms: bool = False, weights: bool = True) -> None:
    group = parser.add_argument_group("reading the input")
    add = group.add_argument
    add("--follower", metavar="COL", help="the follower column, by name or by position from 1")
    add("--leader", metavar="COL", help="the leader column, likewise")
    add(
        "--direction",
        choices=get_args(Direction),
        help="what the first two columns are, where their names don't say",
    )
    if histograms:
        add(
            "--input",
            choices=get_args(InputKind),
            help="rows are links, (value, count) pairs, or single values",
        )
    else:
        add("--input", choices=["links"], help="rows are links, though they look like a histogram")
    if weights:
        add("--weight", metavar="COL", help="a column of link weights; repeats then add up")
    add("--names", metavar="FILE", help="a table of ids and the names to show for them")
    add("--mutual", action="store_true", help="each row is a link in both directions")
    add("--encoding", help="the encoding of text files (default: utf-8)")


def reading(args: Namespace) -> ReadOptions:
    """The keywords for what `add_reading` declared."""
    return cast(ReadOptions, {key: getattr(args, key, None) for key in ReadOptions.__annotations__})


def add_threads(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--threads", type=at_least(1), metavar="N", help="threads to use (default: every core)"
    )


def add_seed(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--seed",
        type=at_least(0),
        default=0,
        metavar="N",
        help="for all that is random (default: 0)",
    )


def add_engine(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--engine", choices=get_args(EngineName), default="auto", help="where the ranking runs"
    )
    parser.add_argument(
        "--scheduler",
        metavar="ADDRESS",
        help="with --engine dask: the cluster's scheduler (default: start a local cluster)",
    )


def engine(args: Namespace) -> dict[str, Any]:
    """The keywords for what `add_engine` declared."""
    return {"engine": args.engine, "scheduler": args.scheduler}


def add_output(parser: ArgumentParser) -> None:
    """Declare the options that `output.show` obeys."""
    group = parser.add_argument_group("output")
    group.add_argument(
        "--format",
        choices=["table", "json", "csv", "markdown", "latex"],
        default="table",
        help="what goes to standard output (default: table)",
    )
    group.add_argument(
        "--out", metavar="DIR", help="also write results.json, the figures and report.html"
    )
    group.add_argument(
        "--figure-format",
        choices=["pdf", "svg", "png"],
        nargs="+",
        default=["pdf", "png"],
        help="the figure files that --out writes (default: pdf png)",
    )
