"""What several sections say about a result, each part worked out once, when first asked for."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.biology import Annotation
from predictor.biology.ids import Naming
from predictor.dataset import Dataset
from predictor.diagnostics.assessment import Assessment, assess
from predictor.diagnostics.classes import Share
from predictor.diagnostics.reliability import cross_fitted
from predictor.diagnostics.signature import effects, stand_ins, usable_genes
from predictor.fitting.cohorts import without_cohort_effects
from predictor.predict import Predictor
from predictor.report import phrases
from predictor.report.saved import saved_predictors
from predictor.result import Choice, Result
from predictor.scoring.interval import Allowances, allowances

MOST_WITH_STAND_INS = 200  # of a signature, since each is compared with every other gene


class Gene(NamedTuple):
    gene: str
    rank: int
    selected_share: float
    symbol: str  # empty where the id is all that is known
    direction: str
    effect_size: float
    difference: float
    stand_ins: str


@dataclass(frozen=True)
class Findings:
    result: Result
    dataset: Dataset
    annotation: Annotation
    predictors: Mapping[str, Predictor] = field(default_factory=dict)  # by file name; the plots need none

    @property
    def metric(self) -> str:
        return self.result.options.measure.noun

    @property
    def is_balanced(self) -> bool:
        return self.result.options.measure.balanced

    @property
    def study_name(self) -> str:
        """The names of its data files; empty for a dataset that was made in memory."""
        names = [source["name"] for role, source in self.dataset.sources.items() if role.split()[0] == "data"]
        return phrases.listed(names if len(names) <= 3 else [names[0], f"{len(names) - 1} more files"]) if names else ""

    @cached_property
    def values(self) -> Floats:
        """After the transform, with all cohorts on one scale, and such that higher means more RNA."""
        dataset = self.dataset
        transform = self.result.options.transform
        values = dataset.transformed(transform)
        if dataset.cohorts is not None:
            values = without_cohort_effects(values, dataset.y, np.ones_like(dataset.y), dataset.cohorts)
        are_cycles = dataset.data_type == "ct" and transform != "delta-ct" and not dataset.cohort_transforms
        return -values if are_cycles else values

    @property
    def signature(self) -> Ints:
        return self.result.candidate_genes[self.result.best.candidate]

    @property
    def assay(self) -> int:
        """The candidate of the assay sheet. If a panel was asked for, the user may have picked one of another size."""
        return self.result.saved if self.result.options.panel_size else self.result.panel.candidate

    def file_of(self, candidate: int) -> str | None:
        """The file that holds a candidate's predictor. Of two, that of its own role."""
        files = {saved.candidate: saved.file for saved in saved_predictors(self.result)}
        return files.get(candidate)

    def judged_as(self, choice: Choice) -> str:
        """How a side search's error starts its sentence."""
        return "Judged likewise" if choice.method == self.result.method else f"By {choice.method}"

    def genes_of(self, candidate: int) -> list[str]:
        return list(map(self.dataset.genes.__getitem__, self.result.candidate_genes[candidate].tolist()))

    def describe(self, candidate: int) -> str:
        n_genes = len(self.result.candidate_genes[candidate])
        return phrases.describe(self.result.candidates[candidate], n_genes, self.result.options.positive)

    def named(self, gene: int) -> str:
        """A gene's id, with its symbol where that adds something."""
        symbol = self._symbol(gene)
        return f"{symbol} ({self.dataset.genes[gene]})" if symbol else self.dataset.genes[gene]

    def short_name(self, gene: int) -> str:
        return self._symbol(gene) or self.dataset.genes[gene]

    @cached_property
    def assessment(self) -> Assessment:
        data = self.dataset
        options = self.result.options
        found = assess(self.result.best.held_out, data.y, data.units, data.classes, options.positive, self.allowances)
        point = self.result.operating_point
        if point is None:
            return found
        # These intervals also allow for the luck of the threshold. One class's sensitivity is the other's specificity.
        locked = [Share(*point.sensitivity), Share(*point.specificity)]
        rates = [
            shares._replace(sensitivity=locked[name != options.positive], specificity=locked[name == options.positive])
            for name, shares in zip(data.classes, found.rates, strict=True)
        ]
        return found._replace(rates=rates)

    @cached_property
    def genes(self) -> list[Gene]:
        """The signature of the best candidate."""
        return self.genes_in_detail(self.signature, self.result.best.selected_share)

    def genes_in_detail(self, genes: Ints, selected_share: Floats, taken: Collection[int] = ()) -> list[Gene]:
        """The genes in `taken` are not offered as stand-ins."""
        marked, difference, size = (part.tolist() for part in effects(self.values[:, genes], self.dataset.y))
        classes = self.dataset.classes
        shares = selected_share.tolist()
        return [
            Gene(
                self.dataset.genes[gene],
                at + 1,
                shares[at],
                self._symbol(gene),
                f"{'higher' if size[at] > 0 else 'lower'} in {classes[marked[at]]}" if size[at] else "no difference",
                abs(size[at]),
                abs(difference[at]),
                "; ".join(
                    f"{self.named(other)} r={r:.2f}" for other, r in self._stand_ins.get(gene, ()) if other not in taken
                ),
            )
            for at, gene in enumerate(genes.tolist())
        ]

    @cached_property
    def naming(self) -> Naming:
        return self.annotation.name(self.dataset.genes)

    @cached_property
    def usable(self) -> Ints:
        return usable_genes(self.values)

    @cached_property
    def allowances(self) -> Allowances:
        return allowances(self.result.options)

    @cached_property
    def probability(self) -> Floats:
        """For each held-out call, from a calibration that did not see its sample."""
        return cross_fitted(self.result.best.held_out, self.dataset.y, self.dataset.units, self.is_balanced)

    @cached_property
    def _stand_ins(self) -> dict[int, list[tuple[int, float]]]:
        """Of the panel's genes and the signature's, in one pass over the matrix."""
        panel = self.result.candidate_genes[self.assay]
        genes = list(dict.fromkeys([*panel.tolist(), *self.signature[:MOST_WITH_STAND_INS].tolist()]))
        return dict(zip(genes, stand_ins(self.values, np.array(genes, np.int64), self.usable), strict=True))

    def _symbol(self, gene: int) -> str:
        symbol = self.naming.genes[gene] or ""
        return "" if self.dataset.genes[gene].partition(".")[0] == symbol.partition(".")[0] else symbol
