"""Held-out error of a preset's predictor on the fixed folds of ten public sets, beside the usual R classifiers."""

import click
import numpy as np

from benchmarks.common import both_errors, heading, main_search, read_set, reference_table, row, scores
from predictor.options import Options

PEERS = ("glmnet-weighted-dense", "glmnet-weighted", "svm-weighted", "forest")


@click.command(help=__doc__)
@click.option("--preset", default="standard")
@click.option("--seed", default=1)
@click.option("--set", "names", multiple=True, help="Default: all ten.")
def main(preset: str, seed: int, names: tuple[str, ...]) -> None:
    peers = reference_table("accuracy.tsv").pivot(columns="peer")
    heading("Balanced error (plain error)", "Set", f"`{preset}`", *PEERS)
    table = []
    for name in names or peers.index:
        errors = [_held_out_errors(name, preset, seed)]
        errors += [(peers.loc[name, ("error", peer)], peers.loc[name, ("balanced_error", peer)]) for peer in PEERS]
        table.append(errors)
        row([name, *(f"{balanced:.3f} ({plain:.3f})" for plain, balanced in errors)])
    row(["**Mean**", *(f"**{balanced:.3f}** ({plain:.3f})" for plain, balanced in np.mean(table, axis=0))])


def _held_out_errors(name: str, preset: str, seed: int) -> tuple[float, float]:
    dataset = read_set(name)
    # The outer loop has no say in which predictor is chosen, so it is cut to the least.
    outer = {} if preset == "figs" else {"outer": "kfold", "outer_folds": 3, "outer_repeats": 1}
    options = Options.parse({"preset": preset, "seed": seed} | outer)
    wrong = []
    truth = []
    for folds in reference_table(f"folds/{name}.tsv").loc[list(dataset.samples)].to_numpy().T:
        for fold in np.unique(folds):
            held = folds == fold
            training = dataset.subset(~held)
            calls = scores(training, main_search(training, options), dataset.values[held]).argmax(axis=1)
            wrong.append(calls != dataset.y[held])
            truth.append(dataset.y[held])
    return both_errors(np.concatenate(wrong), np.concatenate(truth))


if __name__ == "__main__":
    main()
