"""A result's plots."""

from collections.abc import Iterable

from predictor.report.plots.canvas import Picture, render
from predictor.report.sections import Section


def result_pictures(sections: Iterable[Section], file_format: str = "svg") -> dict[str, Picture]:
    return {
        name: render(draw, file_format)
        for section in sections
        if section.applies
        for name, draw in section.plots().items()
    }
