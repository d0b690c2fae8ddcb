"""The layouts of a matrix, one file each."""

from predictor.read.document import Document
from predictor.read.formats import gct, geo, plain
from predictor.read.hints import Hints
from predictor.read.table import Table


def read_matrix(document: Document, hints: Hints) -> Table:
    if gct.matches(document):
        return gct.read(document)
    if geo.matches(document):
        return geo.read(document)
    return plain.read(document, hints)
