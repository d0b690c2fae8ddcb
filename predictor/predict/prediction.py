"""What a predictor says about new samples."""

from dataclasses import dataclass

from predictor.arrays import Array, Floats, Ints
from predictor.candidate import Candidate
from predictor.predict.matching import GeneReport
from predictor.predict.parts import Parts

FLAGS = {
    "no-call": "Too many of the signature genes are blank in this sample, so it gets no call.",
    "missing-genes": "Some signature genes are not in the file, and their training means were used.",
    "imputed": "Some signature genes are blank in this sample, and were estimated.",
    "missing-covariate": "A covariate of this sample is blank or of an unknown category, and took its training mean.",
    "incomplete": "The transform uses all genes, and many more are blank in this sample than in training.",
    "rescaled": "All values of this sample were off by one factor or shift, which was taken out before the call.",
    "other-scale": "The values seem to be on another scale than the training data, so the call may be wrong.",
    "unlike-training": "This sample is unlike the training data, and may belong to none of the classes.",
    "in-training": "This sample was in the training data, so it does not count in the validation.",
    "training-name": "A training sample had this name, and the values could not be compared with it.",
    "unknown-class": "This sample's label is no class of the predictor, so it does not count in the validation.",
}

ROUTES = {
    "as-trained": "Each sample was called alone, on the training scale",
    "aligned": "The samples were aligned as one cohort",
    "saved-alignment": "Each sample was called alone, by a saved alignment",
    "portable": "Each sample was called alone, by the order of its genes",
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
    route: str = "as-trained"  # one of ROUTES
    predictor: Parts | None = None  # what made the calls; after aligning, it has the alignment frozen in
    genes: GeneReport | None = None
    data_name: str | None = None
    prevalence: float | None = None  # to which the probabilities are adjusted
    class_choices: tuple[str, ...] = ()  # the columns that might hold the classes, if none could be chosen
