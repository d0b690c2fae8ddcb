"""Finding a predictor's genes in a new file, and refusing a file that has too few of them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from predictor.biology.ids import GeneMap, Matches, match_genes
from predictor.data_types import DATA_TYPES
from predictor.messages import listing
from predictor.predict.mismatch import Mismatch, travelling_remedies
from predictor.predict.parts import Parts
from predictor.predict_options import PredictOptions

_LEAST_SIGNATURE = 0.1  # with less of it left, a call is mostly the training means'
_LEAST_VOTES = 0.003  # of the gene pairs' weight: about ten rules of the portable predictor
_FEW_MATCHED = 0.05  # below this share, the two sides seem to use different kinds of ids


class GeneReport(NamedTuple):
    """What became of the signature."""

    n_signature: int
    routes: dict[str, int]  # how many were found in each of `ids.ROUTES`
    absent: tuple[str, ...]
    n_stand_ins: int = 0  # other genes that an alignment drew on

    @property
    def n_found(self) -> int:
        return self.n_signature - len(self.absent)

    def lack(self) -> str:
        absent = self.absent
        return f"The file lacks {len(absent):,} of the predictor's {self.n_signature:,} genes: {listing(absent, 10)}."


class Found(NamedTuple):
    """Where some of a predictor's genes are in a file."""

    wanted: Sequence[str]
    offered: Sequence[str]
    matches: Matches

    @classmethod
    def of(cls, parts: Parts, wanted: Sequence[str], offered: Sequence[str], gene_map: GeneMap | None) -> Found:
        return cls(wanted, offered, match_genes(wanted, offered, {**parts.gene_map, **(gene_map or {})}))

    def report(self, signature: Sequence[str]) -> GeneReport:
        routes = dict(zip(self.wanted, self.matches.routes, strict=True))
        found = Counter(route for gene in signature if (route := routes[gene]))
        return GeneReport(len(signature), dict(found), tuple(gene for gene in signature if not routes[gene]))

    def notes(self) -> list[str]:
        return self.matches.notes(self.wanted, self.offered)

    def refusal(self, cause: str, field: str, remedies: Sequence[str], absent: Sequence[str]) -> Mismatch:
        """Where hardly an id matches, the cause lies in the ids, and no other route would help."""
        n_matched = sum(map(bool, self.matches.sources))
        if n_matched > _FEW_MATCHED * min(len(self.wanted), len(self.offered)):
            return Mismatch(cause, field, remedies, absent)
        examples = (
            f"The predictor's ids look like {listing(self.wanted[:3])}, and the file's like "
            f"{listing(self.offered[:3])}."
        )
        return Mismatch(f"{cause} {examples}", field, ["gene_map"], absent)


def check_genes(parts: Parts, found: Found, report: GeneReport, options: PredictOptions, n_samples: int) -> list[str]:
    """Refuse a file that lacks genes, unless that is harmless or allowed. Returns the warnings."""
    present = np.array([bool(sources) for sources in found.matches.sources])
    remedies = travelling_remedies(n_samples, len(parts.model.classes), parts.takes_any_scale)
    if report.absent and not report.n_found:
        raise found.refusal(report.lack(), "data", ["portable"] * (not parts.takes_any_scale), report.absent)
    if lacking := found.report(parts.reference_genes).absent:
        cause = f"The file lacks the reference genes {listing(lacking)}, which every value is measured against."
        raise found.refusal(cause, "data", remedies, report.absent)
    if parts.whole_list and (lacking := tuple(parts.whole_list.lacking(present))):
        cause = (
            f"This predictor reads {DATA_TYPES[parts.data_type]} against all {len(present):,} training genes "
            f"({parts.transform}), and the file lacks {len(lacking):,}: {listing(lacking, 3)}. "
            "To measure only a few genes, use a panel predictor."
        )
        raise found.refusal(cause, "data", remedies, report.absent)
    if not report.absent:
        return []
    if parts.takes_any_scale:
        all_different = np.where(present, np.arange(len(present)), np.nan)[None]
        if parts.model.support(all_different, "log")[0] < _LEAST_VOTES:
            raise found.refusal(
                f"{report.lack()} Too few rules have both their genes.", "data", remedies, report.absent
            )
        return [f"{report.lack()} The rules that need them did not vote."]
    if report.n_found < _LEAST_SIGNATURE * report.n_signature:
        raise found.refusal(f"{report.lack()} Too little of it is left.", "data", remedies, report.absent)
    if not options.allow_missing_genes:
        raise found.refusal(report.lack(), "allow_missing_genes", [*remedies, "allow_missing_genes"], report.absent)
    return [
        f"{report.lack()} Their training means were used, so the predictor's error and probabilities no longer hold."
    ]
