"""Build the shipped Gene Ontology table from the SQLite files in two Debian packages. R is not needed.

apt-get download r-bioc-org.hs.eg.db r-bioc-go.db
for package in r-bioc-*.deb; do dpkg -x "$package" unpacked; done
python scripts/build_go_table.py unpacked predictor/biology/go
"""

import argparse
import gzip
import json
import lzma
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import Any

# A smaller term cannot reach significance, and a larger one ("metabolic process") says little.
FEWEST_GENES, MOST_GENES = 5, 500
SYMBOL = re.compile(r"[A-Z][A-Z0-9-]{2,}")


def query(database: Path, sql: str) -> list[Any]:
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(sql).fetchall()


def read_terms(human: Path) -> dict[str, set[int]]:
    """Term -> genes. The `_all` tables already count a gene for every ancestor of its terms."""
    terms = defaultdict(set)
    for table in ("go_bp_all", "go_mf_all", "go_cc_all"):
        for term, gene in query(human, f"SELECT go_id, _id FROM {table}"):
            terms[term].add(gene)
    return {term: genes for term, genes in sorted(terms.items()) if FEWEST_GENES <= len(genes) <= MOST_GENES}


def gene_rows(human: Path, genes: Iterable[int]) -> list[list[str]]:
    """Each gene's symbol, Entrez id and Ensembl ids."""
    ids = {
        key: rest for key, *rest in query(human, "SELECT _id, symbol, gene_id FROM gene_info JOIN genes USING (_id)")
    }
    for key, ensembl in query(human, "SELECT _id, ensembl_id FROM ensembl ORDER BY ensembl_id"):
        ids[key].append(ensembl)
    return [ids[gene] for gene in genes]


def name_rows(human: Path) -> list[list[str]]:
    """Every gene with an Ensembl id or a name: its symbol, its ids, and the former symbols that are its alone."""
    wanted = "SELECT _id FROM ensembl UNION SELECT _id FROM gene_info WHERE symbol NOT GLOB 'LOC[0-9]*'"
    genes = sorted(gene for (gene,) in query(human, wanted))
    rows = dict(zip(genes, gene_rows(human, genes), strict=True))
    symbols = {symbol.upper() for (symbol,) in query(human, "SELECT symbol FROM gene_info")}
    owners = defaultdict(set)
    for gene, alias in query(human, "SELECT _id, alias_symbol FROM alias"):
        owners[alias.upper()].add(gene)
    for alias, (gene, *others) in sorted(owners.items()):
        if gene in rows and not others and alias not in symbols and SYMBOL.fullmatch(alias):
            rows[gene].append(alias)
    return list(rows.values())


def term_rows(ontology: Path, terms: dict[str, set[int]], genes: list[int]) -> list[list[str]]:
    """Each term's id, name and genes. A gene is its row in the gene table, less the row before: that packs well."""
    names = dict(query(ontology, "SELECT go_id, term FROM go_term"))
    row_of = {gene: row for row, gene in enumerate(genes)}
    rows = []
    for term, members in terms.items():
        steps = (after - before for before, after in pairwise([0, *sorted(row_of[gene] for gene in members)]))
        rows.append([term, names[term], " ".join(map(str, steps))])
    return rows


def describe(human: Path) -> dict[str, str]:
    metadata = dict(query(human, "SELECT name, value FROM metadata"))
    version = re.findall(r"^Version: (\S+)", (human.parents[1] / "DESCRIPTION").read_text(), re.MULTILINE)[0]
    return {"date": metadata["GOSOURCEDATE"] or metadata["EGSOURCEDATE"], "version": version}


def as_tsv(rows: list[list[str]]) -> bytes:
    return "".join("\t".join(row) + "\n" for row in rows).encode()


def build(unpacked: Path, out: Path) -> None:
    (human,), (ontology,) = unpacked.rglob("org.Hs.eg.sqlite"), unpacked.rglob("GO.sqlite")
    terms = read_terms(human)
    genes = sorted(set().union(*terms.values()))
    out.mkdir(parents=True, exist_ok=True)
    # The genes are read for every result, so they get the format that unpacks faster.
    (out / "genes.tsv.gz").write_bytes(gzip.compress(as_tsv(gene_rows(human, genes)), mtime=0))
    (out / "names.tsv.gz").write_bytes(gzip.compress(as_tsv(name_rows(human)), mtime=0))
    (out / "terms.tsv.xz").write_bytes(lzma.compress(as_tsv(term_rows(ontology, terms, genes))))
    (out / "about.json").write_text(json.dumps(describe(human)) + "\n")
    print(f"{len(terms):,} terms, {len(genes):,} genes")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("unpacked", type=Path, help="the folder that holds both unpacked packages")
    parser.add_argument("out", type=Path)
    build(**vars(parser.parse_args()))
