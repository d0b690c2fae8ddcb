from dataclasses import replace

import numpy as np
import pytest

from predictor.errors import InputError
from predictor.options import Options
from predictor.study import build_dataset, describe, summary_text
from predictor.study.vocabulary import names_batch
from tests.study.helpers import build, notes, table_of

RANDOM = np.random.default_rng(0)
Y = np.arange(24) % 2
LABELS = "a b " * 12
LOGS = (RANDOM.normal(8, 1.5, 60) + RANDOM.normal(size=(24, 60))).round(2)
COUNTS = RANDOM.poisson(2**LOGS).astype(float)
AMOUNTS = RANDOM.uniform(5, 9, 24).round(2)
GENES = [f"GN{number}" for number in range(60)]


def with_column(values, name, column, at=30):
    return table_of(LABELS, np.insert(values, at, column, axis=1), [*GENES[:at], name, *GENES[at:]])


@pytest.mark.parametrize(
    ("values", "name", "column", "at"),
    [
        (LOGS, "V1", Y, 30),
        (COUNTS, "V1", 1 + Y, 30),
        (COUNTS, "V1", 100 * Y, 30),
        (COUNTS, "V1", COUNTS.sum(axis=1), 30),
        (COUNTS, "Age at diagnosis", 50 + np.arange(24), 30),
        (LOGS, "V1", 20 + np.arange(24), 30),
        (LOGS, "CA125", 30 * AMOUNTS, 30),
        (LOGS - 8, "V1", 4 * AMOUNTS, 30),
        (LOGS, "OS.time", AMOUNTS, 30),
        (LOGS, "followUpYears", AMOUNTS, 30),
        (LOGS, "RIN", AMOUNTS, 30),
        (LOGS, "troponin (ng/L)", AMOUNTS, 60),
        (2**LOGS, "Tumorgewicht", AMOUNTS, 0),
    ],
)
def test_a_column_that_is_no_gene_is_set_aside_unless_kept(values, name, column, at):
    table = with_column(values, name, column, at)
    summary = describe(table)
    assert list(summary.set_aside) == [name] and sorted(summary.dataset.genes) == sorted(GENES)
    assert not summary.problems and "not a gene" in summary_text(summary)
    assert name in build(table, keep_genes=name).genes


@pytest.mark.parametrize(
    ("values", "name", "column"),
    [
        (LOGS, "XIST", Y * AMOUNTS),
        (LOGS, "Xist", Y * AMOUNTS),
        (COUNTS, "RPS4Y1", Y * COUNTS[:, 0]),
        (COUNTS, "V1", Y * COUNTS[:, 0]),
        (LOGS, "BMI1", AMOUNTS),
        (LOGS, "AGER", AMOUNTS),
        (LOGS, "age-1", AMOUNTS),
        (LOGS, "let-7a", AMOUNTS),
    ],
)
def test_a_marker_gene_stays(values, name, column):
    assert name in build(with_column(values, name, column, 60)).genes


def test_columns_get_their_roles():
    table = replace(
        with_column(LOGS, "V1", AMOUNTS),
        columns=table_of(LABELS, RNA_kit="x x y " * 8, tumor_site="l r r " * 8, lab="p " * 12 + "q " * 12).columns,
    )

    def roles(**options):
        return {column.name: column.role for column in build(table, **options).columns if column.role != "unused"}

    assert roles() == {"class": "class", "RNA_kit": "batch", "lab": "batch"}
    assert roles(batch_columns="none", covariates="V1") == {"class": "class", "V1": "covariate"}
    assert roles(batch_columns="tumor site", cohort_column="lab") == {
        "class": "class",
        "tumor_site": "batch",
        "lab": "cohort",
    }


@pytest.mark.parametrize(
    ("name", "message"), [("class", "both the class and"), ("age", "mixes numbers with '>90'"), ("remark", "too many")]
)
def test_a_covariate_must_be_numbers_or_categories(name, message):
    table = table_of(LABELS, age=[">90", *map(str, range(23))], remark=[f"see {at}" for at in range(24)])
    with pytest.raises(InputError, match=message):
        build(table, covariates=name)


def test_other_columns_that_track_the_class_are_pointed_out():
    table = table_of(LABELS, ward=list(map(str, Y)), crp=list(map(str, AMOUNTS + 4 * Y)), sex="f f m m " * 6)
    assert "also go with 'ward', 'crp', which" in notes(build(table))


def named(table, name):
    return replace(table, sources={"data": {"name": name, "sha256": name}})


def test_files_are_cohorts_on_their_own_scales_and_ids():
    symbols = ["TP53", "XIST", "ACTB", *GENES[3:]]
    arrays = table_of(LABELS, LOGS[::-1] + RANDOM.normal(size=LOGS.shape), [f"{at}_at" for at in range(60)])
    counts = table_of("a b " * 10, COUNTS[:20, :50], symbols[:50], patient=[f"P{at // 2}" for at in range(20)])
    tables = [named(arrays, "arrays.tsv.gz"), named(counts, "counts.csv")]
    gene_map = dict(zip(arrays.genes, symbols, strict=True))
    dataset = build_dataset(tables, Options(group_column="patient"), gene_map)
    assert (dataset.cohort_names, dataset.genes) == (("arrays", "counts"), tuple(sorted(symbols[:50])))
    assert (len(set(dataset.samples)), len(set(dataset.groups))) == (44, 34)
    second = dataset.subset(dataset.cohorts == 1)
    assert (dataset.auto_transform, second.auto_transform, second.data_type) == ("none", "log-cpm", "counts")
    np.testing.assert_array_equal(
        dataset.transformed("none")[24:], build(counts, group_column="none").transformed("auto")
    )
    with pytest.raises(InputError, match="share only 0 genes"):
        build_dataset(tables)


def test_the_cohorts_of_one_file_may_be_of_different_kinds():
    table = table_of(LABELS, np.vstack([LOGS[:12], COUNTS[12:]]), lab="p " * 12 + "q " * 12)
    assert build(table, cohort_column="lab").cohort_types == {"p": "log", "q": "counts"}


@pytest.mark.parametrize(
    ("name", "is_batch"),
    [
        *((name, True) for name in ("extraction_day", "pool", "processing group", "RNA prep", "seqRun", "Hyb date")),
        *((name, False) for name in ("date of death", "tumour site", "treatment protocol", "group", "day")),
    ],
)
def test_a_batch_is_named_after_the_labs_work(name, is_batch):
    assert names_batch(name) == is_batch
