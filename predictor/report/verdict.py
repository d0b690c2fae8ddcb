"""The answer to "does it work?", in the words that the page, the command line and an email share."""

from predictor.report.phrases import METRICS, listed, percent, with_interval
from predictor.result import DesignCheck, Result


def verdict_sentence(result: Result) -> str:
    """Such as `Error 9.0% (95% interval 3.0% to 27.0%): better than the baseline of 35.0%.`"""
    error = result.headline()
    figures = f"{METRICS[result.options.metric or 'error'].capitalize()} {with_interval(error)}"
    if result.is_better:
        return f"{figures}: better than the baseline of {percent(error.baseline)}."
    if result.design and error.beats_baseline:
        return (
            f"{figures}: the genes are not shown to beat the study's design, since knowing only "
            f"{design_phrase(result.design)} gives {percent(result.design.error.estimate)}."
        )
    return f"{figures}: not shown to be better than the baseline of {percent(error.baseline)}."


def design_phrase(design: DesignCheck) -> str:
    """What the predictor without genes knows, such as `each sample's plate and depth`."""
    return f"each sample's {listed(design.knows)}"
