"""From a crawl to `fit`."""

import shutil

import numpy as np
import pyarrow as pa
import pytest

from leadstats.readers.crawl import open_crawl
from tests.crawlers.services import World


def counts(histogram):
    return np.repeat(histogram.values, histogram.counts).tolist()


def fit(cli, *words):
    return cli("fit", *words, "--format", "json").json["networks"][0]


def test_a_whole_crawl_fits_as_the_network_does(service, stage, cli, tmp_path):
    world = World.random(15, 50, page=20)
    scene = stage(service, world)
    scene.crawl()
    rows = "".join(f"{scene.first.id(a)},{scene.first.id(b)}\n" for a, b in world.links)
    (tmp_path / "true.csv").write_text(f"follower,leader\n{rows}")
    truth = fit(cli, tmp_path / "true.csv")
    for source in (scene.folder, scene.folder / "links.parquet"):
        assert fit(cli, source)["fits"] == truth["fits"]
    assert scene.users()[0]["name"] in cli("fit", scene.folder).out


def test_a_partial_crawl_fits_the_true_counts_of_the_users_reached(stage, cli, tmp_path):
    world = World.random(400, 3000, page=100)
    scene = stage("bluesky", world)
    scene.crawl("--max-users", 120, "--max-list", 100)
    visited = [user for user, row in scene.users().items() if row["status"] == "read"]
    assert scene.users()[0]["followers_list"] == "cut"
    for side, fitted in zip(["followers", "followed"], fit(cli, scene.folder)["fits"], strict=True):
        true = sorted(len(world.lists[user, side]) for user in visited)
        assert counts(open_crawl(scene.folder, {}).origin.reached[side]) == true
        (tmp_path / "true.txt").write_text("\n".join(map(str, true)))
        [expected] = fit(cli, tmp_path / "true.txt", "--input", "values")["fits"]
        for key in ("n", "xmin", "alpha", "ks"):
            assert fitted[key] == expected[key]
    said = " ".join(cli("fit", scene.folder, "--test", "--replicates", 20).out.split())
    assert "users reached" in said
    assert "visited 120 of" in said


def test_a_complete_list_stands_in_for_a_missing_count(stage):
    world = World.random(9, 25, extras={0: {"followersCount": None, "followsCount": 77}})
    scene = stage("bluesky", world)
    scene.crawl("--max-users", 1)
    reached = open_crawl(scene.folder, {}).origin.reached
    assert counts(reached["followers"]) == [len(world.lists[0, "followers"])]
    assert counts(reached["followed"]) == [77]


@pytest.fixture
def partial(stage):
    scene = stage("bluesky", World.random(9, 25))
    scene.crawl("--max-users", 2)
    return scene


def test_files_from_two_runs_are_not_mixed(partial, cli, tmp_path):
    shutil.copy(partial.folder / "users.parquet", tmp_path / "old")
    partial.crawl()
    shutil.copy(tmp_path / "old", partial.folder / "users.parquet")
    assert "run the crawl's command again" in cli("fit", partial.folder).err
    partial.crawl()
    assert fit(cli, partial.folder)["links"] == 25


def test_a_lone_links_file_is_read_only_on_request(partial, cli, tmp_path):
    lone = shutil.copy(partial.folder / "links.parquet", tmp_path / "lone.parquet")
    assert cli("fit", lone).status == 2
    assert fit(cli, lone, "--input", "links")["links"] == len(partial.links())


def test_the_counts_turn_with_the_links(partial, cli):
    plain, turned = (
        open_crawl(partial.folder, options).origin.reached
        for options in ({}, {"direction": "leader-follower"})
    )
    assert counts(turned["followed"]) == counts(plain["followers"]) != counts(plain["followed"])
    assert "Drop --mutual" in cli("fit", partial.folder, "--mutual").err


def test_compare_warns_that_a_partial_crawl_is_biased(partial, cli):
    found = cli("compare", partial.folder, "--steps", 10, "--format", "json").json["empirical"]
    assert found["users"] == 2
    assert "not about the whole network" in found["warnings"][0]


def test_other_inputs_are_left_alone(partial, cli, tmp_path):
    assert "lists a crawl's users" in cli("fit", partial.folder / "users.parquet").err
    (tmp_path / "links.parquet").write_bytes(b"not Parquet")
    for source in (tmp_path, tmp_path / "links.parquet", "-", "x" * 300, pa.table({})):
        assert open_crawl(source, {}) is None
