"""Everything that a set of calls with known classes shows, whether held out in a search or made on new samples."""

from typing import NamedTuple

from predictor.arrays import Floats, Ints
from predictor.diagnostics.classes import ClassRates, Share, class_rates, confusion_matrix
from predictor.diagnostics.roc import Roc, class_rocs
from predictor.result import HeldOut


class Assessment(NamedTuple):
    classes: tuple[str, ...]
    confusion: Floats
    rates: list[ClassRates]
    rocs: dict[str, Roc]  # with two classes, only that of the positive class: the other is its mirror image

    def auc(self, name: str) -> Share | None:
        curve = next(iter(self.rocs.values()), None) if len(self.classes) == 2 else self.rocs.get(name)
        return curve.auc if curve else None

    def of_search(self, outer: str | None) -> "Assessment":
        """Allow for what reads low: an AUC that pools the scores of many fits, and any figure of bootstrap fits."""
        rocs = {name: curve._replace(auc=curve.auc.with_room_to_learn(0.5)) for name, curve in self.rocs.items()}
        if outer != "bbc":
            return self._replace(rocs=rocs)
        rates = [ClassRates(*(share and share.with_room_to_learn() for share in shares)) for shares in self.rates]
        return self._replace(rocs=rocs, rates=rates)


def assess(
    calls: HeldOut, y: Ints, units: Ints, classes: tuple[str, ...], positive: str | None, inflation: float = 1.0
) -> Assessment:
    shares = calls.shares(len(y))
    rocs = class_rocs(calls.centred, y[calls.sample], calls.weight, units[calls.sample], inflation)
    shown = (positive or classes[-1],) if len(classes) == 2 else classes
    return Assessment(
        classes,
        confusion_matrix(shares, y),
        class_rates(shares, y, units, inflation),
        {classes[k]: curve for k, curve in rocs.items() if classes[k] in shown},
    )
