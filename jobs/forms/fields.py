"""Fields for files and for options."""

import csv
import io
from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.template.defaultfilters import filesizeformat
from django.utils.html import format_html

from predictor.methods import CLASSIFIERS, RANKERS
from predictor.option_set import OptionSet
from predictor.presets import PRESETS
from predictor.read.limits import MAX_UPLOAD_BYTES

MOST_COHORT_FILES = 30

_METHODS: dict[str, Mapping[str, Any]] = {"rankers": RANKERS, "classifiers": CLASSIFIERS}
_EXAMPLES = {"operating_point": "Such as sensitivity=0.9", "prevalence": "Such as 15%"}


class _FilesInput(forms.FileInput):
    """Passes on every file that was sent, so that none is dropped in silence."""

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[UploadedFile]:
        return files.getlist(name)


class UploadField(forms.FileField):
    """Its cleaned value is a list of files."""

    kept = ""  # the names of an earlier job's files, which serve unless others are sent
    most_files = 1

    def __init__(self, label: str, help_text: str) -> None:
        widget = _FilesInput({"data-most-bytes": MAX_UPLOAD_BYTES})
        super().__init__(label=label, help_text=help_text, required=False, widget=widget)

    def allow_several(self, help_text: str = "") -> None:
        self.most_files = MOST_COHORT_FILES
        self.widget.attrs["multiple"] = True
        self.help_text = help_text or self.help_text

    def clean(self, data: list[UploadedFile], initial: Any = None) -> list[UploadedFile]:
        if len(data) > self.most_files:
            raise forms.ValidationError(f"There are {len(data):,} files, and at most {self.most_files} can be used.")
        if sum(upload.size or 0 for upload in data) > MAX_UPLOAD_BYTES:
            raise forms.ValidationError(f"The upload is over the limit of {filesizeformat(MAX_UPLOAD_BYTES)}.")
        return [forms.FileField.clean(self, upload) for upload in data]


class OptionField(forms.Field):
    """Shows an option. It passes the value on as it came, because the `OptionSet` does all the checking."""

    def __init__(self, option_set: type[OptionSet], name: str) -> None:
        self.name = name
        self.spec = option_set.specs()[name]
        self.default = getattr(option_set, name)
        help_text = self.spec.help
        if self.spec.many and not self.spec.choices:
            help_text += " Separate them with commas."
        initial = self.default if self.spec.choices else None
        super().__init__(
            label=self.spec.label, help_text=help_text, required=False, widget=self._widget(), initial=initial
        )

    @property
    def names_by_ticks(self) -> bool:
        """If so, each value is one name, even with a comma in it."""
        return isinstance(self.widget, forms.CheckboxSelectMultiple) and not self.spec.choices

    def offer(self, choices: Mapping[str, str], chosen: Any, help_text: str = "") -> None:
        """Swap the control for a menu, or ticks, of what the file holds. What was `chosen` stays on offer."""
        chosen_items = chosen if self.spec.many else [chosen]
        absent = {item: item for item in chosen_items or () if item and item not in choices}
        widget = forms.CheckboxSelectMultiple if self.spec.many else forms.Select
        self.widget = widget(choices=[*choices.items(), *absent.items()])
        self.help_text = help_text or self.spec.help

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, list | tuple) and isinstance(self.widget, forms.TextInput):
            text = io.StringIO()
            csv.writer(text, lineterminator="").writerow(value)  # a class's name may hold a comma
            return text.getvalue()
        return value

    def _widget(self) -> forms.Widget:
        spec = self.spec
        if spec.is_flag:
            return forms.CheckboxInput()
        if not spec.choices:
            hint = str(self.default) if isinstance(self.default, int) else self._left_open(_EXAMPLES.get(self.name, ""))
            return forms.TextInput({"placeholder": hint, "autocomplete": "off"})
        if spec.many:
            return forms.CheckboxSelectMultiple(choices=self._explained_choices(spec.choices))
        blank = [] if self.default else [("", self._left_open("Work it out, or ask me"))]
        return forms.Select(choices=[*blank, *spec.choices.items()])

    def _left_open(self, otherwise: str) -> str:
        return "As in the preset" if self.name in PRESETS["standard"] else otherwise

    def _explained_choices(self, choices: Mapping[str, str]) -> list[tuple[str, Any]]:
        methods = _METHODS.get(self.name)
        if not methods:
            return list(choices.items())
        return [(value, explained(label, methods[value].help)) for value, label in choices.items()]


def explained(label: str, explanation: str) -> str:
    """A choice's label with a line of explanation under it."""
    return format_html("<strong>{}</strong> <small>{}</small>", label, explanation)
