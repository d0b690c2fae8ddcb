import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st

from predictor.dataset import Dataset
from predictor.errors import InputError
from predictor.search.splits import Resampler, shuffled_labels

# Each group's samples' classes.
designs = st.lists(st.lists(st.integers(0, 1), min_size=1, max_size=4), min_size=4, max_size=14)


def resampler_of(y, units, seed):
    samples = tuple(map(str, range(len(y))))
    dataset = Dataset(np.zeros((len(y), 1)), ("gene",), samples, tuple(map(str, y)), tuple(map(str, units)))
    return Resampler(dataset, y, np.ones(len(y), bool), [seed])


def design(groups):
    y, units = np.concatenate(groups), np.repeat(np.arange(len(groups)), list(map(len, groups)))
    assume(all(len(set(units[y == label])) >= 3 for label in (0, 1)))
    return y, units


@given(designs, st.integers(0, 99), st.integers(2, 6))
def test_splits_keep_groups_whole_and_every_class(groups, seed, folds):
    y, units = design(groups)
    resampler = resampler_of(y, units, seed)
    try:
        k_fold = resampler.k_fold(folds, 2)
    except InputError:
        assume(False)
    assert ((k_fold == 0).sum(axis=0) == 2).all()
    for counts in (*k_fold, *resampler.leave_one_out(), *resampler.bootstraps(5)):
        assert all(len(set(counts[units == unit])) == 1 for unit in set(units))
        assert set(y[counts > 0]) == {0, 1}


@given(st.lists(st.integers(2, 15), min_size=2, max_size=4), st.integers(2, 10))
def test_folds_are_stratified(sizes, folds):
    y = np.repeat(np.arange(len(sizes)), sizes)
    splits = resampler_of(y, np.arange(len(y)), 1).k_fold(folds, 1)
    held = np.array([np.bincount(y[counts == 0], minlength=len(sizes)) for counts in splits])
    assert np.ptp(held, axis=0).max() <= 1
    assert np.ptp(held.sum(axis=1)) <= 1


@given(designs, st.integers(0, 99))
def test_shuffling_moves_pure_groups_whole_and_mixed_ones_within(groups, seed):
    y, units = design(groups)
    shuffled = shuffled_labels(y, units, [seed], np.zeros_like(y))
    after = [shuffled[units == unit].tolist() for unit in range(len(groups))]
    pure = [(old, new) for old, new in zip(groups, after, strict=True) if len(set(old)) == 1]
    assert all(sorted(old) == sorted(new) for old, new in zip(groups, after, strict=True) if len(set(old)) > 1)
    assert all(len(set(new)) == 1 for _, new in pure)
    assert sorted(old[0] for old, _ in pure) == sorted(new[0] for _, new in pure)
