"""A result made of whatever report a test needs."""

from leadstats.report.document import Column, Report, Table
from leadstats.report.result import Result

AWKWARD = [
    "[bold]ana",
    "[/x]",
    ":smile:",
    "<script>alert(1)</script>",
    "a_b&c%#$x^2$~{}\\",
    "a|b",
    "*x* `y` [z](http://example.org) www.example.org",
    "=1+1",
    "@handle",
    " +1+1",
    "-2+3",
    'say "hi", twice',
    "\x1b[31mred\x07",
    "two\nlines",
    "back\rspace",
    "\u202eesrever",
    "Zoë 李雷",
    "_hidden",
]


class Sample(Result):
    def __init__(self, content=None, **parts):
        self.content, self.parts = content or {}, parts

    def to_dict(self):
        return self.content

    def report(self):
        return Report(**{"title": "Sample", **self.parts})


def users_table(users, name="top"):
    columns = [Column("user", "User"), Column("score", "Score", ",.2f")]
    return Table(name, "Users", columns, [[user, 1234.5678] for user in users])
