"""The second step of a search: run one chunk.

A chunk's output has `rounds`, and for each of them its part of every candidate's `losses`. The few fits whose
details are needed later add arrays under their own index, such as `7/scores`.
"""

from collections.abc import Callable

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.fitting.algebra import first_largest
from predictor.fitting.jit import kernel_keeping_gil
from predictor.scoring.losses import smooth_loss
from predictor.search.planning import Plan
from predictor.search.schedule import Fit

Output = dict[str, Array]

_NONE = np.empty((0, 0))


def run(plan: Plan, index: int, tick: Callable[[], object] | None = None) -> Output:
    """Safe to call from several threads. `tick` is called often, and may raise to stop the work."""
    permutation, indices = plan.chunk(index)
    schedule, bbc = plan.schedule(permutation), plan.options.outer == "bbc"
    is_smooth = plan.options.selection == "smooth"
    losses = np.zeros((len(schedule.inside), 1 + is_smooth, len(plan.candidates)))
    output: Output = {}
    for position in indices:
        fit = schedule[position]
        genes: list[Ints] = []
        first_round = position in schedule.first_round_fits
        training = plan.problem.training(schedule.y, fit.counts, tick)
        scores = plan.grid.evaluate(training, fit.queries, genes)
        details: Output = {}
        if fit.whole:
            details = _whole_details(scores, schedule.y, fit)
        else:
            y = schedule.y[fit.queries]
            smooth = np.ascontiguousarray(smooth_loss(scores, y)) if is_smooth else _NONE
            _add_losses(scores, smooth, y, fit.rounds, fit.weights, losses)
        if first_round and (bbc or not permutation):
            details["calls"] = scores.argmax(axis=2).astype(np.int8)
        if first_round and bbc:
            details["scores"] = (scores - scores.max(axis=2, keepdims=True)).clip(-1e4).astype(np.float16)
        if (first_round or position == 0) and not permutation:
            details["genes"] = np.concatenate(genes).astype(np.int32)
            details["gene_ends"] = np.cumsum([len(chosen) for chosen in genes])
        output |= {f"{position}/{name}": array for name, array in details.items()}
    rounds = np.flatnonzero(losses.any(axis=(1, 2)))
    return output | {"rounds": rounds, "losses": losses[rounds]}


def _whole_details(scores: Floats, y: Ints, fit: Fit) -> Output:
    """The scores of the outer fold, and what the round's own samples say of each candidate."""
    inside, n_classes = fit.counts > 0, scores.shape[2]
    calls, classes = scores.argmax(axis=2), [inside & (y == label) for label in range(n_classes)]
    return {
        "scores": scores[:, ~inside],
        "middle": np.mean([scores[:, members].mean(axis=1) for members in classes], axis=0),
        "wrong": np.array([(calls[:, members] != label).sum(axis=1) for label, members in enumerate(classes)]),
        "called": np.array([(calls[:, inside] == label).sum(axis=1) for label in range(n_classes)]),
    }


@kernel_keeping_gil
def _add_losses(scores: Floats, smooth: Floats, y: Ints, rounds: Ints, weights: Floats, losses: Floats) -> None:
    for query in range(len(y)):
        sums, weight = losses[rounds[query]], weights[query]
        for candidate in range(len(scores)):
            sums[0, candidate] += weight * (first_largest(scores[candidate, query]) != y[query])
        for candidate in range(len(smooth)):
            sums[1, candidate] += weight * smooth[candidate, query]
