"""Fitting candidates on one training part: the features, rankers and classifiers, and their kernels."""
