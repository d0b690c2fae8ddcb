"""What the forms that upload files have in common."""

from typing import Any, cast

from django import forms
from django.http import HttpRequest

from jobs.forms.fields import UploadField
from jobs.inputs import keys_of, numbered
from jobs.models import Job
from predictor.errors import InputError


class UploadForm(forms.Form):
    """Given an earlier `job`, its files are kept unless they are replaced, or named in `drop`."""

    def __init__(self, request: HttpRequest | None = None, job: Job | None = None) -> None:
        initial = job.options | {"email": job.email} if job else {}
        sent: dict[str, Any] = {"data": request.POST, "files": request.FILES} if request else {}
        super().__init__(**sent, initial=initial, label_suffix="")
        self.earlier = job
        self.stored_inputs = job.inputs if job else {}
        self.removed = set(self.posted("drop")) & set(self.upload_names) - {"data"}
        for name in self.upload_names:
            names = (self.stored_inputs[key]["name"] for key in keys_of(name, self.stored_inputs))
            self.upload_field(name).kept = ", ".join(names)

    def posted(self, name: str) -> list[str]:
        return cast(Any, self.data).getlist(name)

    def upload_field(self, name: str) -> UploadField:
        return cast(UploadField, self.fields[name])

    @property
    def upload_names(self) -> list[str]:
        return [name for name, field in self.fields.items() if isinstance(field, UploadField)]

    @property
    def uploads(self) -> dict[str, Any]:
        """The files that were sent, by their keys in `Job.inputs`."""
        sent = ((name, self.cleaned_data.get(name, ())) for name in self.upload_names)
        return {key: file for name, files in sent for key, file in zip(numbered(name), files, strict=False)}

    @property
    def dropped(self) -> tuple[str, ...]:
        """The keys of earlier files that go with nothing in their place."""
        outdated = [name for name in self.upload_names if name in self.removed or name in self.files]
        return tuple(key for name in outdated for key in keys_of(name, self.stored_inputs) if key not in self.uploads)

    def n_files(self, name: str) -> int:
        """How many the field will hold: those sent now, or else those kept."""
        n_kept = 0 if name in self.removed else len(keys_of(name, self.stored_inputs))
        return len(self.files.getlist(name)) or n_kept

    def problems(self) -> list[tuple[forms.BoundField | None, str]]:
        """The control and the message, for this form's errors or, until it is sent, for what its job met."""
        found = [(name, str(error)) for name, errors in self.errors.items() for error in errors]
        if not self.is_bound and self.earlier and self.earlier.message:
            found = [(self.earlier.message_field, self.earlier.message)]
        return [(self[name] if name in self.fields else None, message) for name, message in found]

    def problem_fields(self) -> set[str]:
        return {field.name for field, _ in self.problems() if field is not None}

    def require_valid(self) -> None:
        for field, message in self.problems():
            raise InputError(message, None if field is None else field.name)

    def add_input_error(self, error: InputError) -> None:
        self.add_error(error.field if error.field in self.fields else None, str(error))
