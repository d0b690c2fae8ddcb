"""ROC curves."""

import numpy as np

from predictor.diagnostics.roc import Roc
from predictor.report.plots.axes import Axes, share_axis
from predictor.report.plots.canvas import COLOURS, DIAGONAL, HALF, Style, add_legend
from predictor.report.plots.shapes import Drawing, Pen

_DASHES = ((), (8, 4), (2, 3))


def draw(rocs: dict[str, Roc]) -> Drawing:
    axes = Axes.alone(HALF, 278, share_axis("False alarms (1 − specificity)"), share_axis("Sensitivity"))
    axes.line([0, 1], [0, 1], DIAGONAL)
    keys = []
    for index, (name, curve) in enumerate(rocs.items()):
        style = Style(Pen(COLOURS[index % len(COLOURS)], 2.4, _DASHES[index % len(_DASHES)]))
        # Steps too small to see are left out: a bootstrap makes many thousands.
        _, shown = np.unique((curve.false_positive + curve.true_positive).round(3), return_index=True)
        axes.line(curve.false_positive[shown], curve.true_positive[shown], style)
        keys.append((f"{name}: AUC {curve.auc.estimate:.2f}", style))
    add_legend(axes.drawing, keys)
    return axes.drawing
