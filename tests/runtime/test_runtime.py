import time

import pytest

from leadstats import InputError
from leadstats.runtime import memory
from leadstats.runtime.files import replacing
from leadstats.runtime.threads import parallel_map, thread_count, use_threads


def test_results_come_in_order_and_work_stays_close_behind():
    started = []

    def work(item):
        started.append(item)
        time.sleep(0.002 * (item % 3))
        return item, thread_count()

    with use_threads(3):
        results = parallel_map(work, range(1000))
        assert [next(results) for _ in range(10)] == [(item, 1) for item in range(10)]
        results.close()
    assert len(started) < 20


def test_an_interrupted_write_harms_nothing(tmp_path):
    target = tmp_path / "scores.csv"
    target.write_text("old")

    def interrupted():
        with replacing(target) as scratch:
            scratch.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_an_input_is_not_overwritten_under_another_name(tmp_path):
    (tmp_path / "links.csv").write_text("1,2")
    (tmp_path / "alias.csv").symlink_to("links.csv")
    writing = replacing(tmp_path / "alias.csv", [tmp_path / "links.csv"])
    with pytest.raises(InputError, match="also an input"), writing:
        pass


@pytest.mark.parametrize(
    ("membership", "folder", "limit", "held"),
    [
        ("0::/job/step", "job", "memory.max", "anon"),
        ("4:memory:/docker/abc", "memory", "memory.limit_in_bytes", "total_rss"),
    ],
)
def test_a_containers_limit_counts(tmp_path, monkeypatch, membership, folder, limit, held):
    (tmp_path / folder).mkdir()
    (tmp_path / folder / limit).write_text("90000000\n")
    (tmp_path / folder / "memory.stat").write_text(f"file 50000000\n{held} 10000000\n")
    (tmp_path / "cgroup").write_text(membership + "\n")
    monkeypatch.setattr(memory, "CGROUPS", tmp_path)
    monkeypatch.setattr(memory, "MEMBERSHIP", tmp_path / "cgroup")
    with pytest.raises(InputError, match="needs about 100 MB of memory, and 80 MB is free"):
        memory.require(1e8, "The job")
