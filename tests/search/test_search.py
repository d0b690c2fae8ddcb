import io
from dataclasses import replace

import numpy as np
import pytest

from predictor.dataset import Dataset
from predictor.errors import InputError
from predictor.fitting.model import fit_model
from predictor.methods import CLASSIFIERS
from predictor.options import Options
from predictor.result import Result
from predictor.search import merge, plan, run, search
from tests.search import twins
from tests.search.studies import KINDS, changed, part, study

PAIRS = [(inner, outer) for inner in ("loo", "kfold", "bootstrap") for outer in ("loo", "kfold")]
SMALL = {"sizes": "2,6", "bootstraps": 10, "folds": 3, "repeats": 1, "outer_folds": 4, "outer_repeats": 1}


def as_bytes(result):
    file = io.BytesIO()
    result.save(file)
    return {name: array.tobytes() for name, array in np.load(io.BytesIO(file.getvalue())).items()}


@pytest.mark.parametrize("kind", ["normal", "gaps"])
def test_nested_leave_one_out_equals_a_plain_nested_loop(kind):
    dataset = study(kind, (5, 6), n_genes=15, shift=0.9)
    result = search(dataset, Options(preset="prophet", sizes="2,5"))
    x, y, everyone = dataset.values, dataset.y, np.arange(11)

    grid = plan(dataset, result.options).candidates

    def call(candidate, inside, sample):
        return twins.calls(candidate, x[inside], y[inside], x[[sample]])[0]

    def winner(inside):
        mistakes = [sum(call(c, inside[inside != s], s) != y[s] for s in inside) for c in grid]
        return min(grid, key=lambda c: (mistakes[grid.index(c)], c.n_genes)), mistakes

    best, mistakes = winner(everyone)
    assert result.candidates[result.best.candidate] == best
    np.testing.assert_allclose(result.search_errors[: len(grid)] * 11, mistakes, atol=1e-9)
    calls = [call(winner(everyone[everyone != s])[0], everyone[everyone != s], s) for s in everyone]
    assert result.best.held_out.call.tolist() == calls
    assert result.headline().estimate == pytest.approx(np.mean(calls != y))


@pytest.mark.parametrize(("inner", "outer"), PAIRS)
@pytest.mark.parametrize(
    ("preset", "groups"),
    [("standard", None), ("prophet", tuple("aabbccddeeffgghhii")), ("standard", tuple("abcdefghi" * 2))],
)
def test_each_outer_fold_is_judged_by_a_search_that_never_saw_it(inner, outer, preset, groups):
    dataset = study("gaps", (10, 8), groups=groups)
    options = Options(preset=preset, inner=inner, outer=outer, **SMALL)
    result, folds = search(dataset, options), plan(dataset, options).schedule(0).inside[1:]
    for inside in folds[[0, -1]]:
        alone = search(part(dataset, inside), replace(options, outer="kfold"))
        # Only under k-fold do the searches beside the main one share its folds.
        for name in ("best", "panel", "portable") if outer == "kfold" else ("best",):
            whole, without = getattr(result, name), getattr(alone, name)
            if whole is None:
                continue
            model = fit_model(part(dataset, inside), options, alone.candidates[without.candidate])
            scores = model.scores(dataset.values[~inside][:, [dataset.genes.index(gene) for gene in model.genes]])
            np.testing.assert_allclose(whole.held_out.scores[~inside[whole.held_out.sample]], scores, atol=1e-6)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("metric", ["error", "balanced-error"])
def test_a_held_out_samples_values_and_label_change_nothing_about_the_model(kind, metric):
    dataset, held = study(kind, (9, 9)), 0
    rankers = "f-ratio,t-test,wilcoxon,info-gain,sam"
    options = Options(preset="figs", rankers=rankers, classifiers=list(CLASSIFIERS), sizes="3,12", metric=metric)
    values, labels = dataset.values.copy(), list(dataset.labels)
    values[held], labels[held] = np.random.default_rng(0).uniform(0, 49, 40), "b"
    outcomes = []
    for version in (dataset, changed(dataset, values, labels)):
        planned, genes = plan(version, options), []
        training = planned.problem.training(version.y, (np.arange(18) != held) * 1)
        scores = planned.grid.evaluate(training, np.arange(1, 18), genes)
        outcomes.append((scores.tobytes(), [chosen.tolist() for chosen in genes]))
    assert outcomes[0] == outcomes[1]


@pytest.mark.parametrize("inner", ["loo", "kfold", "bootstrap"])
@pytest.mark.parametrize("preset", ["standard", "prophet"])
def test_a_held_out_label_does_not_change_the_samples_own_call(inner, preset):
    dataset = study("counts", (7, 7))
    options = Options(preset=preset, inner=inner, outer="loo", **SMALL)
    flipped = changed(dataset, labels=["b", *dataset.labels[1:]])
    first, second = (search(version, options).best.held_out.scores[0] for version in (dataset, flipped))
    np.testing.assert_array_equal(first, second)


