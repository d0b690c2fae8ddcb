import pytest

from tests.helpers import synthetic
from tests.report.helpers import Run


@pytest.fixture(scope="session")
def run(tmp_path_factory):
    """A two-class result that works, with permutations."""
    options = {"rankers": "f-ratio,wilcoxon", "classifiers": "dlda,svm-linear", "sizes": "2,10,30", "permutations": 4}
    return Run.of(synthetic((16, 12), shift=1.2), tmp_path_factory.mktemp("run"), **options)
