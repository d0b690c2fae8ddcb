"""Growing the trees of a forest.

A node's random choices follow from its path alone. So a tree that is grown only where queries go agrees with the whole
tree, which the saved predictor holds.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.fitting.algebra import fill, first_largest, integers, lead_of_largest, matrix, single_matrix
from predictor.fitting.jit import Signed, U, arrayless_helper, helper, inlined, kernel
from predictor.fitting.lanes import WIDTH, greater, if_greater, lane_numbers, largest, load, multiply_add, spread, store

_FEWEST_VOTES = 100
_COUNT_EVERY = 10  # trees
_UPSET = 1e-9  # the most chance that the trees still to vote would have changed a call
_NO_CUT = np.float32(-1)  # below any merit
_ZERO = np.float32(0)
_OUT_OF_REACH = np.array([-np.inf, 0.0])  # added to a value in place of a branch that cannot be predicted


class Columns(NamedTuple):
    """Features with their members cut into runs: stretches of rising values that are all of one class, or one value
    that several classes share. The best Gini split never lies inside a run, so only the ends of runs are tried."""

    values: Floats  # features x (members + queries)
    runs: Array  # members x features: where the member's run and class start in a histogram
    n_runs: Ints


class _Work(NamedTuple):
    members: Array  # those that the tree drew; each node owns a stretch
    queries: Array  # likewise, as columns of the values
    tried: Array  # the features drawn for a node
    last_tried: Array  # per feature: the seed of the last node that drew it
    totals: Ints  # per class, in the node
    left: Array  # classes x lanes
    histogram: Array  # runs x classes x lanes, flat; each lane is one tried feature
    stack: Array  # nodes to be grown: the stretch of members, that of queries, the seed, the row, the classes as bits


@kernel
def columns(values: Floats, ranking: Ints, y: Ints, n_classes: int) -> Columns:
    runs = np.empty((len(y), len(values)), np.uint32)
    n_runs = integers(len(values))
    for feature in range(len(values)):
        order = ranking[feature]
        start = 0
        previous = -1
        while start < len(y):
            end = start + 1
            label = y[order[start]]
            while end < len(y) and values[feature, order[end]] == values[feature, order[start]]:
                label = label if y[order[end]] == label else -1
                end += 1
            n_runs[feature] += label < 0 or label != previous
            for place in range(start, end):
                runs[order[place], feature] = ((n_runs[feature] - 1) * n_classes + y[order[place]]) * WIDTH
            start = end
            previous = label
    return Columns(values, runs, n_runs)


@cache
def deciding_leads(n_trees: int) -> Floats:
    """After each tree, the lead in votes beyond which a vote stops. It is infinite where the votes are not counted.

    Trees come in random order, so the first ones are a sample of all. Serfling's (1974) bound says how rarely such a
    sample shows a lead that the whole lacks.
    """
    cast = np.arange(1, n_trees + 1)
    unlikely = np.sqrt(2 * cast * (1 - (cast - 1) / n_trees) * -np.log(_UPSET))
    leads = np.where((cast >= _FEWEST_VOTES) & (cast % _COUNT_EVERY == 0), np.minimum(unlikely, n_trees - cast), np.inf)
    leads[-1] = -1
    return leads


@helper
def _workspace(data: Columns, n_classes: int) -> _Work:
    lists = np.zeros((4, max(data.values.shape) + 1), np.uint64)
    stack = np.zeros((len(data.runs) + 2, 7), np.uint64)
    histogram = single_matrix(1, len(data.runs) * n_classes * WIDTH)[0]
    return _Work(
        lists[0], lists[1], lists[2], lists[3], integers(n_classes), single_matrix(n_classes, WIDTH), histogram, stack
    )


@kernel
def vote(data: Columns, y: Ints, draws: Array, seeds: Array, leads: Floats, size: int, votes: Floats) -> None:
    """Each query's shares of the vote, on the first `size` features. A vote stops once it is decided."""
    n_open, n_classes = votes.shape
    work = _workspace(data, n_classes)
    no_nodes = matrix(0, 3)
    undecided = integers(n_open)
    for query in range(n_open):
        undecided[query] = query
        fill(votes[query], 0.0)
    for tree in range(len(seeds)):
        if not n_open:
            break
        for place in range(n_open):
            work.queries[place] = len(y) + undecided[place]
        _grow_tree(data, y, draws[tree], seeds[tree], size, n_open, work, votes, no_nodes, Signed(-1))
        if leads[tree] < np.inf:
            n_open = _close_decided(votes, undecided, n_open, tree + 1, leads[tree])


