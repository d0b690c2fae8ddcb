"""What the name of a column says about its content."""

import re
import unicodedata
from functools import lru_cache

UNNAMED = "(unnamed)"  # the id of a gene that has none
CLASS_COLUMN = "class"  # where labels go when the file gives them no name
GROUP_COLUMN = "#GROUP"  # not "group", which in sample sheets usually means the class

_SUFFIX = "(s|id|ids|identifier|name|no|nr|num|number|code|barcode)?"
_PATIENT = "patient|subject|donor|individual|participant|person|pair|animal|mouse|rat|twin|family|litter"
_FEATURE = "gene|probe|probeset|transcript|feature|protein|mirna|target|assay|detector|analyte|metabolite|compound"
_KINDS = {
    "class": "class|classes|label|labels|classlabel",
    "outcome": "condition|diagnosis|phenotype|status|group|outcome|response|disease|diseasestate|subtype|target|y",
    "patient": f"({_PATIENT}){_SUFFIX}|bcrpatientbarcode|caseid|casesubmitterid|pid|ptid|u?subjid",
    "batch": rf"\w*batch\w*|(seq|sequencing|det)?(plate|run|lane|flowcell|chip|slide|lab|laboratory|site|center|centre"
    rf"|hospital|cohort|study|platform|instrument){_SUFFIX}|(scan|run|processing|submission|sequencing)?date",
    "sample": f"(sample|array|specimen){_SUFFIX}",
    "run": "(r|raw)?(file|run|injection)(name|id)?|(r|bio)?replicatename",
    "visit": "visit|time|timepoint|day|week|tissue|treatment|dose",
    "gene": rf"(ensembl|entrez|ncbi|hgnc|external|pg|majority)?({_FEATURE})(group|symbol|accession)?{_SUFFIX}s?"
    "|id|idref|name|symbol|ensembl|accession|hugosymbol|(uniprot|olink|seq|ilmn)(id)?",
    "accession": r"\w*(accession|uniprot|olinkid)\w*",
    "mass": "mz|mass|ppm|bin|peak|rt|wavelength",
    "stacked": "variable|name|key|var2|column",  # what melting a table calls its former headings
    "no id": r"well\w*|position|\w*description|\w*sequence|locus|notes?|comments?",
    # These describe a gene even when they hold numbers, or nothing.
    "about gene": r"(gene|transcript|eff|effective|hgnc|protein|sequence)?"
    "(description|symbol|title|biotype|length|width)"
    rf"|genename|(entrez|ncbi)(gene)?{_SUFFIX}|geneid|probeid|chr|chrom|chromosome(name)?|seqnames?|strand|gweight",
    "position": "start|end|stop",
    "statistic": r"\w*(pval|detection|foldchange|probability|stderr|stdev|nbeads)\w*|(abs)?call[0-9]*|padj|fdr|qvalue"
    "|log2?fc|logcpm|lfcse|aveexpr|(base|row)?means?|average|median|sum|total|combined|score|coverage|peptides",
    "quality": r"qc(deviation|warning)\w*",
}
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _KINDS.items()}

# What a file may hold for each sample and gene, the best for comparing samples first.
_MEASURES = [
    re.compile(pattern)
    for pattern in (
        "npx",
        "(pg)?(max)?lfq(intensity)?",
        "ct|cq|cp|crt|cт",
        "reporterintensitycorrected",
        "(expected|est|raw|read|gene)?counts?|numreads|unstranded",
        "(pg)?quantity|abundances?normalized|normalizedabundances?",
        "(avg|gprocessed)?signal|(reporter|protein)?intensity|abundances?",
        "tpm(unstranded)?",
        "[fr]pkm(uq)?(unstranded)?|cpm|rpm|readspermillionmirnamapped|normalizedcounts?|scaledestimate",
        "values?|(log2?)?(expression|expr|intensity|intensities|abundance)|concentration|area|betavalue|ibaq",
        "stranded(first|second)|isopct|(unique|total|razor)intensity"
        "|(unique|total|razor)?(spectral|msms|peptide|reporterintensity|abundances|ratio)counts?",
    )
]


def is_named(name: str, *kinds: str) -> bool:
    """Whether a column's name is a usual one for any of these kinds of column."""
    return len(name) < 80 and any(_PATTERNS[kind].fullmatch(bare(name)) for kind in kinds)


@lru_cache(maxsize=4096)
def measure_rank(name: str) -> int:
    """How good a measure of this name is, from 1 upwards, or 0 if it is no known measure."""
    key = bare(name[:80])
    return next((len(_MEASURES) - index for index, pattern in enumerate(_MEASURES) if pattern.fullmatch(key)), 0)


def series(name: str) -> str | None:
    """What S1 and S20 have in common, or None for a name without a number."""
    pattern = re.sub("[0-9]+", "0", name)
    return pattern if "0" in pattern else None


def names_annotation(name: str) -> bool:
    return is_named(name, "class", "outcome", "patient", "batch") and len(name) > 1


@lru_cache(maxsize=4096)
def bare(name: str) -> str:
    """A name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", spelling_key(name))


def spelling_key(text: str) -> str:
    """What stays the same when a word is typed in another case, width or spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def numbered(prefix: str, count: int) -> tuple[str, ...]:
    """Names for samples or genes that have none, in text order."""
    return tuple(f"{prefix}{number:0{len(str(count))}}" for number in range(1, count + 1))
