"""Classes that are confounded with a batch."""

from collections.abc import Sequence

import numpy as np

from predictor.messages import listing, quote
from predictor.read.cells import is_gap
from predictor.read.names import is_named, spelling_key
from predictor.read.table import Columns

_CONFOUNDED = 0.5  # the share of a class's variance that the batch explains; 0.5 is a split of about 85 to 15


def confounding_notes(columns: Columns, labels: Sequence[str]) -> list[str]:
    notes = []
    for name, cells in columns.items():
        if is_named(name, "batch") and (classes := _confounded_classes(cells, labels)):
            notes.append(
                f"The classes are confounded with the batch column {quote(name)}: it largely gives away "
                f"{listing(classes)}. A predictor may learn the batch rather than the biology, and its error "
                "would not show it."
            )
    return notes


def _confounded_classes(cells: Sequence[str], labels: Sequence[str]) -> list[str]:
    known = [(spelling_key(cell), label) for cell, label in zip(cells, labels, strict=True) if not is_gap(cell)]
    batches = np.unique([batch for batch, _ in known], return_inverse=True)[1]
    sizes = np.bincount(batches) if known else np.zeros(0)
    if not 1 < len(sizes) <= len(known) / 2:
        return []
    confounded = []
    for name in sorted({label for _, label in known}):
        member = np.array([label == name for _, label in known], float)
        within = member - (np.bincount(batches, member) / sizes)[batches]
        # Adjusted R squared, since many small batches explain much by chance.
        if within @ within / (len(known) - len(sizes)) < (1 - _CONFOUNDED) * member.var(ddof=1):
            confounded.append(name)
    return confounded
