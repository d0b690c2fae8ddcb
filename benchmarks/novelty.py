"""How often held-out, shuffled and foreign samples are flagged, and whether ordinary ones trip any other check."""

from collections import Counter
from dataclasses import replace

import numpy as np
from sklearn.model_selection import StratifiedKFold

from benchmarks.common import data_file, read_set
from predictor.dataset import Dataset
from predictor.errors import InputError
from predictor.options import Options
from predictor.predict import Predictor, build_predictor
from predictor.read import Table, read_table
from predictor.search import search

SETS = """adenocarcinoma brain breast colon colon_raw dlbcl golub_train leukemia lymphoma nci60 prostate
rnaseq_cervical_mirna rnaseq_pickrell_sex srbct_train tcga_brca"""
QUICK = Options(classifiers=("dlda",), sizes=(50,), repeats=1, folds=3, outer_folds=3)


def train(dataset: Dataset, options: Options) -> Predictor:
    return build_predictor(search(dataset, options, threads=1), dataset)


def flag_counts(predictor: Predictor, table: Table) -> Counter[str]:
    try:
        flags = predictor.predict(table).flags
    except InputError:
        return Counter(refused=len(table.samples))
    return Counter(flag for sample in flags for flag in sample)


def shuffled(table: Table) -> Table:
    return replace(table, values=np.random.default_rng(0).permuted(table.values, axis=1))


def cross_validate(dataset: Dataset) -> tuple[Counter[str], Counter[str]]:
    """The flags of each sample while held out, as it is and shuffled."""
    ordinary: Counter[str] = Counter()
    mixed: Counter[str] = Counter()
    samples, labels = np.array(dataset.samples), np.array(dataset.labels)
    for kept, held in StratifiedKFold(4, shuffle=True, random_state=0).split(samples, labels):
        part = Dataset(dataset.values[kept], dataset.genes, tuple(samples[kept]), tuple(labels[kept].tolist()))
        predictor = train(part, QUICK)
        table = Table(dataset.values[held], dataset.genes, tuple(samples[held].tolist()))
        ordinary += flag_counts(predictor, table)
        flags = predictor.predict(shuffled(table), allow_other_scale=True).flags
        mixed += Counter(flag for sample in flags for flag in sample)
    return ordinary, mixed


def main() -> None:
    print("set\tsamples\theld-out flagged\tshuffled flagged\tother-scale\tin-training\trefused")
    totals = np.zeros(6, int)
    for name in SETS.split():
        dataset = read_set(name)
        ordinary, mixed = cross_validate(dataset)
        row = [len(dataset.samples), ordinary["unlike-training"], mixed["unlike-training"]]
        row += [ordinary["other-scale"], ordinary["in-training"], ordinary["refused"]]
        totals += row
        print(name, *row, sep="\t", flush=True)
    print("all", *totals, sep="\t")
    for trained, tested in (
        ("srbct_train", "srbct_test"),
        ("srbct_train", "srbct_other"),
        ("golub_train", "golub_test"),
    ):
        predictor = train(read_set(trained), Options())
        table = read_table(data_file(tested))
        print(tested, len(table.samples), flag_counts(predictor, table)["unlike-training"], sep="\t")


if __name__ == "__main__":
    main()
