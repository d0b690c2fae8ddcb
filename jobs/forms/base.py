"""What the forms that upload files have in common."""

import re
from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest

from jobs.forms.fields import UploadField
from jobs.models import Job
from jobs.services import Submission
from predictor.errors import InputError

# Messages name the command line's flags in brackets. A page points at the field itself.
_FLAGS = re.compile(r" \(--[a-z][^()]*\)")


class UploadForm(forms.Form):
    """Given an earlier `job`, its files are kept unless they are replaced, or named in `drop`."""

    def __init__(self, request: HttpRequest | None = None, job: Job | None = None) -> None:
        initial = job.options | {"email": job.email} if job else {}
        data, files = (request.POST, request.FILES) if request else (None, None)
        super().__init__(data, files, initial=initial, label_suffix="")
        self.earlier = job
        self.dropped = tuple(set(request.POST.getlist("drop")) & set(self.upload_names) - {"data"}) if request else ()
        for name in self.upload_names:
            kept = job.inputs.get(name) if job and name not in self.dropped else None
            self.fields[name].kept = kept and kept["name"]  # type: ignore[attr-defined]

    @property
    def upload_names(self) -> list[str]:
        return [name for name, field in self.fields.items() if isinstance(field, UploadField)]

    @property
    def uploads(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.upload_names if self.cleaned_data.get(name)}

    def has_file(self, name: str) -> bool:
        return name in self.files or bool(self.fields[name].kept)  # type: ignore[attr-defined]

    def problems(self) -> list[tuple[str | None, str]]:
        """(field, message) for this form's errors or, until it is sent, for the problem that its job met."""
        found = [(name, str(error)) for name, errors in self.errors.items() for error in errors]
        if not self.is_bound and self.earlier and self.earlier.message:
            found = [(self.earlier.message_field, _FLAGS.sub("", self.earlier.message))]
        return [(name if name in self.fields else None, message) for name, message in found]

    def problem_fields(self) -> set[str | None]:
        return {name for name, _ in self.problems()}

    def require_valid(self) -> None:
        for name, message in self.problems():
            raise InputError(message, name)

    def add_input_error(self, error: InputError) -> None:
        self.add_error(error.field if error.field in self.fields else None, str(error))


class JobForm(UploadForm):
    """A form that starts a job."""

    data = UploadField(  # type: ignore[assignment]  # Django moves fields off the class
        "Expression matrix",
        "Genes by samples, as text, CSV, GCT, a GEO series matrix, a counts table or .xlsx. It may be zipped.",
    )
    labels = UploadField(
        "Labels or sample sheet",
        "Only if the matrix does not hold the classes: a sample sheet, a CLS file, or one label per sample.",
    )
    email = forms.EmailField(
        label="Email",
        help_text="We send the link to this address when the job ends, and nothing else.",
        required=False,
        max_length=254,
    )

    def __init__(self, request: HttpRequest | None = None, job: Job | None = None) -> None:
        super().__init__(request, job)
        self.offers_email = settings.EMAIL_ENABLED
        if not self.has_file("data"):
            self.fields["data"].widget.attrs["required"] = True

    def clean_data(self) -> Any:
        if not self.has_file("data"):
            raise forms.ValidationError("Choose the file that holds your expression matrix.")
        return self.cleaned_data["data"]

    def submission(self) -> Submission:
        cleaned = self.cleaned_data
        return Submission(cleaned["options"], self.uploads, self.dropped, cleaned["email"], cleaned.get("source"))
