"""Against figures from R (e1071, class and pamr) on public data."""

import pandas as pd
import pytest

from predictor.options import Options
from predictor.search import search
from tests.helpers import reference_set, shared


@pytest.mark.parametrize("name", ["colon", "srbct_train"])
def test_leave_one_out_mistakes_match_r(name):
    dataset, expected = reference_set(name), pd.read_csv(shared(f"reference/{name}.loo.tsv"), sep="\t")
    grid = {"rankers": set(expected.ranker), "classifiers": {*expected.classifier, "som"}}
    result = search(dataset, Options(preset="prophet", transform="none", outer="kfold", outer_folds=2, **grid))
    mistakes = {
        (candidate.ranker, candidate.n_genes, candidate.classifier): round(error * len(dataset.y))
        for candidate, error in zip(result.candidates, result.search_errors, strict=True)
    }
    for row in expected.itertuples():
        assert abs(mistakes[row.ranker, row.n_genes, row.classifier] - row.mistakes) <= 1, row
    assert mistakes["f-ratio", 20, "som"] <= 12


@pytest.mark.parametrize("name", ["leukemia", "prostate", "srbct_train"])
def test_real_signal_beats_the_baseline(name):
    assert search(reference_set(name), Options()).headline().beats_baseline


def test_the_permutation_p_is_the_smallest_possible_on_leukemia():
    options = Options(permutations=9, classifiers="ridge", sizes="10,100", repeats=1)
    assert search(reference_set("leukemia"), options).permutation_p == 0.1
