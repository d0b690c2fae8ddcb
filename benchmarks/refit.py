"""Fit the constants of predictor/scoring/interval.py, on settings that `benchmarks.simulation` does not report.

The error's `even` decides how often noise is called better than a guess, so it is set on the noise settings alone. The
other constants come from a grid: those that bring every setting nearest to the same coverage, with narrow intervals
that miss about as often on one side as on the other.
"""

from itertools import product
from pathlib import Path

import click
import numpy as np
from scipy.stats import norm

from benchmarks.studies import FITTING, KEPT, LARGE, Study, studies
from predictor.arrays import Floats
from predictor.diagnostics.roc import class_rocs
from predictor.options import Options
from predictor.scoring.interval import Allowance, Evidence, Z, error_evidence, share_evidence

NAMES = {"standard": "K_FOLD", "prophet": "LEAVE_ONE_OUT", "figs": "BOOTSTRAP"}
MISSES = 0.055  # the share of intervals that should miss: the middle of the 2 to 9% that is tolerated
FALSE_VERDICTS = 0.035
TOO_NARROW_COST = 2
WIDTH_COST = 0.1
LOPSIDED_COST = 0.25
FACTORS = np.arange(1, 3.6, 0.2)  # none below the binomial variance, which is all that a large study has left
SLACKS = np.arange(0.25, 4.1, 0.25)  # none of 0: a score interval leaves out a tiny truth after a single miss
HOPES = np.arange(0, 31, 2)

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
    return max((norm.ppf(1 - FALSE_VERDICTS, luck.mean(), luck.std()) / Z) ** 2, 1.0)


def _fit(settings: list[list[Case]], evens: list[float]) -> Allowance:
    evidence, truths = _stacked([case for cases in settings for case in cases])
    setting = np.repeat(np.arange(len(settings)), [len(cases) for cases in settings])

    def end(allowance: Allowance, side: int) -> Floats:
        """Each setting's share of truths beyond it, and then its mean distance from the estimate."""
        edge = evidence.interval(allowance)[side]
        beyond = truths > edge if side else truths < edge
        return np.append(np.bincount(setting, beyond) / np.bincount(setting), abs(edge - evidence.missed).mean())

    lows = {pair: end(Allowance(slack=pair[0], hope=pair[1]), 0) for pair in product(SLACKS, HOPES)}
    highs = {pair: end(Allowance(*pair), 1) for pair in product(FACTORS, evens)}

    def loss(pairs: tuple[tuple[float, float], tuple[float, float]]) -> float:
        above, below = highs[pairs[0]], lows[pairs[1]]
        excess = above[:-1] + below[:-1] - MISSES
        off_target = np.sqrt(np.mean(excess**2 * np.where(excess > 0, TOO_NARROW_COST, 1)))
        lopsidedness = abs(above[:-1].mean() - below[:-1].mean())
        return float(off_target + LOPSIDED_COST * lopsidedness + WIDTH_COST * (above[-1] + below[-1]))

    high, low = min(product(highs, lows), key=loss)
    return Allowance(*high, *low)


@click.command(help=__doc__)
@click.option("--preset", "presets", multiple=True, default=list(NAMES))
@click.option("--studies", "count", default=150, help="For each setting.")
@click.option("--folder", default=KEPT, type=Path, help="Where the searches are kept.")
def main(presets: tuple[str, ...], count: int, folder: Path) -> None:
    for preset in presets:
        balanced = Options(preset=preset).resolved().measure.balanced
        settings = FITTING | LARGE if preset == "standard" else FITTING
        # The default's verdict is the one that most people read, and its studies are cheap.
        counts = {name: count * (4 if preset == "standard" and "noise" in name else 1) for name in settings}
        found = {
            name: [_cases(one, balanced) for one in studies(name, preset, counts[name], folder)] for name in counts
        }
        print(f"{NAMES[preset]} = Allowances(")
        for figure in range(3):
            cases = {name: [case for study in found[name] for case in study[figure]] for name in settings}
            noise = [case for name in settings if "noise" in name for case in cases[name]]
            fitted = _fit(list(cases.values()), list(FACTORS) if figure else [_fit_even(noise)])
            print("    Allowance(rare={:.1f}, even={:.2f}, slack={:.2f}, hope={}),".format(*fitted))
        print(")")


if __name__ == "__main__":
    main()
