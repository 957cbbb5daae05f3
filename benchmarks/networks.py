"""The generated networks that benchmarks share. They are made once, and kept in a folder."""

import argparse
import sys
from pathlib import Path

from benchmarks.timing import run
from leadstats.runtime.files import replacing

TWITTER = (41_652_230, 1_468_365_182)

# users, rows, and make_network.py's other options
RECIPES = {
    "dense-100k": (7_000, 100_000),
    "dense-20M": (560_000, 20_000_000),
    "dense-100M": (2_800_000, 100_000_000),
    "dense-400M": (2_800_000, 400_000_000),
    "sparse-50M": (1_400_000, 50_000_000, "--ids", "sparse", "--shuffle"),
    "text-20M": (560_000, 20_000_000, "--ids", "text", "--shuffle"),
    "dense-twitter": TWITTER,
    "sparse-twitter": (*TWITTER, "--ids", "sparse"),
}


def parser(description: str | None) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--folder", type=Path, default=Path("build/networks"))
    return options


def network(folder: Path, name: str) -> Path:
    path = folder / f"{name}.parquet"
    if not path.exists():
        users, rows, *more = RECIPES[name]
        folder.mkdir(parents=True, exist_ok=True)
        print(f"Making {path}", file=sys.stderr)
        generator = Path(__file__).with_name("make_network.py")
        with replacing(path) as scratch:
            run(sys.executable, generator, scratch, "--users", users, "--links", rows, *more)
    return path
