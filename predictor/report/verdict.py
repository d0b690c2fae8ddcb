"""The answer to "does it work?", in the words that the page, the command line and an email share."""

from predictor.report.phrases import listed, percent, with_interval
from predictor.result import AddedValue, DesignCheck, Result


def verdict_sentence(result: Result) -> str:
    """Such as `Error 9.0% (95% interval 3.0% to 27.0%): better than the baseline of 35.0%.`

    With covariates or a threshold, further sentences say what the genes add, and what the locked rule achieves.
    """
    metric = result.options.measure.noun.capitalize()
    sentences = [f"{metric} {with_interval(result.headline())}: {_judgement(result)}."]
    if result.added_value:
        sentences.append(added_value_sentence(result.added_value))
    if point := result.operating_point:
        sentences.append(
            f"At the locked threshold for {result.options.positive}, the sensitivity is "
            f"{with_interval(point.sensitivity)} and the specificity {with_interval(point.specificity)}."
        )
    return " ".join(sentences)


def _judgement(result: Result) -> str:
    error = result.headline()
    if result.is_better:
        return f"better than the baseline of {percent(error.baseline)}"
    if result.design and error.beats_baseline:
        return (
            f"the genes are not shown to beat the study's design, since knowing only {design_phrase(result.design)} "
            f"gives {percent(result.design.error.estimate)}"
        )
    return f"not shown to be better than the baseline of {percent(error.baseline)}"


def added_value_sentence(added: AddedValue) -> str:
    return f"The genes {'add' if added.gain.shown else 'are not shown to add'} to {listed(added.covariates)}."


def design_phrase(design: DesignCheck) -> str:
    """What the predictor without genes knows, such as `each sample's plate and depth`."""
    return f"each sample's {listed(design.knows)}"
