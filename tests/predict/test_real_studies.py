"""From real files to calls."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from predictor.biology.gene_map import read_gene_map
from predictor.errors import InputError
from predictor.options import Options
from predictor.predict import Mismatch, build_predictor
from predictor.read import read_table
from predictor.search import search
from predictor.study import build_dataset
from tests.helpers import shared
from tests.predict.helpers import flagged, some, train, without


def data(name):
    return read_table(shared(f"data/{name}.tsv.gz"))


def cohort(name):
    return read_table(shared(f"cohorts/{name}.tsv.gz"))


@cache
def golub():
    return predictor_of(data("golub_train"))


def predictor_of(table, **options):
    dataset = build_dataset(table)
    return build_predictor(search(dataset, Options(**options)), dataset)


def mistakes(prediction):
    return sum(call != label for call, label in zip(prediction.calls, prediction.labels, strict=True))


def test_golubs_test_set_from_gct_files():
    training, test = (
        read_table(shared(f"formats/all_aml_{part}.gct"), shared(f"formats/all_aml_{part}.cls"))
        for part in ("train", "test")
    )
    prediction = predictor_of(training).predict(test)
    assert mistakes(prediction) <= 4
    assert flagged(prediction, "in-training") == [0] and prediction.validated.sum() == 34


@pytest.mark.parametrize("preset", ["standard", "prophet"])
def test_khans_test_set(preset):
    assert mistakes(predictor_of(data("srbct_train"), preset=preset, sizes=50).predict(data("srbct_test"))) <= 2


@pytest.mark.parametrize("factor", [0.2, 5])
def test_golubs_test_set_times_a_factor_is_called_as_well(factor):
    table = data("golub_test")
    assert mistakes(golub().predict(replace(table, values=table.values * factor))) <= 3


def test_golubs_test_set_is_aligned_whole_but_neither_class_alone():
    table = data("golub_test")
    assert mistakes(golub().predict(table, align=True)) <= 3
    labels = np.array(table.columns["class"])
    for name in set(labels):
        with pytest.raises(Mismatch, match="only one class"):
            golub().predict(some(table, np.flatnonzero(labels == name)), align=True)


def test_golubs_signature_in_logs_is_refused():
    table = data("golub_test")
    table = without(table, set(table.genes) - set(golub().model.genes))
    with pytest.raises(Mismatch, match="log-scale"):
        golub().predict(replace(table, values=np.log2(np.maximum(table.values, 20))))


def test_ranks_of_ratios_do_not_call_intensities_until_they_are_aligned():
    ratios, intensities = cohort("prostate_tomlins"), cohort("prostate_welsh")
    apart = set(ratios.genes) ^ set(intensities.genes)
    predictor = predictor_of(without(ratios, apart), transform="rank")
    with pytest.raises(Mismatch, match="far from their levels"):
        predictor.predict(without(intensities, apart))
    assert mistakes(predictor.predict(intensities, align=True)) <= 5


def test_probes_call_other_probes_and_rna_seq_through_their_maps():
    maps = {name: read_gene_map(shared(f"cohorts/probes_{name}.map.tsv")) for name in ("vdx", "nki")}
    dataset = build_dataset(cohort("probes_vdx"))
    predictor = build_predictor(search(dataset, Options()), dataset, gene_map=maps["vdx"])
    with pytest.raises(Mismatch) as caught:
        predictor.predict(cohort("probes_nki"), align=True)
    assert caught.value.remedies == ("gene_map",)
    assert mistakes(predictor.predict(cohort("probes_nki"), gene_map=maps["nki"], align=True)) < 0.1 * 150
    assert mistakes(predictor.predict(cohort("er_tcga"), align=True)) < 0.1 * 776


def test_a_panel_from_arrays_is_aligned_to_ct_values():
    wells = cohort("qpcr_maertzdorf")
    prediction = predictor_of(cohort("tb_berry"), panel_size=6, genes=wells.genes).predict(wells, align=True)
    assert prediction.predictor.data_type == "ct" and mistakes(prediction) < 0.2 * len(wells.samples)


def test_a_prevalence_brings_the_mean_risk_near_the_truth():
    predictor = predictor_of(cohort("mammaprint_glas"), positive="Bad")
    plain, adjusted = (predictor.predict(cohort("mammaprint_buyse"), prevalence=share) for share in (None, 0.15))
    assert plain.calls == adjusted.calls
    aligned = predictor.predict(cohort("mammaprint_buyse"), prevalence=0.15, align=True)
    assert aligned.probabilities[:, 0].mean() == pytest.approx(0.15, abs=0.1)
    assert adjusted.probabilities[:, 0].mean() < 0.4 < 0.55 < plain.probabilities[:, 0].mean()


def test_raw_counts_work_with_all_defaults():
    result = search(build_dataset(data("rnaseq_pickrell_sex")), Options())
    assert result.options.transform == "log-cpm" and result.headline().estimate <= 0.05


@pytest.mark.parametrize(("training", "new"), [("colon", "colon_raw"), ("colon_raw", "colon")])
def test_colon_on_the_other_scale_is_refused(training, new):
    with pytest.raises(InputError, match="The predictor was trained on"):
        train(data(training)).predict(data(new))


@pytest.mark.parametrize("name", ["colon", "breast", "prostate"])
def test_shuffled_samples_are_flagged(name):
    table = data(name)
    shuffled = replace(table, values=np.random.default_rng(0).permuted(table.values, axis=1))
    assert len(flagged(train(table).predict(shuffled), "unlike-training")) == len(table.samples)
