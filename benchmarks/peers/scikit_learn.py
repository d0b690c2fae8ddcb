"""CPU seconds that a plain scikit-learn script needs for a preset's search: a few splits are timed, then scaled up.

As with the R script, each choice favours the baseline. Each left-out pair is fitted once, genes are ranked once for
all sizes, and nothing is charged for the SOM or the MDL cuts, which scikit-learn lacks.
"""

import time
import warnings

import numpy as np
from scipy.stats import rankdata
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import f_classif
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from predictor.arrays import Floats, Ints
from predictor.dataset import Dataset
from predictor.fitting.blas import one_blas_thread
from predictor.presets import PRESETS


def seconds(dataset: Dataset, preset: str) -> float:
    x = dataset.transformed(dataset.auto_transform)
    y = dataset.y
    n = len(dataset.y)
    random = np.random.default_rng(1)
    with warnings.catch_warnings(action="ignore"), one_blas_thread():
        start = time.thread_time()
        if preset == "prophet":
            for _ in range(5):
                _prophet_split(x, y, random.permutation(n))
            return (time.thread_time() - start) / 5 * n * (n + 1) / 2
        _figs_sample(x, y, random.integers(n, size=n))
        # Four of each ranker's 80 ways to make features were timed; there are 3 rankers and 101 training parts.
        return (time.thread_time() - start) / 4 * 80 * 3 * 101


def _ranking(x: Floats, y: Ints) -> Ints:
    return np.argsort(-np.nan_to_num(f_classif(x, y)[0]))


def _prophet_split(x: Floats, y: Ints, order: Ints) -> None:
    train = x[order[2:]]
    labels = y[order[2:]]
    query = x[order[:2]]
    for ranking in (_ranking(train, labels), _ranking(rankdata(train, axis=0), labels)):
        for size in PRESETS["prophet"]["sizes"]:
            svm = make_pipeline(StandardScaler(), SVC(kernel="linear"))
            for model in (svm, KNeighborsClassifier(3), GaussianNB(), NearestCentroid(shrink_threshold=0.1)):
                model.fit(train[:, ranking[:size]], labels).predict(query[:, ranking[:size]])


def _figs_sample(x: Floats, y: Ints, drawn: Ints) -> None:
    out = np.setdiff1d(np.arange(len(y)), drawn)
    genes = _ranking(x[drawn], y[drawn])[:30]
    for values in (x[:, genes], 1.0 * (x[:, genes] > x[drawn][:, genes].mean(axis=0))):
        for features in (values, values.sum(axis=1, keepdims=True)):
            for model in (make_pipeline(StandardScaler(), SVC(gamma="auto")), RandomForestClassifier(500)):
                model.fit(features[drawn], y[drawn]).predict(features[out])
