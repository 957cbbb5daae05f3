"""Time `rank` and `evaluate` beside `fit`, as whole processes.

python -m benchmarks.rankings NETWORK.parquet
"""

import argparse
import tempfile

from benchmarks.timing import LEADSTATS, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("network")
    network = parser.parse_args().network
    with tempfile.TemporaryDirectory() as folder:
        commands = [
            ["fit"],
            ["rank"],
            ["rank", "-o", f"{folder}/scores.parquet"],
            ["rank", "-o", f"{folder}/scores.csv"],
            ["rank", "--out", f"{folder}/report"],
            ["evaluate"],
        ]
        fit = None
        for name, *options in commands:
            timed = run(*LEADSTATS, name, network, *options)
            fit = fit or timed
            words = " ".join([name, *options]).replace(f"{folder}/", "")
            print(
                f"{words:24} {timed.seconds:6.1f} s {timed.seconds / fit.seconds:5.1f} × fit "
                f"{timed.peak_gb:5.1f} GB"
            )


if __name__ == "__main__":
    main()
