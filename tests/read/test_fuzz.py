"""Whatever is in a file, reading and checking it ends in a result or an InputError.

PROPHET_FUZZ_EXAMPLES lengthens the run.
"""

import json
import os
from contextlib import suppress

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from predictor.errors import InputError
from predictor.options import Options
from predictor.read import ReadingError, preview_text, read_gene_list
from predictor.study import describe
from tests.read.layouts import LAYOUTS, WAYS_TO_SAVE, as_text, read, small_study
from tests.read.test_exports import FILES, SHEET, TABLES, VALUES, zipped

fuzz = settings(max_examples=int(os.environ.get("PROPHET_FUZZ_EXAMPLES", 150)), suppress_health_check=list(HealthCheck))

WORDS = """#NAME #CLASS #GROUP #VARIABLE CATEGORICAL{ VALUES{ #1.2 #1.3 #numeric sep=, gene sample class patient batch
!Sample_characteristics_ch1 !series_matrix_table_begin !series_matrix_table_end Total __x symbol
^DATASET !dataset_table_begin !dataset_table_end !subset_type=x value TPM count Assay Undetermined Reverse + LOD
0 1 2 3 007 1.5 2,5 1,234 1e308 inf NA a b s4 s5 tumor TUMOR"""
PIECES = [*'\t\t\t\n\n\n\r,,;  ""#.-e{}:\0é²\x85', *WORDS.split(), "8 2 1\n#"]
soup = st.lists(st.sampled_from(PIECES), max_size=40).map(lambda pieces: "".join(pieces).encode())
edits = st.lists(
    st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 1, 5, 30, 200, 10_000]), st.sampled_from(["", *PIECES])),
    max_size=4,
)


def damaged(content, changes):
    for place, length, piece in changes:
        start = int(place**2 * len(content))  # the top of a file matters most
        content = content[:start] + piece.encode() + content[start + length :]
    return content


def check(folder, data, labels, class_column, **corrections):
    try:
        table = read(folder, data, labels, class_column=class_column, **corrections)
    except InputError as error:
        assert error.field and str(error).startswith(("data", "labels"))
        if isinstance(error, ReadingError):
            assert preview_text(json.loads(json.dumps(error.preview)))
        return
    assert preview_text(json.loads(json.dumps(table.preview)))
    assert table.values.shape == (len(set(table.samples)), len(table.genes)) and table.values.size
    assert not (np.abs(table.values) > 1e30).any()
    assert all(len(cells) == len(table.samples) for cells in table.columns.values())
    json.dumps(describe(table, Options(class_column=class_column)).to_dict(), allow_nan=False)


columns = st.sampled_from([None, None, "class", "a", "1"])
names = st.sampled_from(["a", "gene", "sample", "column 1", "column 2", "column 3", "none", "TPM", "value", "GN1"])
corrections = st.fixed_dictionaries(
    {},
    optional={
        "id_column": names,
        "value_column": names,
        "samples_in": st.sampled_from(["rows", "columns"]),
        "ignore": st.lists(names, max_size=3),
        "genes": st.lists(names, max_size=3),
    },
)


@fuzz
@given(st.sampled_from(list(LAYOUTS)), st.sampled_from(list(WAYS_TO_SAVE)), edits, edits, columns)
def test_damaged_files(tmp_path_factory, layout, way, data_edits, label_edits, class_column):
    data, labels = (rows and WAYS_TO_SAVE[way](rows) for rows in LAYOUTS[layout](small_study()))
    check(
        tmp_path_factory.getbasetemp(), damaged(data, data_edits), labels and damaged(labels, label_edits), class_column
    )


@fuzz
@given(st.sampled_from(list(TABLES)), edits, st.sampled_from([None, SHEET]), corrections)
def test_damaged_exports(tmp_path_factory, name, changes, sheet, corrections):
    text = as_text(row[:30] for row in TABLES[name][:60])
    check(tmp_path_factory.getbasetemp(), damaged(text.encode(), changes), sheet, None, **corrections)


@fuzz
@given(st.sampled_from(list(FILES)), edits, st.sampled_from([[], [(0.5, 1, "x")]]), corrections)
def test_damaged_zips(tmp_path_factory, program, changes, archive_changes, corrections):
    path, text = FILES[program]
    content = text(VALUES[0].tolist())[:600].rpartition("\n")[0]
    files = {path.format("a"): content, path.format("b"): damaged(content.encode(), changes).decode(errors="ignore")}
    check(tmp_path_factory.getbasetemp(), damaged(zipped(files), archive_changes), None, None, **corrections)


@fuzz
@given(soup | st.binary(max_size=60), st.none() | soup, columns, corrections)
def test_any_matrix(tmp_path_factory, data, labels, class_column, corrections):
    check(tmp_path_factory.getbasetemp(), data, labels, class_column, **corrections)


@fuzz
@given(soup | st.binary(max_size=60), st.sampled_from([b"gene\ta\tb\ts4\n", b""]))
def test_any_labels_or_gene_list(tmp_path_factory, labels, header):
    folder = tmp_path_factory.getbasetemp()
    check(folder, header + b"g\t1.5\t2\t3\n", labels, None)
    with suppress(InputError):
        assert all(read_gene_list(folder / "labels"))