@arrayless_helper
def _close_decided(votes: Floats, undecided: Ints, n_open: int, cast: int, lead: float) -> int:
    still_open = 0
    for query in undecided[:n_open]:
        if lead_of_largest(votes[query]) <= lead:
            undecided[still_open] = query
            still_open += 1
        else:
            for label in range(votes.shape[1]):
                votes[query, label] /= cast
    return still_open


@kernel
def grow(data: Columns, y: Ints, draws: Array, seeds: Array, n_classes: int) -> tuple[Floats, Ints]:
    """Whole trees, and the row of each root. A row is feature, left child, threshold; a leaf's is -1, class, 0."""
    work = _workspace(data, n_classes)
    no_votes = matrix(0, n_classes)
    nodes = matrix(2 * len(y) * len(seeds), 3)
    roots = integers(len(seeds))
    used = Signed(0)
    for tree in range(len(seeds)):
        roots[tree] = used
        used = _grow_tree(data, y, draws[tree], seeds[tree], len(data.values), Signed(0), work, no_votes, nodes, used)
    return nodes[:used], roots


@inlined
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
    n_drawn = U(0)
    classes = U(0)
    free = root + 1
    whole = root >= 0
    for member in range(len(y)):
        work.members[n_drawn] = member
        n_drawn += U(draws[member] > 0)
        classes |= U(draws[member] > 0) << U(y[member])
    depth = _push(work.stack, 0, (U(0), n_drawn, U(0), U(n_queries), seed, U(root), classes))
    while depth:
        depth -= 1
        node = work.stack[depth]
        start = node[0]
        end = node[1]
        first = node[2]
        last = node[3]
        seed = node[4]
        row = node[5]
        classes = node[6]
        members = work.members[start:end]
        queries = work.queries[first:last]
        pure = not classes & (classes - U(1))
        feature, bound = (-1, 0) if pure else _best_split(data, y, draws, members, seed, size, work)
        if feature < 0:
            label = y[members[0]] if pure else first_largest(work.totals)
            for query in queries:
                votes[query - U(len(y)), U(label)] += 1
            if whole:
                nodes[row, 0] = -1
                nodes[row, 1] = label
            continue
        n_left, threshold, left, right = _split_members(members, data, y, U(feature), bound)
        middle = start + n_left
        split = first + _split_queries(queries, data.values[feature], threshold)
        if whole:
            nodes[row, 0] = feature
            nodes[row, 1] = free
            nodes[row, 2] = threshold
        # A side that no query enters is pushed and at once overwritten, which is quicker than a branch.
        _push(work.stack, depth, (start, middle, first, split, _mix(seed ^ U(1)), U(free), left))
        depth += whole | (split > first)
        _push(work.stack, depth, (middle, end, split, last, _mix(seed ^ U(2)), U(free + 1), right))
        depth += whole | (split < last)
        free += 2
    return free


@inlined
def _push(stack: Array, depth: int, node: tuple[int, ...]) -> int:
    for place in range(len(node)):
        stack[U(depth), place] = node[place]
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
    """The feature, or -1 for a leaf, and the first run on its right. Ties go to the first feature drawn, lowest cut."""
    n_tried = int(np.sqrt(size))
    _draw_features(work, n_tried, seed, size)
    best = _NO_CUT
    best_feature = -1
    best_run = 0
    for start in range(0, n_tried, WIDTH):
        tried = work.tried[start : min(start + WIDTH, n_tried)]
        n_runs = 0
        for feature in tried:
            n_runs = max(n_runs, data.n_runs[feature])
        fill(work.totals, 0)
        for member in members:
            count = draws[member]
            runs = data.runs[member]
            work.totals[U(y[member])] += count
            for lane in range(len(tried)):
                work.histogram[runs[tried[lane]] + U(lane)] += np.float32(count)
        merit, lane, run = _scan(work, n_runs)
        if merit > best:
            best = merit
            best_feature = Signed(tried[lane])
            best_run = run
    return best_feature, (best_run + 1) * len(work.totals) * WIDTH


