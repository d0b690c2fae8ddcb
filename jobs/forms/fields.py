"""Fields for files and for the options of a search."""

import csv
import io
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.template.defaultfilters import filesizeformat
from django.utils.html import format_html

from predictor.methods import CLASSIFIERS, RANKERS
from predictor.options import SPECS, Options
from predictor.read.limits import MAX_UPLOAD_BYTES

_METHODS = {"rankers": RANKERS, "classifiers": CLASSIFIERS}


class UploadField(forms.FileField):
    def __init__(self, label: str, help_text: str) -> None:
        widget = forms.FileInput({"data-most-bytes": MAX_UPLOAD_BYTES})
        super().__init__(label=label, help_text=help_text, required=False, widget=widget)

    def validate(self, upload: UploadedFile | None) -> None:
        if upload and (upload.size or 0) > MAX_UPLOAD_BYTES:
            raise forms.ValidationError(f"The file is over the limit of {filesizeformat(MAX_UPLOAD_BYTES)}.")


class OptionField(forms.Field):
    """Shows an option. It passes the value on as it came, because `Options` does all the checking."""

    def __init__(self, name: str) -> None:
        self.spec = spec = SPECS[name]
        self.default = getattr(Options, name)
        widget: forms.Widget
        if spec.choices and spec.many:
            widget = forms.CheckboxSelectMultiple(choices=_explained_choices(name))
        elif spec.choices:
            left_open = "Ask me if it comes up" if spec.section == "study" else "As in the preset"
            widget = forms.Select(choices=[*([] if self.default else [("", left_open)]), *spec.choices.items()])
        else:
            widget = forms.TextInput({"placeholder": self._placeholder(), "autocomplete": "off"})
        help_text = spec.help + (" Separate them with commas." if spec.many and not spec.choices else "")
        super().__init__(label=spec.label, help_text=help_text, required=False, widget=widget, initial=self.default)
        if not spec.choices:
            self.initial = None

    def _placeholder(self) -> str:
        if isinstance(self.default, int):
            return str(self.default)
        return "As in the preset" if self.spec.limits else ""

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, list | tuple) and isinstance(self.widget, forms.TextInput):
            text = io.StringIO()
            csv.writer(text, lineterminator="").writerow(value)  # a class's name may hold a comma
            return text.getvalue()
        return value


def _explained_choices(name: str) -> list[tuple[str, Any]]:
    methods = _METHODS.get(name)
    choices = SPECS[name].choices or {}
    return [(value, explained(label, methods[value].help) if methods else label) for value, label in choices.items()]


def explained(label: str, explanation: str) -> str:
    """A choice's label with a line of explanation under it."""
    return format_html("<strong>{}</strong> <small>{}</small>", label, explanation)
