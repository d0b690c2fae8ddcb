import runpy
import sqlite3
from contextlib import closing
from pathlib import Path

from predictor.biology import human, ids
from predictor.biology.ids import human_genes

SCRIPT = Path(__file__).parents[2] / "scripts" / "build_go_table.py"
HUMAN = """
CREATE TABLE metadata AS SELECT 'GOSOURCEDATE' AS name, '' AS value UNION SELECT 'EGSOURCEDATE', '2024-Sep20';
CREATE TABLE genes AS WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 9)
    SELECT i AS _id, CAST(100 + i AS TEXT) AS gene_id FROM n;
CREATE TABLE gene_info AS SELECT _id, 'S' || _id AS symbol FROM genes;
CREATE TABLE ensembl AS SELECT _id, 'ENSG' || _id AS ensembl_id FROM genes WHERE _id < 4;
CREATE TABLE alias AS SELECT _id, 'Old' || (_id / 2) AS alias_symbol FROM genes;
CREATE TABLE go_bp_all AS SELECT _id, 'GO:odd' AS go_id FROM genes WHERE _id % 2;
CREATE TABLE go_mf_all AS SELECT _id, 'GO:late' AS go_id FROM genes WHERE _id > 3;
CREATE TABLE go_cc_all AS SELECT _id, 'GO:small' AS go_id FROM genes WHERE _id < 3;
"""
ONTOLOGY = "CREATE TABLE go_term AS SELECT 'GO:odd' AS go_id, 'Odd' AS term UNION SELECT 'GO:late', 'Late';"


def test_the_script_builds_a_table_that_reads_back(tmp_path, monkeypatch):
    (tmp_path / "extdata").mkdir()
    (tmp_path / "DESCRIPTION").write_text("Package: org.Hs.eg.db\nVersion: 9.9\n")
    for name, sql in (("org.Hs.eg.sqlite", HUMAN), ("GO.sqlite", ONTOLOGY)):
        with closing(sqlite3.connect(tmp_path / "extdata" / name)) as database:
            database.executescript(sql)
    runpy.run_path(str(SCRIPT))["build"](tmp_path, tmp_path / "go")

    monkeypatch.setattr(human, "_FOLDER", tmp_path / "go")
    monkeypatch.setattr(ids, "_TABLES", human._FOLDER)
    for module in (human, ids):
        monkeypatch.setattr(module, "human_genes", human_genes.__wrapped__)
    sets = human.gene_ontology.__wrapped__()
    pairs = [(sets.names[term], sets.genes[gene]) for term, gene in zip(sets.pair_terms, sets.pair_genes, strict=True)]
    assert pairs == [*(("Late", f"S{n}") for n in range(4, 10)), *(("Odd", f"S{n}") for n in range(1, 10, 2))]
    assert [ids.human_symbols.__wrapped__()[name] for name in ("ENSG3", "109")] == ["S3", "S9"]
    names = ids._all_human_names.__wrapped__()
    assert names["OLD0"] == "S1" and "OLD1" not in names
    assert "2024-Sep20" in human.description.__wrapped__()
