"""Another lab's samples: aligned as a cohort, or called alone by a predictor that needs only its own genes."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from predictor.biology.ids import human_genes
from predictor.methods import CLASSIFIERS
from predictor.options import Options
from predictor.predict import Mismatch, Predictor, build_predictor, score_held_out_cohort
from predictor.predict.chances import chances
from predictor.predict.profile import Profile, Study
from predictor.read import read_table
from predictor.search import search
from predictor.study import build_dataset
from tests.predict.helpers import GENES, N_GENES, flagged, only_sample, some, study, train, trained, without

TESTS = Path(__file__).parents[1]
FORMS = {"log": lambda x: x, "intensities": lambda x: 2**x, "ct": lambda x: 38 - x, "ratios": lambda x: x - x.mean(0)}


def other_lab(seed=1, n_samples=40, n_classes=2, form="log"):
    """Each gene has its own gain and level there."""
    table = study(seed=seed, n_samples=n_samples, n_classes=n_classes)
    random = np.random.default_rng(7)
    values = (table.values - 7) * random.uniform(0.6, 1.4, N_GENES) + random.normal(10, 1, N_GENES)
    return replace(table, values=FORMS[form](values))


@pytest.mark.parametrize("form", FORMS)
def test_a_cohort_of_any_kind_is_aligned_without_its_labels(form):
    table = other_lab(form=form)
    with pytest.raises(Mismatch):
        trained("counts").predict(table)
    prediction = trained("counts").predict(table, align=True)
    assert prediction.calls == table.columns["class"] and prediction.route == "aligned"
    assert "depends on the other samples" in prediction.warnings[0]
    unlabelled = trained("counts").predict(replace(table, columns={}), align=True)
    np.testing.assert_array_equal(unlabelled.probabilities, prediction.probabilities)


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_every_classifier_can_be_aligned_to_a_skewed_cohort(classifier):
    table = some(other_lab(n_samples=80), [*range(0, 68, 2), *range(1, 12, 2)])
    prediction = trained(classifiers=classifier).predict(table, align=True)
    assert np.mean(np.array(prediction.calls) == prediction.labels) >= 0.95
    assert prediction.predictor.alignment.mix == pytest.approx([0.85, 0.15], abs=0.04)


def test_a_class_may_be_absent_from_a_cohort_of_several():
    table = some(other_lab(n_samples=45, n_classes=3), (row for row in range(45) if row % 3))
    prediction = train(study(n_classes=3), sizes=30).predict(table, align=True)
    assert prediction.calls == table.columns["class"]
    assert prediction.predictor.predict(only_sample(other_lab(seed=2, n_classes=3), 0)).calls == ("a",)


def test_a_saved_alignment_gives_away_no_sample_of_a_rare_class():
    table = some(other_lab(n_samples=45, n_classes=3), (row for row in range(45) if row % 3 or row == 0))
    aligned = train(study(n_classes=3), sizes=30).predict(table, align=True).predictor
    sample = table.values[0, [GENES.index(gene) for gene in aligned.reference.genes]]
    assert np.abs(aligned.novelty.centres - sample).mean(axis=1).min() > 0.2


def test_absent_genes_and_genes_that_do_not_travel_are_estimated_from_the_others():
    predictor = trained(sizes=4)
    absent, reversed_gene = predictor.model.genes[:2], GENES.index(predictor.model.genes[2])
    table = other_lab()
    table.values[:, reversed_gene] = 20 - table.values[:, reversed_gene]
    prediction = predictor.predict(without(table, absent), align=True)
    assert prediction.calls == table.columns["class"]
    assert prediction.genes.absent == absent and prediction.genes.n_found == 2


def test_other_genes_stand_in_for_a_whole_signature_only_if_they_do_as_well():
    small, large = trained(sizes=2), trained()
    assert small.predict(without(other_lab(), small.model.genes), align=True).calls == other_lab().columns["class"]
    with pytest.raises(Mismatch, match="lacks 20 of the predictor's 20 genes"):
        large.predict(without(other_lab(), large.model.genes), align=True)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (some(other_lab(), range(8)), "at least 10 different samples, and this cohort has 8"),
        (replace(other_lab(), values=other_lab().values[[0, 1] * 20]), "this cohort has 2"),
        (some(other_lab(n_samples=60), range(0, 60, 2)), "only one class"),
        (some(other_lab(n_samples=60, form="ratios"), range(1, 60, 2)), "only one class"),
        (without(other_lab(), GENES[1:250]), "Too little of it is left"),
    ],
    ids=["small", "copies", "one class", "one class of ratios", "few genes"],
)
def test_a_cohort_that_cannot_be_aligned_is_refused(table, message):
    with pytest.raises(Mismatch, match=message) as caught:
        trained().predict(table, align=True)
    assert caught.value.remedies == ("portable",)


def with_subtypes(table):
    """Every other sample of class a lies a third of the way to class b."""
    contrast = 1.5 * (np.arange(N_GENES) // 10 == 1) - 1.5 * (np.arange(N_GENES) < 10)
    return replace(table, values=table.values + np.outer(np.arange(len(table.samples)) % 4 == 0, contrast / 3))


def test_one_class_with_subtypes_is_known_by_its_levels():
    table = with_subtypes(study(seed=1, n_samples=80))
    assert trained().predict(table, align=True).calls == table.columns["class"]
    with pytest.raises(Mismatch, match="only one class"):
        trained().predict(some(table, range(0, 80, 2)), align=True)


def test_two_classes_are_aligned_though_a_batch_has_moved_both_to_one_side():
    table = study(seed=1, n_samples=40)
    shift = table.values[1::2].mean(axis=0) - table.values[::2].mean(axis=0)
    moved = replace(table, values=table.values + shift * (np.arange(N_GENES) < 20))
    assert trained().predict(moved, align=True).calls == table.columns["class"]


@pytest.mark.parametrize("form", ["log", "intensities", "ct"])
def test_the_saved_alignment_calls_the_labs_next_sample_alone(tmp_path, form):
    aligned = trained().predict(other_lab(form=form), align=True)
    aligned.predictor.save(tmp_path / "aligned.json")
    saved = Predictor.load(tmp_path / "aligned.json")
    again = saved.predict(other_lab(form=form))
    assert again.calls == aligned.calls and again.route == "saved-alignment"
    np.testing.assert_allclose(again.probabilities, aligned.probabilities, rtol=1e-12)
    later = other_lab(seed=2, n_samples=6, form=form)
    assert tuple(saved.predict(only_sample(later, row)).calls[0] for row in range(6)) == later.columns["class"]
    with pytest.raises(Mismatch, match="was aligned to"):
        saved.predict(study(seed=3))


def test_training_samples_are_recognised_or_their_names_pointed_out():
    assert len(flagged(trained().predict(study(), align=True), "in-training")) == 30
    prediction = trained().predict(other_lab(seed=0, n_samples=40), align=True)
    assert flagged(prediction, "training-name") == list(range(30))


def test_a_predictor_of_format_1_can_be_aligned_and_is_never_rescaled():
    predictor = Predictor.load(TESTS / "stored/0.1.0/predictor.json")
    table = read_table(TESTS / "stored/0.1.0/study.tsv")
    moved = replace(table, values=table.values * 3 + 5)
    with pytest.raises(Mismatch):
        predictor.predict(moved)
    assert predictor.predict(moved, align=True).calls == predictor.predict(table).calls


def test_a_held_out_cohort_is_scored_as_predict_aligns_it():
    options = Options(classifiers="ridge", sizes=20, outer_folds=3)
    dataset = build_dataset(study("counts"))
    result = search(dataset, options, threads=1)
    table = other_lab(form="intensities")
    prediction = build_predictor(result, dataset).predict(table, align=True)
    cohort = build_dataset(table)
    [(scores, caveat)] = score_held_out_cohort(dataset, result.options, [prediction.candidate], cohort)
    shown = chances(prediction.predictor, scores, prediction.predictor.alignment.doubt, None)
    assert caveat is None
    np.testing.assert_allclose(shown, prediction.probabilities, rtol=1e-12)
    for size in (1, 4):
        [(scores, caveat)] = score_held_out_cohort(
            dataset, result.options, [prediction.candidate], cohort.subset(range(size))
        )
        assert np.isfinite(scores).all() and "at least 10" in caveat


def test_the_discriminant_is_that_of_the_whole_covariance():
    dataset = build_dataset(study(n_classes=3))
    profile = Profile.fit(Study.of(dataset.genes, dataset.values, dataset.y), [])
    loadings = profile.axes * profile.spreads
    noise = profile.spreads**2 * (profile.unique_shares + 0.5) + (2 * profile.typical_spread) ** 2
    expected = np.linalg.solve(np.diag(noise) + loadings.T @ loadings, (profile.centres - profile.centres.mean(0)).T)
    np.testing.assert_allclose(profile.discriminant(), expected.T, atol=1e-10)


def test_symbols_find_ensembl_ids_and_probes_find_both():
    rows = [row for row in human_genes() if len(row) == 3][:N_GENES]
    symbols, _, ensembl = zip(*rows, strict=True)
    dataset = build_dataset(study())
    result = search(dataset, Options(sizes=20, outer_folds=3), threads=1)
    predictor = build_predictor(result, dataset, gene_map=dict(zip(GENES, symbols, strict=True)))
    prediction = predictor.predict(replace(study(seed=1), genes=tuple(f"{gene}.7" for gene in ensembl)))
    assert prediction.calls == prediction.labels
    assert prediction.genes.routes == {"gene": len(predictor.model.genes)}


def test_ids_that_r_respelt_are_joined_with_a_note():
    case = TESTS / "cases/r-mangled-gene-ids"
    prediction = train(read_table(case / "data.tsv", case / "labels.tsv")).predict_file(case / "new.csv")
    assert prediction.calls == ("tumor", "normal") * 6
    assert "Matched 2 genes as R respells ids" in " ".join(prediction.warnings)


@pytest.mark.parametrize("change", [np.exp2, np.sqrt, lambda x: 2 * x + 12, lambda x: 36 - x], ids=range(4))
def test_pairs_take_their_own_genes_on_any_increasing_scale_or_as_ct(change):
    predictor = trained("counts", classifiers="pairs", sizes=40)
    table = without(study(seed=1), set(GENES) - set(predictor.model.genes[:30]))
    expected = predictor.predict(table)
    prediction = predictor.predict(replace(table, values=change(table.values)))
    assert prediction.calls == prediction.labels and prediction.route == "portable"
    np.testing.assert_array_equal(prediction.probabilities, expected.probabilities)
    assert not flagged(prediction, "other-scale")


def test_pairs_say_that_ratios_and_intensities_do_not_go_together():
    ratios, intensities = other_lab(form="ratios"), other_lab(seed=2)
    for training, new in ((ratios, intensities), (intensities, ratios)):
        prediction = train(training, classifiers="pairs", sizes=60).predict(new)
        assert len(flagged(prediction, "other-scale")) > 35
        assert "between log ratios and intensities" in " ".join(prediction.warnings)


@pytest.mark.parametrize("kind", ["counts", "raw"])
def test_a_panel_takes_its_own_genes_at_any_amount_of_rna(kind):
    predictor = trained(kind, classifiers="panel", sizes=6)
    table = without(study(kind, seed=1), set(GENES) - set(predictor.model.genes))
    factors = np.random.default_rng(0).uniform(0.02, 20, (30, 1))
    prediction = predictor.predict(replace(table, values=table.values * factors))
    assert np.mean(np.array(prediction.calls) == prediction.labels) > 0.9
    np.testing.assert_allclose(prediction.probabilities, predictor.predict(table).probabilities)
    with pytest.raises(Mismatch):
        predictor.predict(replace(table, values=table.values * [30, 0.03, 30, 0.03, 30, 0.03]))
