"""The files that say what genes mean."""

from django.http import HttpRequest

from jobs.forms.fields import UploadField
from jobs.forms.uploads import UploadForm
from jobs.inputs import study_files
from jobs.models import Job


class AnnotationForm(UploadForm):
    gene_map = UploadField(
        "Probe-to-gene map", "If your ids are probes: two columns, the probe and its gene symbol, Entrez or Ensembl id."
    )
    gene_sets = UploadField(
        "Gene sets", "A GMT file, or a GAF file with its ontology. Without one, human Gene Ontology terms are used."
    )
    ontology = UploadField("Ontology", "The OBO file that goes with a GAF file.")


class InterpretationForm(AnnotationForm):
    """For a finished search. A probe map that shaped its dataset must stay, or a rerun would be another search."""

    def __init__(self, request: HttpRequest | None, job: Job) -> None:
        super().__init__(request, job)
        if "gene_map" in study_files(job):
            del self.fields["gene_map"]
            self.removed.discard("gene_map")
