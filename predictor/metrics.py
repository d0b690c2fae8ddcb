"""The two metrics: what each sample counts for, and what a guess scores."""

from typing import NamedTuple


class Metric(NamedTuple):
    noun: str
    help: str
    balanced: bool  # whether the classes weigh the same, in the figure and in every classifier

    @property
    def label(self) -> str:
        return f"{self.noun.capitalize()}: {self.help}"


METRICS = {
    "balanced-error": Metric("balanced error", "every class counts the same", balanced=True),
    "error": Metric("error", "every sample counts the same", balanced=False),
}


def metric_name(balanced: bool) -> str:
    return next(name for name, metric in METRICS.items() if metric.balanced == balanced)
