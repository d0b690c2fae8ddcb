"""The Train form once the file has been read, when columns and classes can be offered by name."""

import json
from itertools import islice
from typing import Any

from django import forms
from django.http import HttpRequest

from jobs import files
from jobs.forms.train import Fold, TrainForm
from jobs.models import Job
from predictor.options import SPECS

MOST_LISTED = 200

# These name classes, so they mean nothing once the class column has changed.
_ABOUT_CLASSES = ("positive", "leave_out", "merge_spellings")


class CheckForm(TrainForm):
    """What Prophet would choose by itself has an empty value, so that one click equals the command line's defaults."""

    def __init__(self, request: HttpRequest | None, job: Job) -> None:
        super().__init__(request, job)
        self.summary: dict[str, Any] = json.loads(files.path(job, "check", "summary.json").read_bytes())
        self.chosen = job.options
        self.classes = dict(self.summary["classes"] or {})
        self._offer_class_columns()
        self._offer_group_columns()
        self._offer_classes()
        transforms = SPECS["transform"].choices or {}
        automatic = f"{transforms[self.summary['transform']]} (automatic)"
        self._offer("transform", {**transforms, "auto": automatic})
        self._offer("merge_spellings", {"": "Choose…", **(SPECS["merge_spellings"].choices or {})})

    def _offer(self, name: str, choices: dict[str, str]) -> None:
        if (chosen := self.chosen.get(name)) and chosen not in choices:
            choices = choices | {chosen: chosen}
        self.fields[name].widget = forms.Select(choices=list(choices.items()))

    def _offer_class_columns(self) -> None:
        if not self.summary["class_columns"]:
            return  # it stays a text box, since naming the column is how to say that samples are in rows
        automatic = None if "class_column" in self.chosen else self.summary["class_column"]
        others = {column: column for column in self.summary["class_columns"] if column != automatic}
        self._offer("class_column", others if "class_column" in self.chosen else {"": automatic or "Choose…"} | others)

    def _offer_group_columns(self) -> None:
        automatic = None if "group_column" in self.chosen else self.summary["group_column"]
        columns = {column: column for column in self.summary["group_columns"] if column != automatic}
        first = automatic or ("Choose…" if self.summary["suggested_group"] else "Not chosen")
        self._offer("group_column", {"": first, **columns, "none": "No groups: the samples are independent"})
        self.fields["group_column"].help_text = "Samples of one patient or batch stay on one side of every split."

    def _offer_classes(self) -> None:
        left_out = self.chosen.get("leave_out", [])
        self.used_classes = [name for name in self.classes if name not in left_out]
        *others, last = self.used_classes or [""]
        self._offer("positive", {"": last} | {name: name for name in others})
        self.fields["positive"].help_text = "The class that sensitivity and the ROC curve refer to."
        names = dict.fromkeys([*self.classes, *left_out])
        self.fields["leave_out"].widget = forms.CheckboxSelectMultiple(choices=[(name, name) for name in names])
        self.fields["leave_out"].help_text = "Tick the classes whose samples should not be used."

    def _given(self, name: str) -> Any:
        if name in _ABOUT_CLASSES and self._given("class_column") not in (None, self.chosen.get("class_column", "")):
            return None
        if name == "leave_out":
            return self.data.getlist(name)  # type: ignore[attr-defined]  # a class's name may hold a comma
        return super()._given(name)

    def class_counts(self) -> list[tuple[str, int, bool]]:
        """(name, samples, whether it is used). A column of sample ids can be picked, so the list has an end."""
        return [(name, count, name in self.used_classes) for name, count in islice(self.classes.items(), MOST_LISTED)]

    def study_fields(self) -> list[forms.BoundField]:
        """The choices that this file gives rise to."""
        relevant = {
            "class_column": True,
            "merge_spellings": self.summary["needs_spelling_choice"],
            "leave_out": 2 < len(self.classes) <= MOST_LISTED,
            "positive": len(self.used_classes) == 2,
            "group_column": self.summary["group_columns"],
            "transform": True,
        }
        needed = {*self.chosen, *self.problem_fields()}
        return [self[name] for name, is_relevant in relevant.items() if is_relevant or name in needed]

    def folded_fields(self) -> list[Fold]:
        return [*self.search_folds(), self._fold("Replace a file", "", ["data", "labels"])]
