import gzip
import tracemalloc
from contextlib import suppress
from itertools import count

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from predictor.biology import enrich, gaf, gene_sets, read_annotation
from predictor.biology.gene_map import parse_gene_map
from predictor.biology.gmt import parse_gmt
from predictor.biology.obo import parse_obo
from predictor.errors import InputError
from tests.helpers import shared

OBO = """format-version: 1.2

[Term]
id: GO:0000001
name: root: of all
is_a: GO:0000003 ! a cycle

[Term]
id: GO:0000002
name: middle
is_a: GO:0000001 ! root

[Term]
id: GO:0000003
name: leaf
alt_id: GO:0000009
relationship: part_of GO:0000002 ! middle
relationship: regulates GO:0000004

[Term]
id: GO:0000004
name: regulated

[Term]
id: GO:0000005
name: gone
is_obsolete: true

[Typedef]
id: part_of
name: part of
"""


def gaf_line(symbol, term, qualifier="", synonyms=""):
    return "\t".join(["DB", f"id-{symbol}", symbol, qualifier, f"GO:{term:07}", *".....", synonyms, *"...."]) + "\n"


def as_dict(sets):
    return {term: {sets.genes[g] for g in sets.pair_genes[sets.pair_terms == at]} for at, term in enumerate(sets.terms)}


def test_gmt():
    sets = parse_gmt("# comment\none\tFirst set\ta\tb\t\t\n\ntwo\thttp://link\tb\tNA\t007\n".splitlines())
    assert as_dict(sets) == {"one": {"a", "b"}, "two": {"b", "NA", "007"}}
    assert sets.names == ["First set", "two"]


def test_gaf_follows_is_a_and_part_of_and_skips_what_is_denied_or_obsolete():
    lines = [gaf_line("a", 9), gaf_line("b", 4, synonyms="B1|a|both"), gaf_line("c", 4, "NOT|enables")]
    lines += [gaf_line("d", 5), gaf_line("e", 4, synonyms="both")]
    sets = gaf.parse_gaf(lines, parse_obo(OBO.splitlines()))
    assert as_dict(sets) == {"GO:0000001": {"a"}, "GO:0000002": {"a"}, "GO:0000003": {"a"}, "GO:0000004": {"b", "e"}}
    assert sets.names == ["root: of all", "middle", "leaf", "regulated"]
    assert [sets.synonyms.get(name) for name in ("B1", "id-b", "a", "both")] == ["b", "b", None, None]


def test_terms_that_are_too_large_are_dropped_with_their_ancestors(monkeypatch):
    monkeypatch.setattr(gaf, "MOST_GENES", 2)
    ontology = parse_obo(OBO.replace("is_a: GO:0000003", "").splitlines())
    lines = [gaf_line(gene, term) for gene, term in zip("abcde", (2, 2, 2, 3, 3), strict=True)]
    assert as_dict(gaf.parse_gaf(lines, ontology)) == {"GO:0000003": {"d", "e"}}


def test_real_gaf_and_obo():
    annotation = read_annotation(shared("formats/goa_yeast.gaf.gz"), ontology=shared("formats/goslim_plant.obo"))
    ids = sorted(annotation.gene_sets.genes)
    terms = enrich(annotation, annotation.name(ids), np.arange(5)).terms
    assert "biological_process" in {term.name for term in terms}


@pytest.mark.parametrize(
    "text",
    [
        "p1\tA\np2\tB\np3\t---\np4\tA /// B\np5\tA\np5\tB\np6\n",
        '"p1","A"\n"p2","B"\n"p3","NA"\n"p4","A, B"\n',
        "p1 A\np2 B\n",
        "ID\tGB_LIST\tgene_assignment\np1\tX\tNM_1 // A // a, b // 1p /// NM_2 // A // a\np2\tY\tNM_3 // B // b\n"
        "p3\tZ\t---\np4\tZ\tNM_4 // C // c /// NM_5 // D // d\n",
        "ID\tGB_ACC\tGene Symbol\np1\tX1\tA\nID\tSymbol\tGB_ACC\np2\tB\tX2\n",
        "#ID = probe\n!platform_table_begin\nID\tGB_ACC\tGene Symbol\np1\tX1\tA /// A\np2\tX2\tB\np3\tX3\t\n",
        'probe\ttitle\tsymbol\np1\t"5 prime\tA\np2\tplain\tB\n',
    ],
)
def test_gene_map_keeps_probes_of_one_gene(text):
    assert {probe: gene for probe, gene in parse_gene_map(text.splitlines()).items() if len(gene) == 1} == {
        "p1": "A",
        "p2": "B",
    }


