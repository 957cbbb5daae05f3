"""`leadstats fit` on the same links laid out in other ways, and how near a sweep is to memory."""

import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import leadstats
from benchmarks import networks
from benchmarks.fit import cost, fit, row
from leadstats.ranking.engines import local_engine
from leadstats.runtime.threads import parallel_map, spans

FANS = 3_000_000


def shuffled(table: pa.Table, path: Path) -> None:
    pq.write_table(table.take(np.random.default_rng(0).permutation(len(table))), path)


def by_leader(table: pa.Table, path: Path) -> None:
    leader = table["leader"].to_numpy().astype(np.int64)
    pq.write_table(table.take(np.sort(leader << 32 | np.arange(len(leader))) & 0xFFFFFFFF), path)


def one_row_group(table: pa.Table, path: Path) -> None:
    pq.write_table(table, path, row_group_size=len(table))


def small_parts(table: pa.Table, path: Path) -> None:
    path.mkdir()
    for rows in spans(len(table), len(table) // 4000):
        pq.write_table(table[rows], path / f"{rows.start}.parquet")


def one_huge_leader(table: pa.Table, path: Path) -> None:
    fans = pa.table([np.arange(FANS), np.zeros(FANS, int)], schema=table.schema)
    pq.write_table(pa.concat_tables([table, fans]), path)


LAYOUTS = {
    "as generated": pq.write_table,
    "fully shuffled": shuffled,
    "sorted by leader": by_leader,
    "one row group": one_row_group,
    "4,000 files": small_parts,
    f"a leader with {FANS:,} more followers": one_huge_leader,
}


def rewrite(layout: str, source: Path, path: Path) -> None:
    LAYOUTS[layout](pq.read_table(source), path)


def layouts(source: Path) -> None:
    for layout in LAYOUTS:
        with tempfile.TemporaryDirectory() as folder:
            with ProcessPoolExecutor(1) as apart:  # a child inherits this process's peak memory
                apart.submit(
                    rewrite, layout, source, path := Path(folder, "links.parquet")
                ).result()
            row(layout, cost(fit(path)[0]))


def fastest(work: Callable[[], object]) -> float:
    def times() -> Iterator[float]:
        for _ in range(3):
            start = time.perf_counter()
            work()
            yield time.perf_counter() - start

    return min(times())


def bandwidth(source: Path) -> None:
    network = leadstats.read_network(source)
    engine, links = local_engine(network, "native"), network.adjacency
    sent, sums = np.ones((network.users, 2), np.float32), list(np.ones((2, network.users)))
    sweep = fastest(lambda: engine.multiply(sent, sums))
    pieces = spans(len(links), 1 << 22)
    reading = fastest(lambda: list(parallel_map(lambda at: links[at].max(), pieces)))
    speed = links.nbytes / reading
    least = links.nbytes + network.starts.nbytes + sent.nbytes + 2 * sums[0].nbytes
    print(f"Memory reads at {speed / 1e9:.1f} GB/s. A sweep takes {sweep:.3f} s:")
    print(
        f"{sweep * speed / least:.1f} times what moving its {least / 1e9:.2f} GB once would take."
    )


if __name__ == "__main__":
    parser = networks.parser(__doc__)
    parser.add_argument("--network", choices=list(networks.RECIPES), default="dense-100M")
    args = parser.parse_args()
    layouts(generated := networks.network(args.folder, args.network))
    bandwidth(generated)
