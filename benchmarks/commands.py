"""Every command and public function, on a small and a large input."""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import leadstats
from benchmarks import networks
from benchmarks.fit import row
from benchmarks.timing import LEADSTATS, run
from leadstats.report.write import write_table

# A command's words, and the same as a call. The words in capitals depend on the size.
JOBS: dict[str, Callable[..., object] | None] = {
    "--help": None,
    "datasets list": None,
    "": lambda file, **_: leadstats.read_network(file),
    "ingest FILE -o out.parquet": lambda file, **_: leadstats.ingest(file, "out.parquet"),
    "fit FILE": lambda file, **_: leadstats.fit(file),
    "fit FILE --test": lambda file, **_: leadstats.fit(file, test=True),
    "fit FILE --out report": lambda file, **_: leadstats.fit(file).save("report"),
    "rank FILE -o out.parquet": lambda file, **_: leadstats.rank(file).write("out.parquet"),
    "evaluate FILE": lambda file, **_: leadstats.evaluate(file),
    "simulate --steps STEPS": lambda steps, **_: leadstats.simulate(steps=steps),
    "compare FILE --steps STEPS": lambda file, steps, **_: leadstats.compare(file, steps=steps),
    "claims --quick --steps TENTH": lambda tenth, **_: leadstats.claims(quick=True, steps=tenth),
    "influence LINKS RATINGS": lambda links, ratings, **_: leadstats.influence(links, ratings),
}


def inputs(name: str, file: Path, raters: int, steps: int) -> dict[str, object]:
    world = leadstats.rating_world(users=raters)
    write_table(world.links, links := f"{name}-links.parquet")
    write_table(world.ratings, ratings := f"{name}-ratings.parquet")
    print(f"{name}: {file.name}, {len(world.ratings):,} ratings, {steps:,} steps", file=sys.stderr)
    return {"file": file, "links": links, "ratings": ratings, "steps": steps, "tenth": steps // 10}


def as_command(words: str, given: dict[str, object]) -> str:
    filled = [given[word.lower()] if word.isupper() else word for word in words.split()]
    return f"{run(*LEADSTATS, *filled).seconds:.2f}" if words else ""


def as_call(call: Callable[..., object] | None, given: dict[str, object]) -> str:
    if call is None:
        return ""
    start = time.perf_counter()
    call(**given)
    return f"{time.perf_counter() - start:.2f}"


def main() -> None:
    folder = networks.parser(__doc__).parse_args().folder.absolute()
    files = [networks.network(folder, name) for name in ("dense-100k", "dense-20M")]
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        sizes = inputs("small", files[0], 1000, 10_000), inputs("large", files[1], 50_000, 10**6)
        row("Job", "Small: command", "Python", "Large: command", "Python")
        row(*["---"] * 5)
        for words, call in JOBS.items():
            as_call(call, sizes[0])  # imports, and any compiling
            cells = [(as_command(words, given), as_call(call, given)) for given in sizes]
            row(f"`{words or 'read_network()'}`", *cells[0], *cells[1])


if __name__ == "__main__":
    main()
