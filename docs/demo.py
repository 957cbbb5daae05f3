"""Write the network that `make demo` analyses, as the one Parquet file in FOLDER/demo."""

import argparse
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pyarrow as pa

from leadstats.report.write import write_table

REAL = "pgp-strong-2009"
GENERATOR = Path(__file__).parents[1] / "benchmarks" / "make_network.py"


def write_real(folder: Path) -> Path:
    from graph_tool import collection

    signer, signed = collection.data[REAL].get_edges().astype("int64").T
    path = folder / f"{REAL}.parquet"
    write_table(pa.table({"follower": signer, "leader": signed}), path)
    print(f"Wrote {path}: the PGP web of trust in 2009, as graph-tool ships it.")
    print("A key follows the keys that it has signed.\n")
    return path


def write_generated(folder: Path) -> Path:
    path = folder / "generated.parquet"
    size = ["--users", "40000", "--links", "300000"]
    subprocess.run([sys.executable, GENERATOR, path, *size], check=True)
    print(f"Wrote {path}: a generated network, not a real one.")
    print("The real one comes with graph-tool, which only conda, mamba or micromamba installs.\n")
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder / "demo"
    folder.mkdir(parents=True, exist_ok=True)
    written = write_real(folder) if find_spec("graph_tool") else write_generated(folder)
    for stale in {folder / f"{REAL}.parquet", folder / "generated.parquet"} - {written}:
        stale.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
