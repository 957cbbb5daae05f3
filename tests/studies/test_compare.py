from importlib import import_module

import numpy as np
import pytest

import leadstats
from leadstats import Histogram
from leadstats.model import baselines, ensemble
from leadstats.model.parameters import Parameters

STEPS = 10_000
NAMES = ["adaptive", "preferential", "random"]


@pytest.fixture(autouse=True, scope="module")
def _simulate_each_setting_once():
    kept = {}

    def realise(settings, realisations, seed):
        if (key := (*settings, realisations, seed)) not in kept:
            kept[key] = ensemble.realise(settings, realisations, seed)
        return kept[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(import_module("leadstats.studies.compare.run"), "realise", realise)
        yield


def made_by(name, users, leaders=5):
    if name == "adaptive":
        return ensemble.realise([Parameters(users=users, steps=STEPS)], 1, 99)[0][0].leaders
    make = {"preferential": baselines.preferential_attachment, "random": baselines.random_following}
    return make[name](users, leaders, np.random.default_rng(99))


def compare(source, **options):
    return leadstats.compare(source, **{"steps": STEPS, "realisations": 5, **options})


def fitting(result):
    return [model.name for model in result.models if model.whole.fits]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("users", [400, 1000, 4000])
def test_the_true_generator_alone_fits_whatever_the_size(name, users):
    result = compare(Histogram.of(baselines.follower_counts(made_by(name, users))))
    assert result.closest.name == name
    assert fitting(result) == [name]


@pytest.mark.parametrize("name", NAMES)
def test_a_histogram_without_zeros_still_finds_its_generator(name):
    counts = baselines.follower_counts(made_by(name, 1000))
    result = compare(Histogram.of(counts[counts > 0]))
    assert fitting(result) == [name]
    assert "left out" in str(result)


@pytest.mark.parametrize("leaders", [1, 40])
def test_the_denser_side_is_thinned(leaders):
    result = compare(Histogram.of(baselines.follower_counts(made_by("random", 50_000, leaders))))
    assert result.empirical.shape.kept == pytest.approx(min(1, 5 / leaders), rel=0.02)
    assert result["random"].shape.kept == pytest.approx(min(1, leaders / 5), rel=0.02)
    assert result.closest.name == "random"
    assert result["random"].whole.fits


def test_it_can_say_that_none_fits():
    result = compare(Histogram.of([0, 10] * 5000))
    assert not fitting(result)
    assert result.verdict.startswith("None of the three models fits")
    assert result.report().findings[1].endswith("tenth fit none of them.")


def test_one_realisation_gives_distances_but_no_verdict():
    result = compare(Histogram.of([0, 10] * 5000), realisations=1)
    assert [model["fits"] for model in result.to_dict()["models"]] == [None] * 3
    assert "can't tell" in result.verdict


def test_a_tiny_network_is_warned_of_and_an_empty_one_refused():
    assert "only 3 users" in compare(Histogram.of([0, 1, 2])).report().warnings[0]
    with pytest.raises(leadstats.InputError, match="nothing to compare"):
        compare(Histogram.of([0, 0]))


def test_a_tail_of_one_user_fits_nothing():
    result = compare(Histogram.of([1] * 12))
    assert result["preferential"].tail.distance.mean == 1
    assert result["preferential"].tail.fits is None
    assert result.report().findings == [result.verdict]


def test_a_mistyped_keyword_is_not_ignored():
    with pytest.raises(TypeError, match="user"):
        compare(Histogram.of([0, 1, 2]), user=100)


def test_the_command_reads_links_and_keeps_its_contract(cli, tmp_path):
    path = tmp_path / "follows.csv"
    rows = [(user, one) for user, row in enumerate(made_by("preferential", 2000)) for one in row]
    path.write_text("follower,leader\n" + "".join(f"u{a},u{b}\n" for a, b in rows))
    words = ("--steps", STEPS, "--realisations", 5, "--format", "json", "--figure-format", "png")
    result = cli("compare", path, *words, "--out", tmp_path / "out").json
    assert (result["empirical"]["users"], result["empirical"]["links"]) == (2000, 10_000)
    assert [model["name"] for model in result["models"]] == NAMES
    assert min(result["models"], key=lambda model: model["distance"])["name"] == "preferential"
    for entry in (result["empirical"], *result["models"]):
        assert entry["sample_size"] == 1000
        assert all(entry[f"{key}_sd"] >= 0 for key in ("alpha", "xmin", "gini", "top_share"))
    assert len(list((tmp_path / "out").rglob("*.png"))) == 1


@pytest.mark.parametrize(
    ("file", "kind", "preferential", "random"),
    [
        ("networks/wiki-Vote.txt", None, 0.15, 0.68),
        ("networks/soc-Slashdot0902.txt.gz", None, 0.27, 0.57),
        ("degrees/youtube-2007-followers.csv", "histogram", 0.55, 0.56),
    ],
)
def test_real_networks_are_at_their_known_distances(shared, file, kind, preferential, random):
    result = compare(shared / "data" / file, input=kind)
    assert result["preferential"].distance == pytest.approx(preferential, abs=0.025)
    assert result["random"].distance == pytest.approx(random, abs=0.025)
    assert not fitting(result)


def test_twitter_is_at_its_known_distances_once_its_unfollowed_users_are_counted(shared):
    path = shared / "data/degrees/twitter-2010-followers.txt"
    bare = compare(path, input="histogram").empirical
    assert not bare.zeros
    counts = np.append(41_652_230 - bare.users, bare.histogram.counts)
    result = compare(Histogram(np.append(0, bare.histogram.values), counts))
    assert result["preferential"].distance == pytest.approx(0.15, abs=0.025)
    assert result["random"].distance == pytest.approx(0.65, abs=0.025)
