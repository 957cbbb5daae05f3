import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leadstats import ConvergenceError, InputError
from leadstats.network.build import from_numbers
from leadstats.ranking import Scores, measures, order, solve, solver
from leadstats.ranking.engines import local_engine, native
from leadstats.runtime.threads import use_threads
from tests.networks import awkward_rows, by_id, heavy_tailed, network_of
from tests.ranking import naive


@pytest.fixture(scope="module", params=["native", "graph-tool"])
def engine(request):
    if request.param == "graph-tool":
        pytest.importorskip("graph_tool")
    return lambda network: local_engine(network, request.param)


def assert_within_bound(network, scores, expected):
    assert scores.bound <= 1e-6
    np.testing.assert_allclose(by_id(network, scores.values), expected, rtol=scores.bound + 1e-10)


def test_the_worked_example_of_lu_et_al(engine):
    pairs = "12 15 23 31 34 35 42 46 52 54 56 61"
    network = network_of([tuple(pair) for pair in pairs.split()])
    expected = np.array([3552, 4016, 3376, 3042, 3320, 3136]) / 3407
    assert_within_bound(network, solve(engine(network))["leaderrank"], expected)


@given(st.booleans().flatmap(awkward_rows), st.sampled_from([0.3, 0.85, 0.99]))
def test_scores_are_the_plain_twins_within_the_stated_bound(engine, rows, damping):
    network, (users, links) = network_of(rows), naive.clean(rows)
    wanted = [
        measures.pagerank(network, damping),
        measures.leaderrank(network),
        measures.weighted_leaderrank(network),
    ]
    found = solve(engine(network), wanted)
    assert_within_bound(network, found["pagerank"], naive.pagerank(users, links, damping))
    assert_within_bound(network, found["leaderrank"], naive.leaderrank(users, links))
    assert_within_bound(network, found["weighted_leaderrank"], naive.leaderrank(users, links, True))


@given(st.booleans().flatmap(awkward_rows))
def test_scores_are_networkxs(engine, rows):
    network, (users, links) = network_of(rows), naive.clean(rows)
    graph = nx.DiGraph()
    graph.add_nodes_from(users)
    graph.add_weighted_edges_from((*pair, weight) for pair, weight in links.items())
    expected = nx.pagerank(graph, tol=1e-14, max_iter=1000)
    assert_within_bound(network, solve(engine(network))["pagerank"], list(expected.values()))

    around = measures.pagerank(network, around=[network.find(user) for user in users[:2]])
    found = solve(engine(network), [around])["pagerank"]
    expected = nx.pagerank(graph, 0.85, dict.fromkeys(users[:2], 1), tol=1e-14, max_iter=1000)
    error = np.abs(by_id(network, found.values) - list(expected.values())).sum()
    assert error - 1e-10 <= found.bound <= 1e-6


def test_pagerank_is_graph_tools_own():
    centrality = pytest.importorskip("graph_tool.centrality")
    network = from_numbers(*heavy_tailed(2000, 20_000), users=2000)
    graph = network.to_graph_tool()
    expected = centrality.pagerank(graph, epsilon=1e-13, max_iter=1000).a
    found = solve(local_engine(network, "native"))["pagerank"]
    np.testing.assert_allclose(found.values, expected, rtol=1e-6)


@pytest.mark.parametrize("damping", [0.85, 0.99])
def test_a_long_chain(engine, damping):
    size = 3000
    network = from_numbers(np.arange(size - 1), np.arange(1, size), size)
    y = 1 - damping ** np.arange(1, size + 1)
    found = solve(engine(network), [measures.pagerank(network, damping)])
    assert_within_bound(network, found["pagerank"], y / y.sum())


def test_a_hub_with_a_million_mutual_followers(engine):
    n, d = 1_000_000, 0.85
    fans, hub = np.arange(1, n + 1), np.zeros(n, int)
    network = from_numbers(np.append(fans, hub), np.append(hub, fans), n + 1)
    top = (1 + d * n) / (1 - d * d)
    y = np.append(top, np.full(n, 1 + d * top / n))
    found = solve(engine(network))["pagerank"]
    assert found.sweeps < 30
    np.testing.assert_allclose(found.values[np.argsort(network.ids)], y / y.sum(), rtol=1e-6)


def test_threads_change_no_bit(monkeypatch):
    monkeypatch.setattr(native, "LINKS_PER_TASK", 5000)
    monkeypatch.setattr(native.NativeEngine, "block", 1000)
    network = from_numbers(*heavy_tailed(5000, 50_000), users=5000)
    runs = []
    for threads in (1, 4):
        with use_threads(threads):
            runs.append(solve(local_engine(network, "native")))
    assert all(np.array_equal(runs[0][name].values, runs[1][name].values) for name in runs[0])


def test_running_out_of_sweeps_is_an_error(monkeypatch):
    monkeypatch.setattr(solver, "SWEEPS_PER_ROUND", 2)
    monkeypatch.setattr(solver, "MAX_SWEEPS", 4)
    with pytest.raises(ConvergenceError, match="not certain"):
        solve(local_engine(from_numbers(*heavy_tailed(500, 5000), users=500), "native"))


def test_weights_beyond_double_precision_are_an_error_not_a_guess():
    network = network_of([(1, 2, 1e14), (2, 3, 3e14), (3, 1, 1e14), (3, 2, 2e14)])
    with pytest.raises(ConvergenceError, match="very large weights"):
        solve(local_engine(network, "native"))


@pytest.mark.parametrize("damping", [0, 1, -0.1, float("nan")])
def test_impossible_damping_is_refused(damping):
    with pytest.raises(InputError, match="--damping"):
        measures.check_damping(damping)


def test_scores_within_the_bound_share_a_place_and_go_by_id():
    network = network_of([(10, 9), (9, 2), (2, 30)])
    score_of = {10: 5 + 1e-7, 9: 5.0, 2: 1.0, 30: 7.0}
    values = np.array([score_of[user] for user in network.ids.to_pylist()])
    scores = Scores(values, values, 1e-6, 1)
    assert network.id_of(order.top(network, scores, 2)) == ["30", "9"]
    everyone = order.top(network, scores, 99)
    assert order.places(scores, everyone).tolist() == [1, 2, 2, 4]
    assert order.tied(scores, everyone).tolist() == [False, True, True, False]
