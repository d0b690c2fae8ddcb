"""Everything that the files and pages say about a result, each part worked out once, when first asked for."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from predictor.arrays import Floats, Ints
from predictor.biology import Annotation, Enrichment, enrich
from predictor.biology.annotation import Naming
from predictor.dataset import Dataset
from predictor.diagnostics.assessment import Assessment, assess
from predictor.diagnostics.reliability import Bin, cross_fitted, reliability_bins
from predictor.diagnostics.samples import SampleCall, sample_calls
from predictor.diagnostics.signature import effects, stand_ins, usable_genes
from predictor.report import phrases
from predictor.result import Result
from predictor.scoring.interval import design_inflation


class Gene(NamedTuple):
    gene: str
    rank: int
    selected_share: float
    symbol: str  # empty where the id is all that is known
    direction: str
    effect_size: float
    difference: float
    stand_ins: list[tuple[str, float]]


@dataclass(frozen=True)
class Findings:
    result: Result
    dataset: Dataset
    annotation: Annotation

    @property
    def metric(self) -> str:
        return phrases.METRICS[self.result.options.metric or "error"]

    @property
    def is_balanced(self) -> bool:
        return self.result.options.metric == "balanced-error"

    @property
    def values(self) -> Floats:
        return self.dataset.transformed(self.result.options.transform)

    @property
    def signature(self) -> Ints:
        return self.result.candidate_genes[self.result.best.candidate]

    @property
    def has_panel(self) -> bool:
        return self.result.panel.candidate != self.result.best.candidate

    def genes_of(self, candidate: int) -> list[str]:
        return [self.dataset.genes[gene] for gene in self.result.candidate_genes[candidate].tolist()]

    def describe(self, candidate: int) -> str:
        n_genes = len(self.result.candidate_genes[candidate])
        return phrases.describe(self.result.candidates[candidate], n_genes, self.result.options.positive)

    def named(self, gene: int) -> str:
        """A gene's id, with its symbol where that adds something."""
        name, symbol = self.dataset.genes[gene], self._symbol(gene)
        return f"{symbol} ({name})" if symbol else name

    def short_name(self, gene: int) -> str:
        return self._symbol(gene) or self.dataset.genes[gene]

    @cached_property
    def assessment(self) -> Assessment:
        data, result = self.dataset, self.result
        found = assess(result.best.held_out, data.y, data.units, data.classes, result.options.positive, self._inflation)
        return found.of_search(result.options.outer)

    @cached_property
    def samples(self) -> list[SampleCall]:
        return sample_calls(self.result.best.held_out, self._probability, self.dataset)

    @cached_property
    def worst_samples(self) -> list[SampleCall]:
        return sorted(self.samples, key=lambda call: (-(call.wrong_share or 0), call.own_probability or 1))

    @cached_property
    def suspects(self) -> list[SampleCall]:
        """The likely outliers, worst first. A predictor that may be guessing says nothing about any sample."""
        if not self.result.is_better:
            return []
        return sorted((call for call in self.samples if call.is_suspect), key=lambda call: call.own_probability or 0)

    @cached_property
    def reliability(self) -> list[Bin]:
        data, held_out = self.dataset, self.result.best.held_out
        return reliability_bins(held_out, self._probability, data.y, data.units, self.is_balanced, self._inflation)

    @cached_property
    def genes(self) -> list[Gene]:
        """The signature of the best candidate."""
        marked, difference, size = (part.tolist() for part in effects(self.values[:, self.signature], self.dataset.y))
        close, classes = stand_ins(self.values, self.signature, self._usable), self.dataset.classes
        return [
            Gene(
                self.dataset.genes[gene],
                at + 1,
                float(self.result.best.selected_share[at]),
                self._symbol(gene),
                f"{'higher' if size[at] > 0 else 'lower'} in {classes[marked[at]]}" if size[at] else "no difference",
                abs(size[at]),
                abs(difference[at]),
                [(self.named(other), correlation) for other, correlation in close[at]],
            )
            for at, gene in enumerate(self.signature.tolist())
        ]

    @property
    def tested_genes(self) -> Ints:
        """The signature, or its top if it holds so many of the measured genes that nothing could stand out in it."""
        usable = len(self._usable)
        return self.signature if 2 * len(self.signature) <= usable else self.signature[: max(1, usable // 5)]

    @cached_property
    def enrichment(self) -> Enrichment:
        return enrich(self.annotation, self._naming, self.tested_genes, self._usable)

    def _symbol(self, gene: int) -> str:
        symbol = self._naming.genes[gene] or ""
        return "" if self.dataset.genes[gene].partition(".")[0] == symbol.partition(".")[0] else symbol

    @cached_property
    def _naming(self) -> Naming:
        return self.annotation.name(self.dataset.genes)

    @cached_property
    def _usable(self) -> Ints:
        return usable_genes(self.values)

    @cached_property
    def _inflation(self) -> float:
        return design_inflation(self.result)

    @cached_property
    def _probability(self) -> Floats:
        return cross_fitted(self.result.best.held_out, self.dataset.y, self.dataset.units, self.is_balanced)
