from dataclasses import replace

import pytest

from predictor.dataset import Column
from tests.helpers import synthetic
from tests.report.helpers import Run


@pytest.fixture(scope="session")
def run(tmp_path_factory):
    """A two-class result that works, with permutations."""
    options = {"rankers": "f-ratio,wilcoxon", "classifiers": "dlda,svm-linear", "sizes": "2,10,30", "permutations": 4}
    return Run.of(synthetic((16, 12), shift=1.2), tmp_path_factory.mktemp("run"), **options)


@pytest.fixture(scope="session")
def full_run(tmp_path_factory):
    """One with every section."""
    data = synthetic((30, 30), shift=1.2)
    columns = (
        Column("status", "class", data.labels),
        Column("lab", "cohort", ("Oslo", "Lima", "Pune") * 20),
        Column("age", "covariate", tuple(str(40 + index * 7 % 30) for index in range(60))),
        Column("notes", "unused", ("private",) * 60),
    )
    data = replace(data, columns=columns, sources={"data": {"name": "trial <7>.tsv", "sha256": "0" * 64}})
    options = {"covariates": "age", "operating_point": "sensitivity=0.9", "learning_curve": True, "outer_folds": 3}
    return Run.of(data, tmp_path_factory.mktemp("full"), **options)
