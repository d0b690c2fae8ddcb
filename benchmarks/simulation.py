"""How honest the headline, the intervals and the verdict are, on small studies whose true error is known."""

from pathlib import Path

import click
import numpy as np

from benchmarks.common import heading, row
from benchmarks.studies import FITTING, KEPT, REPORTING, Study, studies
from predictor.diagnostics.assessment import assess
from predictor.options import Options
from predictor.presets import PRESETS
from predictor.scoring.interval import allowances, error_estimates


def _figures(study: Study, options: Options) -> list[float]:
    y = study.y
    units = np.arange(len(y))
    classes = tuple(map(str, range(y.max() + 1)))
    allowed = allowances(options)
    balanced = options.measure.balanced
    headline = error_estimates(study.held_out.wrong_shares(y)[0], y, units, allowed.error)[balanced]
    shown = assess(study.held_out, y, units, classes, None, allowed)
    truths = study.true_error(balanced), study.true_sensitivities[-1], study.true_auc
    intervals = headline, shown.rates[-1].sensitivity, shown.auc(classes[-1])
    pairs = zip(intervals, truths, strict=True)
    covered = [interval is not None and interval.low <= truth <= interval.high for interval, truth in pairs]
    return [truths[0], headline.estimate, headline.high - headline.low, headline.beats_baseline, *covered]


@click.command(help=__doc__)
@click.option("--preset", "presets", multiple=True, default=list(PRESETS))
@click.option("--studies", "count", default=300, help="For each setting.")
@click.option("--fitting", is_flag=True, help="Show the settings that the constants were fitted on.")
@click.option("--folder", default=KEPT, type=Path, help="Where the searches are kept.")
def main(presets: tuple[str, ...], count: int, fitting: bool, folder: Path) -> None:
    columns = ("True error", "Headline", "Width", "Width ratio", '"Better"', "Error", "Sensitivity", "AUC")
    for preset in presets:
        heading(f"`{preset}`, {count} studies a row", "Setting", *columns)
        options = Options(preset=preset).resolved()
        pooled = []
        for name in FITTING if fitting else REPORTING:
            figures = np.array([_figures(study, options) for study in studies(name, preset, count, folder)])
            truth, estimate, width, *shares = figures.mean(axis=0)
            # The narrowest headline +- h that holds the truth in 95% of these very studies.
            narrowest = 2 * np.quantile(abs(figures[:, 1] - figures[:, 0]), 0.95, method="inverted_cdf")
            row([name, truth, estimate, f"{width:.2f}", f"{width / narrowest:.2f}", *map("{:.1%}".format, shares)])
            pooled.append(figures.mean(axis=0))
        truth, estimate, width, _, *covered = np.mean(pooled, axis=0)
        row(["**All**", truth, estimate, f"{width:.2f}", "", "", *map("{:.1%}".format, covered)])


if __name__ == "__main__":
    main()
