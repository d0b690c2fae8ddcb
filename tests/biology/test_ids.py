"""Matching the gene ids of two files."""

import pytest

from predictor.biology import ids
from predictor.biology.ids import match_genes

SYMBOLS = ["TP53", "ESR1", "ERBB2"]
ENTREZ = ["7157", "2099", "2064"]
ENSEMBL = ["ENSG00000141510.18", "ENSG00000091831", "ENSG00000141736.2"]


@pytest.mark.parametrize("wanted", [SYMBOLS, ENTREZ, ENSEMBL])
@pytest.mark.parametrize("offered", [SYMBOLS, ENTREZ, ENSEMBL])
def test_human_ids_match_each_other(wanted, offered):
    assert match_genes(wanted, offered[::-1]).sources == [[2], [1], [0]]


def test_former_symbols_and_genes_of_no_known_function_match_but_mouse_genes_do_not():
    wanted = ["TP53", "C19ORF10", "FAM26F", "LINC00115"]
    assert match_genes(wanted, ["79854", "441168", "MYDGF", "7157"]).sources == [[3], [2], [1], [0]]
    assert match_genes(SYMBOLS, ["Esr1", "Erbb2"]).sources == [[], [], []]


def test_plain_matching_reads_no_table(monkeypatch):
    monkeypatch.setattr(ids, "human_symbols", None)
    assert match_genes(["a", "ENSG01.1"], ["ENSG01.2", "a", "a"]) == ([[1, 2], [0]], ["id", "version"])


def test_row_numbers_are_not_entrez_ids():
    assert match_genes(["A1BG", "A2M"], [str(number) for number in range(1, 30)]).sources == [[], []]


def test_names_that_r_respelt_match_unless_that_is_ambiguous():
    wanted, offered = ["AB-1", "9930X", "C-1", "C/1"], ["X9930X", "AB.1", "C.1"]
    matches = match_genes(wanted, offered)
    assert matches.sources == [[1], [0], [], []]
    assert matches.notes(wanted, offered) == ["Matched 2 genes as R respells ids: 'AB-1' is 'AB.1'."]
    assert match_genes(["AB.1"], ["AB-1"]).sources == [[0]]


def test_a_map_serves_either_side_or_both():
    gene_map = {"1_at": "TP53", "2_at": "TP53", "3_at": "2099", "A_1": "ESR1", "A_2": "7157"}
    assert match_genes(["1_at", "2_at", "3_at"], ENSEMBL, gene_map).sources == [[0], [0], [1]]
    assert match_genes(SYMBOLS, ["X1_at", "X3_at", "X2_at"], gene_map).sources == [[0, 2], [1], []]
    assert match_genes(["1_at", "3_at"], ["A_1", "A_2"], gene_map).sources == [[1], [0]]


def test_on_one_platform_another_probe_is_no_stand_in():
    gene_map = {"p1": "TP53", "p2": "TP53", "p3": "ESR1", "p4": "ERBB2"}
    assert match_genes(["p1", "p3", "p4"], ["p2", "p3", "p4"], gene_map).sources == [[], [1], [2]]
