"""The bootstrap p-value beside plfit's, as whole processes.

    python -m benchmarks.tails FLICKR.csv TWITTER.txt

Both files are histograms of follower counts. plfit (a Debian package) takes one value a line, so
both programs get Flickr's in that form. It needs seconds for each replicate of those, so its cost
is that of a few replicates, less that of its fit alone. Ours includes start-up and reading.
"""

import argparse
import tempfile
from importlib.util import find_spec
from pathlib import Path

import numpy as np

import leadstats
from benchmarks.timing import LEADSTATS, run

REPLICATES = 2500  # the default of both programs


def plfit(path, replicates):
    """plfit makes 0.25 / precision² replicates, rounded down."""
    return run(
        "plfit", "-p", "exact", "-e", 0.5 / (replicates + 0.01) ** 0.5, "-s", 1, path
    ).seconds


def ours(path, kind, *options):
    return run(*LEADSTATS, "fit", path, "--input", kind, *options).seconds


def row(job, peer, mine):
    print(f"| {job} | {peer:.3g} s | {mine:.3g} s | {peer / mine:,.1f}× |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("flickr", type=Path)
    parser.add_argument("twitter", type=Path)
    parser.add_argument("--few", type=int, default=4, help="plfit's replicates of Flickr")
    args = parser.parse_args()
    words = Path(find_spec("powerlaw").origin).parent / "reference_data/words.txt"
    ours(words, "values", "--replicates", 20)  # compile

    print("| Job | plfit | leadstats | Ratio |\n|---|---|---|---|")
    peer = min(plfit(words, REPLICATES) for _ in range(3))
    for job, option in (("the p-value", "--p-value"), ("the full test", "--test")):
        row(f"words, {job}", peer, min(ours(words, "values", option) for _ in range(3)))

    histogram = leadstats.fit(args.flickr, input="histogram")[0].histogram
    sample = np.repeat(histogram.values, histogram.counts)
    with tempfile.TemporaryDirectory() as folder:
        values = Path(folder, "flickr.txt")
        np.savetxt(values, np.random.default_rng(0).permutation(sample[sample > 0]), "%d")
        fit_alone = run("plfit", values).seconds
        row("Flickr, the fit alone", fit_alone, ours(values, "values"))
        each = (plfit(values, args.few) - fit_alone) / args.few
        row("Flickr, a replicate", each, ours(values, "values", "--p-value") / REPLICATES)
    full = ours(args.twitter, "histogram", "--test")
    row("Twitter's full test, against 100 replicates of Flickr", 100 * each, full)


if __name__ == "__main__":
    main()
