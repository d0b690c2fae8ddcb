"""The Train form once the file has been read, when columns and classes can be offered by name."""

from itertools import islice
from typing import Any

from django import forms
from django.http import HttpRequest

from jobs import check_files
from jobs.forms.base import MOST_TICKS, Fold
from jobs.forms.train import TrainForm
from jobs.models import Job
from predictor.data_types import DATA_TYPES
from predictor.options import SPECS

# These name classes, so they mean nothing once the class column has changed.
_ABOUT_CLASSES = ("positive", "leave_out", "merge_spellings")
# A summary that was stored by release 0.1.0 lacks these.
_NOT_KNOWN: dict[str, Any] = {"columns": [], "previews": [], "cohorts": [], "set_aside": {}, "data_type": None}


class CheckForm(TrainForm):
    """What Prophet would choose by itself has an empty value, so that one click equals the command line's defaults."""

    def __init__(self, request: HttpRequest | None, job: Job) -> None:
        super().__init__(request, job)
        self.summary = _NOT_KNOWN | check_files.summary_of(job)
        self.plan = check_files.plan_of(job)
        self.classes = dict(self.summary["classes"] or {})
        self.offer_corrections(self.summary["previews"])
        self._offer_class_columns()
        self._offer_group_columns()
        self._offer_other_roles()
        self._offer_classes()
        self._name_the_automatic("data_type")
        self._name_the_automatic("transform")
        self.offer("merge_spellings", {"": "Choose…", **(SPECS["merge_spellings"].choices or {})})

    def _name_the_automatic(self, name: str) -> None:
        choices = dict(SPECS[name].choices or {})
        if self.summary[name] in choices and name not in self.chosen:
            choices["auto"] = f"{choices[self.summary[name]]} (automatic)"
        self.offer(name, choices)

    def _offer_class_columns(self) -> None:
        if not self.summary["class_columns"]:
            return  # it stays a text box, since naming the column is how to say that samples are in rows
        automatic = None if "class_column" in self.chosen else self.summary["class_column"]
        others = {column: column for column in self.summary["class_columns"] if column != automatic}
        self.offer("class_column", others if "class_column" in self.chosen else {"": automatic or "Choose…"} | others)

    def _offer_group_columns(self) -> None:
        automatic = None if "group_column" in self.chosen else self.summary["group_column"]
        columns = {column: column for column in self.summary["group_columns"] if column != automatic}
        first = automatic or ("Choose…" if self.summary["suggested_group"] else "Not chosen")
        choices = {"": first, **columns, "none": "No groups: the samples are independent"}
        self.offer("group_column", choices, "Samples of one patient stay on one side of every split.")

    def _offer_other_roles(self) -> None:
        automatic = [] if "cohort_column" in self.chosen else self._columns_in("cohort")
        others = {name: name for name in self._columns_for("cohort") if name not in automatic}
        self.offer("cohort_column", {"": automatic[0] if automatic else "No cohorts"} | others)
        self.offer("covariates", self._columns_for("covariate"))
        batches = self._columns_for("batch")
        self.offer("batch_columns", batches, "Technical columns, such as plate or run, that the genes must beat.")
        self.option_field("batch_columns").widget.choices = list(batches.items())
        self.initial["batch_columns"] = self._columns_in("batch")
        self.offer("keep_genes", {name: name for name in islice(self.summary["set_aside"], MOST_TICKS)})

    def _columns_for(self, role: str) -> dict[str, str]:
        columns = (column for column in self.summary["columns"] if column["role"] != "class")
        fitting = (column for column in columns if role in (column["role"], *column["may_be"]))
        return {column["name"]: column["name"] for column in islice(fitting, MOST_TICKS)}

    def _columns_in(self, role: str) -> list[str]:
        return [column["name"] for column in self.summary["columns"] if column["role"] == role]

    def _offer_classes(self) -> None:
        self.used_classes = [name for name in self.classes if name not in self.chosen.get("leave_out", [])]
        *others, last = self.used_classes or [""]
        positives = {"": last} | {name: name for name in others}
        self.offer("positive", positives, "The class that sensitivity and the ROC curve refer to.")
        names = {name: name for name in self.classes}
        self.offer("leave_out", names, "Tick the classes whose samples should not be used.")

    def given(self, name: str) -> Any:
        if name in _ABOUT_CLASSES and self.given("class_column") not in (None, self.chosen.get("class_column", "")):
            return None
        if name == "batch_columns":
            return self._given_batches()
        return super().given(name)

    def _given_batches(self) -> list[str] | None:
        """The ticks start as the columns in force, so only a change makes them the user's own choice."""
        ticked = self.posted("batch_columns")
        if "batch_columns" not in self.posted("ticks"):
            return ticked or self.chosen.get("batch_columns")
        if set(ticked) == set(self._columns_in("batch")):
            return self.chosen.get("batch_columns")
        return ticked or ["none"]

    def class_counts(self) -> list[tuple[str, int, bool]]:
        """(name, samples, whether it is used). A column of sample ids can be picked, so the list has an end."""
        return [(name, count, name in self.used_classes) for name, count in islice(self.classes.items(), MOST_TICKS)]

    def cohorts(self) -> list[dict[str, Any]]:
        return [cohort | {"scale": DATA_TYPES[cohort["data_type"]]} for cohort in self.summary["cohorts"][:MOST_TICKS]]

    def study_fields(self) -> list[forms.BoundField]:
        """The choices that this file gives rise to."""
        relevant = {
            "class_column": True,
            "merge_spellings": self.summary["needs_spelling_choice"],
            "leave_out": 2 < len(self.classes) <= MOST_TICKS,
            "positive": len(self.used_classes) == 2,
            "group_column": self.summary["group_columns"],
            "data_type": True,
            "reference_genes": self.summary["data_type"] == "ct",
            "transform": True,
        }
        return [self[name] for name in self._needed(relevant)]

    def role_fold(self) -> Fold:
        relevant = {
            "cohort_column": self._columns_for("cohort"),
            "batch_columns": self._columns_for("batch"),
            "covariates": self._columns_for("covariate"),
            "keep_genes": self.summary["set_aside"],
        }
        return self.fold("Change the roles", "The class and the group are chosen above.", self._needed(relevant))

    def _needed(self, relevant: dict[str, Any]) -> list[str]:
        in_use = {*self.chosen, *self.problem_fields()}
        return [name for name, is_relevant in relevant.items() if is_relevant or name in in_use]

    def folded_fields(self) -> list[Fold]:
        shown = {field.name for field in self.study_fields()}
        return [
            *self.search_folds(more_tests=[] if "reference_genes" in shown else ["reference_genes"]),
            self.fold("Replace a file", "", ["data", "labels", *self.reading_elsewhere()]),
        ]
