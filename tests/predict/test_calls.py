"""A call depends on the sample's own values, found by gene id, and on nothing else."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from predictor.errors import InputError
from predictor.methods import CLASSIFIERS
from predictor.predict import Predictor
from tests.predict.helpers import GENES, assert_same, flagged, only_sample, study, train, trained, with_genes, without

SETTINGS = [
    *(("log", {"classifiers": name}) for name in CLASSIFIERS),
    ("log", {"transform": "rank"}),
    ("log", {"discretise": "yes", "directions": "up", "add": "yes"}),
    ("raw", {}),
    ("counts", {}),
]


@pytest.mark.parametrize(("kind", "options"), SETTINGS, ids=str)
def test_the_same_call_alone_reloaded_shuffled_and_among_extra_genes(tmp_path, kind, options):
    predictor, table = trained(kind, **options), study(kind, seed=1, n_samples=8)
    expected = predictor.predict(table)
    assert expected.calls == table.columns["class"]
    assert [expected.classes[k] for k in expected.probabilities.argmax(axis=1)] == list(expected.calls)
    np.testing.assert_allclose(expected.probabilities.sum(axis=1), 1)

    predictor.save(tmp_path / "predictor.json")
    loaded = Predictor.load(tmp_path / "predictor.json")
    assert loaded.to_dict() == predictor.to_dict()
    assert_same(loaded.predict(table), expected)
    assert_same(loaded.predict(with_genes(table, np.random.default_rng(0).permutation(len(GENES)))), expected)
    wider = replace(table, values=np.hstack([table.values[:, :50], table.values]), genes=(*map(str, range(50)), *GENES))
    assert_same(loaded.predict(wider), expected)
    for index in range(8):
        alone = loaded.predict(only_sample(table, index))
        assert (alone.calls[0], alone.flags[0], alone.labels) == (expected.calls[index], expected.flags[index], None)
        np.testing.assert_array_equal(alone.probabilities[0], expected.probabilities[index])


def test_ensembl_versions_need_not_agree():
    def versioned(table, version):
        return replace(table, genes=tuple(f"{gene}{version}" for gene in table.genes))

    table, predictor = study(seed=1), train(versioned(study(), ".3"))
    expected = trained().predict(table)
    assert_same(trained().predict(versioned(table, ".12")), expected)
    assert_same(predictor.predict(table), expected)
    assert_same(predictor.predict(versioned(table, ".4")), expected)


def test_only_ensembl_ids_lose_a_suffix():
    predictor = train(replace(study(), genes=tuple(f"Hsa{index}.1" for index in range(len(GENES)))))
    with pytest.raises(InputError, match=r"lacks 20 of .*ids look like 'Hsa\d+\.1'.*file's like 'Hsa0\.2'") as caught:
        table = replace(study(seed=1), genes=tuple(f"Hsa{index}.2" for index in range(len(GENES))))
        predictor.predict(table, allow_missing_genes=True)
    assert caught.value.field == "data"


@pytest.mark.parametrize("kind", ["log", "counts"])
def test_repeated_ids_follow_the_rule_of_training(kind):
    table = study(kind, seed=1)
    half = table.values // 2
    parts = [half, table.values - half] if kind == "counts" else [table.values, table.values]
    doubled = replace(table, values=np.hstack(parts), genes=GENES * 2)
    assert_same(trained(kind).predict(doubled), trained(kind).predict(table))


def test_absent_signature_genes_are_refused_unless_allowed():
    absent = trained().model.genes[:6]
    table = without(study(seed=1), absent)
    with pytest.raises(InputError, match=f"lacks 6 of the predictor's 20 genes: '{absent[0]}'") as caught:
        trained().predict(table)
    prediction = trained().predict(table, **{caught.value.field: True})
    assert prediction.calls == table.columns["class"] and len(flagged(prediction, "missing-genes")) == 30


def test_gaps_take_the_training_mean_up_to_a_fifth_of_the_signature():
    predictor, table, filled = trained(), study(seed=1), study(seed=1)
    columns = [GENES.index(gene) for gene in predictor.model.genes]
    table.values[0, columns[:4]] = table.values[1, columns[:5]] = table.values[2] = np.nan
    filled.values[0, columns[:4]] = study().values[:, columns[:4]].mean(axis=0)
    prediction = predictor.predict(table)
    assert prediction.flags[:4] == (("imputed",), ("no-call",), ("no-call",), ())
    assert prediction.calls[:3] == ("a", None, None) and np.isnan(prediction.probabilities[1]).all()
    assert prediction.validated[:4].tolist() == [True, False, False, True]
    np.testing.assert_allclose(prediction.probabilities[0], predictor.predict(filled).probabilities[0])


def test_a_panel_gives_the_same_calls_where_the_transform_allows():
    predictor, table = trained("raw"), study("raw", seed=1)
    panel = without(table, set(GENES) - set(predictor.model.genes))
    np.testing.assert_array_equal(predictor.predict(panel).probabilities, predictor.predict(table).probabilities)
    assert not any(predictor.predict(panel).flags)


@pytest.mark.parametrize("transform", ["log-cpm", "rank"])
def test_a_transform_of_all_genes_refuses_a_cut_down_file(transform):
    predictor, table = trained("counts", transform=transform), study("counts", seed=1)
    others = [
        GENES[index] for index in np.argsort(table.values.sum(axis=0)) if GENES[index] not in predictor.model.genes
    ]
    for absent in (others, others[-10:]):
        with pytest.raises(InputError, match="use a panel predictor"):
            predictor.predict(without(table, absent), allow_missing_genes=True)
    assert predictor.predict(without(table, others[:3])).calls == table.columns["class"]
    table.values[0, [GENES.index(gene) for gene in others[-20:]]] = np.nan
    assert flagged(predictor.predict(table), "incomplete") == [0]


def test_labels_are_matched_to_the_classes():
    table = study(seed=1, n_samples=6)
    columns = {"sex": tuple("fmfmfm"), "kind": ("A", "b", "NA", "other", "a", "b"), "patient": tuple("112345")}
    prediction = trained().predict(replace(table, columns=columns))
    assert prediction.labels == ("a", "b", None, "other", "a", "b")
    assert prediction.validated.tolist() == [True, True, False, False, True, True]
    assert flagged(prediction, "unknown-class") == [3] and prediction.units.tolist() == [0, 0, 1, 2, 3, 4]
    with pytest.raises(InputError, match="no column called 'nope'"):
        trained().predict(table, class_column="nope")


def test_predicting_imports_nothing_slow():
    slow = "{'matplotlib', 'sklearn', 'pandas', 'django', 'openpyxl', 'scipy.stats'}"
    code = f"import sys, predictor.predict; print({slow} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
