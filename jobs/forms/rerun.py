"""Running a finished search again, with a few of its options changed."""

from typing import Any

from django.http import HttpRequest

from jobs.forms.train import TrainForm, resolve
from jobs.models import Job
from predictor.schemes import OUTER


class RerunForm(TrainForm):
    """An option that is not sent keeps the original's value, and one that is sent empty goes back to its default."""

    def __init__(self, request: HttpRequest | None = None, job: Job | None = None) -> None:
        super().__init__(request, job)
        for name in self.upload_names:
            del self.fields[name]

    def given(self, name: str) -> Any:
        if name == "operating_point" and self.posted("percent"):  # the page asks for it in two parts
            return "=".join([*self.posted("rate"), *self.posted("percent")]) + "%"
        return super().given(name) if self.posted(name) else self.chosen.get(name)

    def settle(self, options: dict[str, Any]) -> dict[str, Any]:
        outer = OUTER.get(options.get("outer", ""))
        if "operating_point" in options and outer and not outer.refits and not self.posted("outer"):
            # The original's outer loop cannot judge a threshold. Left open, it becomes one that can.
            options = {name: value for name, value in options.items() if name != "outer"} | {"inner": "bootstrap"}
        resolve(options, has_gene_list="genes" in self.stored_inputs)
        return options
