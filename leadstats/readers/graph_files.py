"""GraphML, GML and .gt through graph-tool, and Matrix Market through scipy."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from leadstats.errors import InputError
from leadstats.readers.graphs import Graph, of_graph_tool, of_matrix, require_square
from leadstats.readers.sources import Source, decoding
from leadstats.runtime import memory

_loading = threading.Lock()


def open_graphml(source: Source) -> Graph:
    graph = _load(source, "graphml")
    canonical = b'parse.nodeids="canonical"' in source.start
    return of_graph_tool(graph, [f"n{i}" for i in range(graph.num_vertices())] * canonical or None)


def open_gml(source: Source) -> Graph:
    """Labels are the ids where each user has its own, as in networkx."""
    source = source.on_disk()
    graph = _load(source, "gml")
    # graph-tool drops the file's own ids. It numbers the nodes in the order that it meets them.
    ids = re.findall(rb'"[^"]*"|\bnode\s*\[\s*id\s+(-?\d+)', b"".join(source.blocks()))
    ids = [int(one) for one in ids if one]
    return of_graph_tool(graph, ids if len(ids) == graph.num_vertices() else None)


def open_gt(source: Source) -> Graph:
    return of_graph_tool(_load(source, "gt"))


def _load(source: Source, form: str) -> Any:
    try:
        import graph_tool
    except ImportError as error:
        raise InputError(
            f"{source.name} is read with graph-tool, which is not installed. Get graph-tool-base "
            "from conda-forge, or save the links as CSV."
        ) from error
    local = source.on_disk()
    memory.require(4 * local.size, f"Reading {source.name}", "Save the links as CSV or Parquet.")
    with decoding(source.name, ValueError, RuntimeError, MemoryError), _no_pickles():
        with local.opener() as stream:
            return graph_tool.load_graph(stream, form)


@contextmanager
def _no_pickles() -> Iterator[None]:
    """Skip the Python objects that a file holds: graph-tool's unpickling would run their code."""
    from graph_tool import gt_io

    with _loading:
        gt_io.libgraph_tool_core.set_unpickler(lambda _stream: None)
        try:
            yield
        finally:
            gt_io.libgraph_tool_core.set_unpickler(gt_io.unpickler)


def open_matrix_market(source: Source) -> Graph:
    """Users are numbered from 1, as in the file. A symmetric matrix is an undirected network."""
    from scipy import io, sparse

    local = source.on_disk()
    with decoding(source.name, ValueError, OverflowError):
        rows, columns, entries, _, field, symmetry = io.mminfo(local.path)
        require_square((rows, columns), source.name)
        if field == "complex":
            raise InputError(f"{source.name} holds complex numbers, which are not links.")
        if entries > local.size:
            raise EOFError(f"it is too short for {entries:,} entries")
        matrix = sparse.coo_array(io.mmread(local.path, spmatrix=False))
    directed = symmetry == "general"
    graph = of_matrix(matrix if directed else sparse.tril(matrix), source.name)
    return replace(graph, ids=np.arange(1, rows + 1), directed=directed)
