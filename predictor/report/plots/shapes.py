"""What a plot is made of. Places are in CSS pixels from the top left corner."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from predictor.arrays import Floats

INK = "#1c2430"
TEXT_SIZE = 13


class Pen(NamedTuple):
    colour: str | None = INK  # of the line
    width: float = 1.5
    dashes: tuple[float, ...] = ()
    fill: str | None = None
    opacity: float = 1


class Lines(NamedTuple):
    points: Floats  # lines x points x 2
    pen: Pen


class Marks(NamedTuple):
    centres: Floats  # marks x 2
    outline: Floats  # points x 2, around the origin
    pen: Pen


class Text(NamedTuple):
    x: float
    y: float  # of the baseline
    text: str
    anchor: Literal["start", "middle", "end"] = "start"
    colour: str = INK
    size: float = TEXT_SIZE
    is_upright: bool = False  # reads from bottom to top


@dataclass
class Drawing:
    width: int
    height: float
    shapes: list[Lines | Marks | Text] = field(default_factory=list)
