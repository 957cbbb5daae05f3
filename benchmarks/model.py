"""Time the adaptive model against its plain twin compiled with numba, and at large sizes.

python -m benchmarks.model [--steps 200000] [--repeats 3] [--compare INPUT [OPTION ...]]
"""

import argparse
import time
from functools import partial

import numba
import numpy as np
from numba.extending import register_jitable

from benchmarks.timing import LEADSTATS, run
from leadstats import simulate
from leadstats.model.dynamics import EVALUATIONS
from leadstats.model.ensemble import generators
from leadstats.model.parameters import Parameters
from leadstats.model.realisation import Run
from tests.model import naive

for helper in (naive.mix, naive.signed, naive.uniform, naive.opinion):
    register_jitable(helper)
compiled_twin = numba.njit(naive.simulate)


def twin(users: int, steps: int, realisations: int) -> float:
    """Like `ours`, this runs the model and returns the evaluations made."""
    parameters = Parameters(users=users, steps=steps)
    starts = (naive.start_of(Run(parameters, rng)) for rng in generators(0, realisations))
    return sum(compiled_twin(**start)[:, EVALUATIONS].sum() for start in starts)


def ours(users: int, steps: int, realisations: int, threads: int) -> float:
    result = simulate(users=users, steps=steps, realisations=realisations, threads=threads)
    return sum(one.history[:, EVALUATIONS].sum() for one in result.realisations)


def time_kernels(steps: int, repeats: int) -> None:
    assert twin(100, 1000, 1) == ours(100, 1000, 1, 1)  # this also compiles both
    cases = {
        "plain twin, N 1,000": partial(twin, 1000, steps, 2),
        "1 thread, N 1,000": partial(ours, 1000, steps, 2, 1),
        "2 threads, N 1,000": partial(ours, 1000, steps, 2, 2),
        "1 thread, N 10,000": partial(ours, 10_000, steps // 10, 1, 1),
        "1 thread, N 100,000": partial(ours, 100_000, steps // 50, 1, 1),
        "1 thread, N 1,000,000": partial(ours, 1_000_000, steps // 1000, 1, 1),
    }
    rates: dict[str, list[float]] = {name: [] for name in cases}
    for _ in range(repeats):
        for name, case in cases.items():
            start = time.perf_counter()
            rates[name].append(case() / (time.perf_counter() - start))
    plain = np.median(rates["plain twin, N 1,000"])
    print(f"{'':24}{'million/s':>10}{'ns each':>10}{'× twin':>8}")
    for name, measured in rates.items():
        rate = np.median(measured)
        print(f"{name:24}{rate / 1e6:10.1f}{1e9 / rate:10.1f}{rate / plain:8.2f}")


def time_commands(compare: list[str]) -> None:
    for words in (["simulate"], ["compare", *compare]):
        timed = run(*LEADSTATS, *words)
        print(f"leadstats {' '.join(words)}: {timed.seconds:.1f} s, {timed.peak_gb:.2f} GB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=200_000, help="at 1,000 users")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument(
        "--compare", nargs=argparse.REMAINDER, help="instead, time simulate and this compare"
    )
    args = parser.parse_args()
    if args.compare:
        time_commands(args.compare)
    else:
        time_kernels(args.steps, args.repeats)


if __name__ == "__main__":
    main()
