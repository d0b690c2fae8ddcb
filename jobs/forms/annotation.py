"""The files that say what genes mean."""

from jobs.forms.fields import UploadField
from jobs.forms.uploads import UploadForm


class AnnotationForm(UploadForm):
    gene_map = UploadField(
        "Probe-to-gene map", "If your ids are probes: two columns, the probe and its gene symbol, Entrez or Ensembl id."
    )
    gene_sets = UploadField(
        "Gene sets", "A GMT file, or a GAF file with its ontology. Without one, human Gene Ontology terms are used."
    )
    ontology = UploadField("Ontology", "The OBO file that goes with a GAF file.")
