"""ROC curves."""

from matplotlib.figure import Figure

from predictor.diagnostics.roc import Roc
from predictor.report.plots.canvas import COLOURS, DASHES, HALF, MUTED, Legend, Style, as_percent, short, single_plot


def draw(rocs: dict[str, Roc]) -> Figure:
    names = [f"{short(name, 16)} {curve.auc.estimate:.2f}" for name, curve in rocs.items()]
    if len(rocs) == 1:
        names = [f"{short(name)}: AUC {curve.auc.estimate:.2f}" for name, curve in rocs.items()]
    styles: list[Style] = [
        {"color": COLOURS[index % len(COLOURS)], "linestyle": DASHES[index % len(DASHES)], "linewidth": 1.8}
        for index in range(len(rocs))
    ]
    legend = Legend(names, styles, HALF)
    figure, axes = single_plot(HALF, 2.9, "False alarms (1 − specificity)", "Sensitivity", below=legend.height)
    axes.plot([0, 1], [0, 1], color=MUTED, linewidth=0.8, linestyle=":")
    for curve, style in zip(rocs.values(), styles, strict=True):
        axes.plot(curve.false_positive, curve.true_positive, **style)
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    as_percent(axes.xaxis)
    as_percent(axes.yaxis)
    legend.draw(figure)
    return figure
