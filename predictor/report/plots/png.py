"""A drawing as PNG, painted by Matplotlib."""

import io
import threading
import warnings
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from predictor.arrays import Floats
from predictor.report.plots.shapes import Drawing, Lines, Marks, Pen, Text

_PIXELS_PER_INCH = 96
_POINTS_PER_PIXEL = 0.75
_ALIGNMENTS: dict[str, Literal["left", "center", "right"]] = {"start": "left", "middle": "center", "end": "right"}

# Matplotlib's fonts are global, and fail under threads.
_LOCK = threading.Lock()


def as_png(drawing: Drawing) -> bytes:
    with _LOCK, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure((drawing.width / _PIXELS_PER_INCH, drawing.height / _PIXELS_PER_INCH))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, drawing.width), ylim=(drawing.height, 0))
        axes.set_axis_off()
        for shape in drawing.shapes:
            match shape:
                case Lines():
                    _paint(axes, shape.points, shape.pen, is_closed=False)
                case Marks():
                    _paint(axes, shape.centres[:, None] + shape.outline, shape.pen, is_closed=True)
                case Text():
                    _write(axes, shape)
        file = io.BytesIO()
        figure.savefig(file, format="png", dpi=200, facecolor="white")
    return file.getvalue()


def _paint(axes: Axes, points: Floats, pen: Pen, is_closed: bool) -> None:
    lines = PolyCollection(
        list(points),
        closed=is_closed,
        facecolor=pen.fill or "none",
        edgecolor=pen.colour or "none",
        linewidth=pen.width * _POINTS_PER_PIXEL,
        linestyle=(0, [dash / pen.width for dash in pen.dashes]) if pen.dashes else "solid",
        capstyle="butt",
        alpha=None if pen.opacity == 1 else pen.opacity,
    )
    axes.add_collection(lines, autolim=False)


def _write(axes: Axes, text: Text) -> None:
    axes.text(
        text.x,
        text.y,
        text.text,
        horizontalalignment=_ALIGNMENTS[text.anchor],
        color=text.colour,
        fontsize=text.size * _POINTS_PER_PIXEL,
        rotation=90 * text.is_upright,
        rotation_mode="anchor",
        parse_math=False,  # a `$` in a label is a dollar
        usetex=False,
    )
