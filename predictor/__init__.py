"""Prophet's science: read a study, search for a predictor, estimate its error, and report."""

__version__ = "0.2.1"
