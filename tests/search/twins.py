"""Slow, plain versions of the kernels. They take a training part with its duplicates written out."""

import math

import numpy as np
from scipy import stats
from sklearn.svm import SVC

from predictor.fitting.expression import Expression
from predictor.fitting.training import Settings, Training


def training_of(values, y, counts=None, balanced=False):
    counts = np.ones_like(y) if counts is None else counts
    return Training(Expression(values), y, counts, Settings(int(y.max()) + 1, balanced, 1))


def classes_of(x, y):
    return [x[y == label] for label in np.unique(y)]


def class_weights(y, balanced):
    sizes = np.bincount(y)
    return len(y) / (len(sizes) * sizes) if balanced else np.ones(len(sizes))


def pooled_variance(x, y):
    within = sum(((part - part.mean(axis=0)) ** 2).sum(axis=0) for part in classes_of(x, y))
    return np.maximum(within / (len(y) - len(set(y))), 1e-9 * x.var(axis=0, ddof=1))


def varies(x):
    return (x != x[0]).any(axis=0)


def f_ratio(x, y):
    between = sum(len(part) * (part.mean(axis=0) - x.mean(axis=0)) ** 2 for part in classes_of(x, y))
    return between / (pooled_variance(x, y) * (len(y) - len(set(y))))


def wilcoxon(x, y):
    n, ranks = len(y), stats.rankdata(x, axis=0)
    return 12 / (n * (n + 1)) * sum(len(r) * (r.mean(axis=0) - (n + 1) / 2) ** 2 for r in classes_of(ranks, y))


def t_test(x, y):
    return np.max([abs(stats.ttest_ind(x[y == k], x[y != k], equal_var=False).statistic) for k in set(y)], axis=0)


def differences(x, y):
    s = np.sqrt(pooled_variance(x, y))
    s = s + np.median(s)
    scales = np.array([np.sqrt(1 / size - 1 / len(y)) * s for size in np.bincount(y)])
    return np.array([part.mean(axis=0) - x.mean(axis=0) for part in classes_of(x, y)]) / scales, scales, s


def sam(x, y):
    return abs(differences(x, y)[0]).max(axis=0)


def entropy(y):
    return -sum(count / len(y) * math.log2(count / len(y)) for count in np.bincount(y) if count)


def mdl_cuts(values, y):
    levels, n = np.unique(values), len(y)
    cuts = (levels[1:] + levels[:-1]) / 2
    if not len(cuts):
        return []
    costs = [sum(side.sum() * entropy(y[side]) for side in (values <= cut, values > cut)) / n for cut in cuts]
    cut = cuts[np.argmin(np.round(costs, 10))]
    left = values <= cut
    k_h = [len(set(part)) * entropy(part) for part in (y, y[left], y[~left])]
    if entropy(y) - min(costs) <= (math.log2(n - 1) + math.log2(3 ** len(set(y)) - 2) - k_h[0] + k_h[1] + k_h[2]) / n:
        return []
    return [*mdl_cuts(values[left], y[left]), cut, *mdl_cuts(values[~left], y[~left])]


def info_gain(x, y):
    gains = []
    for values in x.T:
        bins = np.searchsorted(mdl_cuts(values, y), values)
        gains.append(entropy(y) - sum((bins == b).mean() * entropy(y[bins == b]) for b in set(bins)))
    return np.array(gains)


RANKERS = {"f-ratio": f_ratio, "wilcoxon": wilcoxon, "t-test": t_test, "sam": sam, "info-gain": info_gain}


def ranking(ranker, x, y, direction="all"):
    usable = np.flatnonzero(varies(x))
    scores, ratios = (score(x[:, usable], y) for score in (RANKERS[ranker], f_ratio))
    keys = [[-float(f"{value + 1e-6:.8e}") for value in key] for key in (ratios, scores)]
    genes = usable[np.lexsort(keys)]
    gap = x[y == 1][:, genes].mean(axis=0) - x[y == 0][:, genes].mean(axis=0)
    return {"all": genes, "up": genes[gap > 1e-12], "down": genes[gap < -1e-12]}[direction]


def standardise(x, query):
    factors = 1 / np.where(varies(x), x.std(axis=0, ddof=1), np.inf)
    return (x - x.mean(axis=0)) * factors, (query - x.mean(axis=0)) * factors


