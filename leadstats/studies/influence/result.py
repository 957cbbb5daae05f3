"""The study's result: as JSON, and as a report."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from leadstats.report.document import Report
from leadstats.report.result import Result
from leadstats.studies.influence import findings, tables
from leadstats.studies.influence.figures import figures
from leadstats.studies.influence.measured import Measured
from leadstats.wordofmouth.placebo import Verdict
from leadstats.wordofmouth.sides import combined

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, eq=False, repr=False)
class InfluenceResult(Result, Measured):
    """`to_polars("links")` and `to_polars("users")` give the influence of every link and user."""

    @property
    def verdict(self) -> Verdict:
        return self.raise_.verdict

    def to_dict(self) -> dict[str, Any]:
        raise_, item = self.raise_, self.item
        return {
            "verdict": self.verdict,
            "raise": {
                "mean": raise_.mean,
                "ci": raise_.ci and list(raise_.ci),
                "p_value": raise_.p_value,
                "gap": raise_.gap,
                "with_drift": raise_.with_drift,
                "without_drift": raise_.without_drift,
                "masked": raise_.masked,
                "shuffles": self.setting.shuffles,
                "reason": raise_.reason,
            },
            "edges": {
                "measured": len(self.edges.items),
                "reliable": int(self.edges.reliable.sum()),
                "influence": self.influence_links,
                "by_chance": self.chance.mean,
                "by_chance_range": list(self.chance.range),
                "users": self.involved,
                "mean_raise": self.mean_raise,
                "asymmetry": asdict(self.asymmetry),
            },
            "data": asdict(self.data),
            "tidying": asdict(self.tidying),
            "network": self.setting.network,
            "fits": {
                "popularity": self.popularity.to_dict(),
                "recommendations": self.recommendations.to_dict(),
            },
            "recommended_by": {
                name.replace(" ", "_"): asdict(group) for name, group in self.groups.items()
            },
            "item": {
                "id": item.id,
                "values": item.values.tolist(),
                **{
                    side: {"counts": item.counts[at].tolist(), "mean": item.means[at]}
                    for at, side in enumerate(["unrecommended", "recommended"])
                },
            },
            "independence": asdict(self.independence),
            "factorisation": self.training and asdict(self.training),
            "features": [
                {
                    "feature": name,
                    **asdict(contest.accuracy()),
                    "by_chance": self.by_chance[name],
                    "by_cover": [{"cover": at, **asdict(one)} for at, one in contest.by_cover()],
                }
                for name, contest in self.contests.items()
            ],
            "combination": [
                {"lambda": weight, **asdict(one)}
                for weight, one in combined(
                    self.contests["sensitivity"], self.contests["followers"]
                )
            ],
            "users_beyond_chance": self.standing_out,
            "top": [
                dict(zip((column.key for column in tables.TOP), row, strict=True))
                | {"user": self.users.ids[user].as_py(), "name": row[0]}
                for user, row in zip(self.top, tables.top_rows(self), strict=True)
            ],
            "notes": findings.notes(self),
            "warnings": findings.warnings(self),
            "seed": self.setting.seed,
        }

    def report(self) -> Report:
        return Report(
            title="Word of mouth: does a leader's recommendation raise a follower's rating?",
            conclusion=findings.conclusion(self),
            findings=findings.findings(self),
            warnings=findings.warnings(self),
            tables=tables.tables(self),
            notes=findings.notes(self),
            figures=figures(self),
            methods=findings.methods(self),
            citations=findings.CITATIONS,
            inputs=self.setting.paths,
            seed=self.setting.seed,
            attachments={"links": self._links, "users": self._users},
        )

    def _links(self) -> "pl.DataFrame":
        import polars as pl

        edges, ids = self.edges, self.users.ids
        return pl.DataFrame(
            {
                "follower": ids.take(edges.follower),
                "leader": ids.take(edges.leader),
                "items": edges.items,
                "influence": edges.influence,
                "influence_link": edges.influential,
                "mutual": edges.mutual,
            }
        )

    def _users(self) -> "pl.DataFrame":
        import polars as pl

        users = self.users
        columns = {
            "user": users.ids,
            **({} if users.names.equals(users.ids) else {"name": users.names}),
            "ratings_recommended": users.raised,
            "mean_raise": users.mean_raise,
            "evidence": users.evidence,
            "influence_links": users.influence_links,
            **users.features,
        }
        frame = pl.DataFrame(columns).fill_nan(None)
        return frame.sort("evidence", descending=True, nulls_last=True, maintain_order=True)
