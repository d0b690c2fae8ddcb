import io

import numpy as np
import pytest
from scipy.stats import gmean, rankdata, trim_mean

from predictor.data_types import choose_transform, judge_data_type, mark_gaps
from predictor.dataset import Dataset
from predictor.errors import InputError
from predictor.transforms import apply_transform
from tests.study.helpers import build, notes, table_of

RANDOM = np.random.default_rng(0)
LOGS = RANDOM.normal(8, 2, 200) + RANDOM.normal(size=(24, 200))
COUNTS = RANDOM.poisson(2**LOGS).astype(float)
CT = (36 - LOGS[:, :40]).round(2)
SOME = RANDOM.random(LOGS.shape)
LABELS = "a b " * 12


@pytest.mark.parametrize(
    ("values", "data_type", "transform"),
    [
        (LOGS, "log", "none"),
        (LOGS.round(), "log", "none"),
        (LOGS - 8, "log", "none"),
        (np.where(SOME < 0.02, -999, LOGS), "log", "none"),
        (np.column_stack([LOGS - 8, 50 + SOME[:, :4] * 500]), "log", "none"),
        (np.where(SOME < 0.1, 0, LOGS + 17), "log", "none"),
        ((SOME * 3).astype(int), "log", "none"),
        (COUNTS, "counts", "log-cpm"),
        (COUNTS + 10, "counts", "log-cpm"),
        (np.where(SOME < 0.8, COUNTS * 1.0137, COUNTS).round(3), "counts", "log-cpm"),
        (RANDOM.poisson(2**LOGS / 1000), "counts", "log-cpm"),
        ((2**LOGS).round(1), "intensities", "log2"),
        (np.where(SOME < 0.1, 0, (2 ** (LOGS + 10)).round()), "intensities", "log2"),
        ((2**LOGS - 50).round(), "intensities", "log2-floor"),
        (2**LOGS - 300, "intensities", "asinh"),
        (CT, "ct", "delta-ct"),
        (36 - LOGS.mean(axis=0) + (SOME - 0.5) * 16 / LOGS.mean(axis=0), "ct", "delta-ct"),
        (18 + LOGS.mean(axis=0) + (SOME - 0.5) * 16 / LOGS.mean(axis=0), "log", "none"),  # logged peak areas
        (np.where(SOME[:, :40] < 0.2, 1000.5, CT), "ct", "delta-ct"),
    ],
)
def test_the_kind_of_data_is_judged_from_the_bulk(values, data_type, transform):
    values = values.astype(float)
    assert (judge_data_type(values), choose_transform(values)) == (data_type, transform)
    assert judge_data_type(values, "counts") == "counts"


def test_transforms_follow_their_formulas_and_keep_gaps():
    sample = np.array([0, 3, 3, 40, 700, 15, 90, 8, 21, 5, np.nan])
    known = sample[:-1]
    expected = {
        "log2": np.log2(known + 1),
        "log2-floor": np.log2(np.maximum(known, 20)),
        "log-cpm": np.log2(1 + 1e6 * known / known.sum()),
        "rank": rankdata(known) / 10,
        "asinh": np.log2(known / 20 + np.hypot(known / 20, 1)),
        "delta-ct": known[3:5].mean() - known,
        "centre": known - known[3:5].mean(),
        "log-ratio": np.log2(1 + 1000 * known / gmean(known[3:5])),
    }
    for name, values in expected.items():
        np.testing.assert_allclose(apply_transform(name, sample[None], [3, 4])[0], [*values, np.nan], atol=1e-9)
    np.testing.assert_allclose(apply_transform("delta-ct", known[None])[0], trim_mean(known, 0.2) - known)


def test_zeros_are_gaps_only_where_they_lie_far_from_all_else():
    peaks = np.where(SOME < 0.1, 0, 2 ** (LOGS + 10))
    np.testing.assert_array_equal(np.isnan(mark_gaps(peaks, "intensities")), SOME < 0.1)
    assert not np.isnan(mark_gaps(np.where(SOME < 0.1, 0, 2**LOGS), "intensities")).any()


@pytest.mark.parametrize("code", [np.nan, 999, 40])
@pytest.mark.parametrize("references", ["", "g00000,G00001"])
def test_a_shift_of_a_samples_ct_values_changes_nothing(code, references):
    values = np.minimum(CT, 33 + SOME[:, :40])
    values[::2, 5] = values[3, 7] = code
    before, after = (
        build(table_of(LABELS, values + shift), reference_genes=references) for shift in (0, np.arange(24)[:, None] % 3)
    )
    np.testing.assert_allclose(before.transformed("auto"), after.transformed("auto"), atol=1e-8)


def test_a_gene_that_is_often_not_detected_is_low_and_a_failed_well_is_a_gap():
    values = CT.copy()
    values[::2, 5] = values[3, 7] = 999
    transformed = build(table_of(LABELS, values)).transformed("auto")
    assert transformed[::2, 5].max() < transformed[1::2, 5].min() and np.isnan(transformed[3, 7])


def test_reference_genes_must_exist_and_be_detected():
    values = CT.copy()
    values[2, 0] = 999
    assert "reference gene was not detected: 's2'" in notes(build(table_of(LABELS, values), reference_genes="g00000"))
    with pytest.raises(InputError, match="no gene 'ACTB'"):
        build(table_of(LABELS, values), reference_genes="ACTB")


def test_a_transform_that_flattens_many_values_says_so():
    assert "those below 0, as equal" in notes(build(table_of(LABELS, LOGS - 8), transform="log2"))


def test_a_dataset_comes_back_as_it_was_saved():
    dataset, file = build(table_of(LABELS, CT, plate="1 2 3 " * 8), reference_genes="g00003"), io.BytesIO()
    dataset.save(file)
    loaded = Dataset.load(io.BytesIO(file.getvalue()))
    assert (loaded.columns, loaded.data_type, loaded.reference_genes) == (dataset.columns, "ct", ("g00003",))


def test_where_zeros_are_the_rule_they_are_low_in_training_and_in_new_samples():
    dataset = build(table_of(LABELS, np.where(SOME < 0.5, 0, 2 ** (LOGS + 10))))
    assert not np.isnan(dataset.values).any() and dataset.floors("auto") == dict.fromkeys(dataset.genes, 0)
