"""A batch self-organising map (Kohonen 1997) on standardised features.

Units take their samples' majority class, and a new sample takes its nearest labelled unit. To start, the samples are
lined up by class and then by their first feature, and dealt in equal runs along a path that winds through the grid.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.fitting.algebra import add_product, fill, first_largest, integers, matrix, padded, vector
from predictor.fitting.classifiers import Classifier, Parameters
from predictor.fitting.features import Features, Standardised
from predictor.fitting.jit import Signed, U, arrayless_helper, helper, inlined, kernel
from predictor.fitting.lanes import WIDTH, if_greater, lane_numbers, load, multiply_add, spread, store, total
from predictor.fitting.training import Members

EPOCHS = 10
LAST_RADIUS = 0.3
_TIE = 1e-9


class _Map(NamedTuple):
    units: Floats  # units x padded features
    labels: Ints  # -1 for a unit without samples
    sums: Floats  # units x padded features: of the samples in each unit
    masses: Floats
    blend: Floats  # units x padded units: each one's share in each other's new place
    closeness: Floats  # units x padded members: x . unit - |unit|^2 / 2, which is highest for the nearest unit
    homes: Floats  # each member's unit
    counted: Floats  # the unit whose sums hold the member; at first a spare one past the grid
    moved: Ints


@cache
def neighbourhoods(n_classes: int) -> Floats:
    """Epochs x units x padded units weights. The grid is 3 x 3, or the smallest with over two units per class."""
    side = max(3, math.isqrt(2 * n_classes) + 1)
    row, step = np.divmod(np.arange(side * side), side)
    column = np.where(row % 2, side - 1 - step, step)
    distances = (row[:, None] - row) ** 2 + (column[:, None] - column) ** 2
    radii = np.geomspace(side / 3, LAST_RADIUS, EPOCHS)[:, None, None]
    weights = np.exp(np.maximum(-distances / (2 * radii**2), -300))  # never 0, so that a far, empty unit has a mean
    return np.pad(weights, ((0, 0), (0, 0), (0, -side * side % WIDTH)), constant_values=1)


def _sweep(features: Features, sizes: Ints, out: Floats) -> tuple[Floats, Ints, float]:
    members = features.members
    return fit_and_score(features.standardised(), members, neighbourhoods(len(members.sizes)), sizes, out)


def _fit(features: Features) -> Parameters:
    n_features = features.values.shape[1]
    data = features.standardised()
    units, labels, lead = _sweep(features, np.array([n_features]), np.empty((1, 0, len(features.members.sizes))))
    return {
        "centres": data.centres,
        "factors": data.factors,
        "units": units[labels >= 0, :n_features],
        "labels": labels[labels >= 0],
        "lead": np.array(lead),
    }


def _score(parameters: Parameters, query: Floats, n_classes: int) -> Floats:
    out = np.empty((len(query), n_classes))
    rows = (query - parameters["centres"]) * parameters["factors"]
    labels = parameters["labels"].astype(np.int64)
    _score_rows(parameters["units"], labels, float(parameters["lead"]), rows, query.shape[1], out)
    return out


def _is_sound(parameters: Parameters, n_classes: int, n_features: int) -> bool:
    return bool(np.isin(parameters["labels"], range(n_classes)).all() and parameters["lead"] > 0)


@kernel
def fit_and_score(
    data: Standardised, members: Members, weights: Floats, sizes: Ints, out: Floats
) -> tuple[Floats, Ints, float]:
    n_units = weights.shape[1]
    n_members = len(members.y)
    width = data.rows.shape[1]
    som = _Map(
        matrix(n_units, width),
        integers(n_units),
        matrix(n_units + 1, width),
        vector(n_units + 1),
        matrix(n_units, padded(n_units)),
        matrix(n_units, padded(n_members)),
        vector(padded(n_members)),
        vector(n_members),
        integers(n_members + 1),
    )
    start = _starting_homes(data.columns[0], members, n_units)
    lead = 1.0
    for step, size in enumerate(sizes):
        for member in range(n_members):
            som.homes[member] = start[member]
            som.counted[member] = n_units
        for unit in range(n_units):
            som.masses[unit] = 0.0
            fill(som.sums[unit], 0.0)
        for epoch in range(len(weights)):
            _update_sums(som, data.rows, members.counts, padded(size))
            _move_units(som, weights[epoch], padded(size))
            _find_homes(som, data.columns, size)
        _label_units(som, members)
        lead = _typical_lead(som, members)
        _score_rows(som.units, som.labels, lead, data.rows[n_members:], size, out[step])
    return som.units, som.labels, lead


@helper
def _starting_homes(values: Floats, members: Members, n_units: int) -> Ints:
    homes = integers(len(members.y))
    earlier = 0.0
    for label in range(len(members.sizes)):
        first = members.starts[label]
        end = members.starts[label + 1]
        peers = values[first:end]
        counts = members.counts[first:end]
        for member in range(first, end):
            twice_below = 0
            for peer in range(len(peers)):
                twice_below += int(counts[peer]) * (int(peers[peer] < values[member]) + (peers[peer] <= values[member]))
            homes[member] = int((earlier + twice_below / 2) * n_units / members.n)
        earlier += members.sizes[label]
    return homes


@inlined
def _update_sums(som: _Map, rows: Floats, counts: Floats, width: int) -> None:
    """Only the members that moved house change the sums."""
    n_moved = 0
    for member in range(len(counts)):
        som.moved[U(n_moved)] = member
        n_moved += som.homes[member] != som.counted[member]
    for member in som.moved[:n_moved]:
        old = U(som.counted[member])
        new = U(som.homes[member])
        som.counted[member] = new
        som.masses[old] -= counts[member]
        som.masses[new] += counts[member]
        stays = spread(1.0 if som.masses[old] else 0.0)  # an emptied unit keeps no rounding residue
        for column in range(0, width, WIDTH):
            lanes = spread(counts[member]) * load(rows, (member, column))
            store(som.sums, (old, column), (load(som.sums, (old, column)) - lanes) * stays)
            store(som.sums, (new, column), load(som.sums, (new, column)) + lanes)


@inlined
def _move_units(som: _Map, weights: Floats, width: int) -> None:
    """Each unit becomes the mean of all samples, weighted by how near their unit is on the grid."""
    n_units = len(som.units)
    for start in range(0, n_units, WIDTH):
        mass = spread(0.0)
        for other in range(n_units):
            mass = multiply_add(load(weights, (other, start)), spread(som.masses[other]), mass)
        share = spread(1.0) / mass
        for other in range(n_units):
            store(som.blend, (other, start), load(weights, (other, start)) * share)
    for unit in range(n_units):
        for column in range(0, width, WIDTH):
            store(som.units, (unit, column), spread(0.0))
    add_product(som.units, som.blend.T, som.sums, Signed(0), n_units, width)


@inlined
def _find_homes(som: _Map, columns: Floats, size: int) -> None:
    n_units, width = som.closeness.shape
    for unit in range(n_units):
        squares = spread(0.0)
        for column in range(0, size, WIDTH):
            lanes = load(som.units, (unit, column))
            lanes = if_greater(spread(size - column), lane_numbers(), lanes, spread(0.0))
            squares = multiply_add(lanes, lanes, squares)
        offset = spread(-total(squares) / 2)
        for column in range(0, width, WIDTH):
            store(som.closeness, (unit, column), offset)
    add_product(som.closeness, som.units, columns, Signed(0), size, width)
    for column in range(0, width, WIDTH):
        best = load(som.closeness, (0, column))
        homes = spread(0.0)
        for unit in range(1, n_units):
            # Units that coincide on paper differ by rounding, so a later one must be clearly nearer.
            closeness = load(som.closeness, (unit, column))
            bar = best + spread(_TIE)
            best = if_greater(closeness, bar, closeness, best)
            homes = if_greater(closeness, bar, spread(unit), homes)
        store(som.homes, column, homes)


@helper
def _label_units(som: _Map, members: Members) -> None:
    votes = matrix(len(som.units), len(members.sizes))
    for member in range(len(members.y)):
        votes[int(som.homes[member]), members.y[member]] += members.counts[member]
    for unit in range(len(votes)):
        for label in range(len(members.sizes)):
            votes[unit, label] *= members.weights[label]
        label = first_largest(votes[unit])
        som.labels[unit] = label if votes[unit, label] else -1


@arrayless_helper
def _typical_lead(som: _Map, members: Members) -> float:
    """How much closer the members are to their own unit than to the nearest one with another label."""
    lead = 0.0
    for member in range(len(members.y)):
        home = int(som.homes[member])
        rival = -np.inf
        for unit in range(len(som.labels)):
            other = (som.labels[unit] >= 0) & (som.labels[unit] != som.labels[home])
            rival = max(rival, som.closeness[unit, member] if other else -np.inf)
        lead += members.counts[member] * (som.closeness[home, member] - rival)
    return lead / members.n if _TIE < lead < np.inf else 1.0


@kernel
def _score_rows(units: Floats, labels: Ints, lead: float, rows: Floats, size: int, out: Floats) -> None:
    for row in range(len(out)):
        scores = out[row]
        lowest = 0.0
        fill(scores, -np.inf)
        for unit in range(len(units)):
            if labels[unit] >= 0:
                distance = 0.0
                for feature in range(size):
                    distance += (rows[row, feature] - units[unit, feature]) ** 2
                score = -distance / (2 * lead)
                scores[labels[unit]] = max(scores[labels[unit]], score)
                lowest = min(lowest, score)
        for label in range(len(scores)):  # a class without a unit comes last
            scores[label] = max(scores[label], lowest - 1)


SOM = Classifier(
    sweep=_sweep,
    fit=_fit,
    score=_score,
    shapes={
        "centres": ("features",),
        "factors": ("features",),
        "units": ("units", "features"),
        "labels": ("units",),
        "lead": (),
    },
    is_sound=_is_sound,
)
