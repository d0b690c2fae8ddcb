"""Numbers and candidates in the words that the pages, plots and methods paragraph share."""

from collections.abc import Iterable
from typing import Protocol

from predictor.candidate import Candidate
from predictor.methods import CLASSIFIERS, OWN, ranker_label


class Interval(Protocol):
    @property
    def estimate(self) -> float: ...
    @property
    def low(self) -> float: ...
    @property
    def high(self) -> float: ...


def percent(share: float, places: int = 1) -> str:
    """`0.125` as `12.5%`. Only exactly none or all reads as 0% or 100%."""
    if min(abs(share), abs(1 - share)) < 1e-9:
        return f"{abs(share):.0%}"
    step = 10.0 ** -(places + 2)
    if not step / 2 <= share <= 1 - step / 2:
        return f"<{step:.{places}%}" if share < 0.5 else f">{1 - step:.{places}%}"
    return f"{share:.{places}%}"


def in_hundred(share: float) -> int:
    """The whole number nearest to what `percent` shows, so that the two never disagree."""
    return int(float(f"{100 * share:.1f}") + 0.5)


def with_interval(share: Interval) -> str:
    return f"{percent(share.estimate)} (95% interval {percent(share.low)} to {percent(share.high)})"


def gain_phrase(gain: Interval) -> str:
    return f"{gain.estimate:.3f} (95% interval {gain.low:.3f} to {gain.high:.3f})".replace("-", "−")


def p_value(p: float) -> str:
    return f"{p:.2g}" if p >= 0.001 else f"{p:.1e}"


def amount(value: float) -> str:
    """A number of samples, which is fractional where a sample's calls disagree."""
    return f"{value:,.1f}".removesuffix(".0")


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Iterable[object]) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def direction_name(direction: str, positive: str | None) -> str:
    return {"all": "Any direction", "up": f"Higher in {positive}", "down": f"Lower in {positive}"}[direction]


def traits(candidate: Candidate, positive: str | None) -> dict[str, str]:
    """The choices that make a candidate, other than its size."""
    return {
        "Classifier": CLASSIFIERS[candidate.classifier].label,
        "Ranker": ranker_label(candidate.ranker),
        "Direction": direction_name(candidate.direction, positive),
        "Discretised": "Discretised" if candidate.discretise else "Not discretised",
        "Added up": "Added up" if candidate.add else "Not added up",
    }


def describe(candidate: Candidate, n_genes: int | None, positive: str | None) -> str:
    """Such as `DLDA on 20 genes higher in tumor ranked by Wilcoxon`."""
    genes = f"up to {counted(candidate.n_genes, 'gene')}" if n_genes is None else counted(n_genes, "gene")
    if candidate.direction != "all":
        genes += f" {'higher' if candidate.direction == 'up' else 'lower'} in {positive}"
    if CLASSIFIERS[candidate.classifier].needs_only_own_genes:
        return f"{CLASSIFIERS[candidate.classifier].label} of {genes}"
    sources = {OWN: "of its own choosing", "given": "from the supplied list"}
    source = sources.get(candidate.ranker) or f"ranked by {ranker_label(candidate.ranker)}"
    steps = [step for step, used in (("discretised", candidate.discretise), ("added up", candidate.add)) if used]
    return f"{CLASSIFIERS[candidate.classifier].label} on {genes} {source}" + (f", {listed(steps)}" if steps else "")
