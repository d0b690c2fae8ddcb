"""Recognising a training sample, without keeping its name or its values.

A band is a few reference genes. A sample's mark in a band is a short hash of the order of its standardised values
there. Rounding rarely changes that order in every band, and two different samples agree in it only by a tiny chance.
A band too short for its order to be telling hashes the values themselves, to six digits.
"""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from predictor.arrays import Array, Floats
from predictor.predict.reference import Reference

_BAND = 16
_SHORTEST_BAND = 5  # fewer values could be found from their hash by trying them all
_BANDS = 8
_SIGNATURE_BANDS = 3


@dataclass(frozen=True)
class Band:
    genes: Annotated[list[Annotated[int, Meta(ge=0)]], Meta(min_length=1, max_length=_BAND)]  # of the reference
    marks: list[str]  # those of all training samples


@dataclass(frozen=True)
class Fingerprints:
    bands: Annotated[list[Band], Meta(max_length=100)]
    names: tuple[str, ...] = ()  # hashes of the samples' names, for when the values cannot be compared

    @classmethod
    def fit(cls, reference: Reference, values: Floats, n_signature: int, samples: Sequence[str]) -> Fingerprints:
        # Genes with many distinct values come first: zeros and floors tell samples apart badly.
        richness = np.count_nonzero(np.diff(np.sort(values, axis=0), axis=0) > 0, axis=0)
        ranked = np.argsort(-richness, kind="stable").tolist()
        signature = [gene for gene in ranked if gene < n_signature]
        others = [gene for gene in ranked if gene >= n_signature]
        bands = _cut(others, _BANDS) if len(others) >= _BAND else _cut(ranked, _BANDS // 2)
        bands += [band for band in _cut(signature, _SIGNATURE_BANDS) if band not in bands]
        distinct = np.array(list({row.tobytes(): row for row in values}.values()))
        return cls([_band(reference, distinct, genes) for genes in bands], tuple(sorted(map(_name_mark, samples))))

    def recognise(self, reference: Reference, values: Floats) -> Array:
        found = np.zeros(len(values), bool)
        for band in self.bands:
            known = set(band.marks)
            found |= [mark in known for mark in _marks(reference, values, band.genes)]
        return found

    def can_check(self, present: Array) -> bool:
        """Whether a file with these of the reference's genes has a whole band."""
        return any(present[band.genes].all() for band in self.bands)

    def share_names(self, samples: Sequence[str]) -> Array:
        known = set(self.names)
        return np.array([_name_mark(name) in known for name in samples])


def _band(reference: Reference, values: Floats, genes: list[int]) -> Band:
    """A mark that different samples share could as well be a new sample's, and is left out."""
    seen = Counter(_marks(reference, values, genes))
    return Band(genes, sorted(mark for mark, times in seen.items() if mark and times == 1))


def _name_mark(name: str) -> str:
    return _hash(name.casefold().encode(errors="replace"))


def _hash(key: bytes) -> str:
    return hashlib.blake2b(key, digest_size=6).hexdigest()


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
    return [_hash(key) if size >= enough else None for key, size in zip(keys, distinct, strict=True)]
