"""The layouts of a matrix, and the rules that they share."""

from predictor.read import limits
from predictor.read.cells import is_number
from predictor.read.document import Document, open_table
from predictor.read.formats import gct, geo, h5ad, per_sample, plain
from predictor.read.hints import Hints, Log
from predictor.read.table import Table
from predictor.read.text import Source


def read_matrix(path: Source, hints: Hints, log: Log) -> Table:
    if h5ad.matches(path):
        return h5ad.read(path, hints, log)
    if per_sample.matches(path):
        return per_sample.read(path, hints, log)
    with open_table(path, limits.MAX_TEXT_BYTES, is_number, log.warnings) as file:
        document = Document(file, log.tick)
        if gct.matches(document):
            return gct.read(document, hints, log)
        if geo.matches(document):
            return geo.read(document, hints, log)
        return plain.read(document, hints, log)[0]
