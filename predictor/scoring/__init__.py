"""From held-out calls to errors, intervals, the choice of a candidate, and probabilities."""
