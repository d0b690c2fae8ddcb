"""The saved predictor, and calling new samples with it safely."""

from predictor.predict.build import build_predictor
from predictor.predict.prediction import FLAGS, Prediction
from predictor.predict.predictor import Predictor

__all__ = ["FLAGS", "Prediction", "Predictor", "build_predictor"]
