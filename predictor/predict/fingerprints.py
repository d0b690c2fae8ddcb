"""Recognising a training sample, without keeping its name or its values.

A band is a few reference genes. A sample's mark in a band is a short hash of the order of its standardised values
there. Rounding rarely changes that order in every band, and two different samples agree in it only by a tiny chance.
A band too short for its order to be telling hashes the values themselves, to six digits.
"""

import hashlib
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from predictor.arrays import Array, Floats
from predictor.predict import fields
from predictor.predict.reference import Reference

_BAND = 16
_SHORTEST_BAND = 5  # fewer values could be found from their hash by trying them all
_BANDS = 8
_SIGNATURE_BANDS = 3


@dataclass(frozen=True, eq=False)
class Fingerprints:
    bands: list[list[int]]  # indices into the reference's genes
    marks: list[frozenset[str]]  # per band, those of all training samples

    @classmethod
    def fit(cls, reference: Reference, values: Floats, n_signature: int) -> "Fingerprints":
        # Genes with many distinct values come first: zeros and floors tell samples apart badly.
        richness = np.count_nonzero(np.diff(np.sort(values, axis=0), axis=0) > 0, axis=0)
        ranked = np.argsort(-richness, kind="stable").tolist()
        signature = [gene for gene in ranked if gene < n_signature]
        others = [gene for gene in ranked if gene >= n_signature]
        bands = _cut(others if len(others) >= _BAND else ranked, _BANDS)
        bands += [band for band in _cut(signature, _SIGNATURE_BANDS) if band not in bands]
        distinct = np.array(list({row.tobytes(): row for row in values}.values()))
        counts = [Counter(_marks(reference, distinct, band)) for band in bands]
        # A mark that different samples share could as well be a new sample's.
        return cls(bands, [frozenset(mark for mark, times in seen.items() if mark and times == 1) for seen in counts])

    def recognise(self, reference: Reference, values: Floats) -> Array:
        found = np.zeros(len(values), bool)
        for band, marks in zip(self.bands, self.marks, strict=True):
            found |= [mark in marks for mark in _marks(reference, values, band)]
        return found

    def can_check(self, present: Array) -> bool:
        """Whether a file with these of the reference's genes has a whole band."""
        return any(present[band].all() for band in self.bands)

    def to_dict(self) -> dict[str, Any]:
        bands = zip(self.bands, self.marks, strict=True)
        return {"bands": [{"genes": band, "marks": sorted(marks)} for band, marks in bands]}

    @classmethod
    def from_dict(cls, data: Any, n_genes: int) -> "Fingerprints":
        entries = fields.get(data, "bands", list)
        bands = [fields.get(entry, "genes", list) for entry in entries]
        fields.require(len(bands) <= 100, "it has too many fingerprints")
        for band in bands:
            is_sound = 0 < len(band) <= _BAND and all(type(gene) is int and 0 <= gene < n_genes for gene in band)
            fields.require(is_sound, "a fingerprint does not fit its genes")
        return cls(bands, [frozenset(fields.names(entry, "marks")) for entry in entries])


def _cut(genes: list[int], most: int) -> list[list[int]]:
    if len(genes) < _BAND:
        return [genes] if len(genes) >= _SHORTEST_BAND else []
    return [genes[start : start + _BAND] for start in range(0, min(len(genes) - _BAND + 1, most * _BAND), _BAND)]


def _marks(reference: Reference, values: Floats, band: list[int]) -> list[str | None]:
    """Each sample's mark, or None where its values are too much alike to be telling."""
    values = values[:, band]
    if len(band) == _BAND:
        orders = np.argsort((values - reference.means[band]) / reference.spreads[band], axis=1, kind="stable")
        keys = [order.tobytes() for order in orders.astype(np.uint8)]
    else:
        keys = [" ".join(f"{value:.6g}" for value in row).encode() for row in values.tolist()]
    distinct = 1 + np.count_nonzero(np.diff(np.sort(values, axis=1), axis=1) > 0, axis=1)
    enough = max(_SHORTEST_BAND, 0.7 * len(band))
    return [
        hashlib.blake2b(key, digest_size=6).hexdigest() if size >= enough else None
        for key, size in zip(keys, distinct, strict=True)
    ]
