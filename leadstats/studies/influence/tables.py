"""The study's tables."""

from leadstats.report.document import Cell, Column, Table
from leadstats.studies.influence.measured import FEATURES, Measured
from leadstats.wordofmouth.sides import FEWEST_PAIRS

TOP = (
    Column("user", "User"),
    Column("ratings_recommended", "Ratings", ","),
    Column("mean_raise", "Mean raise", "+.2f"),
    Column("evidence", "Evidence", ".1f"),
    Column("influence_links", "Influence links", ","),
    Column("followers", "Followers", ","),
)
INTERVAL = ("low", "95% from"), ("high", "to")
PARTS = {"nobody at all", "strangers only", "one leader", "several leaders"}


def tables(study: Measured) -> list[Table]:
    makers = _raise, _data, _fits, _groups, _item, _independence, _errors, _top, _features
    return [table for make in makers if (table := make(study)).rows]


def top_rows(study: Measured) -> list[list[Cell]]:
    users = study.users
    columns = users.raised, users.mean_raise, users.evidence, users.influence_links
    return [
        [
            users.names[user].as_py(),
            *(one[user].item() for one in (*columns, users.features["followers"])),
        ]
        for user in study.top
    ]


def _raise(study: Measured) -> Table:
    found = study.raise_
    return Table(
        "raise",
        "The raise, in standard deviations of the rater's ratings",
        [
            Column("measure", "Recommended less other ratings"),
            Column("raise", "Raise", "+.4f"),
            *(Column(*names, "+.4f") for names in INTERVAL),
            Column("p_value", "p", ".3f"),
        ],
        [
            ["as the paper compares them", found.gap, None, None, None],
            ["less the placebo's gap", found.with_drift, None, None, None],
            ["with drift removed", found.without_drift, None, None, None],
            ["like for like: the raise", found.mean, *(found.ci or (None, None)), found.p_value],
        ],
        f"The placebo shuffles the times of each item's ratings, {study.setting.shuffles:,} times. "
        "Drift is the change that ratings share as items age. Like for like compares ratings of "
        "the same item, by users with as many leaders who ever recommended it.",
    )


def _data(study: Measured) -> Table:
    keys = ["users", "links", "items", "ratings"]
    keys += [] if study.data.recommendations is None else ["recommendations"]
    columns = [Column(key, key.capitalize(), ",") for key in keys]
    return Table("data", "The data set", columns, [[getattr(study.data, key) for key in keys]])


def _fits(study: Measured) -> Table:
    fits = {"ratings": study.popularity, "recommendations": study.recommendations}
    return Table(
        "fits",
        "Power-law tails of the items",
        [
            Column("count", "Count for each item"),
            Column("n", "Items", ","),
            Column("xmin", "x_min", ","),
            Column("alpha", "α", ".2f"),
            Column("ks", "KS", ".3f"),
            Column("n_tail", "In the tail", ","),
        ],
        [[name, fit.n, fit.xmin, fit.alpha, fit.ks, fit.n_tail] for name, fit in fits.items()],
        " ".join(
            f"The {name} have no fit: {fit.reason}."
            if fit.reason
            else f"The tail of the {name} is too small for a reliable fit."
            for name, fit in fits.items()
            if not fit.reliable
        ),
    )


def _groups(study: Measured) -> Table:
    return Table(
        "groups",
        "Ratings by who had recommended the item",
        [
            Column("recommended_by", "Recommended earlier by"),
            Column("ratings", "Ratings", ","),
            Column("mean_z", "Mean z", "+.3f"),
        ],
        [
            [f"of which {name}" if name in PARTS else name, group.ratings, group.mean_z]
            for name, group in study.groups.items()
        ],
    )


def _item(study: Measured) -> Table:
    item = study.item
    rows = zip(
        ["no leader", "any leader"], item.counts.sum(axis=1).tolist(), item.means, strict=True
    )
    return Table(
        "item",
        f"Ratings of the item {item.id}",
        [
            Column("recommended_by", "Recommended earlier by"),
            Column("ratings", "Ratings", ","),
            Column("mean_rating", "Mean rating", ".2f"),
        ],
        list(rows) if study.setting.chosen_item else [],
    )


def _independence(study: Measured) -> Table:
    test = study.independence
    return Table(
        "independence",
        "The paper's test of conditional independence",
        [
            Column("scheme", "Partitions of"),
            Column("mean_size", "Size", ",.0f"),
            Column("partitions", "Tested", ","),
            Column("discarded", "Discarded", ","),
            Column("t_rejects", "t rejects", ".1%"),
            Column("ks_rejects", "KS rejects", ".1%"),
        ],
        [
            [
                f"interval {one.setting}" if one.scheme == "equal interval" else one.scheme,
                *(one.mean_size, one.partitions, one.discarded, one.t_rejects, one.ks_rejects),
            ]
            for one in test.partitionings
            if one.partitions
        ],
        "Independence would give 5%, but quality, taste and drift raise that as influence does. "
        f"There are {test.recommended:,} triples with a recommendation and {test.unrecommended:,} "
        "without."
        + (
            f" A random {test.tested:,} were tested."
            if test.tested < test.recommended + test.unrecommended
            else ""
        ),
    )


def _errors(study: Measured) -> Table:
    rows: list[list[Cell]] = []
    caption = ""
    if training := study.training:
        rows = [
            ["the mean", training.mean_error],
            ["user and item biases", training.biases_error],
            ["matrix factorisation", training.error],
        ]
        caption = (
            f"Trained on {training.trained:,} unrecommended ratings, and tested on "
            f"{training.held_out:,} more."
        ) + ("" if training.rank else " The factors did not help, so raises use the biases alone.")
    columns = [Column("model", "Predicted from"), Column("rmse", "Held-out RMSE, in z", ".4f")]
    return Table("factorisation", "The rating to be expected", columns, rows, caption)


def _top(study: Measured) -> Table:
    return Table(
        "top",
        "The most influential users" if study.standing_out else "The users nearest to influence",
        TOP,
        top_rows(study),
        "Ratings are their followers' ratings of items that they alone had recommended. Evidence "
        "is the mean raise above chance, in standard errors; chance alone may reach "
        f"{study.users.telling:.1f}.",
    )


def _features(study: Measured) -> Table:
    scores = {name: contest.accuracy() for name, contest in study.contests.items()}
    lacking = any(one.reason for one in scores.values())
    return Table(
        "features",
        "Naming the influential side of a mutual pair",
        [
            Column("feature", "The one with more"),
            Column("pairs", "Pairs", ","),
            Column("accuracy", "Accuracy", ".1%"),
            *(Column(*names, ".1%") for names in INTERVAL),
            Column("by_chance", "By chance", ".1%"),
        ],
        [
            [
                FEATURES[key],
                one.pairs,
                one.accuracy,
                *(one.ci or (None, None)),
                study.by_chance[key],
            ]
            for key, one in scores.items()
        ],
        "Pairs have an influence link one way only; ties are left out. Chance need not score 50%: "
        "whoever is the sooner to rate or recommend more often has the items that a link needs."
        + (f" Fewer than {FEWEST_PAIRS} pairs are too few for an accuracy." if lacking else ""),
    )
