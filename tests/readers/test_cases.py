"""Awkward files that users report against other tools, and real ones, with no options."""

import json
from pathlib import Path

import pytest

from tests.readers.reading import read

CASES = Path(__file__).parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_case(cli, name):
    expected = EXPECTED[name]
    outcome = cli("fit", CASES / name, "--format", "json", "--engine", "native")
    if "refused" in expected:
        assert outcome.status == 2
        assert expected["refused"] in outcome.err
        assert name in outcome.err
        return
    found = outcome.json["networks"][0]
    found["top"] = found["top"][0]["user"]
    wanted = {key: value for key, value in expected.items() if key != "why"}
    assert {key: found[key] for key in wanted} == wanted


@pytest.mark.parametrize(
    ("name", "rows", "first"),
    [
        ("congress.edgelist", 13_289, (0, 4)),
        ("out.ego-twitter", 33_101, (1, 2)),
        ("senators-twitter.csv", 3_859, ("SenAlexander", "RoyBlunt")),
        ("soc-Slashdot0902.txt.gz", 948_464, (0, 0)),
        ("wiki-Vote.txt", 103_689, (30, 1412)),
        ("polblogs.gml", 19_090, None),
        ("retweet.graphml.gz", 61_157, None),
    ],
)
def test_real_network(shared, name, rows, first):
    if first is None:
        pytest.importorskip("graph_tool")
    found = read(shared / "data/networks" / name)
    assert len(found) == rows
    assert first in (None, found[0])
