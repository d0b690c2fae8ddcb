"""The kernels with Numba's compiler off, and how they load with it on."""

import os
import subprocess
import sys

import numpy as np

from predictor.methods import CLASSIFIERS, RANKERS
from predictor.options import Options
from predictor.search import plan
from tests.search.studies import study


def scores_of_every_method():
    """With two classes and gaps, and with three classes."""
    rankers = [name for name in RANKERS if name != "given"]
    grids = [
        Options(preset="prophet", rankers=rankers, classifiers="dlda", sizes="3", discretise="both"),
        Options(preset="prophet", rankers="sam", classifiers=list(CLASSIFIERS), sizes="1,12"),
    ]
    found = []
    for dataset in (study("gaps", (6, 6), n_genes=14), study("normal", (4, 4, 4), n_genes=14)):
        counts = (np.arange(12) % 6 > 0) * 1
        for options in grids:
            planned = plan(dataset, options)
            training = planned.problem.training(dataset.y, counts)
            found.append(planned.grid.evaluate(training, np.flatnonzero(counts == 0)).ravel())
    return np.concatenate(found)


def run_python(code, **environment):
    subprocess.run(
        [sys.executable, "-W", "error::RuntimeWarning", "-c", code], env=os.environ | environment, check=True
    )


def test_kernels_give_the_same_scores_as_plain_python(tmp_path):
    path = tmp_path / "scores.npy"
    code = f"from {__name__} import *; np.save({str(path)!r}, scores_of_every_method())"
    run_python(code, NUMBA_DISABLE_JIT="1")
    np.testing.assert_allclose(np.load(path), scores_of_every_method(), atol=1e-4)


def test_compiled_kernels_load_without_the_compiler():
    scores_of_every_method()
    code = f"from {__name__} import *; scores_of_every_method(); assert 'scipy.linalg' not in sys.modules"
    run_python(code)
