"""The house style of figures, and drawing in it. matplotlib loads only when one is drawn."""

import io
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from leadstats.report.document import Figure
from leadstats.report.text import visible

if TYPE_CHECKING:
    import matplotlib.figure

# Okabe and Ito's palette, which colour-blind readers can tell apart. Pair each with its marker.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")

PANEL = (3.9, 3.1)  # inches, in a figure of several panels
ALONE = (5.4, 3.8)
DPI = 180

_SETTINGS: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": "#444444",
    "axes.prop_cycle": f"cycler(color={[colour.lower() for colour in COLOURS]})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "font.size": 9.5,
    "grid.color": "#e6e6e6",
    "legend.fontsize": 8.5,
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 4.5,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "savefig.dpi": DPI,
    "svg.hashsalt": "leadstats",
    "text.parse_math": True,
    "text.usetex": False,
}
# Without dates, the same result gives the same files.
_UNDATED: dict[str, dict[str, None]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def plain(text: str) -> str:
    """Users' text for a label: never read as mathematics, nor hidden from a legend."""
    label = visible(text).replace("$", r"\$")
    return f"\u200b{label}" if label.startswith("_") else label


@contextmanager
def house_style() -> Iterator[None]:
    import matplotlib

    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # names come in every script
        yield


def size(figure: Figure) -> tuple[float, float]:
    """Its width and height in inches."""
    rows, columns = figure.panels
    width, height = ALONE if figure.panels == (1, 1) else PANEL
    return width * columns, height * rows


def draw(figure: Figure, canvas: "matplotlib.figure.Figure") -> None:
    """Size an empty canvas for the figure's panels, and draw them."""
    canvas.set_size_inches(size(figure))
    canvas.set_layout_engine("constrained")
    figure.draw(list(canvas.subplots(*figure.panels, squeeze=False).flat))


def render(figure: Figure, formats: Iterable[str]) -> dict[str, bytes]:
    """The content of the figure's file in each format."""
    import matplotlib.figure

    files = {}
    with house_style():
        canvas = matplotlib.figure.Figure()
        draw(figure, canvas)
        for suffix in formats:
            file = io.BytesIO()
            canvas.savefig(file, format=suffix, metadata=_UNDATED.get(suffix))
            canvas.set_layout_engine("none")  # laid out once, for every format
            files[suffix] = file.getvalue()
    return files
