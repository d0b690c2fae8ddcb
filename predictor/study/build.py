"""The dataset that a search runs on."""

from predictor.dataset import Dataset
from predictor.options import Options
from predictor.read import Table
from predictor.study.design import Design


def build_dataset(table: Table, options: Options | None = None) -> Dataset:
    """The labelled samples with their groups. Raises `InputError`, whose `field` is the option to set or change."""
    design = Design(table, options or Options())
    if design.problems:
        raise design.problems[0]
    return design.dataset
