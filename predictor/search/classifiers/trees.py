"""Growing the trees of a forest.

A node's random choices follow from its path alone. So a tree that is grown only where queries go agrees with the whole
tree, which the saved predictor holds.
"""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.search.algebra import fill, first_largest, integers, matrix
from predictor.search.jit import helper, inlined, kernel, tight

U = np.uint64  # indices are unsigned in the hot loops, which spares Numba's check for negative ones


class Columns(NamedTuple):
    """Features with their members cut into runs: stretches of rising values that are all of one class, or one value
    that several classes share. The best Gini split never lies inside a run, so only the ends of runs are tried."""

    values: Floats  # features x (members + queries)
    runs: Array  # features x members
    n_runs: Ints


class _Work(NamedTuple):
    members: Array  # those that the tree drew; each node owns a stretch
    queries: Array  # likewise, as columns of the values
    totals: Ints  # per class, in the node
    left: Ints
    histogram: Ints  # classes x runs, flat
    tried: Array
    stack: Array  # nodes to be grown: the stretch of members, the stretch of queries, the seed and the node's row


@kernel
def columns(values: Floats, ranking: Ints, y: Ints) -> Columns:
    runs, n_runs = np.empty(ranking.shape, np.uint32), integers(len(values))
    for feature in range(len(values)):
        order, start, previous = ranking[feature], 0, -1
        while start < len(y):
            end, label = start + 1, y[order[start]]
            while end < len(y) and values[feature, order[end]] == values[feature, order[start]]:
                label = label if y[order[end]] == label else -1
                end += 1
            n_runs[feature] += label < 0 or label != previous
            for place in range(start, end):
                runs[feature, order[place]] = n_runs[feature] - 1
            start, previous = end, label
    return Columns(values, runs, n_runs)


@helper
def _workspace(data: Columns, n_classes: int) -> _Work:
    (n_features, n_rows), n_members = data.values.shape, data.runs.shape[1]
    lists = np.zeros((3, max(n_rows, n_features) + 1), np.uint64)
    stack = np.zeros((n_members + 2, 6), np.uint64)
    histogram = integers(n_members * n_classes)
    return _Work(lists[0], lists[1], integers(n_classes), integers(n_classes), histogram, lists[2], stack)


@kernel
def vote(data: Columns, y: Ints, draws: Array, seeds: Array, sizes: Ints, out: Floats) -> None:
    """Each query's shares of the vote, for each number of leading features. A vote stops once it is decided."""
    n_queries, n_classes = out.shape[1:]
    work, no_nodes, undecided = _workspace(data, n_classes), matrix(0, 3), integers(n_queries)
    for step, size in enumerate(sizes):
        votes, n_open = out[step], n_queries
        for query in range(n_queries):
            undecided[query] = query
            fill(votes[query], 0.0)
        for tree in range(len(seeds)):
            for place in range(n_open):
                work.queries[place] = len(y) + undecided[place]
            _grow_tree(data, y, draws[tree], seeds[tree], size, n_open, work, votes, no_nodes, np.int64(-1))
            if 2 * tree >= len(seeds) and (tree % 8 == 0 or tree == len(seeds) - 1):
                n_open = _close_decided(votes, undecided, n_open, tree + 1, len(seeds))
            if not n_open:
                break


@tight
def _close_decided(votes: Floats, undecided: Ints, n_open: int, cast: int, n_trees: int) -> int:
    still_open = 0
    for query in undecided[:n_open]:
        leader, second = first_largest(votes[query]), 0.0
        for label in range(votes.shape[1]):
            second = max(second, votes[query, label] if label != leader else 0.0)
        if cast < n_trees and votes[query, leader] - second <= n_trees - cast:
            undecided[still_open] = query
            still_open += 1
        else:
            for label in range(votes.shape[1]):
                votes[query, label] /= cast
    return still_open


@kernel
def grow(data: Columns, y: Ints, draws: Array, seeds: Array, n_classes: int) -> tuple[Floats, Ints]:
    """Whole trees, and the row of each root. A row is feature, left child, threshold; a leaf's is -1, class, 0."""
    work, no_votes = _workspace(data, n_classes), matrix(0, n_classes)
    nodes, roots, used = matrix(2 * len(y) * len(seeds), 3), integers(len(seeds)), np.int64(0)
    for tree in range(len(seeds)):
        roots[tree] = used
        used = _grow_tree(data, y, draws[tree], seeds[tree], len(data.values), np.int64(0), work, no_votes, nodes, used)
    return nodes[:used], roots


