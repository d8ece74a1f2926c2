"""Figures in one style, which travel inside their page."""

import warnings
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from markupsafe import Markup

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
BLUE, VERMILION, GREEN = "#0072b2", "#d55e00", "#009e73"
PURPLE, ORANGE, SKY = "#cc79a7", "#e69f00", "#56b4e9"
PALETTE = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY)
INK, GREY, FAINT = "#1f2933", "#7b8794", "#e4e7eb"
_GOLDEN_ANGLE = 137.508
_LETTERS_AN_INCH = 14

PAGE, PHONE = 9.5, 3.8
Chart: TypeAlias = Callable[[float], "Figure"]
"""Draws a figure of this width in inches, which is `PAGE` or `PHONE`."""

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
    """Give a new figure, in inches, to draw on in the reports' style."""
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


def picture(chart: Chart, description: str, page_svg: bytes | None = None) -> Markup:
    """The chart as drawn for a page and for a phone, carried inside the page.

    Pass `page_svg` if the first has been drawn already.
    """
    svgs = figure_bytes(chart(PHONE), "svg"), page_svg or figure_bytes(chart(PAGE), "svg")
    narrow, wide = (f"data:image/svg+xml;base64,{b64encode(svg).decode()}" for svg in svgs)
    return Markup(
        '<picture><source media="screen and (max-width: 720px)" srcset="{}">'
        '<img src="{}" alt="{}"></picture>'
    ).format(narrow, wide, description)


def side_by_side(width: float, panels: int) -> tuple[int, int]:
    """The rows and columns of these panels. On a phone they stand under each other."""
    return (1, panels) if width == PAGE else (panels, 1)


def class_colour(place: int) -> str:
    """For CSS. Past the palette, each hue lies as far as it can from those before it."""
    if place < len(PALETTE):
        return PALETTE[place]
    return f"oklch({(0.78, 0.42, 0.62)[place % 3]} 0.13 {place * _GOLDEN_ANGLE % 360:.0f})"


def add_legend(figure: "Figure", axes: "Axes") -> None:
    handles, names = legend_of(axes)
    longest = max(map(len, names), default=0)
    across = min(5, max(1, int(_LETTERS_AN_INCH * figure.get_figwidth()) // (longest + 7)))
    figure.legend(handles, names, loc="outside upper center", ncols=across)


def legend_of(axes: "Axes") -> tuple[list[Any], list[str]]:
    handles, names = axes.get_legend_handles_labels()
    return handles, [shortened(name, 55) for name in names]


def shortened(name: str, most: int = 30) -> str:
    return name if len(name) <= most else f"{name[: most - 1]}…"
