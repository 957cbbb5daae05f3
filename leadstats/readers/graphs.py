"""Graphs and matrices in memory. An arrow, or an entry (i, j), goes from follower to leader."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from leadstats.errors import InputError
from leadstats.network.links import Links
from leadstats.readers import limits
from leadstats.readers.frames import arrow_table, library_of, to_column
from leadstats.readers.ids import exact_ids
from leadstats.readers.links import table_links
from leadstats.readers.table import fold, quote, shortlist
from leadstats.runtime import memory
from leadstats.runtime.arrays import Ints
from leadstats.runtime.options import ReadOptions

# The vertices' attributes that may serve, the likeliest first.
ID_KEYS = ("id", "_graphml_vertex_id", "name", "label")
NAME_KEYS = ("label", "name", "screen_name", "username", "handle")


@dataclass(frozen=True)
class Graph:
    """What every graph library and format has in common. Vertices count from 0."""

    ids: Any  # one for each vertex
    tails: Ints
    heads: Ints
    directed: bool
    edge_keys: Collection[str]
    edge_values: Callable[[str], Any]
    names: Sequence[object] | None = None


def as_graph(thing: Any) -> Graph | None:
    """None unless `thing` is a graph or an adjacency matrix."""
    libraries = library_of(thing)
    if "networkx" in libraries and hasattr(thing, "is_directed"):
        return _of_networkx(thing)
    if "igraph" in libraries and hasattr(thing, "is_directed"):
        return _of_igraph(thing)
    if "graph_tool" in libraries and hasattr(thing, "is_directed"):
        return of_graph_tool(thing)
    if "scipy" in libraries and hasattr(thing, "tocoo"):
        return of_matrix(thing, "the matrix")
    if isinstance(thing, np.ndarray) and _is_adjacency(thing):
        return _of_dense(np.asarray(thing))
    if "pandas" in libraries and thing.ndim == 2 and len(thing) > 1:
        labelled = thing.index.equals(thing.columns)
        if labelled and (thing.index[0] != 0 or _is_adjacency(thing.to_numpy())):
            return replace(_of_dense(thing.fillna(0).to_numpy()), ids=thing.index)
    return None


def graph_links(graph: Graph, place: str, name: str, options: ReadOptions) -> Links:
    """`place` is what messages call the graph, and `name` what results do."""
    if options.get("follower") is not None or options.get("leader") is not None:
        raise InputError(f"{place} has no columns. To reverse it: --direction leader-follower")
    if options.get("input") not in (None, "links"):
        raise InputError(f"{place} holds links, so --input {options['input']} does not apply.")
    if not len(graph.tails):
        raise InputError(f"{place} has no links.")
    ids = exact_ids(to_column(graph.ids), place)
    columns = {"source": ids.take(graph.tails), "target": ids.take(graph.heads)}
    weight = options.get("weight")
    if weight is not None or "weight" in graph.edge_keys:
        key = _edge_key(graph, place, "weight" if weight is None else str(weight))
        columns["weight"] = to_column(graph.edge_values(key))
    table = replace(arrow_table(place, pa.table(columns)), mutual=not graph.directed)
    links = table_links(table, name, options | {"weight": None if weight is None else "weight"})
    origin = links.origin
    if origin.reading and origin.reading.basis == "assumed":
        origin = replace(origin, reading=replace(origin.reading, basis="format"))
    return replace(links, origin=origin, users=ids, names=_names(ids, graph.names))


def _edge_key(graph: Graph, place: str, wanted: str) -> str:
    keys = [key for key in graph.edge_keys if not key.startswith("_")]
    found = [key for key in keys if key == wanted] or [k for k in keys if fold(k) == fold(wanted)]
    if not found:
        known = f"They have {shortlist(keys)}." if keys else "They have none."
        raise InputError(f"The links of {place} have no {quote(wanted)} for --weight. {known}")
    return found[0]


def _names(ids: pa.Array, names: Sequence[object] | None) -> pa.Table | None:
    if names is None:
        return None
    shown = [name if isinstance(name, str) and name else None for name in names]
    columns = {"user": ids.cast(pa.large_string()), "name": pa.array(shown, pa.large_string())}
    return pa.table(columns).drop_null()


def _identify(
    keys: Collection[str], values: Callable[[str], Any], fallback: Any
) -> tuple[Any, Any]:
    """The ids and the names of vertices that have these attributes."""
    known = {key.lower(): key for key in keys}
    found = {key: list(values(known[key])) for key in {*ID_KEYS, *NAME_KEYS} & known.keys()}
    usable = [key for key in ID_KEYS if key in found and _identifies(found[key])]
    # igraph numbers its vertices n0, n1... in GraphML, and keeps their real ids in `name`.
    usable.sort(key=lambda key: all(re.fullmatch(r"n\d+", str(one)) for one in found[key][:50]))
    ids = found.pop(usable[0]) if usable else fallback
    return ids, next((found[key] for key in NAME_KEYS if key in found), None)


def _identifies(values: Sequence[object]) -> bool:
    if any(isinstance(value, float) and not value.is_integer() for value in values):
        return False
    spelled = {str(value) for value in values if value is not None}
    return len(spelled - {""}) == len(values)


def _of_networkx(graph: Any) -> Graph:
    number = {node: i for i, node in enumerate(graph)}
    edges = [(number[tail], number[head], data) for tail, head, data in graph.edges(data=True)]
    tails, heads = (np.fromiter((edge[i] for edge in edges), np.int64, len(edges)) for i in (0, 1))
    nodes: list[Mapping[str, Any]] = list(graph.nodes.values())
    key = next((key for key in NAME_KEYS if any(key in node for node in nodes)), None)
    return Graph(
        list(number),
        tails,
        heads,
        graph.is_directed(),
        sorted({key for *_, data in edges for key in data if isinstance(key, str)}),
        lambda key: [data.get(key) for *_, data in edges],
        [node.get(key) for node in nodes] if key else None,
    )


def _of_igraph(graph: Any) -> Graph:
    tails, heads = np.fromiter(chain.from_iterable(graph.get_edgelist()), np.int64).reshape(-1, 2).T
    ids, names = _identify(graph.vs.attributes(), graph.vs.__getitem__, np.arange(graph.vcount()))
    return Graph(
        ids, tails, heads, graph.is_directed(), graph.es.attributes(), graph.es.__getitem__, names
    )


def of_graph_tool(graph: Any, fallback_ids: Any = None) -> Graph:
    from graph_tool import edge_endpoint_property

    vertices = graph.get_vertices()
    numbers = graph.new_vp("int64_t")
    numbers.fa = np.arange(len(vertices))
    # Many times faster than `get_edges`, and in the order of the edges' own properties.
    tails, heads = (
        np.array(edge_endpoint_property(graph, numbers, end).fa) for end in ("source", "target")
    )

    def edge_values(key: str) -> Any:
        values = graph.ep[key]
        if values.fa is None:
            return [
                values[edge] for edge in sorted(graph.edges(), key=graph.edge_index.__getitem__)
            ]
        return np.array(values.fa, float)

    ids = vertices if fallback_ids is None else fallback_ids
    ids, names = _identify(list(graph.vp.keys()), graph.vp.__getitem__, ids)
    return Graph(ids, tails, heads, graph.is_directed(), list(graph.ep.keys()), edge_values, names)


def require_square(shape: Sequence[int], place: str) -> None:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise InputError(
            f"{place} has the shape {tuple(shape)}. A network's matrix is square, with a row and "
            "a column for each user."
        )
    if shape[0] > limits.USERS:
        raise InputError(f"{place} has {shape[0]:,} users, past the limit of {limits.USERS:,}.")
    memory.require(100 * shape[0], f"{place}, with its {shape[0]:,} users,")


def of_matrix(matrix: Any, place: str) -> Graph:
    """A scipy sparse matrix. An entry of 0 is no link."""
    require_square(matrix.shape, place)
    entries = matrix.tocoo()
    kept = entries.data != 0
    return _of_entries(matrix.shape[0], entries.row[kept], entries.col[kept], entries.data[kept])


def _is_adjacency(array: np.ndarray[Any, Any]) -> bool:
    """Rows of links have two or three columns, so a square that is larger, or binary, is none."""
    if array.ndim != 2 or len(array) != array.shape[1] or array.dtype.kind not in "biuf":
        return False
    return len(array) > 3 or bool(np.isin(array, (0, 1)).all() or not array.diagonal().any())


def _of_dense(array: np.ndarray[Any, Any]) -> Graph:
    rows, columns = np.nonzero(np.nan_to_num(array))
    return _of_entries(len(array), rows, columns, array[rows, columns])


def _of_entries(users: int, rows: Ints, columns: Ints, values: Any) -> Graph:
    return Graph(np.arange(users), rows, columns, True, ["weight"], lambda _key: values)
