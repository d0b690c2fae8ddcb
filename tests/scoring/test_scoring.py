import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import binomtest
from sklearn.metrics import balanced_accuracy_score

from predictor.candidate import Candidate
from predictor.options import Options
from predictor.result import HeldOut
from predictor.scoring import bbc, rules
from predictor.scoring.calibration import fit_calibration, probabilities
from predictor.scoring.errors import point_632_plus
from predictor.scoring.interval import FIXED, allowances, error_estimates, share_evidence


@pytest.mark.parametrize(
    ("apparent", "left_out", "by_chance", "expected"),
    [(0, 0.2, 0.5, 0.1482), (0.2, 0.15, 0.5, 0.1684), (0, 0.6, 0.5, 0.5632), (0.14, 0.2, 0.16, 0.1853)],
)
def test_632_plus(apparent, left_out, by_chance, expected):
    assert point_632_plus(np.array(apparent), np.array(left_out), by_chance) == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize("hits", [0, 3, 20])
def test_share_interval_is_wilsons(hits):
    expected = binomtest(hits, 20).proportion_ci(method="wilson")
    assert share_evidence(np.arange(20) >= hits, np.arange(20), np.ones(20)).interval(FIXED.rate) == pytest.approx(
        expected, abs=1e-6
    )


def test_copies_in_a_group_add_no_certainty():
    wrong, y, allowance = (
        np.array([0, 0, 1, 0, 0, 0, 1, 0.0]),
        np.arange(8) // 4,
        allowances(Options().resolved()).error,
    )
    alone = error_estimates(wrong, y, np.arange(8), allowance)
    np.testing.assert_allclose(error_estimates(wrong.repeat(3), y.repeat(3), np.arange(24) // 3, allowance), alone)


def test_mistakes_that_all_fall_in_one_class_narrow_the_plain_interval():
    y, allowance = np.repeat([0, 1], [50, 10]), allowances(Options(preset="prophet").resolved()).error
    even = error_estimates(1.0 * (np.arange(60) % 10 == 0), y, np.arange(60), allowance)
    lopsided = error_estimates(1.0 * (np.arange(60) >= 54), y, np.arange(60), allowance)
    assert lopsided[0].estimate == pytest.approx(even[0].estimate)
    assert lopsided[0].high < even[0].high


def test_a_tiny_class_that_is_right_by_luck_does_not_beat_the_baseline():
    y = np.repeat([0, 1], [40, 4])
    wrong = 1.0 * (np.arange(44) < 20)
    assert not error_estimates(wrong, y, None, allowances(Options().resolved()).error)[1].beats_baseline


def test_errors_and_baselines_match_scikit_learn():
    y, calls = np.array([0] * 7 + [1] * 2 + [2]), np.array([0, 0, 0, 0, 0, 1, 2, 1, 0, 2])
    plain, balanced = error_estimates(calls != y, y)
    assert (plain.estimate, plain.baseline) == pytest.approx((0.3, 0.3))
    assert (balanced.estimate, balanced.baseline) == pytest.approx((1 - balanced_accuracy_score(y, calls), 2 / 3))


@given(arrays(float, (6, 3), elements=st.integers(-9000, 9000).map(lambda n: n / 1000)), st.booleans())
def test_calibration_keeps_the_winner_and_is_never_certain(scores, always_right):
    truth = scores.argmax(axis=1) if always_right else scores.argmin(axis=1)
    shown = probabilities(scores, fit_calibration(scores, truth, np.full(6, 1000.0), False))
    assert (shown.argmax(axis=1) == scores.argmax(axis=1)).all()
    assert ((shown > 0) & (shown < 1)).all()


def test_calibration_recovers_a_known_slope():
    random = np.random.default_rng(0)
    scores = random.normal(size=(20_000, 2))
    truth = (random.random(20_000) < probabilities(scores, 3.0)[:, 1]) * 1
    assert fit_calibration(scores, truth, np.ones(20_000), False) == pytest.approx(3, abs=0.15)


def field(sizes, selection="fewest-genes"):
    candidates = tuple(Candidate("sam", "all", size, False, False, "dlda") for size in sizes)
    return rules.Field.of(candidates, Options(sizes=sizes, selection=selection))


def test_ties_go_to_fewer_genes_and_then_to_table_order():
    errors = np.array([0.1, 0.1 + 1e-15, 0.1, 0.2])
    assert rules.best(field([50, 10, 10, 2]), rules.Standing(errors, errors, 40)) == 1


def test_the_panel_is_the_smallest_within_one_standard_error():
    errors = np.array([0.14, 0.129, 0.12, 0.1])  # the standard error is 0.03
    assert rules.smallest_panel(field([2, 5, 10, 50]), rules.Standing(errors, errors, 100)) == 1


def test_a_small_panel_must_lead_by_more_when_samples_are_few():
    losses, sizes = np.array([0.10, 0.11]), field([10, 1000], "smooth")
    assert [rules.best(sizes, rules.Standing(losses, losses, n)) for n in (40, 4000)] == [1, 0]


@pytest.mark.parametrize(("most_rows", "balanced"), [(10**6, False), (50, True)])
def test_bbc_equals_a_plain_loop(most_rows, balanced, monkeypatch):
    monkeypatch.setattr(bbc, "_MOST_ROWS", most_rows)
    random, y = np.random.default_rng(0), np.arange(20) % 3 // 2
    is_out = random.random((12, 20)) < 0.5
    scores, draws = random.normal(size=(4, 12, 20, 2)), random.multinomial(20, np.ones(20) / 20, 200)
    wrong = np.ma.array(scores.argmax(axis=3) != y, mask=np.broadcast_to(~is_out, (4, 12, 20)))
    expected = []
    for sample in range(20):
        losses = wrong[:, is_out[:, sample]].mean(axis=1)
        judged = []
        for counts in draws[draws[:, sample] == 0][: bbc.DRAWS_PER_SAMPLE]:
            rows = np.flatnonzero(~np.ma.getmaskarray(losses)[0])
            rows = rows.repeat(counts[rows])
            weights = 1 / np.bincount(y[rows])[y[rows]] if balanced else None
            judged.append(losses[np.average(losses.data[:, rows], 1, weights).round(9).argmin(), sample])
        expected.append(np.mean(judged))
    called = [np.flatnonzero(out) for out in is_out]
    table = bbc.Table.of(y, called, scores[:, is_out].argmax(axis=2), scores[:, is_out], False)
    shares = bbc.held_out(table, draws, field([1, 2, 3, 4]), rules.best, balanced).shares(20)
    np.testing.assert_allclose(1 - shares[np.arange(20), y], expected)


def test_bbc_picks_no_winner_for_a_sample_by_fits_that_learnt_from_it():
    """The second candidate is right only on the first sample, and in the fits that have seen it."""
    y = np.arange(6) % 2
    called = [np.arange(6), *[np.arange(1, 6)] * 9]
    sample = np.concatenate(called)
    is_right = np.array([np.isin(np.arange(len(sample)), range(1, 6)), ~np.isin(np.arange(len(sample)), range(1, 6))])
    calls = np.where(is_right, y[sample], 1 - y[sample])
    table = bbc.Table.of(y, called, calls, np.eye(2)[calls], False)
    judged = bbc.held_out(table, 1 - np.eye(6, dtype=int), field([1, 2]), rules.best, False)
    assert judged.wrong_shares(y)[0][0] == 1


@pytest.mark.parametrize(
    ("right", "expected"),
    [
        ([0.7, 0.3], [0.7, 0.3]),  # a guess
        ([0.75, 0.75], [0.9, 0.9]),
        ([1.0, 0.5], [1.0, 0.75]),  # the second class is called half as often as it should be
    ],
)
def test_sharpening_leaves_a_guess_alone_and_firms_up_a_skilled_vote(right, expected):
    y = np.array([0, 1])
    weight = np.array([right[0], 1 - right[0], 1 - right[1], right[1]])
    calls = HeldOut.of(y.repeat(2), weight, np.tile(y, 2), np.zeros((4, 2)), np.zeros((4, 2)))
    assert bbc.sharpened(calls, y, 2).shares(2).diagonal() == pytest.approx(expected)
