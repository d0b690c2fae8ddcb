"""The saved predictor, and calling new samples with it safely."""

from predictor.predict.build import build_predictor, build_predictors
from predictor.predict.held_out import HeldOutScores, score_held_out_cohort
from predictor.predict.mismatch import REMEDIES, Mismatch
from predictor.predict.prediction import FLAGS, Prediction
from predictor.predict.predictor import Predictor
from predictor.predict_options import PredictOptions

__all__ = [
    "FLAGS",
    "REMEDIES",
    "HeldOutScores",
    "Mismatch",
    "PredictOptions",
    "Prediction",
    "Predictor",
    "build_predictor",
    "build_predictors",
    "score_held_out_cohort",
]
