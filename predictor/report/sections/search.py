"""Everything that was tried: the candidates of the grid."""

from functools import cached_property, partial

from predictor.candidate import Candidate
from predictor.report.candidate_order import distinct_candidates, grid_of
from predictor.report.formats import tsv
from predictor.report.listing import Cell, Heading, Listing, Row
from predictor.report.phrases import percent, traits
from predictor.report.plots import gene_counts, spread
from predictor.report.sections.base import Plots, Section


class Search(Section):
    name = "search"
    label = "Everything tried"
    file_notes = {"candidates.tsv": "Every candidate, with its genes"}
    plot_names = ("gene-counts", "spread")

    @property
    def grid(self) -> tuple[Candidate, ...]:
        return grid_of(self.findings.result)

    @cached_property
    def leaders(self) -> set[int]:
        """Of each procedure, the candidate whose gene count did best."""
        errors = self.findings.result.search_errors.round(12).tolist()
        worst_first = sorted(self._listed, key=errors.__getitem__)[::-1]
        return set({self.findings.result.candidates[at]._replace(n_genes=0): at for at in worst_first}.values())

    @cached_property
    def listing(self) -> Listing:
        """The winner first, and then the others by search error. Each row carries what its detail view needs."""
        result = self.findings.result
        choices = {index: traits(result.candidates[index], result.options.positive) for index in self._listed}
        varying = [name for name in choices[self._listed[0]] if len({row[name] for row in choices.values()}) > 1]
        columns = list(dict.fromkeys(["Classifier", "Ranker", *varying]))
        headings = [
            Heading("", "screen-only", button="Show"),
            Heading("Search error", "number"),
            Heading("Genes", "number"),
            *(Heading(name, note_class="tag") for name in columns),
            Heading("Top genes", "top-genes"),
        ]
        gene_lists, list_of = self._gene_lists()
        rows = [self._row(index, [choices[index][name] for name in columns], list_of[index]) for index in self._listed]
        places: dict[int, int] = {}
        renumbered = [[places.setdefault(gene, len(places)) for gene in genes] for genes in gene_lists]
        genes = {"gene-names": list(map(self.findings.named, places)), "gene-lists": renumbered}
        return Listing("candidate-table", "candidate", headings, rows, genes)

    def files(self) -> dict[str, str]:
        errors = self.findings.result.search_errors.tolist()
        rows = (
            [candidate.id, *candidate, errors[index], ",".join(self.findings.genes_of(index))]
            for index, candidate in enumerate(self.grid)
        )
        return {"candidates.tsv": tsv(["id", *Candidate._fields, "search_error", "genes"], rows)}

    def plots(self) -> Plots:
        plots: Plots = {"gene-counts": partial(gene_counts.draw, self.findings.result)}
        if len(self.grid) > 1:
            plots["spread"] = partial(spread.draw, self.findings.result)
        return plots

    @cached_property
    def _listed(self) -> list[int]:
        return distinct_candidates(self.findings.result)

    def _gene_lists(self) -> tuple[list[list[int]], dict[int, int]]:
        """Lists of genes, and the one that starts with each candidate's. Those of one ranking share a list."""
        result = self.findings.result
        lists: list[list[int]] = []
        longest: dict[tuple[str, str], int] = {}
        list_of = {}
        for index in sorted(self._listed, key=lambda index: -len(result.candidate_genes[index])):
            genes = result.candidate_genes[index].tolist()
            number = longest.setdefault(result.candidates[index][:2], len(lists))
            if number == len(lists) or lists[number][: len(genes)] != genes:
                number = len(lists)
                lists.append(genes)
            list_of[index] = number
        return lists, list_of

    def _row(self, index: int, choices: list[str], gene_list: int) -> Row:
        findings = self.findings
        result = findings.result
        genes = result.candidate_genes[index]
        tag = {result.saved: "saved", result.panel.candidate: "panel", result.best.candidate: "chosen"}.get(index)
        cells: list[Cell] = [
            None,
            percent(result.search_errors[index]),
            str(len(genes)),
            (choices[0], tag) if tag else choices[0],
            *("–" if choice.startswith("Not ") else choice for choice in choices[1:]),
            ", ".join(map(findings.short_name, genes[:3].tolist())),
        ]
        attributes = {
            "data-id": result.candidates[index].id,
            "data-title": findings.describe(index),
            "data-size": str(len(genes)),
            "data-list": str(gene_list),
            "data-confusion": " ".join(f"{n:g}" for n in result.search_confusions[index].round(1).ravel().tolist()),
        }
        return Row(cells, attributes | {"data-leads": ""} if tag or index in self.leaders else attributes)
