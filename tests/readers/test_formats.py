"""Formats other than delimited text."""

import gzip
import json
import random

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import io, sparse

from leadstats.errors import InputError
from leadstats.readers.open import open_input
from tests.readers.reading import pairs, read, refusal, weights
from tests.readers.writers import NEED_GRAPH_TOOL, WRITERS, workbook

INTEGERS = st.integers(-(2**63), 2**63 - 1)
HANDLES = st.text("ab07_é李&<.", max_size=4).map("@{}".format)
LINKS = st.one_of(
    st.lists(st.tuples(ids, ids), min_size=1, max_size=9) for ids in (INTEGERS, HANDLES)
)


@pytest.fixture(params=WRITERS, scope="module")
def suffix(request):
    if request.param in NEED_GRAPH_TOOL:
        pytest.importorskip("graph_tool")
    return request.param


@settings(max_examples=20)
@given(links=LINKS)
def test_round_trip(tmp_path_factory, suffix, links):
    path = tmp_path_factory.mktemp("trip") / f"net.{suffix}"
    WRITERS[suffix](links, path)
    assert sorted(read(path)) == sorted(links)


def test_packed_and_without_its_name(tmp_path, save, suffix):
    WRITERS[suffix]([(1, 2), (3, 2)], path := tmp_path / f"net.{suffix}")
    assert read(save(gzip.compress(path.read_bytes()), "download")) == [(1, 2), (3, 2)]


def test_damaged_files_are_read_or_refused_and_cut_ones_refused(tmp_path, save, suffix):
    WRITERS[suffix]([(i, i * i % 7) for i in range(20)], path := tmp_path / f"net.{suffix}")
    whole, rng = path.read_bytes(), random.Random(0)
    for trial in range(30):
        at = rng.randrange(len(whole))
        try:
            read(save(whole[:at] + rng.randbytes(2) + whole[at + 2 :], f"{trial}.{suffix}"))
        except InputError as error:
            assert f"{trial}.{suffix}" in str(error)  # noqa: PT017
        if suffix not in ("csv", "jsonl") and at < len(whole) - 1:
            assert refusal(save(whole[:at], f"cut{trial}.{suffix}"))


@pytest.mark.parametrize("filler", [0, 20_000])
def test_json_lines(save, filler):
    def lines(*rows):
        return save('{"follower": 5, "leader": 6}\n' * filler + "\n".join(rows), "net.jsonl")

    long = json.dumps({"leader": 2**64 - 1, "text": {"a": [1]}, "follower": "7"})
    assert read(lines(long, "", '{"follower": 3.0, "leader": null}'))[-1] == (7, 2**64 - 1)
    assert f"line {filler + 2}" in refusal(lines(long, long[:-9]))
    assert "9.06e+17" in refusal(lines('{"follower": 9.06e+17, "leader": 1}'))
    assert "list" in refusal(lines('{"follower": [1, 2], "leader": 1}'))


def test_json_lines_of_lists_and_nested_objects(save):
    assert read(save("[1, 2]\n[3, 2]\n")) == [(1, 2), (3, 2)]
    assert read(save('{"leader": {"id": 2}, "follower": {"id": 1, "name": "a"}}')) == [(1, 2)]


def test_workbook(tmp_path):
    rows = [["Who follows whom"], [], ["", "Leader", "Follower", "n"], ["", 2, 1, 1e-12], []]
    rows += [["", "1234567890123456789", 123456789012345, 0.1234567890123]]
    workbook({"About": [["a", "b"]] * 9, "Links": rows}, path := tmp_path / "net.xlsx")
    assert read(path) == [(1, 2), (123456789012345, 1234567890123456789)]
    assert weights(path, weight="n") == [1e-12, 0.1234567890123]
    assert "'Links'" in open_input(path, {}).origin.notes[0]
    assert read(f"{path}/About")[0] == ("a", "b")
    assert "no sheet" in refusal(f"{path}/Nothing")


