import pytest
from leadstats_crawlers.bluesky import Bluesky

from leadstats.errors import InputError
from tests.crawlers.services import World
from tests.loopback import Server

SHY = {"labels": [{"src": "did:plc:x", "uri": "at://x", "val": "!no-unauthenticated", "cts": "x"}]}


def test_users_who_opted_out_are_neither_asked_about_nor_written(stage):
    world = World.random(12, 40, extras={3: SHY})
    scene = stage("bluesky", world)
    assert scene.crawl().json["opted_out"] == 1
    assert scene.links() == world.without({3})
    assert 3 not in scene.users()
    assert not any(path.count(f"{3:024}") for _, path, _ in scene.first.log)
    assert b"u3.test" not in (scene.folder / "crawl.sqlite").read_bytes()


def test_a_seed_who_opted_out_is_refused(stage):
    outcome = stage("bluesky", World.random(3, 3, extras={0: SHY})).crawl()
    assert outcome.status == 2
    assert "opted out" in outcome.err


def test_accounts_without_a_handle_stay_apart(stage):
    nameless = {"handle": "handle.invalid"}
    world = World.random(6, 12, extras={1: nameless, 2: nameless})
    scene = stage("bluesky", world)
    scene.crawl()
    assert scene.links() == world.links
    assert [scene.users()[user]["name"] for user in (1, 2, 3)] == [None, None, "u3.test"]


def test_a_redirect_is_not_followed(stage):
    scene = stage("bluesky", World.random(3, 3))
    with Server() as other:
        scene.intercept(lambda path: (302, b"", {"Location": other.url + path}))
        assert "HTTP 302" in scene.crawl().err
    assert other.connections == 0


def test_seeds_as_people_type_them():
    adapter = Bluesky(["http://127.0.0.1:1"], None)
    for typed in ["Ann.test", "@ann.test", "https://bsky.app/profile/ann.test/", "at://ann.test"]:
        assert adapter.seed(typed).id == "ann.test"
    assert adapter.seed("did:web:Ann.test").id == "did:web:Ann.test"
    with pytest.raises(InputError, match="not a Bluesky account"):
        adapter.seed("ann")
