"""A crawl's progress, in SQLite.

Each answer is recorded in one transaction together with the cursor that follows it, and links are
a set. So a crawl killed at any moment goes on with no link lost or doubled.
"""

import json
import sqlite3
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from leadstats.errors import InputError
from leadstats.network.origin import Side
from leadstats_crawlers.service import Account, Page, Profile

_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS crawl (purpose TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS users (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, server TEXT NOT NULL, name TEXT,
    depth INTEGER NOT NULL,
    state TEXT NOT NULL,  -- frontier, read, gone or opted out
    hides INTEGER NOT NULL, problem TEXT, key TEXT, followers INTEGER, followed INTEGER);
CREATE INDEX IF NOT EXISTS queue ON users (state, problem, depth);
CREATE TABLE IF NOT EXISTS lists (
    user INTEGER, side TEXT,
    state TEXT NOT NULL DEFAULT 'unread',  -- or cut, complete, hidden or looped
    cursor TEXT, length INTEGER NOT NULL DEFAULT 0, pages INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (user, side)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS cursors (
    user INTEGER, side TEXT, cursor TEXT, PRIMARY KEY (user, side, cursor)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS links (
    follower INTEGER, leader INTEGER, PRIMARY KEY (follower, leader)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS rests (server TEXT PRIMARY KEY, until REAL NOT NULL);
COMMIT;
"""
_MEET = """
INSERT INTO users (id, server, name, depth, state, hides)
VALUES (:id, :server, iif(:opted_out, NULL, :name), :depth,
    iif(:opted_out, 'opted out', 'frontier'), :hides_lists)
ON CONFLICT (id) DO UPDATE SET
    depth = min(depth, :depth), hides = hides OR :hides_lists,
    state = iif(:opted_out, 'opted out', state)
"""
_OPEN = """
lists.state IN ('unread', 'cut') AND max(length, pages) < :longest
AND side IN (SELECT value FROM json_each(:sides))
"""


@dataclass
class Visit:
    """A user whose profile or lists are still to be read."""

    number: int
    account: Account
    depth: int
    key: str | None  # None until the profile is read
    failures: int = field(default=0, init=False)  # in a row


class Store:
    def __init__(self, path: Path, sides: Collection[Side], longest: int) -> None:
        """Only the lists of `sides` are to be read, up to `longest` accounts each."""
        self._wanted = {"sides": json.dumps(list(sides)), "longest": longest}
        self.db = sqlite3.connect(path, timeout=0)
        try:
            self.db.executescript(_SCHEMA)
        except sqlite3.DatabaseError as error:
            self.close()
            if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise InputError(f"Another crawl is running in {path.parent}.") from error
            raise InputError(f"Cannot use {path}: {error}.") from error

    def close(self) -> None:
        self.db.close()

    def purpose(self) -> str | None:
        """What `begin` was told, if it has run."""
        return next((str(row[0]) for row in self.db.execute("SELECT purpose FROM crawl")), None)

    def begin(self, purpose: str, seeds: Sequence[Account]) -> None:
        with self.db:
            self.db.execute("INSERT INTO crawl VALUES (?)", [purpose])
            for seed in seeds:
                self._meet(seed, 0)

    def visited(self) -> int:
        """How many users were read, or tried in vain."""
        query = """SELECT count(*) FROM users
            WHERE state = 'read' OR (state = 'frontier' AND problem IS NOT NULL)"""
        return int(self.db.execute(query).fetchone()[0])

    def unfinished(self) -> list[Visit]:
        """The users who were read, but for some of their lists."""
        return self._visits(
            f"""state = 'read' AND problem IS NULL AND NOT hides
            AND number IN (SELECT user FROM lists WHERE {_OPEN}) ORDER BY depth, number""",
            self._wanted,
        )

    def nearest(self, count: int, deepest: int | None) -> list[Visit]:
        """Up to `count` of the frontier's users who are nearest the seeds, in the order met."""
        waiting = "state = 'frontier' AND problem IS NULL"
        return self._visits(
            f"""{waiting} AND depth = (SELECT min(depth) FROM users WHERE {waiting})
            AND depth <= coalesce(:deepest, depth) ORDER BY number LIMIT :count""",
            {"count": max(count, 0), "deepest": deepest},
        )

    def failed(self) -> list[Visit]:
        return self._visits("state IN ('frontier', 'read') AND problem IS NOT NULL", {})

    def next_list(self, visit: Visit) -> tuple[Side, str | None] | None:
        """The side and cursor of the user's next page."""
        row: tuple[Side, str | None] | None = self.db.execute(
            f"""SELECT side, cursor FROM lists JOIN users ON number = user
            WHERE user = :user AND users.state = 'read' AND NOT hides AND {_OPEN} ORDER BY side""",
            {"user": visit.number, **self._wanted},
        ).fetchone()
        return row

    def add_profile(self, visit: Visit, profile: Profile) -> None:
        with self.db:
            self.db.execute(
                """UPDATE users SET key = :key, followers = :followers, followed = :followed,
                hides = hides OR :hides_lists, problem = NULL,
                state = iif(:opted_out OR state = 'opted out', 'opted out', 'read')
                WHERE number = :number""",
                {**vars(profile), **vars(profile.account), "number": visit.number},
            )
            self.db.execute(
                "INSERT INTO lists (user, side) VALUES (:n, 'followers'), (:n, 'followed')",
                {"n": visit.number},
            )

    def add_page(self, visit: Visit, side: Side, page: Page) -> None:
        where = {"user": visit.number, "side": side, "cursor": page.cursor}
        with self.db:
            met = [self._meet(account, visit.depth + 1) for account in page.accounts]
            ends = "follower, leader" if side == "followers" else "leader, follower"
            self.db.executemany(
                f"INSERT OR IGNORE INTO links ({ends}) VALUES (?, ?)",
                [(other, visit.number) for other in met],
            )
            state = "complete"
            if page.cursor is not None:
                note = "INSERT OR IGNORE INTO cursors VALUES (:user, :side, :cursor)"
                state = "cut" if self.db.execute(note, where).rowcount else "looped"
            self.db.execute(
                """UPDATE lists SET state = :state, cursor = :cursor, length = length + :length,
                pages = pages + 1 WHERE user = :user AND side = :side""",
                {**where, "state": state, "length": len(met)},
            )
            self.db.execute(  # an empty list, where the profile counts some
                f"""UPDATE lists SET state = 'hidden' WHERE user = :user AND side = :side
                AND state = 'complete' AND length = 0
                AND (SELECT {side} FROM users WHERE number = :user) > 0""",
                where,
            )
            self.db.execute("UPDATE users SET problem = NULL WHERE number = :user", where)

    def mark_gone(self, visit: Visit) -> None:
        with self.db:
            self.db.execute("UPDATE users SET state = 'gone' WHERE number = ?", [visit.number])

    def mark_failed(self, visit: Visit, problem: str) -> None:
        with self.db:
            query = "UPDATE users SET problem = ? WHERE number = ?"
            self.db.execute(query, [problem, visit.number])

    def rests(self) -> dict[str, float]:
        """When the spent rate limits of an earlier run reset."""
        return dict(self.db.execute("SELECT * FROM rests WHERE until > ?", [time.time()]))

    def add_rest(self, server: str, until: float) -> None:
        with self.db:
            self.db.execute("INSERT OR REPLACE INTO rests VALUES (?, ?)", [server, until])

    def forget(self) -> None:
        """Erase what belongs to users who are gone or opted out, and the links of hidden lists."""
        absent = "state IN ('gone', 'opted out')"
        with self.db:
            self.db.execute(
                f"""UPDATE users SET name = NULL, key = NULL, followers = NULL, followed = NULL
                WHERE {absent}"""
            )
            for end, side in (("leader", "followers"), ("follower", "followed")):
                self.db.execute(
                    f"""DELETE FROM links WHERE {end} IN (
                    SELECT number FROM users WHERE {absent} OR hides
                    UNION SELECT user FROM lists WHERE side = '{side}' AND state = 'hidden')"""
                )

    def _meet(self, account: Account, depth: int) -> int:
        self.db.execute(_MEET, {**vars(account), "depth": depth})
        query = "SELECT number FROM users WHERE id = ?"  # RETURNING would need SQLite 3.35
        return int(self.db.execute(query, [account.id]).fetchone()[0])

    def _visits(self, where: str, values: dict[str, object]) -> list[Visit]:
        query = f"SELECT number, id, server, depth, key FROM users WHERE {where}"
        rows = self.db.execute(query, values)
        return [Visit(n, Account(id_, server), depth, key) for n, id_, server, depth, key in rows]
