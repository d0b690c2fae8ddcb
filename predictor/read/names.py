"""What the name of a column says about its content."""

import re
import unicodedata

UNNAMED = "(unnamed)"  # the id of a gene that has none
CLASS_COLUMN = "class"  # where labels go when the file gives them no name
GROUP_COLUMN = "#GROUP"  # not "group", which in sample sheets usually means the class

_SUFFIX = "(s|id|ids|identifier|name|no|nr|num|number|code|barcode)?"
_PATIENT = "patient|subject|donor|individual|participant|person|pair|animal|mouse|rat|twin|family|litter"
_KINDS = {
    "class": "class|classes|label|labels|classlabel",
    "outcome": "condition|diagnosis|phenotype|status|group|outcome|response|disease|diseasestate|subtype|target|y",
    "patient": f"({_PATIENT}){_SUFFIX}|bcrpatientbarcode|caseid|casesubmitterid|pid|ptid|u?subjid",
    "batch": rf"\w*batch\w*|(seq|sequencing|det)?(plate|run|lane|flowcell|chip|slide|lab|laboratory|site|center|centre"
    rf"|hospital|cohort|study|platform|instrument){_SUFFIX}|(scan|run|processing|submission|sequencing)?date",
    "sample": f"(sample|array|specimen){_SUFFIX}",
    "gene": rf"((ensembl|entrez|ncbi|hgnc|external)?(gene|probe|probeset|transcript|feature|protein|mirna){_SUFFIX})"
    "|id|idref|name|symbol|genesymbol|ensembl|accession|hugosymbol",
    "mass": "mz|mass|ppm|bin|peak|rt|wavelength",
    # These describe a gene even when they hold numbers, or nothing.
    "about gene": rf"(gene|transcript|effective|hgnc)?(description|symbol|title|biotype|length|width)|genename"
    rf"|(entrez|ncbi)(gene)?{_SUFFIX}|geneid|chr|chrom|chromosome|strand|gweight",
    "position": "start|end",
}
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _KINDS.items()}


def is_named(name: str, *kinds: str) -> bool:
    """Whether a column's name is a usual one for any of these kinds of column."""
    return len(name) < 50 and any(_PATTERNS[kind].fullmatch(bare(name)) for kind in kinds)


def names_annotation(name: str) -> bool:
    return is_named(name, "class", "outcome", "patient", "batch") and len(name) > 1


def bare(name: str) -> str:
    """A name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", spelling_key(name))


def spelling_key(text: str) -> str:
    """What stays the same when a word is typed in another case, width or spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def numbered(prefix: str, count: int) -> tuple[str, ...]:
    """Names for samples or genes that have none, in text order."""
    return tuple(f"{prefix}{number:0{len(str(count))}}" for number in range(1, count + 1))
