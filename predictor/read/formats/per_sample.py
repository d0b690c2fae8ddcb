"""A zip with one file for each sample, as Salmon, kallisto, RSEM, STAR, HTSeq and the GDC deliver."""

import re
import zipfile
from collections import Counter
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.errors import InputError
from predictor.messages import count, listing, quote, reading
from predictor.read import limits
from predictor.read.document import Document
from predictor.read.formats import plain
from predictor.read.hints import Hints, Log
from predictor.read.matching import Known
from predictor.read.names import measure_rank
from predictor.read.preview import Preview
from predictor.read.table import Table
from predictor.read.text import Source, Unpacking, as_text, files_in, unpacking_errors, zip_names
from predictor.read.workbook import is_workbook

_NO_TABLE = re.compile(r"\.(json|log|h5|html?|pdf|png|xml|md|xlsx?|ba[mi]|bin)$|(^|/)(aux_info|logs|libParams)/", re.I)
_ENDING = re.compile(r"[._-]?(ReadsPerGene\.out|\.(genes|isoforms)\.results|\.rna_seq\.\w+)?(\.[a-z]{2,6})?(\.gz)?$")
_MOST_KINDS = 50


@dataclass
class _Kind:
    """Files with the same measure of much the same genes."""

    key: tuple[str, ...]
    log: Log  # of the first file
    genes: dict[tuple[str, int], int] = field(default_factory=dict)  # (id, how often it came before) -> place
    samples: dict[PurePosixPath, tuple[Ints, Floats]] = field(default_factory=dict)  # file -> places, values
    headings: list[str] = field(default_factory=list)
    last: tuple[tuple[str, ...], Ints] = ((), np.zeros(0, int))

    def share(self, genes: tuple[str, ...] | list[str]) -> float:
        some = genes[:: len(genes) // 200 + 1]
        return sum((gene, 0) in self.genes for gene in some) / max(len(some), 1)

    def add(self, path: PurePosixPath, table: Table) -> None:
        if table.genes != self.last[0]:
            seen: Counter[str] = Counter()
            places = []
            for gene in table.genes:
                places.append(self.genes.setdefault((gene, seen[gene]), len(self.genes)))
                seen[gene] += 1
            self.last = table.genes, np.array(places, np.int32)
        self.samples[path] = self.last[1], table.values[0]
        self.headings += table.samples
        limits.check_shape(len(self.samples), len(self.genes))


class _Failure(NamedTuple):
    """A file that could not be read, which matters if it is one of the samples."""

    message: str
    field: str | None
    ids: list[str]  # the first cells of some rows
    preview: Preview | None


def matches(path: Source) -> bool:
    return len(zip_names(path)) > 1 and not is_workbook(path)


def read(path: Source, hints: Hints, log: Log) -> Table:
    kinds: list[_Kind] = []
    failures: list[_Failure] = []
    with unpacking_errors(), zipfile.ZipFile(path) as archive:
        members = files_in(archive, limits.MAX_TEXT_BYTES)
        unpacking = Unpacking(limits.MAX_TEXT_BYTES)
        for member in sorted(members, key=lambda member: member.filename):
            name = PurePosixPath(member.filename)
            if {*name.parts, sample_name(name.name)}.isdisjoint(hints.ignore) and not _NO_TABLE.search(str(name)):
                _read_member(archive, member, hints, Log(log.tick), unpacking, kinds, failures)
                if sum(len(kind.samples) * len(kind.genes) for kind in kinds) > 2 * limits.MAX_VALUES:
                    raise limits.too_many_values()
            else:
                log.ignored.update(name.parts, [sample_name(name.name)])
    kind = max(kinds, key=_merit, default=None)
    for failure in failures:
        if kind.share(failure.ids) > 0.5 if kind else failure.field:
            log.preview = failure.preview.copy if failure.preview else None
            raise InputError(failure.message, failure.field)
    if kind is None or (len(kind.samples) < 2 and failures):
        raise InputError(
            f"the zip archive holds {len(members)} files. It must hold one matrix, or one file for each sample."
        )
    _report(kind, [PurePosixPath(member.filename) for member in members], log)
    values = np.full((len(kind.samples), len(kind.genes)), np.nan, order="F")
    for row, (places, cells) in enumerate(kind.samples.values()):
        values[row, places] = cells
    return Table(values, tuple(gene for gene, _ in kind.genes), _sample_names(kind, hints.samples))


def sample_name(file_name: str) -> str:
    return _ENDING.sub("", file_name) or file_name


def _read_member(
    archive: zipfile.ZipFile,
    member: zipfile.ZipInfo,
    hints: Hints,
    log: Log,
    unpacking: Unpacking,
    kinds: list[_Kind],
    failures: list[_Failure],
) -> None:
    path = PurePosixPath(member.filename)
    ids: list[str] = []
    try:
        with reading(quote(member.filename), None), archive.open(member) as stream, as_text(stream, unpacking) as file:
            document = Document(file, log.tick)
            ids = [document.row(line).cell(0)[:100] for line in document.head[-20:]]
            table, plan = plain.read(document, hints._replace(samples=Known(), samples_in="columns"), log)
            if len(table.values) > 1:
                raise InputError(f"it has {len(table.values):,} columns of values, where one sample was expected.")
    except InputError as error:
        if unpacking.size > unpacking.limit:
            raise
        failures.append(_Failure(str(error), error.field, ids, log.preview() if log.preview else None))
        return
    # The files of counts and of FPKM may differ in nothing but their names.
    words = re.findall("[a-z]{3,}|uq", path.name.lower())
    key = (*plan.measures[:1], *(word for word in words if measure_rank(word) or word == "uq"))
    kind = next((kind for kind in kinds if kind.key == key and kind.share(table.genes) > 0.3), None)
    if kind is None:
        if len(kinds) == _MOST_KINDS:
            raise InputError("the files in the zip archive do not share their genes.")
        kinds.append(kind := _Kind(key, log))
    kind.add(path, table)


def _merit(kind: _Kind) -> tuple[int, bool, int, int]:
    """The most samples; then genes before transcripts, and counts before other measures."""
    is_by_gene = "gene" in next(iter(kind.samples)).name.lower()
    return len(kind.samples), is_by_gene, max(map(measure_rank, kind.key), default=0), len(kind.genes)


def _report(kind: _Kind, paths: list[PurePosixPath], log: Log) -> None:
    first = next(iter(kind.samples))
    log.warnings += kind.log.warnings
    log.ignored |= kind.log.ignored
    if unread := [path for path in paths if path not in kind.samples]:
        kind.log.skipped.append(f"Skipped {count(len(unread), 'other file')}: {listing(map(str, unread), 5)}.")
    ending = _shared_end([path.name for path in kind.samples])
    if alike := [str(path) for path in unread if path.name.endswith(ending) and log.ignored.isdisjoint(path.parts)]:
        log.warnings.append(f"Not read, since they hold other genes than the rest, or none: {listing(alike)}.")
    if short := [str(path) for path, (places, _) in kind.samples.items() if len(places) < len(kind.genes)]:
        log.warnings.append(f"Some files lack genes that others have, which are read as gaps: {listing(short, 5)}.")

    def preview() -> Preview:
        assert kind.log.preview
        shown = kind.log.preview()
        files = f"{count(len(kind.samples), 'file')}, one for each sample, such as {quote(str(first))}"
        shown["layout"] = f"{files}. {shown['layout']}"
        shown["choices"].pop("samples_in")
        return shown

    log.preview = preview


def _sample_names(kind: _Kind, listed: Known) -> tuple[str, ...]:
    """The part of the paths that the sample sheet names, or else the innermost part that tells the files apart."""
    paths = list(kind.samples)
    stems = [sample_name(path.name) for path in paths]
    tail = re.search(r"[._-]\D*$", _shared_end(stems))
    stems = [stem.removesuffix(tail[0]) for stem in stems] if tail and len(paths) > 1 else stems
    folders = [[path.parts[-depth] for path in paths] for depth in range(2, min(len(path.parts) for path in paths) + 1)]
    options = [stems, *folders, [path.name for path in paths], kind.headings, list(map(str, paths))]
    distinct = [names for names in options if len(set(names) - {""}) == len(paths)]
    return tuple(max(distinct, key=lambda names: (sum(name in listed for name in names), listed.share(names))))


def _shared_end(names: list[str]) -> str:
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*map(reversed, names), strict=False))
    return "".join(letters[0] for letters in alike)[::-1]