def test_files_may_be_packed_or_saved_by_excel(tmp_path):
    (tmp_path / "sets.gz").write_bytes(gzip.compress(b"one\tna\ta\tb\r\n"))
    (tmp_path / "map.txt").write_bytes("p1\ta\r\n".encode("utf-16"))
    annotation = read_annotation(tmp_path / "sets.gz", tmp_path / "map.txt")
    assert (as_dict(annotation.gene_sets), annotation.gene_map) == ({"one": {"a", "b"}}, {"p1": "a"})


@pytest.mark.parametrize(
    ("files", "message", "field"),
    [
        ({"gene_sets": "a\tna\tx\nno tabs"}, "gene_sets, line 2: a GMT line", "gene_sets"),
        ({"gene_sets": "a\tna\tx\na\tna\ty"}, "line 2: the set 'a' is named twice", "gene_sets"),
        ({"gene_sets": ""}, "no set has a gene", "gene_sets"),
        ({"gene_sets": gaf_line("a", 1)}, "needs its ontology", "ontology"),
        ({"gene_sets": "!gaf\nshort\tline", "ontology": OBO}, "line 2: a GAF line", "gene_sets"),
        ({"gene_sets": gaf_line("a", 77), "ontology": OBO}, "none of its terms", "ontology"),
        ({"gene_sets": gaf_line("a", 1), "ontology": "hello"}, "no .Term. entry", "ontology"),
        ({"gene_sets": "a\tna\tx", "ontology": OBO}, "not a GAF", "gene_sets"),
        ({"ontology": OBO}, "Add the GAF", "gene_sets"),
        ({"gene_map": "one\ncolumn\n"}, "no line has a probe", "gene_map"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, files, message, field):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message) as caught:
        read_annotation(**{name: tmp_path / name for name in files})
    assert caught.value.field == field


def test_comments_take_no_memory_and_endless_names_are_refused(tmp_path, monkeypatch):
    comments = gzip.compress((b"#" + b"x" * 999 + b"\n") * 1000) * 40
    (tmp_path / "sets.gz").write_bytes(comments + gzip.compress(b"one\tna\ta\n"))
    tracemalloc.start()
    sets = read_annotation(tmp_path / "sets.gz").gene_sets
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert as_dict(sets) == {"one": {"a"}} and peak < 5e6
    monkeypatch.setattr("predictor.biology.files.MOST_KEPT_BYTES", 10_000)
    with pytest.raises(InputError, match="limit"):
        parse_gmt(f"set{number}\tna" for number in count())


def test_too_many_members_are_refused(monkeypatch):
    monkeypatch.setattr(gene_sets, "MOST_PAIRS", 2)
    with pytest.raises(InputError, match="limit"):
        parse_gmt(["a\tna\tx\ty\tz"])
    with pytest.raises(InputError, match="limit"):
        gaf.parse_gaf([gaf_line("a", 3)], parse_obo(OBO.splitlines()))


PIECES = [*'\t\t\n\n\r ,;"!#:|\0abc', "///", "²", "[Term]\n", "id: ", "is_a:", "symbol", "set\tna\ta\tb\tc\n", OBO]
PIECES += [gaf_line(gene, 2) for gene in "abc"]
FILES = st.binary() | st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map(lambda parts: "".join(parts).encode())


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(files=st.dictionaries(st.sampled_from(["gene_sets", "gene_map", "ontology"]), FILES, min_size=1))
def test_any_files_end_in_a_result_or_a_message(tmp_path, files):
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    with suppress(InputError):
        annotation = read_annotation(**{name: tmp_path / name for name in files})
        enrichment = enrich(annotation, annotation.name(list("abcd")), np.array([0]))
        assert enrichment.problem or all(0 < term.p <= term.adjusted_p <= 1 for term in enrichment.terms)
