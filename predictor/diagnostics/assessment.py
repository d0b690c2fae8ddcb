"""Everything that a set of calls with known classes shows, whether held out in a search or made on new samples."""

from typing import NamedTuple

from predictor.arrays import Floats, Ints
from predictor.diagnostics.classes import ClassRates, Share, class_rates, confusion_matrix
from predictor.diagnostics.roc import Roc, class_rocs
from predictor.result import HeldOut
from predictor.scoring.interval import FIXED, Allowances


class Assessment(NamedTuple):
    classes: tuple[str, ...]
    confusion: Floats
    rates: list[ClassRates]
    rocs: dict[str, Roc]  # with two classes, only that of the positive class: the other is its mirror image

    def auc(self, name: str) -> Share | None:
        curve = next(iter(self.rocs.values()), None) if len(self.classes) == 2 else self.rocs.get(name)
        return curve.auc if curve else None


def assess(
    calls: HeldOut, y: Ints, units: Ints, classes: tuple[str, ...], positive: str | None, allowed: Allowances = FIXED
) -> Assessment:
    shares = calls.shares(len(y))
    rocs = class_rocs(calls.centred, y[calls.sample], calls.weight, units[calls.sample], allowed)
    shown = (positive or classes[-1],) if len(classes) == 2 else classes
    return Assessment(
        classes,
        confusion_matrix(shares, y),
        class_rates(shares, y, units, allowed),
        {classes[k]: curve for k, curve in rocs.items() if classes[k] in shown},
    )
