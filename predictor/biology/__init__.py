"""What a signature's genes have in common: gene sets, and the test of their over-representation."""

from predictor.biology.annotation import Annotation, read_annotation
from predictor.biology.enrichment import Enrichment, Term, enrich

__all__ = ["Annotation", "Enrichment", "Term", "enrich", "read_annotation"]
