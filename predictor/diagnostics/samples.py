"""How each sample fared when it was held out."""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Array, Floats
from predictor.dataset import Dataset
from predictor.result import HeldOut

# A suspect was held out more than once, and in this share of its calls its own class got under half an even chance.
SUSPECT_SHARE = 0.8


class SampleCall(NamedTuple):
    sample: str
    label: str
    predicted: str | None  # the commonest call; None, like the rest, for a sample that was never held out
    wrong_share: float | None
    own_probability: float | None  # the mean probability of its own class
    is_suspect: bool  # a likely outlier, or mislabelled


def sample_calls(held_out: HeldOut, probability: Floats, dataset: Dataset) -> list[SampleCall]:
    """One entry per sample, in the dataset's order. `probability` is rows x classes."""
    n_samples = len(dataset.samples)
    classes = dataset.classes
    true_class = dataset.y[held_out.sample]

    def per_sample(values: Array) -> Array:
        return np.bincount(held_out.sample, held_out.weight * values, n_samples).round(12)

    shares = held_out.shares(n_samples)
    given_to_own = probability[np.arange(len(true_class)), true_class]
    wrong = per_sample(held_out.call != true_class)
    own = per_sample(given_to_own)
    is_repeated = np.bincount(held_out.sample, minlength=n_samples) > 1
    suspect = is_repeated & (per_sample(given_to_own < 0.5 / len(classes)) >= SUSPECT_SHARE)
    return [
        SampleCall(sample, label, classes[shares[at].argmax()], float(wrong[at]), float(own[at]), bool(suspect[at]))
        if shares[at].any()
        else SampleCall(sample, label, None, None, None, False)
        for at, (sample, label) in enumerate(zip(dataset.samples, dataset.labels, strict=True))
    ]
