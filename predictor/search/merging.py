"""The last step of a search: from the chunks' outputs to a result."""

from collections.abc import Iterable, Iterator

import numpy as np

from predictor.fitting.blas import one_blas_thread
from predictor.result import Choice, CurvePoint, Result
from predictor.scoring import rules
from predictor.search.by_cohort import by_cohort
from predictor.search.loop import Loop, Output
from predictor.search.operating_point import with_operating_point
from predictor.search.planning import Plan
from predictor.search.rivals import added_value, design_check
from predictor.search.side_loops import CURVE, GENES_ALONE, PANEL, PORTABLE
from predictor.search.tally import Tally


def merge(plan: Plan, outputs: Iterable[Output]) -> Result:
    """`outputs` come in chunk order, and are read one at a time."""
    outputs = iter(outputs)
    with one_blas_thread():
        main = _tally(plan, plan, 0, outputs)
        sides = {name: _tally(plan, side, 0, outputs) for name, side in plan.sides.items()}
        permuted = [_permuted_headline(plan, number + 1, outputs) for number in range(plan.options.permutations)]
        next(outputs, None)  # lets a generator end, and release what it holds
        result = _result(plan, main, sides, permuted)
        return with_operating_point(result, plan.dataset) if plan.options.operating_point else result


def _tally(plan: Plan, loop: Loop, permutation: int, outputs: Iterator[Output]) -> Tally:
    return Tally(loop, permutation, (_next(outputs) for _ in range(plan.chunks_of(loop))))


def _next(outputs: Iterator[Output]) -> Output:
    if (output := next(outputs, None)) is None:
        raise ValueError("Some chunks of the plan are missing.")
    return output


def _permuted_headline(plan: Plan, permutation: int, outputs: Iterator[Output]) -> float:
    if plan.permutes_whole:
        return float(_next(outputs)["headline"])
    return _tally(plan, plan, permutation, outputs).headline()


def _result(plan: Plan, main: Tally, sides: dict[str, Tally], permuted: list[float]) -> Result:
    candidates = plan.all_candidates
    tallies = [main, *(sides[name] for name in (PANEL, PORTABLE) if name in sides)]
    tallied = [candidate for tally in tallies for candidate in tally.loop.candidates]
    rows = [tallied.index(candidate) for candidate in candidates]
    genes = [chosen for tally in tallies for chosen in tally.genes()]

    def choose(tally: Tally, rule: rules.Rule) -> Choice:
        choice = tally.choice(rule)
        return choice._replace(candidate=candidates.index(tally.loop.candidates[choice.candidate]))

    options = plan.options
    best = main.choice(rules.best)
    is_by_cohort = options.outer_scheme.holds_out_cohorts
    panels = main if options.panel_size else sides.get(PANEL)
    return Result(
        options=options,
        n_genes=len(plan.problem.genes),
        candidates=candidates,
        n_side_candidates=len(candidates) - len(plan.candidates),
        search_errors=np.concatenate([tally.standing(0).errors for tally in tallies])[rows].round(12),
        search_confusions=np.concatenate([tally.confusions() for tally in tallies])[rows],
        candidate_genes=tuple(genes[row] for row in rows),
        inner_scores=main.inner_scores(0, slice(None)) if options.learns_from_scores else None,
        best=best,
        panel=choose(sides[PANEL], rules.smallest_panel) if PANEL in sides else best,
        portable=choose(sides[PORTABLE], rules.best) if PORTABLE in sides else None,
        saved=best.candidate if plan.saved is None else plan.saved,
        permutation_errors=np.array(permuted),
        method=best.method,
        warnings=(*plan.dataset.warnings, *plan.problem.warnings, *main.caveats),
        design=design_check(main, best.held_out),
        cohorts=by_cohort(plan.dataset, best.held_out, main.balanced) if is_by_cohort else None,
        added_value=added_value(main, best.held_out, sides[GENES_ALONE]) if options.covariates else None,
        panel_curve=_panel_curve(panels) if panels else (),
        learning_curve=_learning_curve(main, sides) if options.learning_curve else (),
    )


def _panel_curve(panels: Tally) -> tuple[CurvePoint, ...]:
    def always(index: int) -> rules.Rule:
        return lambda field, standing: index

    points = enumerate(panels.loop.candidates)
    return tuple(CurvePoint(candidate.n_genes, *panels.error(always(index))[:3]) for index, candidate in points)


def _learning_curve(main: Tally, sides: dict[str, Tally]) -> tuple[CurvePoint, ...]:
    tallies = [tally for name, tally in sides.items() if name.startswith(CURVE)]
    if tallies[-1].loop.share < 1:
        tallies.append(main)
    # Small classes cannot be thinned, so several shares may come to one size.
    by_size = {round(tally.schedule.inside[1:].sum(axis=1).mean()): tally for tally in tallies}
    return tuple(CurvePoint(size, *tally.error(rules.best)[:3]) for size, tally in by_size.items())
