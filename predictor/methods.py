"""The registry of rankers and classifiers. It imports no kernel, so that listing the methods is instant."""

from dataclasses import KW_ONLY, dataclass
from functools import cache
from importlib import import_module
from typing import Any


@dataclass(frozen=True)
class Method:
    label: str
    help: str
    description: str  # as a methods paragraph names it
    code: str  # "module:name" below predictor.fitting

    def load(self) -> Any:
        return _load(self.code)


@dataclass(frozen=True)
class ClassifierMethod(Method):
    _: KW_ONLY
    # Whether a saved predictor holds training samples, even rescaled or nearly. Read-only links withhold those.
    holds_training_values: bool
    is_quick: bool = False  # `classifiers.together` has a branch for it
    picks_own_genes: bool = False
    needs_only_own_genes: bool = False  # it takes their values as read, with no transform
    takes_any_scale: bool = False  # only their order within a sample counts


@cache
def _load(code: str) -> Any:
    module, name = code.split(":")
    return getattr(import_module(f"predictor.fitting.{module}"), name)


RANKERS = {
    "f-ratio": Method(
        "F-ratio", "Spread between the classes over spread within them.", "the F-ratio", "rankers.f_ratio:score"
    ),
    "t-test": Method(
        "t-test",
        "Welch's t, which allows the classes different spreads.",
        "Welch's t statistic",
        "rankers.t_test:score",
    ),
    "wilcoxon": Method(
        "Wilcoxon",
        "Compares ranks, so outliers matter little.",
        "the Wilcoxon (Kruskal-Wallis) statistic",
        "rankers.wilcoxon:score",
    ),
    "info-gain": Method(
        "Information gain", "How well a few cut-offs sort the classes.", "information gain", "rankers.info_gain:score"
    ),
    "sam": Method(
        "SAM", "Like a t-test, but wary of genes that barely vary.", "the SAM statistic", "rankers.sam:score"
    ),
    "given": Method(
        "Your gene list", "The genes that you supply, all of them.", "the supplied list", "rankers.f_ratio:score"
    ),
}

CLASSIFIERS = {
    "svm-linear": ClassifierMethod(
        "Linear SVM",
        "The widest straight boundary between the classes.",
        "a linear support vector machine (SVM; C = 1)",
        "classifiers.svm:LINEAR",
        holds_training_values=True,
        is_quick=True,
    ),
    "svm-rbf": ClassifierMethod(
        "Radial SVM",
        "A support vector machine with a curved boundary.",
        "a radial support vector machine (SVM; C = 1)",
        "classifiers.svm:RBF",
        holds_training_values=True,
        is_quick=True,
    ),
    "knn": ClassifierMethod(
        "KNN",
        "A vote of the three most similar samples.",
        "3-nearest neighbours (KNN)",
        "classifiers.knn:KNN",
        holds_training_values=True,
        is_quick=True,
    ),
    "dlda": ClassifierMethod(
        "DLDA",
        "The nearest class average, with noisy genes counting less.",
        "diagonal linear discriminant analysis (DLDA)",
        "classifiers.dlda:DLDA",
        holds_training_values=False,
        is_quick=True,
    ),
    "pam": ClassifierMethod(
        "PAM",
        "The nearest class average, after shrinking weak genes away.",
        "nearest shrunken centroids (PAM)",
        "classifiers.pam:PAM",
        holds_training_values=False,
        is_quick=True,
    ),
    "som": ClassifierMethod(
        "SOM",
        "The nearest unit of a self-organising map of the samples.",
        "a self-organising map (SOM)",
        "classifiers.som:SOM",
        holds_training_values=True,
        is_quick=True,
    ),
    "forest": ClassifierMethod(
        "Random forest",
        "A vote of 500 decision trees.",
        "a random forest of 500 trees",
        "classifiers.forest:FOREST",
        holds_training_values=False,
    ),
    "elastic-net": ClassifierMethod(
        "Elastic net",
        "Penalised logistic regression that picks its own genes.",
        "elastic-net logistic regression (alpha = 0.5), which selects its own genes",
        "classifiers.elastic_net:ELASTIC_NET",
        holds_training_values=False,
        picks_own_genes=True,
    ),
    "ridge": ClassifierMethod(
        "Ridge discriminant",
        "A weighted sum of many genes that allows for their correlations.",
        "a ridge discriminant (penalised least squares on class indicators)",
        "classifiers.ridge:RIDGE",
        holds_training_values=False,
    ),
    "pairs": ClassifierMethod(
        "Gene pairs",
        "A vote of rules such as 'A above B', which hold on any scale and bear absent genes.",
        "a vote of gene pairs, each comparing two genes within a sample, which selects its own genes",
        "classifiers.pairs:PAIRS",
        holds_training_values=False,
        picks_own_genes=True,
        needs_only_own_genes=True,
        takes_any_scale=True,
    ),
    "panel": ClassifierMethod(
        "Panel",
        "A weighted sum of a few genes that needs no other gene, whatever the amount of RNA.",
        "a linear discriminant on log ratios (weights summing to zero), which adds its genes by forward selection",
        "classifiers.panel:PANEL",
        holds_training_values=False,
        picks_own_genes=True,
        needs_only_own_genes=True,
    ),
}

PORTABLE_GENES = 500  # the most genes of the gene pairs that a default search also saves

# The "ranker" of a classifier that picks its own genes.
OWN = "own"
PICKS_OWN_GENES = frozenset(name for name, method in CLASSIFIERS.items() if method.picks_own_genes)


def ranker_label(name: str) -> str:
    return "Its own choice" if name == OWN else RANKERS[name].label
