from dataclasses import replace

import numpy as np
import pytest

from predictor.errors import InputError
from predictor.read import read_table
from predictor.study import describe
from tests.helpers import shared
from tests.study.helpers import build, notes, table_of

PAIRED, PATIENTS = "n t " * 6, [f"P{index // 2}" for index in range(12)]


def noise(n_samples, n_genes, seed=0):
    return np.random.default_rng(seed).normal(size=(n_samples, n_genes))


@pytest.mark.parametrize(("name", "cells"), [("Patient ID", [cell[1] for cell in PATIENTS]), ("origin", PATIENTS)])
def test_a_column_like_a_patient_id_must_be_picked_or_declined(name, cells):
    table = table_of(PAIRED, **{name: cells})
    with pytest.raises(InputError, match=f"'{name}' looks like a patient id") as caught:
        build(table)
    assert caught.value.field == "group_column" and describe(table).suggested_group == name
    assert build(table, group_column=name).groups == tuple(cells)
    assert build(table, group_column="none").groups is None


@pytest.mark.parametrize(
    ("name", "cells"),
    [("patient", list("abcdefghijkl")), ("age", [cell[1] for cell in PATIENTS]), ("patient sex", "f m m " * 4)],
)
def test_other_columns_ask_no_question(name, cells):
    assert build(table_of(PAIRED, **{name: cells})).warnings == ()


def test_the_group_line_is_used_unless_declined():
    table = table_of(PAIRED, **{"#GROUP": PATIENTS})
    assert build(table).groups == build(table, group_column="group").groups == tuple(PATIENTS)
    assert build(table, group_column="none").groups is None


def test_a_sample_with_no_group_stands_alone_even_if_named_like_a_group():
    dataset = build(table_of(PAIRED, unit=["", "NA", "s0", "S0", *PATIENTS[4:]]), group_column="unit")
    assert dataset.units.tolist()[:5] == [0, 1, 2, 2, 3] and "'s0', 's1'" in notes(dataset)


def test_a_class_needs_three_groups():
    with pytest.raises(InputError, match="at least 3 groups, but 'a' has 2"):
        build(table_of("a a a a b b b", unit="1 1 2 2 3 4 5"), group_column="unit")


def test_patients_that_straddle_the_chosen_groups_are_noted():
    table = table_of(PAIRED, patient=PATIENTS, batch="1 2 3 " * 4)
    assert "'patient' are not kept together" in notes(build(table, group_column="batch"))


@pytest.mark.parametrize(
    ("batches", "is_flagged"),
    [("x " * 10 + "y " * 10, True), ("x " * 9 + "y " * 11, True), ("x y " * 10, False), ("1 2 3 4 5 " * 4, False)],
)
def test_a_class_confounded_with_a_batch_is_flagged(batches, is_flagged):
    assert ("confounded" in notes(build(table_of("a " * 10 + "b " * 10, Batch=batches)))) == is_flagged


@pytest.mark.parametrize("jitter", [0, 0.01, 0.3])
def test_a_repeated_sample_is_grouped_with_its_twin(jitter):
    values = noise(12, 300)
    values[7] = values[2] + jitter * noise(1, 300, seed=1)
    dataset = build(table_of(PAIRED, values))
    assert dataset.units.tolist() == [0, 1, 2, 3, 4, 5, 6, 2, 7, 8, 9, 10]
    assert "'s2', 's7'" in notes(dataset) and "mix-up" in notes(dataset)