@inlined
def _draw_features(work: _Work, count: int, seed: int, size: int) -> None:
    node = seed
    drawn = U(0)
    while drawn < U(count):
        seed += U(0x632BE59BD9B4E019)
        feature = (_mix(seed) >> U(32)) * U(size) >> U(32)
        if work.last_tried[feature] != node:
            work.last_tried[feature] = node
            work.tried[drawn] = feature
            drawn += U(1)


@inlined
def _scan(work: _Work, n_runs: int) -> tuple[float, int, int]:
    """The best cut of all lanes at once, leaving the histogram empty: its merit, lane and last run on the left.

    A merit is one division of whole numbers, so equal counts give equal merits. An empty side gives NaN.
    """
    merits, runs = _scan_two_classes(work, n_runs) if len(work.totals) == 2 else _scan_classes(work, n_runs)
    merit = largest(merits)
    codes = multiply_add(lane_numbers(), spread(-(2.0**16)), spread(0.0) - runs)
    code = int(-largest(if_greater(spread(merit), merits, spread(-np.inf), codes)))
    return merit, code >> 16, code & 0xFFFF


@inlined
def _scan_classes(work: _Work, n_runs: int) -> tuple[Any, Any]:
    """The merit is the sum over both sides of (sum of squared class counts) / count. The highest has the least Gini."""
    n_classes = len(work.totals)
    zero = n = spread(_ZERO)
    best_runs = spread(0.0)
    best = spread(_NO_CUT)
    for label in range(n_classes):
        n = n + spread(np.float32(work.totals[label]))
        store(work.left, label, zero)
    for run in range(n_runs):
        n_left = left_squares = right_squares = zero
        for label in range(n_classes):
            cell = (run * n_classes + label) * WIDTH
            left = load(work.left, label) + load(work.histogram, cell)
            store(work.left, label, left)
            store(work.histogram, cell, zero)
            right = spread(np.float32(work.totals[label])) - left
            n_left = n_left + left
            left_squares = multiply_add(left, left, left_squares)
            right_squares = multiply_add(right, right, right_squares)
        merit = multiply_add(left_squares, n - n_left, right_squares * n_left) / (n_left * (n - n_left))
        best_runs = if_greater(merit, best, spread(run), best_runs)
        best = greater(merit, best)
    return best, best_runs


@inlined
def _scan_two_classes(work: _Work, n_runs: int) -> tuple[Any, Any]:
    """With two classes, the same order of cuts comes from the squared cross-product of the four counts."""
    firsts = spread(np.float32(work.totals[0]))
    seconds = spread(np.float32(work.totals[1]))
    zero = left_firsts = left_seconds = spread(_ZERO)
    best_runs = run = spread(0.0)
    best = spread(_NO_CUT)
    for cell in range(0, 2 * WIDTH * n_runs, 2 * WIDTH):
        left_firsts = left_firsts + load(work.histogram, cell)
        left_seconds = left_seconds + load(work.histogram, cell + WIDTH)
        store(work.histogram, cell, zero)
        store(work.histogram, cell + WIDTH, zero)
        cross = left_firsts * seconds - left_seconds * firsts
        n_left = left_firsts + left_seconds
        merit = cross * cross / (n_left * (firsts + seconds - n_left))
        best_runs = if_greater(merit, best, run, best_runs)
        best = greater(merit, best)
        run = run + spread(1.0)
    return best, best_runs


@inlined
def _split_members(members: Array, data: Columns, y: Ints, feature: int, bound: int) -> tuple[int, float, int, int]:
    """Move the left side to the front. Returns its size, the threshold halfway between the sides, and their classes."""
    n_left = U(0)
    below = -np.inf
    above = np.inf
    left_classes = U(0)
    right_classes = U(0)
    for place in range(len(members)):
        member = members[place]
        left = U(data.runs[member, feature] < bound)
        value = data.values[feature, member]
        members[place] = members[n_left]
        members[n_left] = member
        n_left += left
        below = max(below, value + _OUT_OF_REACH[left])
        above = min(above, value - _OUT_OF_REACH[left ^ U(1)])
        left_classes |= left << U(y[member])
        right_classes |= (left ^ U(1)) << U(y[member])
    return n_left, (below + above) / 2, left_classes, right_classes


@inlined
def _split_queries(queries: Array, values: Floats, threshold: float) -> int:
    n_left = U(0)
    for place in range(len(queries)):
        query = queries[place]
        queries[place] = queries[n_left]
        queries[n_left] = query
        n_left += U(values[query] <= threshold)
    return n_left
