"""Growing the trees of a forest, one in each lane. Every step splits one node of each.

A node's random choices follow from its path alone. So a tree that is grown only where queries go agrees with the whole
tree, which the saved predictor holds.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.fitting.algebra import fill, integers, lead_of_largest, matrix, single_matrix, vector
from predictor.fitting.jit import Signed, U, arrayless_helper, helper, inlined, kernel
from predictor.fitting.lanes import WIDTH, greater, if_greater, load, multiply_add, spread, store

_FEWEST_VOTES = 100
_COUNT_EVERY = 10  # trees
_UPSET = 1e-9  # the most chance that the trees still to vote would have changed a call
_NO_CUT = np.float32(-1)  # below any merit
_ZERO = np.float32(0)


class Columns(NamedTuple):
    """Features with their members cut into runs: stretches of rising values that are all of one class, or one value
    that several classes share. The best Gini split never lies inside a run, so only the ends of runs are tried."""

    values: Floats  # features x (members + queries)
    order: Array  # features x members, rising
    runs: Array  # the run of each of those
    ends: Array  # features x (runs + 1): run r is order[ends[r]:ends[r + 1]]
    n_cuts: Ints
    y: Ints
    starts: Ints  # where each class starts among the members


class _Trees(NamedTuple):
    """Each has a stack of nodes still to split, and works on the top one. The last axis is the lane."""

    numbers: Ints  # -1 in an idle lane
    tops: Floats
    seeds: Array  # levels x lanes
    rows: Array  # levels x lanes: where a whole tree's node is written
    draws: Floats  # members x lanes
    homes: Floats  # (members + queries) x lanes: the level of its node, or -1 - class once it has reached a leaf


class _Search(NamedTuple):
    """For the nodes' best cuts. Single precision is twice as quick, and exact for the counts of any real study."""

    weights: Array  # members x lanes: the draws of those in the node
    totals: Array  # classes x lanes
    turns: Array  # features x lanes: highest for the feature drawn first, and 0 for one not drawn
    is_drawn: Ints  # per feature, in any lane
    left: Array  # classes x lanes
    n_left: Array  # runs x lanes
    gains: Array  # runs x lanes: a cut's merit, times the sizes of its two sides
    best: Array  # the feature, or -1 if none can be cut; and the last run on the left


class _Split(NamedTuple):
    values: Floats  # (members + queries) x lanes, of each node's feature
    thresholds: Floats
    labels: Floats  # sides x lanes: the class that most members have
    grows: Floats  # sides x lanes: 1 if it is to be split in turn


@kernel
def columns(values: Floats, ranking: Ints, y: Ints, starts: Ints) -> Columns:
    shape = len(values), len(y) + 1
    order, runs, ends = np.zeros(shape, np.uint16), np.zeros(shape, np.uint16), np.zeros(shape, np.uint16)
    n_cuts = integers(len(values))
    for feature in range(len(values)):
        rising = ranking[feature]
        start = 0
        run = -1
        previous = -1
        while start < len(y):
            end = start + 1
            label = y[rising[start]]
            while end < len(y) and values[feature, rising[end]] == values[feature, rising[start]]:
                label = label if y[rising[end]] == label else -1
                end += 1
            run += label < 0 or label != previous
            for place in range(start, end):
                order[feature, place] = rising[place]
                runs[feature, place] = run
            ends[feature, run + 1] = start = end
            previous = label
        n_cuts[feature] = run
    return Columns(values, order, runs, ends, n_cuts, y, starts)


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
def _workspace(data: Columns, size: int) -> tuple[_Trees, _Search, _Split]:
    n, n_rows, n_classes = len(data.y), data.values.shape[1], len(data.starts) - 1
    stacks = np.zeros((2, n + 2, WIDTH), np.uint64)
    trees = _Trees(integers(WIDTH), vector(WIDTH), stacks[0], stacks[1], matrix(n, WIDTH), matrix(n_rows, WIDTH))
    fill(trees.numbers, -1)
    search = _Search(
        single_matrix(2 * n, WIDTH),
        single_matrix(n_classes, WIDTH),
        single_matrix(size, WIDTH),
        integers(size),
        single_matrix(n_classes, WIDTH),
        single_matrix(n, WIDTH),
        single_matrix(n, WIDTH),
        single_matrix(2, WIDTH),
    )
    return trees, search, _Split(matrix(n_rows, WIDTH), vector(WIDTH), matrix(2, WIDTH), matrix(2, WIDTH))