def svm(kernel, x, y, query, balanced):
    x, query = standardise(x, query)
    return SVC(kernel=kernel, gamma="auto", class_weight="balanced" if balanced else None).fit(x, y).predict(query)


def knn(x, y, query, balanced):
    calls, weights = [], class_weights(y, balanced)
    for sample in query:
        nearest = y[np.lexsort([y, ((x - sample) ** 2).sum(axis=1)])[:3]]
        votes = np.bincount(nearest, weights[nearest])
        calls.append(next(label for label in nearest if votes[label] >= votes.max() - 1e-12))
    return np.array(calls)


def dlda(x, y, query, balanced):
    x, query = x[:, varies(x)], query[:, varies(x)]
    distances = [((query - part.mean(axis=0)) ** 2 / pooled_variance(x, y)).sum(axis=1) for part in classes_of(x, y)]
    return np.argmin(distances, axis=0)


def pam(x, y, query, balanced, genes):
    """`x` and `query` have all the genes that vary."""
    d, scales, s = differences(x, y)
    threshold = np.append(np.sort(abs(d).max(axis=0))[::-1], 0)[len(genes)]
    centroids = x.mean(axis=0) + scales * np.sign(d) * np.maximum(abs(d) - threshold, 0)
    priors = np.bincount(y) * class_weights(y, balanced)
    distances = [(((query - centroid) / s)[:, genes] ** 2).sum(axis=1) for centroid in centroids]
    return np.argmin(np.round(distances - 2 * np.log(priors)[:, None], 9), axis=0)


def som(x, y, query, balanced):
    x, query = standardise(x, query)
    side = next(side for side in range(3, 99) if side**2 > 2 * len(set(y)))
    grid = np.array([(row, side - 1 - step if row % 2 else step) for row in range(side) for step in range(side)])
    places = [(y < k).sum() + stats.rankdata(x[y == k, 0])[(y[:at] == k).sum()] - 0.5 for at, k in enumerate(y)]
    homes = (np.array(places) * side**2 / len(y)).astype(int)
    for radius in np.geomspace(side / 3, 0.3, 10):
        pulls = np.exp(-((grid[:, None] - grid[homes]) ** 2).sum(axis=2) / (2 * radius**2))
        units = pulls @ x / pulls.sum(axis=1, keepdims=True)
        distances = ((x[:, None] - units) ** 2).sum(axis=2)
        homes = (distances <= distances.min(axis=1, keepdims=True) + 2e-9).argmax(axis=1)
    used, weights = np.unique(homes), class_weights(y, balanced)
    labels = np.array([(np.bincount(y[homes == unit], minlength=len(weights)) * weights).argmax() for unit in used])
    return labels[((query[:, None] - units[used]) ** 2).sum(axis=2).argmin(axis=1)]


CLASSIFIERS = {
    "svm-linear": lambda *data: svm("linear", *data),
    "svm-rbf": lambda *data: svm("rbf", *data),
    "knn": knn,
    "dlda": dlda,
    "som": som,
}


def calls(candidate, x, y, query, balanced=False):
    """One candidate, from the raw training part to the queries' classes."""
    means = np.nansum(x, axis=0) / np.maximum((~np.isnan(x)).sum(axis=0), 1)
    x, query = np.where(np.isnan(x), means, x), np.where(np.isnan(query), means, query)
    x, query = x[:, varies(x)], query[:, varies(x)]
    genes = ranking(candidate.ranker, x, y, candidate.direction)[: candidate.n_genes]
    if candidate.classifier == "pam":
        return pam(x, y, query, balanced, genes)
    x, query = x[:, genes], query[:, genes]
    if candidate.discretise:
        cuts = [mdl_cuts(values, y) for values in x.T]
        x, query = (np.array(list(map(np.searchsorted, cuts, part.T, strict=True)), float).T for part in (x, query))
    if candidate.add:
        x, query = x.sum(axis=1, keepdims=True), query.sum(axis=1, keepdims=True)
    if not varies(x).any():
        return np.full(len(query), np.bincount(y).argmax())
    return CLASSIFIERS[candidate.classifier](x, y, query, balanced)
