"""How each sample fared when it was held out."""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats
from predictor.dataset import Dataset
from predictor.result import HeldOut

# A sample is a suspect if this share of its calls is wrong, and its own class gets under half of an even chance.
SUSPECT_WRONG_SHARE = 0.8


class SampleCall(NamedTuple):
    sample: str
    label: str
    predicted: str | None  # the commonest call; None, like the rest, for a sample that was never held out
    wrong_share: float | None
    own_probability: float | None  # the mean probability of its own class
    is_suspect: bool  # a likely outlier, or mislabelled


def sample_calls(held_out: HeldOut, probability: Floats, dataset: Dataset) -> list[SampleCall]:
    """One entry per sample, in the dataset's order. `probability` is rows x classes."""
    n_samples, true_class = len(dataset.samples), dataset.y[held_out.sample]
    shares = held_out.shares(n_samples)
    wrong = np.bincount(held_out.sample, held_out.weight * (held_out.call != true_class), n_samples)
    own = np.bincount(held_out.sample, held_out.weight * probability[np.arange(len(true_class)), true_class], n_samples)
    wrong, classes = wrong.round(12), dataset.classes
    suspect = (wrong >= SUSPECT_WRONG_SHARE) & (own < 0.5 / len(classes))
    return [
        SampleCall(sample, label, classes[shares[at].argmax()], float(wrong[at]), float(own[at]), bool(suspect[at]))
        if shares[at].any()
        else SampleCall(sample, label, None, None, None, False)
        for at, (sample, label) in enumerate(zip(dataset.samples, dataset.labels, strict=True))
    ]