@kernel
def vote(data: Columns, draws: Array, seeds: Array, leads: Floats, size: int, votes: Floats) -> None:
    """Each query's shares of the vote, on the first `size` features. A vote stops once it is decided."""
    n_open = len(votes)
    trees, search, split = _workspace(data, size)
    calls = matrix(len(seeds), n_open)  # each tree's `homes` in the end; 0 until then
    undecided = integers(n_open)
    for query in range(n_open):
        undecided[query] = query
        fill(votes[query], 0.0)
    first = U(len(data.y))
    planted = cast = 0
    while n_open:
        for lane in range(WIDTH):
            if trees.numbers[lane] < 0 and planted < len(seeds):
                _plant(trees, lane, planted, draws, seeds)
                for place in range(n_open):
                    trees.homes[first + U(undecided[place]), lane] = 0.0
                planted += 1
        _step(data, trees, search, split, False)
        for lane in range(WIDTH):
            if trees.tops[lane] < 0 <= trees.numbers[lane]:
                for query in range(U(len(votes))):
                    calls[U(trees.numbers[lane]), query] = trees.homes[first + query, lane]
                trees.numbers[lane] = -1
        while n_open and calls[cast, undecided[0]]:  # trees end in any order, but vote in theirs
            for place in range(n_open):
                query = U(undecided[place])
                votes[query, U(-1 - Signed(calls[cast, query]))] += 1
            cast += 1
            if leads[cast - 1] < np.inf:
                n_open = _close_decided(votes, undecided, n_open, cast, leads[cast - 1])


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
def grow(data: Columns, draws: Array, seeds: Array) -> Floats:
    """Whole trees, with their roots first. A row is feature, left child, threshold; a leaf's is -1, class, 0."""
    trees, search, split = _workspace(data, len(data.values))
    nodes = matrix((2 * len(data.y) + 1) * len(seeds), 3)
    free = len(seeds)
    planted = ended = 0
    while ended < len(seeds):
        for lane in range(WIDTH):
            if trees.numbers[lane] < 0 and planted < len(seeds):
                _plant(trees, lane, planted, draws, seeds)
                trees.rows[0, lane] = planted
                planted += 1
        _step(data, trees, search, split, True)
        for lane in range(WIDTH):
            if trees.numbers[lane] >= 0:
                free = _write_node(trees, lane, search.best[0, lane], split, nodes, free)
                if trees.tops[lane] < 0:
                    trees.numbers[lane] = -1
                    ended += 1
    return nodes[:free]


@arrayless_helper
def _write_node(trees: _Trees, lane: int, feature: float, split: _Split, nodes: Floats, free: int) -> int:
    """Its children are written as leaves, until they are split themselves. Returns the next free row."""
    level = int(trees.tops[lane] + 1 - split.grows[0, lane] - split.grows[1, lane])
    node = nodes[trees.rows[level, lane]]
    if feature < 0:
        node[0], node[1] = -1, split.labels[0, lane]
        return free
    node[0], node[1], node[2] = feature, free, split.thresholds[lane]
    for side in range(2):
        nodes[free + side, 0], nodes[free + side, 1] = -1, split.labels[side, lane]
        trees.rows[level + side * int(split.grows[0, lane]), lane] = free + side
    return free + 2


@inlined
def _plant(trees: _Trees, lane: int, number: int, draws: Array, seeds: Array) -> None:
    trees.numbers[lane] = number
    trees.tops[lane] = 0.0
    trees.seeds[0, lane] = seeds[number]
    for member in range(len(trees.draws)):
        trees.draws[member, lane] = draws[U(number), member]
        trees.homes[member, lane] = 0.0


