"""What a section of the report can give."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, cast

from predictor.report.findings import Findings
from predictor.report.plots.shapes import Drawing

Plots = dict[str, Callable[[], Drawing]]


@dataclass(frozen=True)
class Section:
    """One topic, in every form that it takes. Its template, `templates/result/NAME.html`, gets it as `section`."""

    findings: Findings

    name: ClassVar[str]
    label: ClassVar[str]  # in the page's navigation
    file_notes: ClassVar[dict[str, str]] = {}  # every file that it may write, and what the page says of it
    plot_names: ClassVar[tuple[str, ...]] = ()  # every plot that it may draw

    @property
    def applies(self) -> bool:
        """If not, only `summary` is asked for."""
        return True

    def summary(self) -> dict[str, Any]:
        """Its keys of `result.json`."""
        return {}

    def files(self) -> dict[str, str]:
        return {}

    def plots(self) -> Plots:
        return {}

    def methods(self) -> str:
        """Its sentences of the methods paragraph."""
        return ""


class OptionalSection[Part](Section):
    """About a part that a result may lack. `key` names that part, both in `Result` and in `result.json`."""

    key: ClassVar[str]

    @property
    def part(self) -> Part:
        return cast(Part, getattr(self.findings.result, self.key))

    @property
    def applies(self) -> bool:
        return bool(self.part)

    def summary(self) -> dict[str, Any]:
        return {self.key: self.part_summary() if self.applies else None}

    def part_summary(self) -> Any:
        raise NotImplementedError
