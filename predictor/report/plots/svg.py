"""A drawing as SVG. It has attributes and no styles, so that a strict content security policy lets it through."""

from html import escape

from predictor.arrays import Floats
from predictor.report.plots.shapes import Drawing, Lines, Marks, Pen, Text

_FONTS = "system-ui, -apple-system, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif"


def as_svg(drawing: Drawing) -> bytes:
    width = drawing.width
    height = round(drawing.height)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" '
        f'height="{height}" viewBox="0 0 {width} {height}" font-family="{_FONTS}" stroke-linejoin="round">',
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
    ]
    for number, shape in enumerate(drawing.shapes):
        match shape:
            case Lines():
                parts.append(f'<path d="{_path(shape.points)}"{_paint(shape.pen)}/>')
            case Marks():
                parts.append(_marks(shape, f"mark{number}"))
            case Text():
                parts.append(_text(shape))
    return "\n".join([*parts, "</svg>\n"]).encode()


def _path(lines: Floats) -> str:
    return _filled_in(("M" + " %.1f %.1f" * lines.shape[1]) * len(lines), lines)


def _marks(marks: Marks, name: str) -> str:
    outline = f'<defs><path id="{name}" d="{_path(marks.outline[None])}Z"{_paint(marks.pen)}/></defs>'
    return outline + _filled_in(f'<use xlink:href="#{name}" x="%.1f" y="%.1f"/>' * len(marks.centres), marks.centres)


def _filled_in(template: str, numbers: Floats) -> str:
    return template % tuple(numbers.ravel().tolist())


def _paint(pen: Pen) -> str:
    paint = f' fill="{pen.fill or "none"}"'
    if pen.colour:
        paint += f' stroke="{pen.colour}" stroke-width="{pen.width:g}"'
    if pen.dashes:
        paint += f' stroke-dasharray="{" ".join(map(str, pen.dashes))}"'
    return paint if pen.opacity == 1 else f'{paint} opacity="{pen.opacity}"'


def _text(text: Text) -> str:
    turn = f' transform="rotate(-90 {text.x:.1f} {text.y:.1f})"' if text.is_upright else ""
    return (
        f'<text x="{text.x:.1f}" y="{text.y:.1f}" font-size="{text.size}" fill="{text.colour}" '
        f'text-anchor="{text.anchor}"{turn}>{escape(text.text, quote=False)}</text>'
    )
