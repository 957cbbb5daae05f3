"""The base of every result: it describes itself once, and every output follows from that."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from leadstats.errors import InputError
from leadstats.report.document import Figure, Report, Table
from leadstats.report.text import exact
from leadstats.runtime.files import StrPath

if TYPE_CHECKING:
    import matplotlib.figure
    import polars as pl
    from matplotlib.axes import Axes
    from rich.console import RenderableType

Named = TypeVar("Named", Table, Figure)


class Result(ABC):
    """Prints as tables in a terminal or a notebook, converts to polars, plots, and saves."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""

    @abstractmethod
    def report(self) -> Report:
        """The findings, tables, figures and methods."""

    def to_polars(self, table: str | None = None) -> "pl.DataFrame":
        """The table with this name, unrounded; by default the main one."""
        import polars as pl

        report = self.report()
        if table is not None and table in report.attachments:
            return report.attachments[table]()
        chosen = _choose(report.tables, table, "table", list(report.attachments))
        columns = {
            column.key: [exact(row[at]) for row in chosen.rows]
            for at, column in enumerate(chosen.columns)
        }
        return pl.DataFrame(columns, strict=False)

    def plot(
        self, figure: str | None = None, *, ax: "Axes | Sequence[Axes] | None" = None
    ) -> "matplotlib.figure.Figure":
        """Draw the figure with this name, by default the first, on new axes or one `ax` a panel."""
        import matplotlib.pyplot as plt
        import numpy as np

        from leadstats.report import style

        chosen = _choose(self.report().figures, figure, "figure")
        with style.house_style():
            if ax is None:
                style.draw(chosen, canvas := plt.figure())
                if "inline" in plt.get_backend():
                    plt.close(canvas)  # a notebook would show it twice
                return canvas
            axes = list(np.ravel(np.asarray(ax, object)))
            if len(axes) != (panels := chosen.panels[0] * chosen.panels[1]):
                raise InputError(f"The figure {chosen.name!r} takes {panels} axes, one a panel.")
            chosen.draw(axes)
        drawn: matplotlib.figure.Figure = axes[0].figure
        return drawn

    def save(
        self,
        folder: StrPath,
        *,
        figure_formats: Sequence[str] = ("pdf", "png"),
        command: Sequence[str] = (),
    ) -> Path:
        """Write results.json, the tables, the figures and report.html; return the page's path.

        `command` holds the words of the command line, for the page to quote.
        """
        from leadstats.report.folder import write_folder

        return write_folder(Path(folder), self.report(), self.to_dict(), figure_formats, command)

    def __repr__(self) -> str:
        from leadstats.report.terminal import as_text

        return as_text(self.report())

    def __rich__(self) -> "RenderableType":
        from leadstats.report.terminal import View

        return View(self.report())

    def _repr_html_(self) -> str:
        from leadstats.report.page import as_fragment

        return as_fragment(self.report())


def _choose(
    parts: Sequence[Named], name: str | None, kind: str, others: Sequence[str] = ()
) -> Named:
    for part in parts:
        if name in (None, part.name):
            return part
    if not parts:
        raise InputError(f"This result has no {kind}s.")
    names = ", ".join([*(part.name for part in parts), *others])
    raise InputError(f"This result has no {kind} {name!r}. Choose from: {names}.")
