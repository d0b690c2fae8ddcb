"""The first step of a search: check that it can run, and cut it into independent chunks."""

import math
from dataclasses import replace
from typing import NamedTuple

from predictor.candidate import Candidate
from predictor.dataset import Dataset
from predictor.errors import InputError
from predictor.fitting.problem import Problem
from predictor.messages import quote
from predictor.options import Options
from predictor.search.loop import Loop
from predictor.search.side_loops import PANEL, PORTABLE, side_loops

DAY = 24 * 3600
_CHUNKS = 40  # how many to aim for, within these bounds on their length
_SHORTEST_CHUNK, _LONGEST_CHUNK = 0.1, 1.0  # seconds; on a server, a newcomer waits for a running chunk to end
_LONGEST_WHOLE_PERMUTATION = 3.0  # seconds
_HEADLINE_BYTES = 1000
_MOST_HELD_VALUES = 20_000_000  # in a saved predictor, which must load again


class Chunk(NamedTuple):
    loop: Loop
    permutation: int  # 0 for the true labels
    fits: range


class Plan(Loop):
    """The main search, the searches beside it, and the permutations, in that order.

    Everything follows from the dataset and the options, so any process that makes a plan makes the same one.
    """

    def __init__(self, dataset: Dataset, options: Options) -> None:
        dataset.check_classes(options.positive)
        super().__init__(Problem(dataset, options))
        n_permutations = self.options.permutations
        self.estimated_seconds = self.seconds * (1 + n_permutations)
        self._check_length()
        self.schedule(0).check()
        self.sides = side_loops(self)
        self.estimated_seconds += sum(side.seconds for side in self.sides.values())
        self._check_length()
        self._check_size()
        self.saved = self._named_candidate()

        self._length = min(max(self.estimated_seconds / _CHUNKS, _SHORTEST_CHUNK), _LONGEST_CHUNK)
        loops = [self, *self.sides.values()]
        self._chunks = [Chunk(loop, 0, fits) for loop in loops for fits in self._cut(loop)]
        self._permuted_fits = self._cut(self) if self.seconds > _LONGEST_WHOLE_PERMUTATION else [range(self.n_fits)]
        self.n_chunks = len(self._chunks) + n_permutations * len(self._permuted_fits)

        # All that the chunks put out, which a server keeps on disk until they are merged.
        per_permutation = _HEADLINE_BYTES
        if not self.permutes_whole:
            per_permutation = self.output_bytes(len(self._permuted_fits), permuted=True)
        self.working_bytes = sum(loop.output_bytes(self.chunks_of(loop), permuted=False) for loop in loops)
        self.working_bytes += n_permutations * per_permutation

    @property
    def permutes_whole(self) -> bool:
        """Whether a permutation is one chunk, which puts out nothing but its headline."""
        return len(self._permuted_fits) == 1

    @property
    def all_candidates(self) -> tuple[Candidate, ...]:
        """Those of the grid, then the panels and gene pairs that are not among them."""
        small = [side.candidates for name, side in self.sides.items() if name in (PANEL, PORTABLE)]
        return tuple(dict.fromkeys(sum(small, self.candidates)))

    def chunk(self, index: int) -> Chunk:
        if index < len(self._chunks):
            return self._chunks[index]
        permutation, part = divmod(index - len(self._chunks), len(self._permuted_fits))
        return Chunk(self, permutation + 1, self._permuted_fits[part])

    def chunks_of(self, loop: Loop) -> int:
        return min(math.ceil(loop.seconds / self._length), loop.n_fits)

    def _cut(self, loop: Loop) -> list[range]:
        count = self.chunks_of(loop)
        return [range(loop.n_fits * part // count, loop.n_fits * (part + 1) // count) for part in range(count)]

    def _named_candidate(self) -> int | None:
        if self.options.candidate is None:
            return None
        # The searches beside the main one learn no threshold and know no covariate.
        ids = [item.id for item in (self.candidates if self.options.learns_from_scores else self.all_candidates)]
        if self.options.candidate not in ids:
            message = f"This search has no candidate {quote(self.options.candidate)}. Its ids look like {ids[0]!r}."
            raise InputError(message, "candidate")
        return ids.index(self.options.candidate)

    def _check_size(self) -> None:
        most = _MOST_HELD_VALUES // len(self.dataset.samples)
        if any(candidate.holds_training_values and candidate.n_genes > most for candidate in self.candidates):
            raise InputError(
                "A KNN, SVM or SOM predictor holds training values, and on so many genes it would be too large to load "
                f"again. Choose at most {most:,} genes.",
                "sizes",
            )

    def _check_length(self) -> None:
        if self.estimated_seconds <= DAY:
            return
        opening = f"This search would take about {self.estimated_seconds / DAY:,.1f} days, and the limit is one. "
        most = self.options.permutations - math.ceil((self.estimated_seconds - DAY) / self.seconds)
        if most > 0:
            raise InputError(opening + f"Ask for at most {most} permutations.", "permutations")
        quick = replace(self.options, inner="kfold", outer="kfold", folds=5, repeats=1, outer_folds=5, outer_repeats=1)
        advice = "Choose k-fold for both loops, with 5 folds and one repeat"
        if self.seconds_with(quick) > DAY:
            raise InputError(opening + advice + ", and fewer classifiers or gene counts.", "inner")
        raise InputError(opening + advice + f": about {math.ceil(self.seconds_with(quick) / 60):,} min.", "inner")


def plan(dataset: Dataset, options: Options) -> Plan:
    """Raises `InputError` if the search cannot run."""
    return Plan(dataset, options)
