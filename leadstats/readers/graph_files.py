"""GraphML, GML and .gt through graph-tool, and Matrix Market through scipy."""

import html
import re
import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from typing import Any

import numpy as np

from leadstats.errors import InputError
from leadstats.readers.graphs import Graph, of_graph_tool, of_matrix, require_square
from leadstats.readers.sources import Source, decoding, spool
from leadstats.readers.text.blocks import Text, not_text, unix_lines
from leadstats.runtime import memory

_loading = threading.Lock()


def open_graphml(source: Source, _encoding: str | None) -> Graph:
    data = _bytes(source)
    with decoding(source.name):
        if not re.search(rb"</graphml\s*>", data[-4096:]):  # graph-tool would not notice
            raise EOFError("it does not end with </graphml>")
    with _loaded(source, data, "graphml") as graph:
        if b'parse.nodeids="canonical"' in source.start:
            return of_graph_tool(graph, [f"n{i}" for i in range(graph.num_vertices())])
        return of_graph_tool(graph)


def open_gml(source: Source, encoding: str | None) -> Graph:
    """Labels are the ids where each user has its own, as in networkx."""
    try:
        text = _bytes(source).decode(encoding or "utf-8").removeprefix("\ufeff")
    except UnicodeError as error:
        raise InputError(not_text(source.name, encoding or "UTF-8")) from error
    bare = re.sub(r'"[^"]*"|#.*', "", text)
    with decoding(source.name):
        if bare.count("[") != bare.count("]"):  # graph-tool would not notice
            raise EOFError("its brackets do not close")
    # graph-tool drops the file's own ids, and leaves characters such as &#233; as they are.
    ids = [int(one) for one in re.findall(r"node\s*\[[^][]*?\bid\s+(-?\d{1,18})\b", bare)]
    with _loaded(source, text.encode(), "gml") as graph:
        for values in graph.vp.values() if "&#" in text else ():
            for vertex in graph.iter_vertices() if values.value_type() == "string" else ():
                values[vertex] = re.sub(r"&#\w+;", lambda m: html.unescape(m[0]), values[vertex])
        return of_graph_tool(graph, ids if len(ids) == graph.num_vertices() else None)


def open_gt(source: Source, _encoding: str | None) -> Graph:
    data = _bytes(source)
    with decoding(source.name, struct.error, OverflowError):
        _check_lengths(data)
    with _loaded(source, data, "gt") as graph:
        return of_graph_tool(graph)


def _check_lengths(data: bytes) -> None:
    """Walk a .gt file's lists of links: graph-tool would take all the memory that they claim."""
    length_at = struct.Struct(">Q" if data[7:8] == b"\1" else "<Q").unpack_from
    at = 8 + 8 + length_at(data, 8)[0] + 1  # past the magic, the comment and the direction
    (vertices,) = length_at(data, at)
    width = next((size for size in (1, 2, 4) if vertices < 1 << 8 * size), 8)
    at += 8
    for _ in range(vertices):
        at += 8 + width * length_at(data, at)[0]
    length_at(data, at)  # the count of properties


def _bytes(source: Source) -> bytes:
    local = source.on_disk()
    memory.require(5 * local.size, f"Reading {source.name}", "Save the links as CSV or Parquet.")
    return b"".join(local.blocks())


@contextmanager
def _loaded(source: Source, data: bytes, form: str) -> Iterator[Any]:
    try:
        import graph_tool
    except ImportError as error:
        raise InputError(
            f"{source.name} is read with graph-tool, which is not installed. Get graph-tool-base "
            "from conda-forge, or save the links as CSV."
        ) from error
    with decoding(source.name, ValueError, LookupError, RuntimeError, MemoryError), _no_pickles():
        yield graph_tool.load_graph(BytesIO(data), form)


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


def open_matrix_market(source: Source, _encoding: str | None) -> Graph:
    """Users are numbered from 1, as in the file. A symmetric matrix is an undirected network."""
    from scipy import io, sparse

    local = spool(source.name, _whole_lines(source))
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


def _whole_lines(source: Source) -> Iterator[bytes]:
    """scipy's parser crashes on a null byte, and on a last line that has no end."""
    for block in Text(source, "latin-1").blocks():
        block.check()
        yield unix_lines(block.data)
