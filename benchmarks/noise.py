"""What each pair of loops reports on pure noise: 20 sets of 40 samples x 1,000 genes, whose true error is 0.5."""

import click
import numpy as np

from benchmarks.common import generated, heading, main_search, row
from predictor.fitting.model import fit_model
from predictor.options import Options
from predictor.scoring.calibration import calibrate, probabilities

PAIRS = [
    *((inner, outer) for inner in ("loo", "kfold", "bootstrap") for outer in ("loo", "kfold")),
    ("bootstrap", "bbc"),
]


def _figures(options: Options, seed: int) -> list[float]:
    random = np.random.default_rng(seed)
    dataset = generated(random.normal(size=(40, 1000)), np.arange(40) // 20)
    result = main_search(dataset, options)
    model = fit_model(dataset, result.options, result.candidates[result.saved])
    shown = probabilities(model.scores(random.normal(size=(200, len(model.genes)))), calibrate(result, dataset))
    headline = result.headline()
    return [result.search_errors[result.saved], headline.estimate, headline.beats_baseline, shown.max(axis=1).mean()]


@click.command(help=__doc__)
@click.option("--presets", default="standard,prophet")
@click.option("--bootstraps", default=20)
def main(presets: str, bootstraps: int) -> None:
    heading(
        "Pure noise", "Preset", "Inner", "Outer", "Search error", "Headline", '"Better"', "Probability of new calls"
    )
    for preset in presets.split(","):
        for inner, outer in PAIRS:
            options = Options(preset=preset, inner=inner, outer=outer, bootstraps=100 if outer == "bbc" else bootstraps)
            optimistic, headline, better, probability = np.mean([_figures(options, seed) for seed in range(20)], axis=0)
            row([f"`{preset}`", inner, outer, optimistic, headline, f"{better:.0%}", probability], digits=2)


if __name__ == "__main__":
    main()