def test_the_632_plus_estimate_equals_a_plain_loop():
    dataset = study("normal", (8, 12), shift=0.8)
    options = Options(preset="prophet", inner="bootstrap", bootstraps=15, rankers="f-ratio", classifiers="knn", sizes=4)
    planned, x, y = plan(dataset, options), dataset.values, dataset.y
    [candidate], schedule, wrong = planned.candidates, planned.schedule(0), []
    for index in schedule.first_round_fits:
        counts = schedule[index].counts
        assert np.bincount(y, counts).tolist() == [8, 12]
        calls = twins.calls(candidate, x.repeat(counts, axis=0), y.repeat(counts), x)
        wrong.append(np.where(counts, np.nan, calls != y))
    own, left_out = twins.calls(candidate, x, y, x), np.ma.masked_invalid(wrong).mean(axis=0).mean()
    apparent, gamma = (own != y).mean(), (own[:, None] != y).mean()
    rate = (min(left_out, gamma) - apparent) / (gamma - apparent)
    expected = 0.368 * apparent + 0.632 * left_out
    expected += (min(left_out, gamma) - apparent) * 0.368 * 0.632 * rate / (1 - 0.368 * rate)
    result = search(dataset, options)
    assert result.search_errors[0] == pytest.approx(expected)
    # With one candidate there is no luck of selection to correct, and only the sharpening is left.
    missed = np.ma.masked_invalid(wrong).mean(axis=0)
    y, missed = y[~missed.mask], missed.compressed()
    shares = np.where(y[:, None] == [0, 1], 1 - missed[:, None], missed[:, None])
    power = 9 * (1 - missed[y == 0].mean() - missed[y == 1].mean())
    sharpened = shares * (shares * np.bincount(y) / shares.sum(axis=0)) ** power
    assert result.headline().estimate == pytest.approx((sharpened[np.arange(len(y)), 1 - y] / sharpened.sum(1)).mean())


@pytest.mark.parametrize("preset", ["standard", "prophet", "figs"])
def test_threads_row_order_and_storage_do_not_change_the_result(preset):
    dataset, options = study("counts"), Options(preset=preset, permutations=2, **SMALL)
    expected = as_bytes(search(dataset, options, threads=1))
    reversed_rows = Dataset(dataset.values[:, ::-1], dataset.genes[::-1], dataset.samples, dataset.labels)
    assert as_bytes(search(reversed_rows, options, threads=3)) == expected
    outputs = [run(plan(dataset, options), index) for index in reversed(range(plan(dataset, options).n_chunks))]
    result, file = merge(plan(dataset, options), outputs[::-1]), io.BytesIO()
    result.save(file)
    assert as_bytes(Result.load(io.BytesIO(file.getvalue()))) == expected


@pytest.mark.parametrize("preset", ["standard", "prophet", "figs"])
@pytest.mark.parametrize("sizes", [(3, 3), (3, 40), (3, 3, 3)])
def test_tiny_classes_run_and_the_confusion_matrix_gives_the_headline(preset, sizes):
    dataset = study("normal", sizes)
    result = search(dataset, Options(preset=preset, sizes="2,10", bootstraps=20))
    shares = result.best.held_out.shares(len(dataset.y))
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    assert result.best.error.estimate == pytest.approx(1 - shares[np.arange(len(shares)), dataset.y].mean())
    for estimate in (result.best.error, result.best.balanced):
        assert 0 <= estimate.low <= estimate.estimate <= estimate.high <= 1


def test_the_figs_preset_has_sixty_procedures():
    candidates = plan(study("normal", n_genes=120), Options(preset="figs")).candidates
    assert len({candidate._replace(n_genes=0) for candidate in candidates}) == 60
    assert len({candidate.id for candidate in candidates}) == 480


def test_a_given_list_is_used_whole_and_alone():
    dataset = study("normal")
    result = search(dataset, Options(genes="g00030,g00031,g00002,nope"))
    assert sorted(result.candidate_genes[result.best.candidate]) == [2, 30, 31]
    assert all(set(genes) <= {2, 30, 31} for genes in result.candidate_genes)
    assert "'nope'" in result.warnings[0]
    assert "optimistic" in result.warnings[1]


def test_a_mostly_missing_gene_is_dropped_and_counted():
    dataset = study("normal")
    values = dataset.values.copy()
    values[:11, 0] = values[:10, 1] = np.nan
    result = search(changed(dataset, values), Options(preset="prophet", classifiers="dlda", sizes=100))
    assert (result.n_genes, result.candidates[0].n_genes) == (39, 39)
    assert sorted(result.candidate_genes[0]) == list(range(1, 40))


@pytest.mark.parametrize(
    ("sizes", "options", "message"),
    [
        ((2, 9), {}, "'a' has 2"),
        ((9, 3), {"outer_folds": 2}, "'b' has too few"),
        ((9, 9), {"inner": "loo", "outer": "bbc"}, "only with candidates scored by the bootstrap"),
        ((5, 5, 5), {"directions": "up"}, "needs two classes"),
        ((9, 9), {"candidate": "best"}, "no candidate 'best'"),
        ((9, 9), {"positive": "c"}, "not one of"),
        ((9, 9), {"genes": "TP53"}, "No gene of your list"),
        ((1000, 1000), {"preset": "prophet"}, "Choose k-fold"),
        ((300, 300), {"preset": "figs", "permutations": 10000}, "permutations"),
    ],
)
def test_an_impossible_search_is_refused_before_any_work(sizes, options, message):
    with pytest.raises(InputError, match=message):
        plan(study("normal", sizes, n_genes=200), Options(**options))


def test_a_tick_can_cancel_a_chunk():
    def cancel():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(plan(study("normal"), Options()), 0, cancel)
