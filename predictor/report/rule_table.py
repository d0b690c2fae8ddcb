"""The rules of a gene-pair predictor, as people read them."""

from typing import NamedTuple

from predictor.fitting.classifiers.pairs import PAIRS, rules
from predictor.methods import CLASSIFIERS
from predictor.report.findings import Findings
from predictor.report.formats import tsv
from predictor.report.listing import Heading, Listing, Row
from predictor.report.phrases import percent


class RuleTable(NamedTuple):
    file: str
    text: str  # of that file
    listing: Listing


def rule_table(findings: Findings, predictor_file: str, file: str) -> RuleTable | None:
    """None if that saved predictor has no rules."""
    model = findings.predictors[predictor_file].model
    if CLASSIFIERS[model.candidate.classifier].load() is not PAIRS or not model.parameters:
        return None
    found = rules(model.parameters, model.genes, model.classes)
    wanted = set(model.genes)
    names = {gene: findings.named(at) for at, gene in enumerate(findings.dataset.genes) if gene in wanted}
    headings = [Heading("Rule", "name"), Heading("Votes for", "wraps"), Heading("Share of the vote", "number")]
    rows = [
        Row([f"{names[above]} above {names[below]}", label, percent(share, 2)]) for above, below, label, share in found
    ]
    listing = Listing(file.replace(".tsv", "-table"), "rule", headings, rows)
    return RuleTable(file, tsv(["above", "below", "class", "weight"], found), listing)
