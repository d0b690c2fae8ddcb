"""GAF: an organism's annotations, one gene and term a line."""

import re
from collections import defaultdict
from collections.abc import Iterable

from predictor.biology.files import Kept
from predictor.biology.gene_sets import GeneSets, check_size, from_members
from predictor.biology.obo import Ontology
from predictor.errors import InputError
from predictor.messages import error_at

# As in the shipped table: a larger term ("metabolic process") says little.
MOST_GENES = 500

_ID, _SYMBOL, _QUALIFIER, _TERM, _SYNONYMS, _COLUMNS = 1, 2, 3, 4, 10, 15


def is_gaf(text: str) -> bool:
    return bool(re.match(r"\s*(!|([^\t\n]*\t){4}GO:\d{7}\t)", text))


def parse_gaf(lines: Iterable[str], ontology: Ontology) -> GeneSets:
    """Each term's genes, those of its descendants included."""
    direct: dict[str, set[str]] = defaultdict(set)
    owners: dict[str, set[str]] = defaultdict(set)
    kept = Kept()
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.startswith("!"):
            continue
        cells = line.rstrip("\n").split("\t")
        if len(cells) < _COLUMNS:
            raise error_at(number, None, f"a GAF line has at least {_COLUMNS} columns, not {len(cells)}.")
        gene = cells[_SYMBOL] or cells[_ID]
        term = ontology.current.get(cells[_TERM], cells[_TERM])
        if "NOT" not in cells[_QUALIFIER].split("|") and term in ontology.names and term not in ontology.obsolete:
            if term not in direct[gene]:
                kept.add(term if direct[gene] else gene)
                direct[gene].add(term)
            for name in (cells[_ID], *cells[_SYNONYMS].split("|")):
                if gene not in owners[name]:
                    kept.add(name)
                owners[name].add(gene)
    if not direct:
        raise InputError("none of its terms is in the ontology. Use the OBO file that goes with it.", "ontology")
    synonyms = {name: min(genes) for name, genes in owners.items() if len(genes) == 1 and name not in direct}
    return from_members(_propagate(direct, ontology), ontology.names, synonyms, genome_wide=True)


def _propagate(direct: dict[str, set[str]], ontology: Ontology) -> dict[str, set[str]]:
    members: dict[str, set[str]] = defaultdict(set)
    pairs = 0
    for gene, terms in direct.items():
        waiting = list(terms)
        while waiting:
            term = waiting.pop()
            # The ancestors of a term that is too large are too large as well, so the walk can stop there.
            if gene not in members[term] and len(members[term]) <= MOST_GENES:
                members[term].add(gene)
                waiting += ontology.parents.get(term, ())
                pairs += 1
        check_size(pairs)
    return {term: genes for term, genes in sorted(members.items()) if len(genes) <= MOST_GENES}
