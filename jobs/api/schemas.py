"""What the API takes and gives. The multipart bodies are described from the forms that validate them."""

from typing import Any, Literal

from django import forms
from ninja import Field, Schema

from jobs.forms.fields import OptionField, UploadField


class Problem(Schema):
    message: str
    field: str | None = Field(description="The option or file to change, if there is one.")


class Accepted(Schema):
    id: str = Field(description="The owner's secret.")
    view_id: str = Field(description="The secret for sharing: it shows results and can predict.")
    url: str = Field(description="The job's page, for its owner.")
    view_url: str
    warnings: list[str]


State = Literal["queued", "running", "done", "failed", "cancelled"]


class StoredPredictor(Schema):
    candidate: str = Field(description="Send it as `candidate`, with this job as `job`, to predict with it.")
    file: str
    label: str
    role: Literal["best", "panel", "portable", "picked", "aligned"]


class LinkedJob(Schema):
    view_id: str
    state: State
    changes: dict[str, Any] = Field(description="The options in which the rerun differs from the original.")


class JobState(Schema):
    kind: Literal["train", "predict"]
    state: State
    progress: float = Field(ge=0, le=1)
    message: str
    field: str | None = Field(description="After a failure, the option or file to change, if there is one.")
    remedies: dict[str, str] = Field(description="After a refusal to predict, the ways on, the most suitable first.")
    absent_genes: list[str] = Field(
        description="After a refusal to predict, the predictor's genes that the file lacks."
    )
    previews: list[dict[str, Any]] = Field(description="After a refusal to read, a corner of the file as understood.")
    queue_position: int | None
    seconds_left: float | None
    expires: str | None = Field(description="When the job will be deleted, if the server has a retention time.")
    result: dict[str, Any] | None = Field(description="result.json, or a prediction's prediction.json.")
    files: list[str]
    predictors: list[StoredPredictor]
    original: LinkedJob | None = Field(description="The job that this one reruns.")
    reruns: list[LinkedJob]


class SavedPredictor(Schema):
    candidate: str
    file: str
    url: str
    holds_training_values: bool
    message: str


def multipart_body(form: forms.Form) -> dict[str, Any]:
    properties = {name: _property(field) for name, field in form.fields.items()}
    schema: dict[str, Any] = {"type": "object", "properties": properties, "additionalProperties": False}
    if "data" in properties:
        schema["required"] = ["data"]
    return {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": schema}}}}


def candidate_body() -> dict[str, Any]:
    candidate = {"type": "string", "description": "An id from candidates.tsv."}
    schema = {"type": "object", "required": ["candidate"], "properties": {"candidate": candidate}}
    kinds = ("application/json", "application/x-www-form-urlencoded", "multipart/form-data")
    return {"requestBody": {"required": True, "content": {kind: {"schema": schema} for kind in kinds}}}


def _property(field: forms.Field) -> dict[str, Any]:
    # With no example, the docs page would fill every option with a value of its own.
    described: dict[str, Any] = {"type": "string", "description": str(field.help_text), "example": ""}
    if isinstance(field, UploadField):
        described["format"] = "binary"
        described["description"] += " Repeat the field to send several." if field.most_files > 1 else ""
    elif isinstance(field, forms.EmailField):
        described["format"] = "email"
    elif isinstance(field, OptionField):
        spec = field.spec
        if spec.is_flag:
            described["type"] = "boolean"
        elif spec.choices and spec.many:
            described["description"] += f" Any of {', '.join(spec.choices)}, separated by commas."
        elif spec.choices:
            described["enum"] = list(spec.choices)
        elif spec.limits and not spec.many:
            described |= {"type": "integer", "minimum": spec.limits[0], "maximum": spec.limits[1]}
    return described
