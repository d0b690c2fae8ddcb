"""The predictors that know no gene, which the genes must beat: the study's design, and clinical covariates."""

from collections.abc import Sequence

import numpy as np

from predictor.dataset import Column
from predictor.fitting.covariates import CovariateModel
from predictor.result import AddedValue, DesignCheck, Estimate, HeldOut
from predictor.scoring import rules
from predictor.scoring.gain import MEASURE, brier_gain
from predictor.scoring.interval import error_estimates
from predictor.search.schedule import Split
from predictor.search.tally import Tally
from predictor.study.depth import depth_columns


def design_check(tally: Tally, genes: HeldOut) -> DesignCheck | None:
    """None if the study has no batches, and its classes were measured to a like depth."""
    dataset = tally.loop.dataset
    columns = [*dataset.columns_of("cohort"), *dataset.columns_of("batch"), *depth_columns(dataset)]
    if not columns:
        return None
    # A held-out cohort's class mix cannot be learnt from the others, so there the design is judged within the cohorts.
    scheme = tally.options.outer_scheme
    is_outer = scheme.refits and not scheme.holds_out_cohorts
    design = _held_out(tally, columns, tally.schedule.outer_splits() if is_outer else tally.schedule.inner_splits())
    error = _error(tally, design)
    gain = brier_gain(genes, design, tally.y, dataset.units, tally.balanced)
    is_beaten = gain.shown or not error.beats_baseline
    return DesignCheck(tuple(column.name for column in columns), error, gain, is_beaten)


def added_value(tally: Tally, both: HeldOut, genes_alone: Tally) -> AddedValue:
    dataset = tally.loop.dataset
    alone = _held_out(tally, dataset.columns_of("covariate"), tally.schedule.outer_splits())
    gain = brier_gain(both, alone, tally.y, dataset.units, tally.balanced)
    return AddedValue(
        covariates=tally.options.covariates,
        covariates_alone=_error(tally, alone),
        genes_alone=genes_alone.error(rules.best),
        both=tally.estimates(both._replace(call=both.scores.argmax(axis=1)))[tally.balanced],
        measure=MEASURE,
        gain=gain,
    )


def _held_out(tally: Tally, columns: Sequence[Column], splits: list[Split]) -> HeldOut:
    sample = np.concatenate([held for _, held in splits])
    models = (CovariateModel.fit(columns, tally.y, counts, tally.balanced) for counts, _ in splits)
    scores = np.concatenate([model.scores(columns)[held] for model, (_, held) in zip(models, splits, strict=True)])
    return HeldOut.of(sample, np.ones(len(sample)), scores.argmax(axis=1), scores, scores)


def _error(tally: Tally, held_out: HeldOut) -> Estimate:
    """So small a model varies little between splits, so the interval is that of a fixed predictor."""
    wrong, seen = held_out.wrong_shares(tally.y)
    return error_estimates(wrong, tally.y[seen], tally.loop.dataset.units[seen])[tally.balanced]