def test_long_ids_stored_as_a_workbook_s_numbers_are_refused(tmp_path):
    rows = [["follower", "leader"], [], [1, 2], [1234567890123456789, 2]]
    workbook({"Sheet1": rows}, path := tmp_path / "net.xlsx")
    assert "row 4" in refusal(path)


@given(st.sets(st.tuples(st.integers(0, 8), st.integers(0, 8)), min_size=1))
def test_matrix_market_round_trip(tmp_path_factory, entries):
    path = tmp_path_factory.mktemp("mtx") / "net.mtx"
    matrix = sparse.coo_array(([2.5] * len(entries), tuple(zip(*entries, strict=True))), (10, 10))
    io.mmwrite(path, matrix, symmetry="general")
    assert set(read(path)) == {(i + 1, j + 1) for i, j in entries}
    assert set(weights(path, weight="weight")) == {2.5}
    assert open_input(path, {}).users.to_pylist() == list(range(1, 11))


def test_matrix_market_kinds(save):
    start = "%%MatrixMarket matrix coordinate pattern"
    links = open_input(save(f"{start} symmetric\n3 3 2\n2 1\n3 3"), {})
    assert (pairs(links), links.mutual) == ([(2, 1), (3, 3)], True)
    assert read(save(f"{start} general\n3 3 1\n1 2 ")) == [(1, 2)]
    assert "line 3" in refusal(save(f"{start} general\n3 3 1\n1 2\0\n"))
    assert "square" in refusal(save(f"{start} general\n3 4 1\n1 1\n"))
    assert "cut off" in refusal(save(f"{start} general\n3 3 2\n1 2\n"))
    assert "limit" in refusal(save(f"{start} general\n{10**12} {10**12} 1\n1 2\n"))


@pytest.mark.parametrize("write", [nx.write_graphml, nx.write_gml])
def test_graph_files_keep_unlinked_users_and_direction(tmp_path, write):
    pytest.importorskip("graph_tool")
    graph = nx.Graph([("ana", "cho", {"n": 2.5})])
    graph.add_node("dev")
    write(graph, path := tmp_path / "net")
    links = open_input(path, {})
    assert (links.users.to_pylist(), links.mutual) == (["ana", "cho", "dev"], True)
    assert weights(path, weight="n") == [2.5]
    assert "They have 'n'" in refusal(path, weight="m")


@pytest.mark.parametrize("users", [255, 256, 257, 65_535, 65_536])
def test_gt_files_of_each_width_and_one_that_claims_too_much(tmp_path, save, users):
    graph = pytest.importorskip("graph_tool").Graph([(0, users - 1), (1, 0)])
    graph.save(str(path := tmp_path / "net.gt"))
    assert read(path) == [(0, users - 1), (1, 0)]
    count = users.to_bytes(8, "little")
    assert "damaged" in refusal(save(path.read_bytes().replace(count, b"\xff" * 4 + bytes(4), 1)))


def test_gml_labels_that_repeat_are_names(save):
    pytest.importorskip("graph_tool")
    nodes = 'node [ id 7 label "Jo" ] node [ id 3 label "Jo" ]'
    links = open_input(save(f"graph [ directed 1 {nodes} edge [ source 3 target 7 ] ]"), {})
    assert pairs(links) == [(3, 7)]
    assert links.names.to_pydict() == {"user": ["7", "3"], "name": ["Jo", "Jo"]}


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


@pytest.mark.parametrize("form", NEED_GRAPH_TOOL)
def test_pickles_in_a_graph_file_are_not_run(tmp_path, form):
    graph = pytest.importorskip("graph_tool").Graph([(0, 1)])
    graph.gp["trap"] = graph.new_gp("object", Trap(tmp_path / "ran"))
    graph.save(str(path := tmp_path / f"net.{form}"))
    assert len(read(path)) == 1
    assert not (tmp_path / "ran").exists()
