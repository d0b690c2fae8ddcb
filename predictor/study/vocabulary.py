"""What a column's name says about it, judged word by word so that no gene symbol is caught."""

import re

from predictor.read.names import is_named

_WORDS = {
    "quality": "rin dv200 qc reads depth libsize library ncount nfeature numi ngene ngenes umis mapped mapping aligned "
    "alignment duplication purity cellularity mito pmi detected sizefactor total pct percent",
    "batch": "batch plate run lane flowcell chip slide lab laboratory hospital cohort study platform instrument date "
    "operator technician kit lot scanner machine sequencer sentrix institution institute",
    "patient": "patient subject donor individual participant animal mouse case",
    "clinical": "age sex gender male female bmi weight height stage grade survival surv followup follow fu os pfs dfs "
    "rfs dmfs dss efs time event status dead death died alive censored relapse recurrence response responder outcome "
    "class label target group diagnosis disease condition treatment treated therapy tumor tumour cancer normal control "
    "smoker smoking race ethnicity gleason ecog days weeks months years size nodes metastasis score risk dose "
    "psa ldh wbc",
}
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_LINK_WORDS = (
    "a at by code cm collection count counts day diag dx extraction factor features flag free genes has id in index "
    "initial is kg last lib lymph mm month mt n no node num number of overall pack path pathologic positive prep "
    "processing progression rate rna sample scan seq sequencing source sum to type up vital y year yrs"
)
_LINKS = frozenset(_LINK_WORDS.split())
_OF_THE_PATIENT = frozenset({"purity", "cellularity", "tumor", "tumour", "normal", "score", "dose", "nodes", "weight"})
# A column of the sample sheet with one of these words is about the lab's work, unless another is about the patient.
_LAB_WORDS = (
    "extraction extracted isolation processing processed prep preparation library pool sequencing seq sequencer scan "
    "scanned hybridization hybridisation hyb protocol experiment wave run plate lane flowcell chip slide kit lot "
    "operator technician instrument machine platform shipment"
)
_LAB_WORK = frozenset(_LAB_WORDS.split())
_OF_EITHER = frozenset({"group", "time"})
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Nearly all ids hold a digit, so few are looked at word by word.
_NO_DIGITS = re.compile(r"(?!-)(?:\D|dv200|(?<=[_ .])[0-9]+(?=y)){2,60}", re.IGNORECASE)


def kind_of_name(name: str) -> str | None:
    """`quality`, `batch`, `patient` or `clinical`, if each word of the name is of those kinds or links such words."""
    if not _NO_DIGITS.fullmatch(name):
        return None
    whole = name.lower().strip("_")
    words = [whole] if whole in _KINDS else _words(re.sub(r"[(\[].*", "", name))
    if "".join(words[:2]) in _KINDS:
        words[:2] = ["".join(words[:2])]
    if not all(word in _KINDS or word in _LINKS for word in words):
        return None
    kinds = {_KINDS[word] for word in words if word in _KINDS}
    return next((kind for kind in _WORDS if kind in kinds), None)


def names_batch(name: str) -> bool:
    """Whether a column of the sample sheet is technical. The date of a birth or the site of a tumour is not."""
    name = name.partition(" (")[0]
    words = set(_words(name))
    is_site = re.search("(collection|source|clinical|recruit[a-z]*).?(site|cent)", name, re.IGNORECASE)
    is_of_patient = any(_KINDS.get(word) in ("clinical", "patient") for word in words - _OF_EITHER)
    is_technical = bool(words & _LAB_WORK) and not is_of_patient
    is_batch = kind_of_name(re.sub("[0-9]", "", name)) == "batch" and not is_of_patient
    return is_named(name, "batch") or bool(is_site) or is_technical or is_batch


def names_quality(name: str) -> bool:
    """Whether a column measures the assay. The share of tumour cells follows the class for reasons of biology."""
    return kind_of_name(name) == "quality" and not _OF_THE_PATIENT.intersection(_words(name))


def names_patient(name: str) -> bool:
    return is_named(name, "patient") or kind_of_name(re.sub("[0-9]", "", name)) == "patient"


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]
