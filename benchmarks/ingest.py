"""Time `leadstats ingest` on text, plain and gzipped, beside polars' streaming CSV-to-Parquet.

python -m benchmarks.ingest NETWORK.parquet [--rows N]

The text is written from a network of make_network.py, to a scratch folder.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import LEADSTATS, run

# Each runs in its own process, since a child's peak memory starts at that of its parent.
WRITE = (
    "import sys, polars as pl; "
    "pl.scan_parquet(sys.argv[1]).head(int(sys.argv[3])).sink_csv(sys.argv[2], separator='\\t')"
)
POLARS = (
    "import sys, polars as pl; pl.scan_csv(sys.argv[1], separator='\\t').sink_parquet(sys.argv[2])"
)


def write_text(network: Path, rows: int, folder: Path) -> list[Path]:
    from isal import igzip

    plain, packed = folder / "links.tsv", folder / "links.tsv.gz"
    run(sys.executable, "-c", WRITE, network, plain, rows)
    with plain.open("rb") as text, igzip.open(packed, "wb") as stream:
        shutil.copyfileobj(text, stream, 1 << 22)
    return [plain, packed]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("network", type=Path)
    parser.add_argument("--rows", type=int, default=100_000_000)
    parser.add_argument("--repeats", type=int, default=2, help="the quickest run counts")
    args = parser.parse_args()
    print("| Input | leadstats | polars | Time against polars |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.parquet")
        for text in write_text(args.network, args.rows, Path(folder)):
            commands = (*LEADSTATS, "ingest", text, "-o"), (sys.executable, "-c", POLARS, text)
            rounds = [[run(*words, output) for words in commands] for _ in range(args.repeats)]
            best = [min(runs, key=lambda one: one.seconds) for runs in zip(*rounds, strict=True)]
            cells = " | ".join(f"{one.seconds:.1f} s, {one.peak_gb:.2f} GB" for one in best)
            print(f"| {text.name} | {cells} | {best[0].seconds / best[1].seconds:.2f}× |")


if __name__ == "__main__":
    main()
