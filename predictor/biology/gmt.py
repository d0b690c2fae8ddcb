"""GMT: one gene set a line, as its name, a description and then its genes."""

from predictor.biology.gene_sets import GeneSets, check_size, from_members
from predictor.errors import InputError
from predictor.messages import error_at, quote


def parse_gmt(text: str) -> GeneSets:
    check_size(text.count("\t"))
    members: dict[str, list[str]] = {}
    names = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or line.startswith("#"):
            continue
        term, *rest = (cell.strip().strip('"') for cell in line.split("\t"))
        if not term or not rest:
            raise error_at(number, None, "a GMT line has a name, a description and genes, separated by tabs.")
        if term in members:
            raise error_at(number, None, f"the set {quote(term)} is named twice.")
        members[term] = [gene for gene in rest[1:] if gene]
        # MSigDB puts a link or "na" where the description belongs.
        names[term] = term if rest[0].lower() in ("", "na") or "://" in rest[0] else rest[0]
    if not any(members.values()):
        raise InputError("no set has a gene. In a GMT, genes start in the third column.")
    return from_members(members, names)
