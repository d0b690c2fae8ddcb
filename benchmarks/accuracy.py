"""Held-out error of a preset's predictor on the fixed folds of ten public sets, beside the usual R classifiers."""

import click
import numpy as np

from benchmarks.common import both_errors, heading, read_set, reference_table, row, scores, subset
from predictor.options import Options
from predictor.search import search


@click.command(help=__doc__)
@click.option("--preset", default="standard")
@click.option("--seed", default=1)
def main(preset: str, seed: int) -> None:
    peers = reference_table("accuracy.tsv").pivot(columns="peer")
    names = ("glmnet", "svm", "forest")
    heading("Balanced error (plain error)", "Set", f"`{preset}`", "Its smallest panel", *names)
    table = []
    for name in peers.index:
        errors = _held_out_errors(name, preset, seed)
        errors += [(peers.loc[name, ("error", peer)], peers.loc[name, ("balanced_error", peer)]) for peer in names]
        table.append(errors)
        row([name, *(f"{balanced:.3f} ({plain:.3f})" for plain, balanced in errors)])
    row(["**Mean**", *(f"**{balanced:.3f}** ({plain:.3f})" for plain, balanced in np.mean(table, axis=0))])


def _held_out_errors(name: str, preset: str, seed: int) -> list[tuple[float, float]]:
    dataset = read_set(name)
    wrong = []
    truth = []
    # The outer loop has no say in which predictor is chosen, so it is cut to the least.
    options = Options.parse(
        {"preset": preset, "seed": seed} | ({} if preset == "figs" else {"outer": "kfold", "outer_folds": 3})
    )
    for folds in reference_table(f"folds/{name}.tsv").loc[list(dataset.samples)].to_numpy().T:
        for fold in np.unique(folds):
            training = subset(dataset, folds != fold)
            held = folds == fold
            result = search(training, options)
            choices = (result.best.candidate, result.panel.candidate)
            both = np.array([scores(training, result, dataset.values[held], choice) for choice in choices])
            wrong.append(both.argmax(axis=2) != dataset.y[held])
            truth.append(dataset.y[held])
    return [both_errors(misses, np.concatenate(truth)) for misses in np.hstack(wrong)]


if __name__ == "__main__":
    main()
