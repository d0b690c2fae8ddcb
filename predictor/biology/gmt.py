"""GMT: one gene set a line, as its name, a description and then its genes."""

from collections.abc import Iterable

from predictor.biology.files import Kept
from predictor.biology.gene_sets import GeneSets, check_size, from_members
from predictor.errors import InputError
from predictor.messages import error_at, quote


def parse_gmt(lines: Iterable[str]) -> GeneSets:
    members: dict[str, list[str]] = {}
    names = {}
    genes: dict[str, str] = {}  # so that each is in memory once
    kept = Kept()
    n_pairs = 0
    for number, line in enumerate(lines, 1):
        if line.startswith("#") or not line.strip():
            continue
        term, *rest = (cell.strip().strip('"') for cell in line.split("\t"))
        if not term or not rest:
            raise error_at(number, None, "a GMT line has a name, a description and genes, separated by tabs.")
        if term in members:
            raise error_at(number, None, f"the set {quote(term)} is named twice.")
        kept.add(term, rest[0], *set(rest[1:]).difference(genes))
        members[term] = [genes.setdefault(gene, gene) for gene in rest[1:] if gene]
        n_pairs += len(members[term])
        check_size(n_pairs)
        # MSigDB puts a link or "na" where the description belongs.
        names[term] = term if rest[0].lower() in ("", "na") or "://" in rest[0] else rest[0]
    if not n_pairs:
        raise InputError("no set has a gene. In a GMT, genes start in the third column.")
    return from_members(members, names)
