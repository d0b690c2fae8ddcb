"""Finding a predictor's genes in a new file, and refusing a file that has too few of them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from predictor.biology.ids import GeneMap, Matches, match_genes
from predictor.messages import listing
from predictor.predict.mismatch import Mismatch
from predictor.predict.parts import Parts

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
    def of(cls, parts: Parts, wanted: Sequence[str], offered: Sequence[str], gene_map: GeneMap | None) -> "Found":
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
