"""How each sample fared when it was held out."""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats
from predictor.dataset import Dataset
from predictor.result import HeldOut

# A sample is a suspect if this share of its calls is wrong, and its own class gets at most that probability.
SUSPECT_WRONG_SHARE = 0.8
SUSPECT_PROBABILITY = 0.25


class SampleCall(NamedTuple):
    sample: str
    label: str
    predicted: str | None  # the commonest call; None, like the rest, for a sample that was never held out
    wrong_share: float | None
    own_probability: float | None  # the mean probability of its own class

    @property
    def is_suspect(self) -> bool:
        """Wrong every time or nearly so, and not narrowly: a likely outlier, or mislabelled."""
        if self.wrong_share is None or self.own_probability is None:
            return False
        return self.wrong_share >= SUSPECT_WRONG_SHARE and self.own_probability <= SUSPECT_PROBABILITY


def sample_calls(held_out: HeldOut, probability: Floats, dataset: Dataset) -> list[SampleCall]:
    """One entry per sample, in the dataset's order. `probability` is rows x classes."""
    n_samples, true_class = len(dataset.samples), dataset.y[held_out.sample]
    shares = held_out.shares(n_samples)
    wrong = np.bincount(held_out.sample, held_out.weight * (held_out.call != true_class), n_samples)
    own = np.bincount(held_out.sample, held_out.weight * probability[np.arange(len(true_class)), true_class], n_samples)
    wrong, classes = wrong.round(12), dataset.classes
    return [
        SampleCall(sample, label, classes[shares[at].argmax()], float(wrong[at]), float(own[at]))
        if shares[at].any()
        else SampleCall(sample, label, None, None, None)
        for at, (sample, label) in enumerate(zip(dataset.samples, dataset.labels, strict=True))
    ]
