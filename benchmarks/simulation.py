"""How honest the headline, its interval and the verdict are, on simulated studies whose true error is known."""

from typing import NamedTuple

import click
import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.common import both_errors, generated, heading, row, scores
from predictor.arrays import Floats, Ints
from predictor.biology import Annotation
from predictor.diagnostics.classes import Share
from predictor.options import Options
from predictor.presets import PRESETS
from predictor.report.findings import Findings
from predictor.result import Result
from predictor.search import search

FRESH_SAMPLES = 5000


class Setting(NamedTuple):
    """Independent Gaussian genes, of which the first few are higher in the second class."""

    sizes: tuple[int, int]
    shift: float
    n_informative: int = 20
    n_genes: int = 600

    def draw(self, random: np.random.Generator, n: int) -> tuple[Floats, Ints]:
        y = (np.arange(n) >= round(n * self.sizes[0] / sum(self.sizes))).astype(np.int64)
        values = random.normal(size=(n, self.n_genes))
        values[:, : self.n_informative] += self.shift * y[:, None]
        return values, y


SETTINGS = {
    "noise": Setting((20, 20), 0.0),
    "weak signal": Setting((20, 20), 0.6),
    "strong signal": Setting((20, 20), 0.95),
    "85/15 classes": Setting((51, 9), 1.0),
}


class Study(NamedTuple):
    result: Result
    true_error: float  # in the search's metric
    holds_sensitivity: bool
    holds_auc: bool


def study(setting: Setting, options: Options, seed: int, threads: int | None) -> Study:
    """A search, and how its predictor does on fresh samples."""
    random = np.random.default_rng([seed, *setting.sizes, round(100 * setting.shift)])
    dataset = generated(*setting.draw(random, sum(setting.sizes)))
    result = search(dataset, options, threads)
    values, y = setting.draw(random, FRESH_SAMPLES)
    lead = np.diff(scores(dataset, result, values)).ravel()
    shown = Findings(result, dataset, Annotation()).assessment
    return Study(
        result,
        both_errors((lead > 0) != y, y)[result.options.metric == "balanced-error"],
        _holds(shown.rates[1].sensitivity, (lead[y == 1] > 0).mean()),
        _holds(shown.auc(dataset.classes[1]), roc_auc_score(y, lead)),
    )


def _holds(share: Share | None, truth: float) -> bool:
    return share is not None and share.low <= truth <= share.high


@click.command(help=__doc__)
@click.option("--presets", default=",".join(PRESETS))
@click.option("--sets", default=100)
@click.option("--first-seed", default=1000, help="The interval was tuned on seeds below 300.")
@click.option("--threads", type=int)
def main(presets: str, sets: int, first_seed: int, threads: int | None) -> None:
    columns = ("True error", "Headline", "Coverage", "Width", "Width ratio", '"Better"', "Sensitivity", "AUC")
    heading(f"{sets} simulated studies per row", "Preset", "Setting", *columns)
    for preset in presets.split(","):
        for name, setting in SETTINGS.items():
            studies = [study(setting, Options(preset=preset), first_seed + seed, threads) for seed in range(sets)]
            estimate, low, high, baseline = np.array([one.result.headline() for one in studies]).T
            truth, sensitivity, auc = np.array([one[1:] for one in studies]).T
            # The narrowest headline +- h that holds the truth in 95% of these very studies.
            narrowest = 2 * np.quantile(np.abs(estimate - truth), 0.95, method="inverted_cdf")
            covered, width = ((low <= truth) & (truth <= high)).mean(), (high - low).mean()
            interval = (f"{covered:.0%}", width, f"{width / narrowest:.2f}")
            shares = (f"{hits.mean():.0%}" for hits in (high < baseline, sensitivity, auc))
            row([f"`{preset}`", name, truth.mean(), estimate.mean(), *interval, *shares])


if __name__ == "__main__":
    main()
