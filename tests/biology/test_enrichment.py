import gzip
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from predictor import example
from predictor.biology import Annotation, enrich, human, read_annotation
from predictor.biology.gmt import parse_gmt
from predictor.biology.ids import human_symbols
from tests.helpers import reference_set, shared

ROWS = [line.split() for line in gzip.open(Path(human.__file__).parent / "go/genes.tsv.gz", "rt")]  # noqa: SIM115
SYMBOLS = [row[0] for row in ROWS]


def run(ids, signature, annotation=None, measured=None):
    annotation = annotation or Annotation()
    place = {name: index for index, name in enumerate(ids)}
    return enrich(annotation, annotation.name(ids), np.array([place[name] for name in signature], int), measured)


def members(term):
    sets = human.gene_ontology()
    return [sets.genes[gene] for gene in sets.pair_genes[sets.pair_terms == sets.terms.index(term)]]


def test_the_shipped_table_holds_well_known_annotations():
    assert {"HBB", "HBA1"} <= set(members("GO:0005833"))  # hemoglobin complex
    assert {"MCM2", "MCM7"} <= set(members("GO:0042555"))  # MCM complex
    assert [human_symbols()[name] for name in ("7157", "ENSG00000141510")] == ["TP53", "TP53"]


def test_p_values_match_scipy_on_hallmark_sets():
    path = shared("formats/h.all.v7.0.symbols.gmt")
    sets = {cells[0]: set(cells[2:]) for cells in (line.split("\t") for line in path.read_text().splitlines())}
    ids = reference_set("tcga_brca").genes
    signature = set(ids[::5])
    terms = run(ids, sorted(signature), read_annotation(path)).terms
    assert {term.term for term in terms} == {name for name, genes in sets.items() if len(genes & set(ids)) >= 3}
    for term in terms:
        table = [[len(side & sets[term.term]), len(side - sets[term.term])] for side in (signature, {*ids} - signature)]
        assert term.p == pytest.approx(stats.fisher_exact(table, alternative="greater").pvalue)
        assert set(term.genes) == signature & sets[term.term]
    assert [term.adjusted_p for term in terms] == pytest.approx(stats.false_discovery_control([t.p for t in terms]))


@pytest.mark.parametrize("term", ["GO:0006260", "GO:0006096", "GO:0005840", "GO:0004713"])
def test_a_planted_term_comes_first(term):
    rng = np.random.default_rng(0)
    signature = {*rng.choice(members(term), 40, replace=False), *rng.choice(SYMBOLS, 10)}
    top = run(SYMBOLS, sorted(signature)).terms[0]
    assert top.term == term
    assert top.adjusted_p < 1e-20


def test_symbols_entrez_and_versioned_ensembl_ids_give_the_same_terms():
    rows = [row for row in ROWS[::4] if len(row) > 2 and human_symbols()[row[2]] == row[0]]
    forms = [[row[0] for row in rows], [row[1] for row in rows], [row[2] + ".7" for row in rows]]
    first, *others = (run(ids, ids[100:150]) for ids in forms)
    assert first.n_signature == 50
    assert others == [first, first]


def test_gene_sets_of_symbols_serve_a_matrix_of_entrez_ids():
    annotation = Annotation(parse_gmt(["set\tna\t" + "\t".join(SYMBOLS[:50:10])]))
    ids = [row[1] for row in ROWS[::10]]
    assert run(ids, ids[:3], annotation).terms[0].genes == SYMBOLS[:30:10]


@pytest.mark.parametrize("size", [10, 200])
def test_random_signatures_are_seldom_significant(size):
    annotation, rng = read_annotation(gene_map=example.GENE_MAP), np.random.default_rng(size)
    naming = annotation.name(list(annotation.gene_map))
    found = [enrich(annotation, naming, rng.choice(len(naming.genes), size, replace=False)) for _ in range(40)]
    assert all(enrichment.terms for enrichment in found)
    assert np.mean([enrichment.n_significant > 0 for enrichment in found]) <= 0.1


def test_probes_of_one_gene_count_once():
    gene_map = {"p1": "a", "p2": "a", "p3": "a", "p4": "b", "p5": "c", "p6": "d", "p7": "e"}
    annotation = Annotation(parse_gmt(["set\tna\ta\tb\tc\ta"]), gene_map)
    enrichment = run([*gene_map, "unmapped"], ["p1", "p2", "unmapped"], annotation)
    assert (enrichment.n_signature, enrichment.n_measured) == (1, 5)
    assert enrichment.terms[0].p == pytest.approx(3 / 5)


def test_only_measured_genes_are_the_background():
    annotation = Annotation(parse_gmt(["set\tna\ta\tb\tc\tx\ty\tz"]))
    (term,) = run(list("abcdefx"), ["a"], annotation, measured=np.arange(6)).terms
    assert (term.n_measured, term.p) == (3, pytest.approx(0.5))


@pytest.mark.parametrize(
    "ids",
    [
        [f"G{number}" for number in range(2000)],
        [str(number) for number in range(1, 2001)],
        [symbol.capitalize() for symbol in SYMBOLS],
    ],
    ids=["made up", "row numbers", "mouse"],
)
def test_other_ids_are_not_taken_for_human_genes(ids):
    enrichment = run(ids, ids[:20])
    assert not enrichment.terms
    assert "probe-to-gene map" in enrichment.problem


@pytest.mark.parametrize(
    ("annotation", "signature", "problem"),
    [
        (Annotation(gene_map={"other": "TP53"}), "a", "names none of these probes"),
        (Annotation(parse_gmt(["set\tna\tx\ty\tz"])), "a", "ids such as 'x'"),
        (Annotation(parse_gmt(["set\tna\ta\tb\tc"])), "", "None of the signature's genes"),
        (Annotation(parse_gmt(["set\tna\ta\tb\tc"])), "abcd", "none is left"),
    ],
)
def test_what_cannot_be_tested_says_why(annotation, signature, problem):
    assert problem in run(list("abcd"), list(signature), annotation).problem
