"""OBO: an ontology's terms and their parents."""

from collections.abc import Iterable
from typing import NamedTuple

from predictor.biology.files import Kept
from predictor.errors import InputError

_KEPT_TAGS = ("id", "name", "is_a", "relationship", "alt_id")


class Ontology(NamedTuple):
    names: dict[str, str]
    parents: dict[str, list[str]]  # by is_a and part_of, the two relations along which a gene's annotation holds
    current: dict[str, str]  # a merged term's old id -> its id now
    obsolete: set[str]


def parse_obo(lines: Iterable[str]) -> Ontology:
    ontology = Ontology({}, {}, {}, set())
    kept = Kept()
    in_term = False
    term = None
    for line in lines:
        tag, _, value = (part.strip() for part in line.partition(":"))
        if tag in _KEPT_TAGS:
            kept.add(value)
        if tag.startswith("["):
            in_term = tag == "[Term]"
            term = None
        elif in_term and tag == "id" and value:
            term = value.split()[0]
            ontology.names[term] = term
            ontology.parents[term] = []
        elif term and value:
            _add(ontology, term, tag, value)
    if not ontology.names:
        raise InputError("it has no [Term] entry. Use an OBO file such as go-basic.obo.")
    return ontology


def _add(ontology: Ontology, term: str, tag: str, value: str) -> None:
    match tag, value.split(maxsplit=2):
        case "name", _:
            ontology.names[term] = value
        case ("is_a", [parent, *_]) | ("relationship", ["part_of", parent, *_]):
            ontology.parents[term].append(parent)
        case "alt_id", [old, *_]:
            ontology.current[old] = term
        case "is_obsolete", ["true", *_]:
            ontology.obsolete.add(term)