@arrayless_helper
def _step(data: Columns, trees: _Trees, search: _Search, split: _Split, whole: bool) -> None:
    """Split each lane's top node. Unless the tree is to be `whole`, a side that no query enters is dropped."""
    _weigh(data, trees, search)
    _draw_features(trees, search)
    _find_cuts(data, search)
    _find_thresholds(data, search, split)
    _judge_sides(data, trees, search, split, whole)
    tops = greater(load(trees.tops, 0), spread(0.0))  # an idle lane holds nothing at this level
    grows_left, grows_right = load(split.grows, 0), load(split.grows, 1)
    left = if_greater(grows_left, spread(0.0), tops, spread(-1.0) - load(split.labels, 0))
    right = if_greater(grows_right, spread(0.0), tops + grows_left, spread(-1.0) - load(split.labels, 1))
    for row in range(len(trees.homes)):
        homes = load(trees.homes, row)
        sides = if_greater(load(split.values, row), load(split.thresholds, 0), right, left)
        store(trees.homes, row, if_greater(tops, homes, homes, sides))
    for lane in range(WIDTH):
        level = max(Signed(trees.tops[lane]), 0)
        seed = trees.seeds[level, lane]
        trees.seeds[level, lane] = _mix(seed ^ U(1))
        trees.seeds[level + Signed(split.grows[0, lane]), lane] = _mix(seed ^ U(2))
    store(trees.tops, 0, tops + grows_left + grows_right - spread(1.0))


@inlined
def _weigh(data: Columns, trees: _Trees, search: _Search) -> None:
    tops = greater(load(trees.tops, 0), spread(0.0))
    for label in range(len(search.totals)):
        totals = spread(0.0)
        for member in range(data.starts[label], data.starts[label + 1]):
            weights = if_greater(tops, load(trees.homes, member), spread(0.0), load(trees.draws, member))
            store(search.weights, member, weights)
            totals = totals + weights
        store(search.totals, label, totals)


@inlined
def _mix(state: int) -> int:
    """SplitMix64."""
    state = state + U(0x9E3779B97F4A7C15)
    state = (state ^ (state >> U(30))) * U(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> U(27))) * U(0x94D049BB133111EB)
    return state ^ (state >> U(31))


@inlined
def _draw_features(trees: _Trees, search: _Search) -> None:
    size = len(search.turns)
    count = int(np.sqrt(size))
    for lane in range(WIDTH):
        seed = trees.seeds[U(max(Signed(trees.tops[lane]), 0)), lane]
        turn = count if trees.numbers[lane] >= 0 else 0
        while turn:
            seed += U(0x632BE59BD9B4E019)
            feature = (_mix(seed) >> U(32)) * U(size) >> U(32)
            if not search.turns[feature, lane]:
                search.turns[feature, lane] = turn
                search.is_drawn[feature] = 1
                turn -= 1


@inlined
def _find_cuts(data: Columns, search: _Search) -> None:
    """A feature that any lane drew is tried in all. Ties go to the feature drawn first, and then to the lowest cut.

    A merit is one division of whole numbers, so equal ones are exactly equal.
    """
    zero = n = best_turns = best_runs = spread(_ZERO)
    best = best_features = spread(_NO_CUT)
    for label in range(len(search.totals)):
        n = n + load(search.totals, label)
    if len(search.totals) == 2:
        for member in range(len(data.y)):
            rivals = load(search.totals, 1 - data.y[member]) * spread(np.float32(1 - 2 * data.y[member]))
            store(search.weights, len(data.y) + member, load(search.weights, member) * rivals)
    for feature in range(len(search.turns)):
        if not search.is_drawn[feature]:
            continue
        turns = load(search.turns, feature)
        store(search.turns, feature, zero)
        search.is_drawn[feature] = 0
        if not data.n_cuts[feature]:
            continue
        if len(search.totals) == 2:
            _scan_two_classes(data, feature, search)
        else:
            _scan_classes(data, feature, search)
        merits = spread(_NO_CUT)
        runs = run = zero
        for cut in range(data.n_cuts[feature]):
            n_left = load(search.n_left, cut)
            sides = n_left * (n - n_left)
            merit = if_greater(sides, zero, load(search.gains, cut) / sides, spread(_NO_CUT))
            runs = if_greater(merit, merits, run, runs)
            merits = greater(merit, merits)
            run = run + spread(np.float32(1))
        turns = if_greater(merits, spread(_NO_CUT), if_greater(best, merits, zero, turns), zero)
        bar = if_greater(merits, best, zero, best_turns)
        best = if_greater(turns, bar, merits, best)
        best_features = if_greater(turns, bar, spread(np.float32(feature)), best_features)
        best_runs = if_greater(turns, bar, runs, best_runs)
        best_turns = if_greater(turns, bar, turns, best_turns)
    store(search.best, 0, best_features)
    store(search.best, 1, best_runs)


