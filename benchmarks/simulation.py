"""How honest the headline, its interval and the verdict are, on simulated studies whose true error is known."""

from typing import NamedTuple

import click
import numpy as np

from benchmarks.common import both_errors, calls, generated, heading, row
from predictor.arrays import Floats, Ints
from predictor.options import Options
from predictor.presets import PRESETS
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


def study(setting: Setting, options: Options, seed: int, threads: int | None) -> tuple[Result, float]:
    """A search, and its predictor's error on fresh samples in the search's metric."""
    random = np.random.default_rng([seed, *setting.sizes, round(100 * setting.shift)])
    dataset = generated(*setting.draw(random, sum(setting.sizes)))
    result = search(dataset, options, threads)
    values, y = setting.draw(random, FRESH_SAMPLES)
    return result, both_errors(calls(dataset, result, values) != y, y)[result.options.metric == "balanced-error"]


@click.command(help=__doc__)
@click.option("--presets", default=",".join(PRESETS))
@click.option("--sets", default=100)
@click.option("--first-seed", default=0)
@click.option("--threads", type=int)
def main(presets: str, sets: int, first_seed: int, threads: int | None) -> None:
    columns = ("True error", "Headline", "Coverage", "Width", "Width ratio", '"Better"')
    heading(f"{sets} simulated studies per row", "Preset", "Setting", *columns)
    for preset in presets.split(","):
        for name, setting in SETTINGS.items():
            studies = [study(setting, Options(preset=preset), first_seed + seed, threads) for seed in range(sets)]
            estimate, low, high, baseline = np.array([result.headline() for result, _ in studies]).T
            truth = np.array([error for _, error in studies])
            # The narrowest headline +- h that holds the truth in 95% of these very studies.
            narrowest = 2 * np.quantile(np.abs(estimate - truth), 0.95, method="inverted_cdf")
            covered, width = ((low <= truth) & (truth <= high)).mean(), (high - low).mean()
            shares = (f"{covered:.0%}", width, f"{width / narrowest:.2f}", f"{(high < baseline).mean():.0%}")
            row([f"`{preset}`", name, truth.mean(), estimate.mean(), *shares])


if __name__ == "__main__":
    main()
