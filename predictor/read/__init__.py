"""Reading the files that researchers bring."""

from predictor.read.gene_list import read_gene_list
from predictor.read.preview import Preview, ReadingError, preview_text
from predictor.read.reader import read_table
from predictor.read.table import Table

__all__ = ["Preview", "ReadingError", "Table", "preview_text", "read_gene_list", "read_table"]
