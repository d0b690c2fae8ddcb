"""What each kind of chunk does. A step calls the `predictor` library and holds no science of its own."""

from jobs.models import Chunk
from jobs.steps import finished, predict, prepare, search
from jobs.steps.base import Step

STEPS: dict[str, Step] = {
    Chunk.Step.PREPARE: prepare.prepare,
    Chunk.Step.SEARCH: search.run_chunk,
    Chunk.Step.REPORT: search.report,
    Chunk.Step.PREDICT: predict.predict,
    Chunk.Step.CANDIDATE: finished.save_candidate,
    Chunk.Step.ANNOTATE: finished.annotate,
    Chunk.Step.PNGS: finished.draw_pngs,
}
