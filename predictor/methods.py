"""The registry of rankers and classifiers. It imports no kernel, so that listing the methods is instant."""

from functools import cache
from importlib import import_module
from typing import Any, NamedTuple


class Method(NamedTuple):
    label: str
    help: str
    code: str  # "module:name" below predictor.fitting
    holds_training_values: bool = False

    def load(self) -> Any:
        return _load(self.code)


@cache
def _load(code: str) -> Any:
    module, name = code.split(":")
    return getattr(import_module(f"predictor.fitting.{module}"), name)


RANKERS = {
    "f-ratio": Method("F-ratio", "Spread between the classes over spread within them.", "rankers.f_ratio:score"),
    "t-test": Method("t-test", "Welch's t, which allows the classes different spreads.", "rankers.t_test:score"),
    "wilcoxon": Method("Wilcoxon", "Compares ranks, so outliers matter little.", "rankers.wilcoxon:score"),
    "info-gain": Method("Information gain", "How well a few cut-offs sort the classes.", "rankers.info_gain:score"),
    "sam": Method("SAM", "Like a t-test, but wary of genes that barely vary.", "rankers.sam:score"),
    "given": Method("Your gene list", "The genes that you supply, all of them.", "rankers.f_ratio:score"),
}

CLASSIFIERS = {
    "svm-linear": Method(
        "Linear SVM", "The widest straight boundary between the classes.", "classifiers.svm:LINEAR", True
    ),
    "svm-rbf": Method("Radial SVM", "A support vector machine with a curved boundary.", "classifiers.svm:RBF", True),
    "knn": Method("KNN", "A vote of the three most similar samples.", "classifiers.knn:KNN", True),
    "dlda": Method("DLDA", "The nearest class average, with noisy genes counting less.", "classifiers.dlda:DLDA"),
    "pam": Method("PAM", "The nearest class average, after shrinking weak genes away.", "classifiers.pam:PAM"),
    "som": Method("SOM", "The nearest unit of a self-organising map of the samples.", "classifiers.som:SOM"),
    "forest": Method("Random forest", "A vote of 500 decision trees.", "classifiers.forest:FOREST"),
    "elastic-net": Method(
        "Elastic net", "Penalised logistic regression that picks its own genes.", "classifiers.elastic_net:ELASTIC_NET"
    ),
    "ridge": Method(
        "Ridge discriminant",
        "A weighted sum of many genes that allows for their correlations.",
        "classifiers.ridge:RIDGE",
    ),
}

# The "ranker" of a classifier that picks its own genes.
OWN = "own"
PICKS_OWN_GENES = frozenset({"elastic-net"})


def ranker_label(name: str) -> str:
    return "Its own choice" if name == OWN else RANKERS[name].label