@pytest.mark.parametrize("jitter", [0.02, 0.4])
def test_a_study_made_wholly_of_replicates_is_grouped(jitter):
    values = np.repeat(noise(14, 500), 3, axis=0) + jitter * noise(42, 500, seed=1)
    table = table_of("a " * 21 + "b " * 21, values)
    assert build(table).units.tolist() == [index // 3 for index in range(42)]
    declared = replace(table, columns=table.columns | {"#GROUP": tuple(str(index // 3) for index in range(42))})
    assert build(declared).warnings == ()


def test_replicates_join_the_groups_that_they_link():
    values = noise(12, 300)
    values[2] = values[0]
    assert build(table_of(PAIRED, values, unit=PATIENTS), group_column="unit").units.tolist()[:5] == [0, 0, 0, 0, 1]


@pytest.mark.parametrize("n_genes", [1, 2, 5, 10, 30, 1000])
def test_noise_raises_no_false_alarm(n_genes):
    for seed in range(30):
        assert build(table_of("a b " * 20, noise(40, n_genes, seed))).groups is None


@pytest.mark.parametrize(("n_clusters", "n_classes", "size"), [(2, 2, 3), (10, 10, 3), (4, 2, 10)])
def test_tight_classes_and_subtypes_are_not_replicates(n_clusters, n_classes, size):
    values = np.repeat(10 * noise(n_clusters, 200), size, axis=0) + noise(n_clusters * size, 200, seed=1)
    assert build(table_of([str(index // size % n_classes) for index in range(len(values))], values)).groups is None


@pytest.mark.parametrize("name", ["colon", "colon_raw", "leukemia", "nci60", "rnaseq_cervical_mirna"])
def test_ordinary_real_studies_have_nothing_to_report(name):
    assert build(read_table(shared(f"data/{name}.tsv.gz"))).warnings == ()


def repeated(n_patients, size, likeness=1.0):
    patients = np.repeat(np.arange(n_patients), size)
    values = likeness * noise(n_patients, 60)[patients] + noise(len(patients), 60, seed=1)
    return table_of(["ab"[patient % 2] for patient in patients], values), patients


@pytest.mark.parametrize("form", ["{p}_{r}", "M{p}{l}", "rep{r}.mouse{p}", "{c}-{p}-s{r}", "{w}_{r}", "S{n}_P{p}_L001"])
def test_patients_are_found_in_sample_names(form):
    table, patients = repeated(12, 3)
    names = [
        form.format(p=patient + 5, r=at % 3, l="xyz"[at % 3], c="ab"[patient % 2], w="ABCDEFGHIJKL"[patient], n=at)
        for at, patient in enumerate(patients)
    ]
    table = replace(table, samples=tuple(names))
    assert build(table).units.tolist() == patients.tolist()
    assert build(table, group_column="none").groups is None


@pytest.mark.parametrize("n_classes", [2, 8])
@pytest.mark.parametrize("stem", ["tumor{}", "type{}x"])
def test_classes_in_sample_names_are_not_patients(n_classes, stem):
    labels = [stem.format(at % n_classes) for at in range(32)]
    names = tuple(f"{label}_{at // n_classes + 1}" for at, label in enumerate(labels))
    assert build(replace(table_of(labels), samples=names)).groups is None


def test_too_few_patients_in_the_names_stop_the_search():
    table, patients = repeated(4, 6)
    with pytest.raises(InputError, match="at least 3 groups"):
        build(replace(table, samples=tuple(f"m{patient}_{at % 6}" for at, patient in enumerate(patients))))


def test_any_column_of_small_sets_is_grouped_if_its_samples_are_alike_and_else_may_be_asked_about():
    table, patients = repeated(12, 3)
    columns = table.columns | {"Tier": tuple(map(str, patients)), "age": tuple(map(str, 40 + patients % 8))}
    assert build(replace(table, columns=columns)).units.tolist() == patients.tolist()
    assert describe(replace(repeated(12, 3, likeness=0)[0], columns=columns)).suggested_group == "Tier"


@pytest.mark.parametrize("n_genes", [3, 6, 12])
def test_unrelated_samples_on_a_handful_of_features_are_not_replicates(n_genes):
    for seed in range(10):
        together = noise(100, 1, seed) + 0.05 * noise(100, n_genes, seed + 10)
        scores = (noise(100, n_genes, seed) > 1).astype(float)
        assert build(table_of("a b " * 50, together)).groups is build(table_of("a b " * 50, scores)).groups is None
