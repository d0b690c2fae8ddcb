"""Use it and cite it: the predictors, the files, and what it takes to repeat the run."""

from functools import cached_property
from typing import Any

from predictor.report.contents import GIVEN_GENES
from predictor.report.formats import as_json
from predictor.report.record import run_record
from predictor.report.saved import SavedPredictor, saved_predictors
from predictor.report.sections.base import Section


class Use(Section):
    name = "use"
    label = "Use and cite"
    file_notes = {
        GIVEN_GENES: "Your gene list, for the command that repeats the run",
        "record.json": "Options, versions and checksums",
    }

    @cached_property
    def record(self) -> dict[str, Any]:
        return run_record(self.findings)

    @property
    def saved(self) -> list[SavedPredictor]:
        return saved_predictors(self.findings.result)

    def files(self) -> dict[str, str]:
        files = {"record.json": as_json(self.record)}
        if genes := self.findings.result.options.genes:
            files[GIVEN_GENES] = "".join(f"{gene}\n" for gene in ("gene", *genes))
        return files
