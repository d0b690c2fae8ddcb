"""The refusal of a file that does not fit the predictor, with the ways on."""

from collections.abc import Sequence
from typing import Any

from predictor.errors import InputError

# Apart from "portable", which is another predictor, each is the name of an option or file of `predict`.
REMEDIES = {
    "align": "Align the cohort. This suits a file from one lab or platform, with samples of more than one class.",
    "portable": "Use the portable predictor. This suits a single sample, or a few, on any scale.",
    "gene_map": "Add a gene map. This suits probe ids, in the file or in the predictor.",
    "data_type": "Name the kind of data, if it was misjudged.",
    "allow_missing_genes": "Go on without the absent genes. Every call is flagged, and may be wrong.",
    "allow_other_scale": "Go on regardless of the scale. Every call is flagged, and may be wrong.",
}


class Mismatch(InputError):
    """The file is on another scale, or lacks genes. `field` is the option that overrides this, or else `data`."""

    def __init__(self, message: str, field: str, remedies: Sequence[str] = (), absent: Sequence[str] = ()) -> None:
        super().__init__(message, field)
        self.remedies = tuple(remedies)  # keys of REMEDIES, the most suitable first
        self.absent = tuple(absent)  # all the signature genes that the file lacks

    def to_dict(self) -> dict[str, Any]:
        return {"remedies": list(self.remedies), "absent_genes": list(self.absent)}


def smallest_cohort(n_classes: int) -> int:
    """The fewest samples that can be aligned."""
    return max(10, 4 * n_classes)


def travelling_remedies(n_samples: int, n_classes: int, is_portable: bool) -> list[str]:
    """The routes to another lab's samples that are open, the better one first."""
    return ["align"] * (n_samples >= smallest_cohort(n_classes)) + ["portable"] * (not is_portable)
