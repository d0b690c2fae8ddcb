"""What the forms that start a job have in common: files, and the options of an `OptionSet`."""

from collections.abc import Iterable, Mapping
from itertools import zip_longest
from typing import Any, ClassVar, NamedTuple, cast

from django import forms
from django.conf import settings
from django.http import HttpRequest

from jobs import check_files
from jobs.forms.fields import OptionField, UploadField
from jobs.forms.uploads import UploadForm
from jobs.models import Job
from jobs.services import Submission
from predictor.errors import InputError
from predictor.option_set import OptionSet
from predictor.read.limits import MAX_NAME_LENGTH

MOST_TICKS = 200


class Fold(NamedTuple):
    """A group of fields that stays folded away unless it is in use."""

    title: str
    help: str
    fields: list[forms.BoundField]
    is_open: bool


class JobForm(UploadForm):
    option_set: ClassVar[type[OptionSet]]
    is_from_api = False

    data = UploadField(  # type: ignore[assignment]  # Django moves fields off the class
        "Expression matrix", "Genes by samples, as text, CSV, GCT, GEO, Excel or .h5ad. It may be zipped."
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
        self.option_names = [name for name in self.option_set.specs() if name not in self.fields]
        self.fields |= {name: OptionField(self.option_set, name) for name in self.option_names}
        self.chosen: dict[str, Any] = job.options if job else {}
        self.offers_email = settings.EMAIL_ENABLED
        if not self.n_files("data"):
            self.fields["data"].widget.attrs["required"] = True
        self.refusal = check_files.refusal_of(job) if job else {}
        self.previews: list[dict[str, Any]] = []
        self.offer_corrections(self.refusal.get("previews", []))

    def submission(self) -> Submission:
        cleaned = self.cleaned_data
        return Submission(cleaned["options"], self.uploads, self.dropped, cleaned["email"], cleaned.get("source"))

    def changes_nothing(self) -> bool:
        """Whether this valid form asks for just what its earlier job has."""
        same_source = self.earlier and self.earlier.source == self.cleaned_data.get("source")
        return bool(same_source and self.cleaned_data["options"] == self.chosen and not self.files and not self.dropped)

    def clean_data(self) -> Any:
        if not self.n_files("data"):
            raise forms.ValidationError("Choose the file that holds your expression matrix.")
        return self.cleaned_data["data"]

    def clean(self) -> dict[str, Any]:
        try:
            given = self.option_set.parse({name: self.given(name) for name in self.option_names})
            self.cleaned_data["options"] = self.settle(_changed_options(given))
            self._refuse_the_same_file()
        except InputError as error:
            self.add_input_error(error)
        return self.cleaned_data

    def settle(self, options: dict[str, Any]) -> dict[str, Any]:
        """The job's options, from those that were given. Raises `InputError` if they do not go together."""
        raise NotImplementedError

    def _refuse_the_same_file(self) -> None:
        job = self.earlier
        if job and job.state == Job.State.FAILED and job.message_field in job.inputs and self.changes_nothing():
            raise InputError(
                f"Nothing has changed, so this would fail again: {job.message}\n"
                "If you have mended the file, choose it again: the server has only the copy that you sent before.",
                job.message_field,
            )

    def given(self, name: str) -> Any:
        """A list may come as repeated fields, or as one with commas."""
        field = self.option_field(name)
        values = self.posted(name)
        if field.names_by_ticks:
            typed = field.spec.clean(name, "\n".join(self.posted(f"more_{name}")))
            return [*values, *(typed or ())]
        if not field.spec.many and any(len(value) > MAX_NAME_LENGTH for value in values):
            raise InputError(f"{field.label}: the text is over {MAX_NAME_LENGTH:,} characters long.", name)
        if field.spec.many and len(values) > 1:
            return values
        return values[-1] if values else None

    def option_field(self, name: str) -> OptionField:
        return cast(OptionField, self.fields[name])

    def offer(self, name: str, choices: Mapping[str, str], help_text: str = "") -> None:
        self.option_field(name).offer(choices, self.chosen.get(name), help_text)

    def offer_corrections(self, previews: list[dict[str, Any]]) -> None:
        """Turn the reading options into menus of what the files hold. What was worked out has the empty value."""
        self.previews = [preview | {"rows": _rows_of(preview)} for preview in previews]
        for name in self._correctable():
            choices = {value: label for file in previews for value, label in file["choices"].get(name, {}).items()}
            if not self.option_field(name).spec.many:
                self.offer(name, {"": self._worked_out(name, choices)} | choices)
            elif len(choices) <= MOST_TICKS:
                self.offer(name, choices)

    def _correctable(self) -> list[str]:
        return [name for name in self.section("reading") if any(file["choices"].get(name) for file in self.previews)]

    def _worked_out(self, name: str, choices: Mapping[str, str]) -> str:
        first, *others = {file["chosen"].get(name) for file in self.previews}
        if others or first not in choices or name in self.chosen:
            return "Work it out"
        return f"{choices[first]} (automatic)"

    def corrections(self) -> Fold:
        """The reading options, as they are shown beside the corner of the file."""
        wanted = {*self._correctable(), *self.chosen, *self.problem_fields(), "ignore"}
        fold = self.fold("Correct the reading", "", [name for name in self.section("reading") if name in wanted])
        return fold._replace(is_open=fold.is_open or bool(self.refusal))

    def reading_elsewhere(self) -> list[str]:
        """The reading options, if there is no corner of the file to show them beside."""
        return [] if self.previews else self.section("reading")

    def section(self, section: str) -> list[str]:
        return [name for name, spec in self.option_set.specs().items() if spec.section == section]

    def fold(self, title: str, help_text: str, names: Iterable[str]) -> Fold:
        """Nothing that applies may be out of sight, so a fold with an option or a file in force is open."""
        fields = [self[name] for name in names]
        in_use = {*self.problem_fields(), *self.chosen, *self.stored_inputs.keys() - {"data", "labels"}}
        return Fold(title, help_text, fields, any(field.name in in_use for field in fields))


def _rows_of(preview: dict[str, Any]) -> list[tuple[tuple[str, str], ...]]:
    columns = ([(column["role"], cell) for cell in column["cells"]] for column in preview["columns"])
    return list(zip_longest(*columns, fillvalue=("skipped", "")))


def _changed_options(options: OptionSet) -> dict[str, Any]:
    """The options that differ from the defaults, as `Job.options` holds them."""
    changed = {name: value for name, value in options.to_dict().items() if value != getattr(type(options), name)}
    return {name: list(value) if isinstance(value, tuple) else value for name, value in changed.items()}
