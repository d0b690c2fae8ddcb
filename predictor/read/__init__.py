"""Reading the files that researchers bring."""

from predictor.read.gene_list import read_gene_list
from predictor.read.reader import read_table
from predictor.read.table import Table

__all__ = ["Table", "read_gene_list", "read_table"]
