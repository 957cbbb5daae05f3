#!/usr/bin/env python3
"""Time what a skilled user would write without leadstats: read, build, PageRank, LeaderRank.

    peers.py scipy|scipy-power|graph-tool NETWORK.parquet

Each drops repeats and self-follows and stops near 1e-9 in L1. None fits a power law, which favours
the peer. `scipy` (BiCGSTAB) is the fastest known. Prints one JSON object.
"""

import json
import resource
import sys
import time

import numpy as np
import polars as pl
import scipy.sparse as sp
from scipy.sparse.linalg import LinearOperator, bicgstab

TOLERANCE = 1e-9


def read(path: str) -> sp.csr_array:
    """The 0/1 matrix with a row for each leader and a column for each follower."""
    links = pl.read_parquet(path)
    if links["leader"].dtype != pl.Int32:
        ids = pl.concat([links["follower"].unique(), links["leader"].unique()]).unique()
        codes = pl.int_range(len(ids), dtype=pl.Int32, eager=True)
        links = links.select(pl.all().replace_strict(ids, codes))
    follower, leader = links["follower"].to_numpy(), links["leader"].to_numpy()
    del links
    size = max(follower.max(), leader.max()) + 1
    matrix = sp.csr_array((follower != leader, (leader, follower)), shape=(size, size))
    del follower, leader
    present = np.diff(matrix.indptr) > 0
    present[matrix.indices] = True
    matrix.eliminate_zeros()
    codes = np.cumsum(present, dtype=np.int32) - 1
    starts = np.append(matrix.indptr[:-1][present], matrix.indptr[-1])
    return sp.csr_array((np.ones(matrix.nnz), codes[matrix.indices], starts))


def with_scipy(matrix: sp.csr_array, krylov: bool) -> list[np.ndarray]:
    size = matrix.shape[0]
    matrix.resize(size, size)
    followed = matrix.sum(axis=0)

    def solve(weight: np.ndarray) -> np.ndarray:
        if krylov:
            system = LinearOperator((size, size), lambda y: y - matrix @ (weight * y), dtype=float)
            return bicgstab(system, np.ones(size), rtol=TOLERANCE)[0]
        x = np.full(size, 1 / size)
        while True:
            x, old = matrix @ (weight * x), x
            x += (leaked := 1 - x.sum()) / size
            if np.abs(x - old).sum() < TOLERANCE:
                return x * size / leaked

    page, leader = solve(0.85 / np.maximum(followed, 1)), solve(1 / (followed + 1))
    return [page / page.sum(), size * (leader + 1) / (size + leader.sum())]


def with_graph_tool(matrix: sp.csr_array) -> list[np.ndarray]:
    import graph_tool as gt
    from graph_tool.centrality import pagerank

    size = matrix.shape[0]
    graph = gt.Graph(size)
    graph.add_edge_list(np.column_stack(matrix.tocoo().coords[::-1]))
    page = pagerank(graph, epsilon=TOLERANCE).a.copy()
    to_ground = np.column_stack([np.arange(size), np.full(size, size)])
    graph.add_edge_list(np.vstack([to_ground, to_ground[:, ::-1]]))
    walk = pagerank(graph, damping=1, epsilon=TOLERANCE, max_iter=10_000).a * size
    return [page, walk[:size] + walk[size] / size]


def main() -> None:
    peer, path = sys.argv[1:]
    start = time.perf_counter()
    matrix = read(path)
    built = time.perf_counter()
    scores = (
        with_graph_tool(matrix) if peer == "graph-tool" else with_scipy(matrix, peer == "scipy")
    )
    result = {
        "peer": peer,
        "users": matrix.shape[0],
        "links": matrix.nnz,
        "build_s": round(built - start, 2),
        "total_s": round(time.perf_counter() - start, 2),
        "peak_gb": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20, 2),
        "top_pagerank": float(scores[0].max()),
        "top_leaderrank": float(scores[1].max()),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
