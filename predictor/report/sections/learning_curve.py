"""Would more samples help?"""

from functools import partial
from typing import Any

from predictor.report.formats import tsv
from predictor.report.phrases import listed, percent
from predictor.report.plots import error_curve
from predictor.report.sections.base import OptionalSection, Plots
from predictor.report.summary import curve_summary
from predictor.result import CurvePoint

LEAST_FALL = 0.02  # since half the samples, for the curve to count as falling


class LearningCurve(OptionalSection[tuple[CurvePoint, ...]]):
    key = "learning_curve"
    name = "learning"
    label = "More samples?"
    file_notes = {"learning-curve.tsv": "The error against the number of samples"}
    plot_names = ("learning-curve",)

    @property
    def points(self) -> list[CurvePoint]:
        return sorted(self.part)

    @property
    def halfway(self) -> CurvePoint:
        """The point with about half the samples of the last."""
        *earlier, last = self.points
        return min(earlier, key=lambda point: abs(2 * point.size - last.size), default=last)

    @property
    def is_falling(self) -> bool:
        return self.halfway.estimate - self.points[-1].estimate >= LEAST_FALL

    def part_summary(self) -> list[dict[str, Any]]:
        return curve_summary(self.points, "n_samples")

    def files(self) -> dict[str, str]:
        return {"learning-curve.tsv": tsv(["n_samples", *CurvePoint._fields[1:]], self.points)}

    def plots(self) -> Plots:
        baseline = self.findings.result.headline().baseline
        draw = partial(error_curve.draw, self.points, "Training samples", self.findings.metric, baseline)
        return {"learning-curve": draw}

    def methods(self) -> str:
        return (
            f"For a learning curve, the search was repeated on training parts of "
            f"{listed(point.size for point in self.points)} samples, which gave held-out {self.findings.metric}s of "
            f"{listed(percent(point.estimate) for point in self.points)}."
        )
