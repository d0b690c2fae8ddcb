"""What a predictor says about new samples."""

from dataclasses import dataclass

from predictor.arrays import Array, Floats, Ints
from predictor.candidate import Candidate

FLAGS = {
    "no-call": "Over 20% of the signature genes are blank in this sample, so it gets no call.",
    "missing-genes": "Some signature genes are not in the file, and their training means were used.",
    "imputed": "Some signature genes are blank in this sample, and their training means were used.",
    "incomplete": "The transform uses all genes, and many more are blank in this sample than in training.",
    "other-scale": "The values seem to be on another scale than the training data, so the call may be wrong.",
    "unlike-training": "This sample is unlike the training data, and may belong to none of the classes.",
    "in-training": "This sample was in the training data, so it does not count in the validation.",
    "unknown-class": "This sample's label is no class of the predictor, so it does not count in the validation.",
}


@dataclass(frozen=True, eq=False)
class Prediction:
    samples: tuple[str, ...]
    classes: tuple[str, ...]
    positive: str | None  # with two classes
    candidate: Candidate
    calls: tuple[str | None, ...]
    probabilities: Floats  # samples x classes; NaN where there is no call
    flags: tuple[tuple[str, ...], ...]  # per sample, keys of FLAGS
    warnings: tuple[str, ...]
    labels: tuple[str | None, ...] | None  # the true classes, if the file has any
    validated: Array  # whether each sample counts in the external validation
    units: Ints  # each sample's group, numbered from 0; without groups, every sample is its own
