"""One study, written in every layout. A layout returns the rows of its matrix, and those of its labels file if any."""

import csv
import gzip
import io
import zipfile
from typing import NamedTuple

import numpy as np
import openpyxl

from predictor.read import read_table


class Study(NamedTuple):
    genes: list
    samples: list
    labels: list
    values: np.ndarray  # genes x samples

    @property
    def rows(self):
        return [[gene, *row] for gene, row in zip(self.genes, self.values.tolist(), strict=True)]

    def beside(self, *cells):
        return [[row[0], *cells, *row[1:]] for row in self.rows]


def small_study():
    values = np.random.default_rng(0).normal(7, 2, (12, 8))
    values[2, 3] = values[4, 7] = values[5, 0] = np.nan
    genes = ["NA", "007", "a b", "µ-é", "x,y;z", *(f"g{index}" for index in range(7))]
    samples = ["007", "s 2", "Müller", *(f"s{index}" for index in range(4, 9))]
    return Study(genes, samples, ["tumor", "normal é"] * 4, values)


def _sheet(study):
    rows = [[label, name, 30 + at] for at, (name, label) in enumerate(zip(study.samples, study.labels, strict=True))]
    return [["condition", "sample", "age"], ["other", "not in the matrix", 99], *rows[::-1]]


def _plain(study):
    return [["gene", *study.samples], *study.rows]


def _in_rows(study):
    return [[name, *row] for name, row in zip(study.samples, study.values.T.tolist(), strict=True)]


def _long(study):
    return [[row[0], gene, value] for row in _in_rows(study) for gene, value in zip(study.genes, row[1:], strict=True)]


def _gct_13(study):
    top = [["#1.3"], [len(study.genes), len(study.samples), 2, 1], ["id", "entrez", "note", *study.samples]]
    return [*top, ["class", "na", "na", *study.labels], *study.beside(1234, "text")]


def _geo(study):
    classes = ["!Sample_characteristics_ch1", *(f"disease state: {label}" for label in study.labels)]
    top = [["!Series_title", "A, b; c"], [], classes, ["!series_matrix_table_begin"], ["ID_REF", *study.samples]]
    return [*top, *study.rows, ["!series_matrix_table_end"]]


def _tags(study):
    return [["#NAME", *study.samples], ["#CLASS", *study.labels]]


def _variable(study):
    return ["#VARIABLE", "status", "CATEGORICAL{a,b}", "VALUES{" + ",".join(study.labels) + "}"]


LAYOUTS = {
    "tags": lambda s: (_tags(s) + s.rows, None),
    "tags in another case and order": lambda s: (
        [["# a comment"], ["#class", *s.labels], ["#Names", *s.samples], *s.rows[:2], ["#more"], *s.rows[2:]],
        None,
    ),
    "tags under a title": lambda s: ([["My study"], [], *_tags(s), *s.rows], None),
    "tags and a text column": lambda s: (_tags(s) + s.beside("symbol"), None),
    "tags over a text column": lambda s: (
        [["#NAME", "Symbol", *s.samples], ["#CLASS", "", *s.labels], *s.beside("symbol")],
        None,
    ),
    "bare # header": lambda s: ([["# note"], ["#", *s.samples], *s.rows], [s.labels]),
    "header and #CLASS": lambda s: ([_plain(s)[0], _tags(s)[1], *s.rows], None),
    "label row": lambda s: ([["Sample", *s.samples], ["Label", *s.labels], *s.rows], None),
    "babelomics": lambda s: ([["#NUMBER_FEATURES", len(s.genes)], _variable(s), _tags(s)[0], *s.rows], None),
    "header, one line": lambda s: (_plain(s), [s.labels]),
    "header, one column": lambda s: (_plain(s), [[label] for label in s.labels]),
    "header, one headed column": lambda s: (_plain(s), [[label] for label in ["class", *s.labels]]),
    "header, sheet": lambda s: (_plain(s), _sheet(s)),
    "header, bare sheet": lambda s: (_plain(s), [*zip(s.samples, s.labels, strict=True)][::-1]),
    "header, R's sheet": lambda s: (_plain(s), [["condition"], *zip(s.samples, s.labels, strict=True)]),
    "header, sheet across": lambda s: (_plain(s), [["sample", *s.samples[::-1]], ["class", *s.labels[::-1]]]),
    "header, tags file": lambda s: (_plain(s), [["#NAME", *s.samples[::-1]], ["#CLASS", *s.labels[::-1]]]),
    "titles": lambda s: ([["Study 12 of 2024"], [], ["by the lab"], *_plain(s)], [["Samples"], [], *_sheet(s)]),
    "empty corner": lambda s: ([["", *s.samples], *s.rows], _sheet(s)),
    "no corner, text column": lambda s: ([["symbol", *s.samples], *s.beside("TP53")], _sheet(s)),
    "commented header": lambda s: ([["#GeneID", *s.samples], *s.rows], _sheet(s)),
    "no corner": lambda s: ([s.samples, *s.rows], _sheet(s)),
    "row numbers": lambda s: ([["", *_plain(s)[0]], *([at, *row] for at, row in enumerate(s.rows, 1))], _sheet(s)),
    "ids last": lambda s: ([[*row[1:], row[0]] for row in _plain(s)], _sheet(s)),
    "no header": lambda s: (s.rows, _tags(s)),
    "text columns": lambda s: ([["id", "symbol", "Entrez ID", *s.samples], *s.beside("TP53", 7157)], _sheet(s)),
    "featureCounts": lambda s: (
        [
            ["# Program:featureCounts v2.0.6; Command:featureCounts"],
            ["Geneid", "Chr", "Start", "End", "Strand", "Length", *s.samples],
            *s.beside("1;1", "10;50", "20;90", "+;+", 52),
        ],
        _sheet(s),
    ),
    "htseq": lambda s: ([*_plain(s), ["__no_feature", *[9] * len(s.samples)]], _sheet(s)),
    "total row": lambda s: ([*_plain(s), ["Total", *np.nansum(s.values, axis=0).tolist()]], _sheet(s)),
    "samples in rows, class": lambda s: (
        [["", *s.genes, "class"], *([*row, label] for row, label in zip(_in_rows(s), s.labels, strict=True))],
        None,
    ),
    "samples in rows, sheet": lambda s: ([["", *s.genes], *_in_rows(s)], _sheet(s)),
    "long": lambda s: ([["sample", "gene", "value"], *_long(s)], _sheet(s)),
    "signal and p-value": lambda s: (
        [
            ["probe", *(f"{name}.{measure}" for measure in ("Detection Pval", "AVG_Signal") for name in s.samples)],
            *s.beside(*[0.25] * len(s.samples)),
        ],
        _sheet(s),
    ),
    "text among the samples": lambda s: (
        [[*row[:3], "text" if at else "note", *row[3:]] for at, row in enumerate(_plain(s))],
        _sheet(s),
    ),
    "stacked ids, samples in rows": lambda s: (
        [["Assay", *s.genes], ["OlinkID", *(f"OID{at}" for at in range(len(s.genes)))], *_in_rows(s)],
        _sheet(s),
    ),
    "gct 1.2": lambda s: (
        [["#1.2"], [len(s.genes), len(s.samples)], ["Name", "Description", *s.samples], *s.beside("na")],
        [s.labels],
    ),
    "gct 1.3": lambda s: (_gct_13(s), None),
    "geo": lambda s: (_geo(s), None),
}