@inlined
def _scan_classes(data: Columns, feature: int, search: _Search) -> None:
    """The merit is the sum over both sides of (sum of squared class counts) / count. The highest has the least Gini."""
    n = n_left = left_squares = right_squares = spread(_ZERO)
    for label in range(len(search.totals)):
        totals = load(search.totals, label)
        store(search.left, label, n_left)
        n = n + totals
        right_squares = multiply_add(totals, totals, right_squares)
    for place in range(data.ends[feature, U(data.n_cuts[feature])]):
        member = data.order[feature, U(place)]
        label = data.y[member]
        weights = load(search.weights, member)
        left = load(search.left, label)
        right = load(search.totals, label) - left
        store(search.left, label, left + weights)
        n_left = n_left + weights
        left_squares = multiply_add(weights, left + left + weights, left_squares)
        right_squares = multiply_add(weights, weights - right - right, right_squares)
        run = data.runs[feature, U(place)]
        store(search.n_left, run, n_left)
        store(search.gains, run, left_squares * (n - n_left) + right_squares * n_left)


@inlined
def _scan_two_classes(data: Columns, feature: int, search: _Search) -> None:
    """With two classes, the same order of cuts comes from the squared cross-product of the four counts."""
    n_left = cross = spread(_ZERO)
    for place in range(data.ends[feature, U(data.n_cuts[feature])]):
        member = data.order[feature, U(place)]
        n_left = n_left + load(search.weights, member)
        cross = cross + load(search.weights, len(data.y) + member)
        run = data.runs[feature, U(place)]
        store(search.n_left, run, n_left)
        store(search.gains, run, cross * cross)


@inlined
def _find_thresholds(data: Columns, search: _Search, split: _Split) -> None:
    """Halfway between the nearest members on the two sides. Without a cut, all go left."""
    for lane in range(WIDTH):
        feature = U(max(Signed(search.best[0, lane]), 0))
        last = data.order[feature, data.ends[feature, U(Signed(search.best[1, lane]) + 1)] - U(1)]
        split.thresholds[lane] = data.values[feature, last] if search.best[0, lane] >= 0 else np.inf
        for row in range(len(split.values)):
            split.values[row, lane] = data.values[feature, row]
    bounds = load(split.thresholds, 0)
    below = spread(-np.inf)
    above = spread(np.inf)
    for member in range(len(data.y)):
        values = load(split.values, member)
        weights = load(search.weights, member)
        below = if_greater(weights, spread(_ZERO), if_greater(values, bounds, below, greater(values, below)), below)
        nearer = if_greater(values, bounds, if_greater(above, values, values, above), above)
        above = if_greater(weights, spread(_ZERO), nearer, above)
    middle = (below + above) * spread(0.5)
    store(split.thresholds, 0, if_greater(above, middle, middle, bounds))  # the middle of neighbours may round up


@inlined
def _judge_sides(data: Columns, trees: _Trees, search: _Search, split: _Split, whole: bool) -> None:
    thresholds = load(split.thresholds, 0)
    tops = greater(load(trees.tops, 0), spread(0.0))
    zero = spread(_ZERO)
    left = right = zero, zero, spread(0.0)
    for label in range(len(search.totals)):
        count = zero
        for member in range(data.starts[label], data.starts[label + 1]):
            weights = load(search.weights, member)
            count = count + if_greater(load(split.values, member), thresholds, zero, weights)
        left = _with_class(left, label, count)
        right = _with_class(right, label, load(search.totals, label) - count)
    wanted_left = wanted_right = spread(1.0 if whole else 0.0)
    for row in range(len(data.y), len(trees.homes)):
        inside = if_greater(tops, load(trees.homes, row), spread(0.0), spread(1.0))
        values = load(split.values, row)
        wanted_left = if_greater(values, thresholds, wanted_left, greater(inside, wanted_left))
        wanted_right = if_greater(values, thresholds, greater(inside, wanted_right), wanted_right)
    wanted_left = if_greater(right[0], zero, wanted_left, spread(0.0))
    store(split.labels, 0, left[2])
    store(split.labels, 1, right[2])
    store(split.grows, 0, if_greater(left[0], left[1], wanted_left, spread(0.0)))
    store(split.grows, 1, if_greater(right[0], right[1], wanted_right, spread(0.0)))


@inlined
def _with_class(side: Any, label: int, count: Any) -> tuple[Any, Any, Any]:
    """A side is its size, that of its largest class, and which class that is."""
    size, most, labels = side
    return size + count, greater(count, most), if_greater(count, most, spread(label), labels)
