"""The baselines: the same searches in R and in scikit-learn."""
