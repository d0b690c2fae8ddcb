"""Fit the constants of predictor/scoring/interval.py, on settings that `benchmarks.simulation` does not report.

`even` decides how often noise is called better than a guess, so it is set on the noise settings alone. The other two
constants then make each end of an interval a quantile of the truth, by the pinball loss.
"""

from pathlib import Path

import click
import numpy as np
from scipy.optimize import minimize
from scipy.stats import norm

from benchmarks.studies import FITTING, KEPT, LARGE, Study, studies
from predictor.arrays import Floats
from predictor.diagnostics.roc import class_rocs
from predictor.options import Options
from predictor.scoring.interval import Allowance, Evidence, Z, error_evidence, share_evidence

NAMES = {"standard": "K_FOLD", "prophet": "LEAVE_ONE_OUT", "figs": "BOOTSTRAP"}
QUANTILES = (0.015, 0.965)  # the top decides the verdict, and is given more of the 5%, for the sake of its power
# No allowance may claim less than the binomial variance, which is all that a large study has left.
BOUNDS = [(1, 9), (0, 15)]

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


def _stacked(cases: list[Case]) -> tuple[Evidence, Floats]:
    return Evidence(*np.array([case[0] for case in cases]).T), np.array([case[1] for case in cases])


def _fit_even(noise: list[Case]) -> float:
    """From a normal curve, which a few studies fix better than they fix a far quantile."""
    evidence, truths = _stacked([case for case in noise if 0.3 < case[1] < 0.7])
    luck = (truths - evidence.missed) / np.sqrt(evidence.variance(truths) * evidence.dispersion ** Allowance().pooling)
    return max((norm.ppf(QUANTILES[1], luck.mean(), luck.std()) / Z) ** 2, 1.0)


def _fit(cases: list[Case], even: float) -> Allowance:
    evidence, truths = _stacked(cases)

    def loss(constants: Floats) -> float:
        ends = zip(evidence.interval(Allowance(constants[0], even, constants[1])), QUANTILES, strict=True)
        return sum(((truths - end) * (quantile - (truths < end))).mean() for end, quantile in ends)

    rare, slack = minimize(loss, [1.5, 2.0], method="Nelder-Mead", bounds=BOUNDS).x
    return Allowance(rare, even, slack)


@click.command(help=__doc__)
@click.option("--preset", "presets", multiple=True, default=list(NAMES))
@click.option("--studies", "count", default=100, help="For each setting.")
@click.option("--folder", default=KEPT, type=Path, help="Where the searches are kept.")
def main(presets: tuple[str, ...], count: int, folder: Path) -> None:
    for preset in presets:
        balanced = Options(preset=preset).resolved().measure.balanced
        settings = FITTING | LARGE if preset == "standard" else FITTING
        found = [(name, _cases(study, balanced)) for name in settings for study in studies(name, preset, count, folder)]
        print(f"{NAMES[preset]} = Allowances(")
        for figure in range(3):
            even = _fit_even([case for name, cases in found if "noise" in name for case in cases[figure]])
            fitted = _fit([case for _, cases in found for case in cases[figure]], even)
            print("    Allowance(rare={:.2f}, even={:.2f}, slack={:.2f}),".format(*fitted))
        print(")")


if __name__ == "__main__":
    main()