def as_text(rows, separator="\t", decimal=".", gap="NA", newline="\n", **dialect):
    def cell(value):
        return value if not isinstance(value, float) else gap if np.isnan(value) else repr(value).replace(".", decimal)

    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator=newline, **dialect).writerows(map(cell, row) for row in rows)
    return file.getvalue()


def as_workbook(rows, sheets_before=()):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, content in (*sheets_before, ("Data", rows)):
        sheet = book.create_sheet(name)
        for row in content:
            # openpyxl would write a float with too few digits.
            sheet.append([(None if np.isnan(x) else repr(x)) if isinstance(x, float) else x for x in row])
    book.save(file)
    return file.getvalue()


def as_zip(content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("folder/data.txt", content)
        archive.writestr("__MACOSX/folder/._data.txt", b"\0")
    return file.getvalue()


WAYS_TO_SAVE = {
    "tabs": lambda rows: as_text(rows).encode(),
    "commas": lambda rows: as_text(rows, ",", gap="").encode(),
    "semicolons and decimal commas": lambda rows: as_text(rows, ";", ",", gap="NaN").encode(),
    "tabs and decimal commas": lambda rows: as_text(rows, "\t", ",", gap="null").encode(),
    "spaces": lambda rows: as_text(rows, " ", quoting=csv.QUOTE_ALL).encode(),
    "all quoted": lambda rows: as_text(rows, ",", quoting=csv.QUOTE_ALL).encode(),
    "CRLF and a byte-order mark": lambda rows: as_text(rows, newline="\r\n", gap="").encode("utf-8-sig"),
    "CR": lambda rows: as_text(rows, newline="\r").encode(),
    "UTF-16": lambda rows: as_text(rows, newline="\r\n").encode("utf-16"),
    "Windows-1252": lambda rows: as_text(rows).encode("cp1252"),
    "trailing tabs and empty rows": lambda rows: as_text(rows, gap="").replace("\n", "\t\t\n\t\n").encode(),
    "no last line end": lambda rows: as_text(rows).rstrip("\n").encode(),
    "gzip": lambda rows: gzip.compress(as_text(rows).encode()),
    "zip": lambda rows: as_zip(as_text(rows)),
    "xlsx": as_workbook,
}


def read(folder, data, labels=None, **keywords):
    """Read a matrix and labels that are given as bytes or text."""
    paths = []
    for name, content in (("data", data), ("labels", labels)):
        if content is not None:
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
            paths.append(folder / name)
    return read_table(*paths, **keywords)
