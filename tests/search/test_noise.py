"""On pure noise, an honest estimate says that nothing can be predicted."""

import numpy as np
import pytest

from predictor.fitting.model import fit_model
from predictor.options import Options
from predictor.scoring.calibration import calibrate, probabilities
from predictor.search import search
from tests.helpers import synthetic
from tests.search.studies import changed

PAIRS = [
    *((inner, outer) for inner in ("loo", "kfold", "bootstrap") for outer in ("loo", "kfold")),
    ("bootstrap", "bbc"),
]
# A slimmer grid than the presets', to be quick. benchmarks/noise.py runs the whole ones.
GRID = {"preset": "prophet", "rankers": "f-ratio", "classifiers": "svm-linear,knn,dlda", "sizes": "2,10,35"}
LOOPS = {"bootstraps": 20, "repeats": 1}


@pytest.fixture(autouse=True)
def _main_search_alone(monkeypatch):
    """These tests read only the headline, and the smallest panel would take half their time."""
    monkeypatch.setattr("predictor.search.planning.side_loops", lambda main: {})


@pytest.mark.parametrize(("inner", "outer"), PAIRS)
def test_noise_reads_as_a_coin_toss(inner, outer):
    headlines, confidences = [], []
    for seed in range(20):
        dataset = synthetic((20, 20), 1000, shift=0, seed=seed)
        result = search(dataset, Options(inner=inner, outer=outer, **GRID, **LOOPS), threads=1)
        model = fit_model(dataset, result.options, result.candidates[result.saved])
        scores = model.scores(np.random.default_rng(seed + 100).normal(size=(100, len(model.genes))))
        headlines.append(result.headline())
        confidences.append(probabilities(scores, calibrate(result, dataset)).max(axis=1).mean())
    assert 0.44 <= np.mean([headline.estimate for headline in headlines]) <= 0.60
    assert np.mean([headline.beats_baseline for headline in headlines]) <= 0.10
    assert np.mean(confidences) <= 0.60


def triplicates(seed, grouped):
    groups = tuple(f"p{sample // 3}" for sample in range(48))
    dataset = synthetic((24, 24), 200, shift=0, seed=seed, groups=groups if grouped else None)
    return changed(dataset, dataset.values[::3].repeat(3, axis=0) + 0.05 * dataset.values[::-1])


@pytest.mark.parametrize(("inner", "outer"), PAIRS)
def test_replicates_of_noise_read_as_a_coin_toss_once_grouped(inner, outer):
    options = Options(inner=inner, outer=outer, **GRID, **LOOPS)
    assert search(triplicates(0, grouped=False), options).headline().estimate < 0.2
    headlines = [search(triplicates(seed, grouped=True), options, 1).headline().estimate for seed in range(20)]
    assert 0.44 <= np.mean(headlines) <= 0.60


@pytest.mark.parametrize(("inner", "outer"), PAIRS)
def test_a_matched_design_with_signal_is_detected(inner, outer):
    dataset = synthetic((15, 15), 200, shift=1.8, groups=tuple(f"p{sample % 15}" for sample in range(30)))
    dataset = changed(dataset, dataset.values + np.tile(np.random.default_rng(9).normal(size=(15, 200)), (2, 1)))
    assert search(dataset, Options(inner=inner, outer=outer, **GRID, **LOOPS)).headline().beats_baseline


def test_permutation_p_is_roughly_uniform_on_noise():
    options = Options(rankers="f-ratio", classifiers="dlda", sizes=5, folds=2, repeats=1, outer_folds=4, permutations=9)
    values = np.array([search(synthetic((12, 12), 50, 0, seed), options, 1).permutation_p for seed in range(100)])
    assert 0.48 <= values.mean() <= 0.68  # 0.55 without ties, which count against the result
    assert (values <= 0.2).mean() <= 0.28
