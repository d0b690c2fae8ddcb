"""A search with its files written, and ways to read them."""

import csv
import json
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple

from predictor.dataset import Dataset
from predictor.options import Options
from predictor.report import write_result
from predictor.result import Result
from predictor.search import search

FIRST_RELEASE = Path(__file__).parents[1] / "stored" / "0.1.0"


class Run(NamedTuple):
    dataset: Dataset
    result: Result
    folder: Path

    @classmethod
    def of(cls, dataset, folder, annotation=None, **options):
        options = {"rankers": "f-ratio", "classifiers": "dlda", "sizes": "10"} | options
        result = search(dataset, Options(**options), threads=1)
        write_result(result, dataset, folder, annotation, for_site=True)
        return cls(dataset, result, folder)

    def rewritten(self, folder=None, **changes):
        """With parts of the result replaced."""
        run = Run(self.dataset, replace(self.result, **changes), folder or self.folder)
        write_result(run.result, run.dataset, run.folder, for_site=True)
        return run

    @property
    def summary(self):
        return json.loads(self.text("result.json"))

    @property
    def page(self):
        return Page(self.text("page.html"))

    def text(self, name):
        return (self.folder / name).read_text("utf-8")

    def table(self, name):
        return list(csv.DictReader(self.text(name).splitlines(), delimiter="\t"))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.comments, self.text = [], [], [], ""
        self.feed(html)
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_comment(self, data):
        self.comments.append(data)

    def handle_data(self, data):
        self.text += data

    @property
    def links(self):
        return [value for name, value in self.attributes if name in ("href", "src")]
