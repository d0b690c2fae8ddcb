"""The second step of a search: run one chunk.

A chunk's output has `rounds`, and for each of them its part of every candidate's `losses`. The few fits whose
details are needed later add arrays under their own index, such as `7/scores`.
"""

from collections.abc import Callable

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.fitting.algebra import first_largest
from predictor.fitting.grid import Grid
from predictor.fitting.jit import kernel_keeping_gil
from predictor.methods import OWN
from predictor.scoring.losses import smooth_loss
from predictor.search.loop import Output
from predictor.search.planning import Chunk, Plan
from predictor.search.tally import Tally

Tick = Callable[[], object] | None

_NONE = np.empty((0, 0))


def run(plan: Plan, index: int, tick: Tick = None) -> Output:
    """Safe to call from several threads. `tick` is called often, and may raise to stop the work."""
    chunk = plan.chunk(index)
    output = _run_fits(chunk, tick)
    if chunk.permutation and plan.permutes_whole:
        return {"headline": np.array(Tally(plan, chunk.permutation, [output]).headline())}
    return output


def _run_fits(chunk: Chunk, tick: Tick) -> Output:
    loop, permutation, positions = chunk
    schedule = loop.schedule(permutation)
    is_smooth = loop.options.selection == "smooth"
    keeps_calls = not permutation or not loop.options.outer_scheme.refits
    keeps_scores = loop.keeps_table_scores(permutation > 0)
    reads_scores = is_smooth or keeps_scores or loop.options.learns_from_scores
    first_round = schedule.first_round_fits
    losses = np.zeros((len(schedule.inside), 1 + is_smooth, len(loop.candidates)))
    inner_calls: list[tuple[Ints, Floats]] = []
    output: Output = {}
    for position in positions:
        fit = schedule[position]
        keeps_genes = not permutation and (position == 0 or position in first_round)
        genes: list[Ints] | None = [] if keeps_genes else None
        training = loop.problem.training(schedule.y, fit.counts, tick)
        training.calls_only = not (fit.whole or reads_scores)
        scores = loop.grid.evaluate(training, fit.queries, genes)
        details = _pack_genes(loop.grid, genes) if genes else {}
        if fit.whole:
            details |= _whole_details(scores, schedule.y, schedule.inside[position], schedule.held[position])
        else:
            y = schedule.y[fit.queries]
            smooth = np.ascontiguousarray(smooth_loss(scores, y)) if is_smooth else _NONE
            _add_losses(scores, smooth, y, fit.rounds, fit.weights, losses)
            if loop.options.learns_from_scores:
                inner_calls.append((fit.rounds * len(schedule.y) + fit.queries, scores))
        if position in first_round and keeps_calls:
            details["calls"] = scores.argmax(axis=2).astype(np.int8)
        if position in first_round and keeps_scores:
            details["scores"] = (scores - scores.max(axis=2, keepdims=True)).clip(-1e4).astype(np.float16)
        for name, array in details.items():
            output[f"{position}/{name}"] = array
    rounds = np.flatnonzero(losses.any(axis=(1, 2)))
    return output | {"rounds": rounds, "losses": losses[rounds]} | _sum_inner_scores(inner_calls)


def _whole_details(scores: Floats, y: Ints, inside: Ints, held: Ints) -> Output:
    """The scores of the outer fold, and what the round's own samples say of each candidate."""
    calls = scores.argmax(axis=2)
    classes = [inside & (y == label) for label in range(scores.shape[2])]
    return {
        "scores": scores[:, held],
        "middle": np.mean([scores[:, members].mean(axis=1) for members in classes], axis=0),
        "wrong": np.array([(calls[:, members] != label).sum(axis=1) for label, members in enumerate(classes)]),
        "called": np.array([(calls[:, inside] == label).sum(axis=1) for label in range(len(classes))]),
    }


def _pack_genes(grid: Grid, genes: list[Ints]) -> Output:
    """Each candidate's genes are a span of one array. Those of one ranked list share the span of the longest."""
    pieces = []
    starts = np.zeros(len(genes), np.int32)
    offset = 0
    for gene_list in grid.gene_lists:
        rows = [row for _, span in gene_list.procedures for row in range(span.start, span.stop)]
        for sharing in [[row] for row in rows] if gene_list.ranker == OWN else [rows]:
            starts[sharing] = offset
            pieces.append(genes[sharing[-1]])
            offset += len(pieces[-1])
    spans = np.column_stack([starts, starts + np.array([len(chosen) for chosen in genes], np.int32)])
    return {"genes": np.concatenate(pieces).astype(np.int32), "gene_spans": spans}


def _sum_inner_scores(calls: list[tuple[Ints, Floats]]) -> Output:
    """Per cell, which is a sample in a round: how often it was held out, and its candidates x classes score sums."""
    if not calls:
        return {}
    cells, places, times = np.unique(np.hstack([cell for cell, _ in calls]), return_inverse=True, return_counts=True)
    scores = np.hstack([scores for _, scores in calls]).transpose(1, 0, 2)
    sums = np.zeros((len(cells), *scores.shape[1:]))
    np.add.at(sums, places, scores - scores.mean(axis=2, keepdims=True))
    return {"cells": cells, "cell_times": times, "cell_scores": sums.astype(np.float32)}


@kernel_keeping_gil
def _add_losses(scores: Floats, smooth: Floats, y: Ints, rounds: Ints, weights: Floats, losses: Floats) -> None:
    for query in range(len(y)):
        sums = losses[rounds[query]]
        for candidate in range(len(scores)):
            sums[0, candidate] += weights[query] * (first_largest(scores[candidate, query]) != y[query])
        for candidate in range(len(smooth)):
            sums[1, candidate] += weights[query] * smooth[candidate, query]
