"""How often held-out, shuffled and foreign samples are flagged, and whether ordinary ones trip any other check."""

from collections import Counter
from dataclasses import replace

import numpy as np

from benchmarks.common import data_file, read_set
from predictor.dataset import Dataset
from predictor.options import Options
from predictor.predict import Mismatch, Predictor, build_predictor
from predictor.read import Table, read_table
from predictor.scoring.folds import deal_folds
from predictor.search import search

SETS = """adenocarcinoma brain breast colon colon_raw dlbcl golub_train leukemia lymphoma nci60 prostate
rnaseq_cervical_mirna rnaseq_pickrell_sex srbct_train tcga_brca"""
QUICK = Options(classifiers=("dlda",), sizes=(50,), repeats=1, folds=3, outer_folds=3)
PANEL = replace(QUICK, classifiers=("panel",), sizes=(6,))
FOLDS = 4
COLUMNS = ("unlike-training", "shuffled", "other-scale", "rescaled", "in-training", "refused", "panel", "panel refused")


def train(dataset: Dataset, options: Options) -> Predictor:
    return build_predictor(search(dataset, options, threads=1), dataset)


def flag_counts(predictor: Predictor, table: Table, **options: bool) -> Counter[str]:
    try:
        flags = predictor.predict(table, gene_map=None, **options).flags
    except Mismatch:
        return Counter(refused=len(table.samples))
    return Counter(flag for sample in flags for flag in sample)


def cross_validate(dataset: Dataset) -> Counter[str]:
    """The flags of each sample while it is held out: as it is, shuffled, and by a panel."""
    counts: Counter[str] = Counter()
    folds = deal_folds(dataset.y, np.arange(len(dataset.y)), FOLDS)
    for fold in range(FOLDS):
        part = dataset.subset(folds != fold)
        held = dataset.subset(folds == fold)
        table = Table(held.values, held.genes, held.samples)
        shuffled = replace(table, values=np.random.default_rng(0).permuted(table.values, axis=1))
        predictor = train(part, QUICK)
        counts += flag_counts(predictor, table)
        counts["shuffled"] += flag_counts(predictor, shuffled, allow_other_scale=True)["unlike-training"]
        by_panel = flag_counts(train(part, PANEL), table)
        counts["panel"] += by_panel["unlike-training"]
        counts["panel refused"] += by_panel["refused"]
    return counts


def main() -> None:
    print("set", "samples", *COLUMNS, sep="\t")
    totals = np.zeros(1 + len(COLUMNS), int)
    for name in SETS.split():
        dataset = read_set(name)
        counts = cross_validate(dataset)
        row = [len(dataset.samples), *(counts[column] for column in COLUMNS)]
        totals += row
        print(name, *row, sep="\t", flush=True)
    print("all", *totals, sep="\t")
    for trained, tested in (
        ("srbct_train", "srbct_test"),
        ("srbct_train", "srbct_other"),
        ("golub_train", "golub_test"),
    ):
        table = read_table(data_file(tested))
        print(tested, len(table.samples), dict(flag_counts(train(read_set(trained), Options()), table)), sep="\t")


if __name__ == "__main__":
    main()
