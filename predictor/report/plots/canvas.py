"""What all plots share: the look, safe text, and saving. Layout is by hand, since Matplotlib's own is slow."""

import io
import re
import threading
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator

from predictor.arrays import Floats

INK, MUTED, RULE, ACCENT = "#1c2430", "#55606e", "#dde2e8", "#0b5cad"
# Okabe and Ito's colours, but for their yellow, which is too faint on white.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#888888")
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
DASHES = ("-", "--", ":")

HALF, WIDE = 4.4, 10.0  # inches
POINTS = 10  # the size of text
CHARACTER = 0.085  # about the width of one, in inches
LINE = 0.21

Style = dict[str, Any]  # how a line or its markers look

_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "prophet",  # so that the same plot is the same bytes
    "text.parse_math": False,  # a `$` in a label is a dollar
    "text.usetex": False,
    "text.color": INK,
    "font.family": "DejaVu Sans",
    "font.size": POINTS,
    "figure.autolayout": False,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": POINTS,
    "axes.titley": 1.0,  # spares measuring the text around it
    "lines.solid_capstyle": "butt",
    "grid.color": "#e9ecf0",
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "legend.frameon": False,
}
_FONTS = "system-ui, -apple-system, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif"

# Matplotlib's settings and fonts are global, and fail under threads.
_LOCK = threading.Lock()


class Picture(NamedTuple):
    data: bytes
    width: int  # in CSS pixels
    height: int


def render(draw: Callable[[], Figure], file_format: str = "svg") -> Picture:
    with _LOCK, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = draw()
        width, height = (round(96 * inches) for inches in figure.get_size_inches())
        file = io.BytesIO()
        figure.savefig(file, format=file_format, dpi=200, metadata={"Date": None} if file_format == "svg" else None)
    data = file.getvalue()
    return Picture(_without_styles(data.decode()).encode() if file_format == "svg" else data, width, height)


def _without_styles(svg: str) -> str:
    """Turn styles into attributes, which a strict content security policy lets through."""
    svg = svg[svg.index("<svg") :].replace("<svg", f'<svg stroke-linejoin="round" font-family="{_FONTS}"', 1)
    svg = re.sub(r"<(style|metadata)\b.*?</\1>", "", svg, flags=re.DOTALL)
    return re.sub(r'(<\w+\b[^<>]*?) style="([^"]*)"', _as_attributes, svg)


def _as_attributes(match: re.Match[str]) -> str:
    styles = dict(re.findall(r"([\w-]+): *([^;]+)", match[2]))
    return match[1] + "".join(f' {name}="{value}"' for name, value in styles.items() if name != "font-family")


def short(text: str, most: int = 24) -> str:
    """A user's text, fit for a plot. A control character would break the SVG."""
    text = "".join(character if character.isprintable() else " " for character in text)
    return text if len(text) <= most else text[: most - 1] + "…"


def series_style(index: int) -> Style:
    """Colours and markers cycle at different lengths, so 56 series all differ."""
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def add_axes(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    """Axes placed in inches."""
    across, up = figure.get_size_inches()
    return figure.add_axes((left / across, bottom / up, width / across, height / up))


def single_plot(
    width: float, height: float, x_label: str, y_label: str = "", left: float = 0.75, below: float = 0
) -> tuple[Figure, Axes]:
    """A figure with one labelled axes `height` inches high, and `below` inches left free for a legend."""
    figure = Figure((width, height + below + 0.7))
    axes = add_axes(figure, left, below + 0.55, width - left - 0.25, height)
    label_axes(axes, x_label, y_label)
    return figure, axes


def label_axes(axes: Axes, x_label: str, y_label: str) -> None:
    """Labels at a fixed distance, which spares measuring every tick."""
    width, height = np.divide(axes.bbox.size, axes.figure.dpi)
    axes.set_xlabel(x_label)
    axes.set_ylabel(y_label)
    axes.xaxis.set_label_coords(0.5, -0.31 / height)
    axes.yaxis.set_label_coords(-0.53 / width, 0.5)


def as_percent(axis: Any) -> None:
    axis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{round(100 * value, 6):g}%"))


def error_range(errors: Floats) -> tuple[float, float]:
    """Limits that spread close errors out, though never over less than 5 points."""
    margin = max(0.06 * np.ptp(errors), (0.05 - np.ptp(errors)) / 2)
    return max(errors.min() - margin, -0.06 * max(errors.max(), 0.05)), errors.max() + margin


class Legend(NamedTuple):
    """A legend under the axes, in as many columns as fit."""

    labels: Sequence[str]
    styles: Sequence[Style]
    width: float

    @property
    def columns(self) -> int:
        widest = 0.6 + CHARACTER * max(map(len, self.labels))
        return max(1, min(len(self.labels), int(self.width / widest)))

    @property
    def height(self) -> float:
        return 0.12 + LINE * -(-len(self.labels) // self.columns)

    def draw(self, figure: Figure) -> None:
        handles = [Line2D([], [], **style) for style in self.styles]
        options: Any = {"columnspacing": 1.2, "handletextpad": 0.5, "borderaxespad": 0.2, "labelspacing": 0.4}
        figure.legend(handles, self.labels, loc="lower center", ncols=self.columns, **options)
