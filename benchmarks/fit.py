"""`leadstats fit` beside its peers, as whole processes. Prints the table of docs/performance.md."""

import json
import math
import sys
from pathlib import Path

from benchmarks import networks
from benchmarks.timing import LEADSTATS, Run, run

HERE = Path(__file__).parent
USUAL = ["dense-100M", "sparse-50M", "text-20M"]


def fit(path: Path, *options: object) -> tuple[Run, dict]:
    done = run(*LEADSTATS, "fit", path, "--format", "json", *options)
    return done, json.loads(done.output)["networks"][0]


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def cost(done: Run) -> str:
    return f"{done.seconds:.1f} s, {done.peak_gb:.2f} GB"


def check_agreement(ours: dict, theirs: dict) -> None:
    """The peers print their best score under each ranking."""
    assert (ours["users"], ours["links"]) == (theirs["users"], theirs["links"])
    for name in ("pagerank", "leaderrank"):
        best = max(user[name] for user in ours["top"])
        assert math.isclose(best, theirs[f"top_{name}"], rel_tol=2e-6), (name, best, theirs)


def compare(path: Path, peers: list[str]) -> None:
    ours, found = fit(path)
    start = path.stem, cost(ours), f"{1e9 * ours.seconds / found['links']:.0f}"
    for peer in peers:
        theirs = run(sys.executable, HERE / "peers.py", peer, path)
        check_agreement(found, json.loads(theirs.output))
        ratios = f"{theirs.seconds / ours.seconds:.1f}×", f"{ours.peak_gb / theirs.peak_gb:.2f}"
        row(*start, f"{peer}: {cost(theirs)}", *ratios)
    if not peers:
        row(*start, "", "", "")


def compare_small(path: Path) -> None:
    script = sys.executable, HERE / "networkx_script.py", path
    pairs = [(fit(path)[0], run(*script)) for _ in range(5)]
    ours, theirs = (
        sorted(runs, key=lambda one: one.seconds)[2] for runs in zip(*pairs, strict=True)
    )
    ratio = f"{theirs.seconds / ours.seconds:.1f}×"
    row(path.stem, cost(ours), "", f"networkx and powerlaw: {cost(theirs)}", ratio, "")


def main() -> None:
    parser = networks.parser(__doc__)
    parser.add_argument("--networks", nargs="*", choices=list(networks.RECIPES), default=USUAL)
    parser.add_argument("--peers", nargs="*", choices=["scipy", "graph-tool"], default=["scipy"])
    parser.add_argument("--small", type=Path, nargs="*", default=[], help="SNAP text files")
    args = parser.parse_args()
    paths = [networks.network(args.folder, name) for name in args.networks]
    for warm_up in ("dense-20M", "text-20M"):  # compile
        fit(networks.network(args.folder, warm_up))

    row("Input", "leadstats", "ns a link", "Peer", "Faster", "Memory")
    row(*["---"] * 6)
    for path in paths:
        compare(path, [] if "twitter" in path.stem else args.peers)  # no peer fits in memory
    for path in args.small:
        compare_small(path)


if __name__ == "__main__":
    main()
