"""What each kind of chunk does. A step calls the `predictor` library and holds no science of its own."""

from jobs.models import Chunk
from jobs.steps import follow_ups, predict, prepare, search
from jobs.steps.base import Step

STEPS: dict[str, Step] = {
    Chunk.Step.PREPARE: prepare.prepare,
    Chunk.Step.SEARCH: search.run_chunk,
    Chunk.Step.REPORT: search.report,
    Chunk.Step.PREDICT: predict.predict,
    Chunk.Step.CANDIDATE: follow_ups.save_candidate,
    Chunk.Step.ANNOTATE: follow_ups.annotate,
    Chunk.Step.PNGS: follow_ups.draw_pngs,
}
