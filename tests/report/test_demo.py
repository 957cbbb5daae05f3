import runpy
import sys
from importlib.util import find_spec
from pathlib import Path

import pyarrow.parquet as pq


def demo(folder, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["demo.py", str(folder)])
    runpy.run_path(str(Path(__file__).parents[2] / "docs" / "demo.py"), run_name="__main__")
    (written,) = (folder / "demo").iterdir()
    return written


def test_the_demo_leaves_one_network_and_says_when_it_is_generated(tmp_path, monkeypatch, capsys):
    if find_spec("graph_tool"):
        assert pq.read_metadata(demo(tmp_path, monkeypatch)).num_rows == 301_498
    monkeypatch.setitem(sys.modules, "graph_tool", None)
    assert demo(tmp_path, monkeypatch).name == "generated.parquet"
    assert "not a real one" in capsys.readouterr().out
