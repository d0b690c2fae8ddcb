"""A forest's vote when there is a single feature, without growing a tree.

A full tree on one feature cuts halfway between neighbouring values that it drew, wherever the class changes. So it
gives a query the majority class of the nearest value that it drew.
"""

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.fitting.algebra import fill, vector
from predictor.fitting.jit import helper, kernel


def vote_on_one_feature(values: Floats, ranking: Ints, y: Ints, draws_by_member: Array, out: Floats) -> None:
    """`values` holds the members, which `ranking` sorts, and then the queries. `out` gets the shares of the vote."""
    _vote(np.ascontiguousarray(values), ranking, y, draws_by_member, out)


@helper
def _majorities(values: Floats, ranking: Ints, y: Ints, draws: Array, n_classes: int) -> tuple[Floats, Array]:
    """The distinct values, and for each the class that it has in each tree (-1 where the tree did not draw it)."""
    n_members, n_trees = draws.shape
    levels = vector(n_members)
    labels = np.empty((n_members, n_trees), np.int8)
    counts = np.zeros((n_classes + 1, n_trees), np.int32)
    n_levels = 0
    for place, member in enumerate(ranking):
        own = counts[y[member]]
        for tree in range(n_trees):
            own[tree] += draws[member, tree]
        if place + 1 < n_members and values[ranking[place + 1]] == values[member]:
            continue
        levels[n_levels] = values[member]
        winners = labels[n_levels]
        most = counts[n_classes]
        fill(winners, -1)
        for label in range(n_classes):
            drawn = counts[label]
            for tree in range(n_trees):
                winners[tree] = label if drawn[tree] > most[tree] else winners[tree]
                most[tree] = max(most[tree], drawn[tree])
            fill(drawn, 0)
        fill(most, 0)
        n_levels += 1
    return levels[:n_levels], labels


@kernel
def _vote(values: Floats, ranking: Ints, y: Ints, draws: Array, out: Floats) -> None:
    levels, labels = _majorities(values, ranking, y, draws, out.shape[1])
    calls = np.empty((1, labels.shape[1]), np.int8)[0]
    for row, value in enumerate(values[len(y) :]):
        right = 0
        for level in levels:
            right += level < value
        left = right - 1
        undecided = 1
        fill(calls, -1)
        while undecided:  # walk outwards, nearest value first
            go_left = right == len(levels) or (left >= 0 and value <= (levels[left] + levels[right]) / 2)
            offered = labels[left if go_left else right]
            left -= go_left
            right += not go_left
            undecided = 0
            for tree in range(len(calls)):
                calls[tree] = offered[tree] if calls[tree] < 0 else calls[tree]
                undecided |= calls[tree] < 0
        for label in range(out.shape[1]):
            votes = 0
            for tree in range(len(calls)):
                votes += calls[tree] == label
            out[row, label] = votes / len(calls)
