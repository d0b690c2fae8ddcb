"""What do the genes mean? The gene sets that are over-represented in the signature."""

from functools import cached_property, partial

from predictor.arrays import Ints
from predictor.biology import Enrichment, enrich
from predictor.biology.enrichment import SIGNIFICANT
from predictor.report.formats import tsv
from predictor.report.phrases import counted
from predictor.report.plots import enrichment
from predictor.report.sections.base import Plots, Section


class Meaning(Section):
    name = "meaning"
    label = "Meaning"
    file_notes = {"enrichment.tsv": "Every term tested"}
    plot_names = ("enrichment",)
    significant = SIGNIFICANT

    @property
    def tested_genes(self) -> Ints:
        """The signature, or its top if it holds so many of the measured genes that nothing could stand out in it."""
        signature = self.findings.signature
        n_usable = len(self.findings.usable)
        return signature if 2 * len(signature) <= n_usable else signature[: max(1, n_usable // 5)]

    @cached_property
    def enrichment(self) -> Enrichment:
        return enrich(self.findings.annotation, self.findings.naming, self.tested_genes, self.findings.usable)

    def files(self) -> dict[str, str]:
        found = self.enrichment
        totals = (found.n_signature, found.n_measured)
        rows = [(*term[:4], ",".join(term.genes), len(term.genes), term.n_measured, *totals) for term in found.terms]
        counts = ["signature_in_term", "measured_in_term", "signature_total", "measured_total"]
        return {"enrichment.tsv": tsv(["term", "name", "p", "adjusted_p", "genes", *counts], rows)} if rows else {}

    def plots(self) -> Plots:
        return {"enrichment": partial(enrichment.draw, self.enrichment.terms)} if self.enrichment.terms else {}

    def methods(self) -> str:
        found = self.enrichment
        annotation = self.findings.annotation
        if not found.terms:
            return ""
        top = "top " if len(self.tested_genes) < len(self.findings.signature) else ""
        return (
            f"The signature's {top}{counted(found.n_signature, 'gene')} "
            f"{'(after collapsing probes) ' if annotation.gene_map else ''}were compared with the other "
            f"{found.n_measured - found.n_signature:,} measured genes "
            f"{'that had an annotation ' if annotation.is_genome_wide else ''}by one-sided Fisher's exact tests "
            f"with Benjamini-Hochberg correction, over {counted(len(found.terms), 'term')} of {annotation.description}."
        )
