"""Figures in one style, which travel inside their page."""

import warnings
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import TYPE_CHECKING, Any, Literal

from markupsafe import Markup

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
BLUE, VERMILION, GREEN = "#0072b2", "#d55e00", "#009e73"
PURPLE, ORANGE, SKY = "#cc79a7", "#e69f00", "#56b4e9"
PALETTE = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY)
INK, GREY, FAINT = "#1f2933", "#7b8794", "#e4e7eb"

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a column named "$a$" is text
    "text.usetex": False,
    "font.size": 9.5,
    "text.color": INK,
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "grid.color": FAINT,
    "legend.frameon": False,
    "svg.hashsalt": "cuedrop",  # the same figure gives the same bytes
}


@contextmanager
def drawing(width: float, height: float) -> Iterator["Figure"]:
    """Give a new figure, in inches, to draw on in the reports' style. A page is 9.5 wide."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context(_STYLE):
        yield Figure(figsize=(width, height), layout="constrained")


def figure_bytes(figure: "Figure", kind: Literal["png", "svg"]) -> bytes:
    """Give the contents of the figure's PNG or SVG file."""
    from matplotlib import rc_context

    buffer = BytesIO()
    metadata = {"Date": None, "Creator": None} if kind == "svg" else {"Software": None}
    with rc_context(_STYLE), warnings.catch_warnings():
        # A name in a script that the font lacks is still spelled out in the report's tables.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure.savefig(buffer, format=kind, dpi=160, metadata=metadata)
    # The layout is now settled; solving it again would double the cost of a second format.
    figure.set_layout_engine("none")
    return buffer.getvalue()


def inline_svg(figure: "Figure | bytes", description: str) -> Markup:
    """Give an <img> that carries the figure, or its SVG bytes, so the page needs no other file."""
    svg = figure if isinstance(figure, bytes) else figure_bytes(figure, "svg")
    image = Markup('<img src="data:image/svg+xml;base64,{}" alt="{}">')
    return image.format(b64encode(svg).decode("ascii"), description)
