"""A panel: a linear discriminant on the logs of a few genes, whose weights sum to zero."""

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.fitting.classifiers import AssayClassifier, Parameters, linear
from predictor.fitting.rankers.sam import fudge
from predictor.fitting.readings import UNLOGGED, rising
from predictor.fitting.training import Training


def _path(training: Training, caps: Ints) -> list[tuple[Ints, Parameters]]:
    members, moments, readings = training.members, training.moments, training.readings
    assert readings is not None
    usable = np.setdiff1d(np.flatnonzero(moments.variances > 0), readings.references)
    effects = abs(moments.class_means - moments.means)[:, usable] / (
        moments.variances[usable] ** 0.5 + training.learn(fudge)
    )
    ranked = usable[np.argsort(-effects, axis=1)[:, : max(100, caps[-1])].T.ravel()]
    genes = np.array(list(dict.fromkeys([*readings.references, *ranked]))[: max(100, caps[-1])], np.int64)
    if len(genes) < 2:
        return [(genes[:0], {})] * len(caps)
    values = readings.take(members.samples, genes)
    _, means, covariance = _fit(training, values)
    chosen = list(range(max(len(readings.references), 1)))
    gaps = means - means[:, :1]
    left = covariance - covariance[:1] - covariance[:, :1] + covariance[0, 0]
    distances = np.zeros((len(means), len(means), 1))
    for step in range(1, min(max(caps[-1], 2), len(genes))):
        trials = distances + (gaps - gaps[:, None]) ** 2 / np.maximum(left.diagonal(), 1e-12)
        losses = np.exp(-trials[np.triu_indices(len(means), 1)] / 8).sum(axis=0)
        losses[chosen] = np.inf
        if step == len(chosen):
            chosen.append(int(losses.argmin()))
        gene = chosen[step]
        distances = trials[:, :, gene : gene + 1]
        slopes = left[gene] / left[gene, gene]
        gaps = gaps - gaps[:, gene : gene + 1] * slopes
        left = left - np.outer(left[gene], slopes)
    path = []
    for cap in caps.tolist():
        kept = chosen[: max(cap, 2)]
        parameters, means, covariance = _fit(training, values[:, kept])
        inverse = np.linalg.inv(covariance)
        inverse -= np.outer(inverse.sum(0), inverse.sum(0)) / inverse.sum()
        weights = (means - means.mean(axis=0)) @ inverse
        intercepts = np.log(members.priors) - (weights * (means + means.mean(axis=0))).sum(axis=1) / 2
        linear.rescale_and_score(weights, intercepts, means, means[:0].copy(), np.empty((0, len(means))))
        roles = np.isin(genes[kept], readings.references) * 1.0
        path.append((genes[kept], parameters | {"weights": weights, "intercepts": intercepts, "references": roles}))
    return path


def _fit(training: Training, values: Floats) -> tuple[Parameters, Floats, Floats]:
    members, readings = training.members, training.readings
    assert readings is not None
    typical = np.nan_to_num(abs(values)).mean(axis=0) + 1
    parameters = {"pseudo_shares": 1 / typical / len(typical), "usual_levels": np.zeros(len(typical))}
    levels = _logs(parameters, values, readings.data_type)
    parameters["usual_levels"] = np.nan_to_num(levels).sum(axis=0) / np.maximum((levels == levels).sum(axis=0), 1)
    levels = np.where(np.isnan(levels), parameters["usual_levels"], levels)
    means = (np.eye(len(members.sizes))[members.y].T * members.counts) @ levels / members.sizes[:, None]
    residuals = levels - means[members.y]
    covariance = (residuals.T * members.counts) @ residuals / members.n
    variances = covariance.diagonal()
    return parameters, means, covariance / 2 + np.diag(variances / 2 + np.median(variances) / 2 + 1e-9)


def _logs(parameters: Parameters, values: Floats, data_type: str) -> Floats:
    if data_type not in UNLOGGED:
        return rising(values, data_type)
    values = np.maximum(values, 0)
    values = values + np.nansum(values * parameters["pseudo_shares"], axis=1, keepdims=True)
    return np.log2(np.where(values > 0, values, np.nan))


def _levels(parameters: Parameters, values: Floats, data_type: str) -> Floats:
    logs = _logs(parameters, values, data_type)
    n_known = np.maximum((logs == logs).sum(axis=1, keepdims=True), 1)
    return logs - np.nansum(logs - parameters["usual_levels"], axis=1, keepdims=True) / n_known


def _score(parameters: Parameters, query: Floats, n_classes: int) -> Floats:
    levels = _levels(parameters, query, "log")
    return linear.score(parameters, np.where(np.isnan(levels), parameters["usual_levels"], levels), n_classes)


def _support(parameters: Parameters, query: Floats, n_classes: int) -> Floats:
    n_known = np.isfinite(query).sum(axis=1)
    return np.where(n_known > 1, n_known / query.shape[1], 0.0)


_SHAPES = linear.SHAPES | dict.fromkeys(("pseudo_shares", "usual_levels", "references"), ("features",))

PANEL = AssayClassifier(path=_path, levels=_levels, score=_score, support=_support, shapes=_SHAPES)