@tight
def _grow_tree(
    data: Columns,
    y: Ints,
    draws: Array,
    seed: int,
    size: int,
    n_queries: int,
    work: _Work,
    votes: Floats,
    nodes: Floats,
    root: int,
) -> int:
    """Write the whole tree from row `root` on, or if that is -1 vote for the queries. Returns the next free row."""
    n_drawn, free, whole = U(0), root + 1, root >= 0
    for member in range(len(y)):
        work.members[n_drawn] = member
        n_drawn += U(draws[member] > 0)
    depth = _push(work.stack, 0, U(0), n_drawn, U(0), U(n_queries), seed, root)
    while depth:
        depth -= 1
        entry = work.stack[depth]
        start, end, first, last, seed, row = entry[0], entry[1], entry[2], entry[3], entry[4], entry[5]
        members, queries = work.members[start:end], work.queries[first:last]
        feature, run = _best_split(data, y, draws, members, seed, size, work)
        if feature < 0:
            label = first_largest(work.totals)
            for query in queries:
                votes[query - U(len(y)), label] += 1
            if whole:
                nodes[row, 0], nodes[row, 1] = -1, label
            continue
        n_left, threshold = _split_members(members, data.runs[feature], data.values[feature], run)
        middle, split = start + n_left, first + _split_queries(queries, data.values[feature], threshold)
        if whole:
            nodes[row, 0], nodes[row, 1], nodes[row, 2] = feature, free, threshold
        if whole or split > first:
            depth = _push(work.stack, depth, start, middle, first, split, _mix(seed ^ U(1)), free)
        if whole or split < last:
            depth = _push(work.stack, depth, middle, end, split, last, _mix(seed ^ U(2)), free + 1)
        free += 2
    return free


@inlined
def _push(stack: Array, depth: int, start: int, end: int, first: int, last: int, seed: int, row: int) -> int:
    entry = stack[depth]
    entry[0], entry[1], entry[2], entry[3], entry[4], entry[5] = start, end, first, last, seed, row
    return depth + 1


@inlined
def _mix(state: int) -> int:
    """SplitMix64."""
    state = state + U(0x9E3779B97F4A7C15)
    state = (state ^ (state >> U(30))) * U(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> U(27))) * U(0x94D049BB133111EB)
    return state ^ (state >> U(31))


@inlined
def _best_split(
    data: Columns, y: Ints, draws: Array, members: Array, seed: int, size: int, work: _Work
) -> tuple[int, int]:
    """The feature and the last run on its left, or -1 for a leaf. Ties go to the first feature drawn, lowest cut."""
    fill(work.totals, 0)
    for member in members:
        work.totals[U(y[member])] += draws[member]
    n = most = 0
    for count in work.totals:
        n, most = n + count, max(most, count)
    if most == n:
        return -1, 0
    best, best_feature, best_run = 0.0, -1, 0
    for draw in range(int(np.sqrt(size))):
        feature, seed = _draw_feature(work.tried, draw, seed, size)
        purity, run = _scan(data.runs[feature], data.n_runs[feature], y, draws, members, n, work)
        if purity > best:
            best, best_feature, best_run = purity, np.int64(feature), run
    return best_feature, best_run


@inlined
def _draw_feature(tried: Array, draw: int, seed: int, size: int) -> tuple[int, int]:
    while True:
        seed = _mix(seed)
        feature, repeated = (seed >> U(32)) * U(size) >> U(32), False
        for earlier in range(draw):
            repeated |= tried[earlier] == feature
        if not repeated:
            tried[draw] = feature
            return feature, seed


@inlined
def _scan(runs: Array, n_runs: int, y: Ints, draws: Array, members: Array, n: int, work: _Work) -> tuple[float, int]:
    """The highest sum over both sides of (sum of squared class counts) / count, which is the lowest Gini impurity."""
    n_classes, histogram = len(work.totals), work.histogram
    for member in members:
        histogram[U(runs[member] * n_classes + y[member])] += draws[member]
    fill(work.left, 0)
    best, best_run = 0.0, 0
    for run in range(n_runs):
        n_left = left_squares = right_squares = 0
        for label in range(n_classes):
            cell = U(run * n_classes + label)
            left = work.left[label] = work.left[label] + histogram[cell]
            histogram[cell] = 0
            n_left += left
            left_squares += left * left
            right_squares += (work.totals[label] - left) ** 2
        # One division of whole numbers, so that equal purities are exactly equal. An empty side gives NaN.
        purity = (left_squares * (n - n_left) + right_squares * n_left) / (n_left * (n - n_left))
        if purity > best:
            best, best_run = purity, run
    return best, best_run


@inlined
def _split_members(members: Array, runs: Array, values: Floats, run: int) -> tuple[int, float]:
    """Move the left side's members to the front. The threshold lies halfway between the two sides."""
    n_left, below, above = U(0), -np.inf, np.inf
    for place in range(len(members)):
        member = members[place]
        left = runs[member] <= run
        members[place], members[n_left] = members[n_left], member
        n_left += U(left)
        below, above = max(below, values[member] if left else -np.inf), min(above, np.inf if left else values[member])
    return n_left, (below + above) / 2


@inlined
def _split_queries(queries: Array, values: Floats, threshold: float) -> int:
    n_left = U(0)
    for place in range(len(queries)):
        query = queries[place]
        queries[place], queries[n_left] = queries[n_left], query
        n_left += U(values[query] <= threshold)
    return n_left
