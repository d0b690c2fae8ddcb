"""A candidate: one way to build a predictor."""

from typing import NamedTuple

from predictor.methods import CLASSIFIERS


class Candidate(NamedTuple):
    ranker: str
    direction: str  # "all", "up" or "down"
    n_genes: int  # at most this many: fewer may be usable
    discretise: bool
    add: bool
    classifier: str

    @property
    def id(self) -> str:
        """A stable name such as `wilcoxon_up_20_discretised_svm-rbf`, safe in a URL and a file name."""
        parts = [self.ranker, self.direction != "all" and self.direction, str(self.n_genes)]
        parts += [self.discretise and "discretised", self.add and "added", self.classifier]
        return "_".join(part for part in parts if isinstance(part, str))

    @property
    def holds_training_values(self) -> bool:
        """Whether its saved predictor contains the expression values of training samples."""
        return CLASSIFIERS[self.classifier].holds_training_values
