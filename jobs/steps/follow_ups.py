"""Work on a finished search."""

from copy import copy

from jobs import files
from jobs.inputs import study_files
from jobs.models import Chunk, Job
from jobs.predictors import candidate_file
from jobs.steps.base import Finish, Work, annotation_of
from jobs.steps.candidates import predictor_entry
from predictor.arrays import Ints
from predictor.biology import Annotation, enrich
from predictor.dataset import Dataset
from predictor.errors import InputError
from predictor.predict import build_predictor
from predictor.report import redraw_result, write_pngs
from predictor.result import Result


def save_candidate(work: Work, candidate: str) -> Finish:
    result, dataset = _load(work.job)
    index = [other.id for other in result.candidates].index(candidate)
    entry = predictor_entry(result, index, candidate_file(candidate))
    (work.scratch / "result").mkdir()
    if not work.job.predictor_of(candidate):  # a stored predictor never changes
        gene_map = annotation_of(work.job).gene_map
        build_predictor(result, dataset, index, gene_map).save(work.scratch / "result" / entry["file"])

    def finish(job: Job) -> None:
        if not job.predictor_of(candidate):
            job.predictors.append(entry)

    return finish


def annotate(work: Work, inputs: files.Inputs, dropped: list[str]) -> Finish:
    result, dataset = _load(work.job)
    signature = result.candidate_genes[result.best.candidate]
    changed, annotation = _usable_annotation(work.job, inputs, dropped, dataset, signature)
    redraw_result(result, dataset, work.scratch / "result", annotation, stored=files.path(work.job, "result"))
    write_pngs(result, dataset, work.scratch / "result", annotation)
    written = set(files.list_files(work.scratch / "result"))

    def finish(job: Job) -> None:
        # What was made from the earlier gene sets must go, along with any follow-up that is still using them.
        job.chunks.filter(step=Chunk.Step.PNGS).delete()
        job.chunks.filter(step=Chunk.Step.ANNOTATE).update(claim="", error="Other gene sets were sent meanwhile.")
        kept = written | {saved["file"] for saved in job.predictors}
        for name in set(files.list_files(files.path(job, "result"))) - kept:
            files.path(job, "result", name).unlink()
        files.discard_inputs(job, {name: old for name, old in job.inputs.items() if changed.inputs.get(name) != old})
        job.inputs = changed.inputs

    return finish


def _usable_annotation(
    job: Job, uploads: files.Inputs, dropped: list[str], dataset: Dataset, signature: Ints
) -> tuple[Job, Annotation]:
    """A copy of the job with the new files. A kept file that stands in the way of new gene sets is left out."""
    kept = job.inputs.keys() - {*dropped, *uploads, *study_files(job)} if "gene_sets" in uploads else set()
    attempts = [set(), {"ontology"}, {"gene_map"}, {"ontology", "gene_map"}]
    refusals = []
    for obstacles in (names for names in attempts if names <= kept):
        changed = copy(job)
        changed.inputs = {key: job.inputs[key] for key in job.inputs if key not in {*dropped, *obstacles}} | uploads
        try:
            annotation = annotation_of(changed)
            _require_gain(annotation, uploads, dataset, signature, files.path(job, "result", "enrichment.tsv").exists())
            return changed, annotation
        except InputError as error:
            refusals.append(error)
    # A refusal that is only about a kept ontology would mislead.
    raise refusals[-1] if "ontology" in kept and refusals[-1].field != "ontology" else refusals[0]


def _require_gain(
    annotation: Annotation, uploads: files.Inputs, dataset: Dataset, signature: Ints, had_terms: bool
) -> None:
    """Refuse uploads that match nothing, or that would wipe an interpretation."""
    naming = annotation.name(dataset.genes)
    problem = enrich(annotation, naming, signature).problem
    field = "gene_sets" if "gene_sets" in uploads else "gene_map"
    if "gene_map" in uploads and not any(naming.genes):
        raise InputError(f"{uploads['gene_map']['name']} was not used. {problem}", "gene_map")
    if problem and field in uploads and (had_terms or field == "gene_sets"):
        raise InputError(f"{uploads[field]['name']} was not used. {problem}", field)


def draw_pngs(work: Work) -> Finish:
    write_pngs(*_load(work.job), work.scratch / "result", annotation_of(work.job))
    return lambda job: None


def _load(job: Job) -> tuple[Result, Dataset]:
    return Result.load(files.path(job, "result.npz")), Dataset.load(files.path(job, "dataset.npz"))
