"""Fit the constants of predictor/scoring/interval.py, on settings that `benchmarks.simulation` does not report.

Each end of an interval is fitted as a quantile of the truth, by the pinball loss.
"""

from pathlib import Path

import click
import numpy as np
from scipy.optimize import minimize

from benchmarks.studies import FITTING, KEPT, LARGE, Study, studies
from predictor.arrays import Floats
from predictor.diagnostics.roc import class_rocs
from predictor.options import Options
from predictor.scoring.interval import Allowance, Evidence, error_evidence, share_evidence

NAMES = {"standard": "K_FOLD", "prophet": "LEAVE_ONE_OUT", "figs": "BOOTSTRAP"}
QUANTILES = (0.02, 0.97)
# No allowance may claim less than the binomial variance, which is all that a large study has left.
BOUNDS = [(1, 9), (1, 9), (0, 9)]

Case = tuple[Evidence, float]  # with the true share of misses


def _cases(study: Study, balanced: bool) -> tuple[list[Case], list[Case], list[Case]]:
    """Of the error, the sensitivities and the AUC."""
    y = study.y
    calls = study.held_out
    units = np.arange(len(y))
    wrong, _ = calls.wrong_shares(y)
    rates = [(share_evidence(1 - wrong, units, y == k), 1 - true) for k, true in enumerate(study.true_sensitivities)]
    curve = class_rocs(calls.centred, y[calls.sample], calls.weight, calls.sample)[int(y.max())]
    error = error_evidence(wrong, y, units, balanced), study.true_error(balanced)
    return [error], rates, [(curve.evidence, 1 - study.true_auc)]


def _fit(cases: list[Case]) -> Allowance:
    evidence = Evidence(*np.array([case[0] for case in cases]).T)
    truths = np.array([case[1] for case in cases])

    def loss(constants: Floats) -> float:
        ends = zip(evidence.interval(Allowance(*constants)), QUANTILES, strict=True)
        return sum(((truths - end) * (quantile - (truths < end))).mean() for end, quantile in ends)

    return Allowance(*minimize(loss, [1.5, 1.5, 2.0], method="Nelder-Mead", bounds=BOUNDS).x)


@click.command(help=__doc__)
@click.option("--preset", "presets", multiple=True, default=list(NAMES))
@click.option("--studies", "count", default=100, help="For each setting.")
@click.option("--folder", default=KEPT, type=Path, help="Where the searches are kept.")
def main(presets: tuple[str, ...], count: int, folder: Path) -> None:
    for preset in presets:
        balanced = Options(preset=preset).resolved().measure.balanced
        settings = FITTING | LARGE if preset == "standard" else FITTING
        found = [_cases(study, balanced) for name in settings for study in studies(name, preset, count, folder)]
        print(f"{NAMES[preset]} = Allowances(")
        for figure in zip(*found, strict=True):
            fitted = _fit([case for cases in figure for case in cases])
            print("    Allowance(rare={:.2f}, even={:.2f}, slack={:.2f}),".format(*fitted))
        print(")")


if __name__ == "__main__":
    main()
