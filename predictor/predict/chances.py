"""From scores to the probabilities that are shown, for the place where the samples come from."""

import numpy as np

from predictor.arrays import Floats
from predictor.errors import InputError
from predictor.metrics import METRICS
from predictor.predict.parts import Parts
from predictor.scoring.calibration import probabilities


def chances(parts: Parts, scores: Floats, doubt: Floats | float, prevalence: float | None) -> Floats:
    """Samples x classes. `doubt` is the share of each sample's probability that is given over to a guess."""
    assumed = assumed_shares(parts)
    doubts = np.broadcast_to(doubt, len(scores))[:, None]
    shown = (1 - doubts) * probabilities(scores, parts.slope) + doubts / len(assumed)
    if prevalence is None:
        return shown
    odds = shown * np.where(np.array(parts.model.classes) == parts.positive, prevalence, 1 - prevalence) / assumed
    return odds / odds.sum(axis=1, keepdims=True)


def assumed_shares(parts: Parts) -> Floats:
    """How common the calibration takes each class to be."""
    shares = np.clip(parts.class_shares, 1e-6, 1)
    is_balanced = parts.headline and METRICS[parts.headline.metric].balanced
    return np.full(len(shares), 1 / len(shares)) if is_balanced else shares


def check_prevalence(parts: Parts, prevalence: float | None) -> None:
    if prevalence is not None and parts.positive is None:
        raise InputError(
            f"A prevalence needs two classes, and this predictor has {len(parts.model.classes)}.", "prevalence"
        )
    if prevalence is not None and parts.headline is None:
        raise InputError(
            "This predictor is from Prophet 0.1.0, and does not say how common its probabilities take each class to "
            "be. Train it again to adjust them to a prevalence.",
            "prevalence",
        )
