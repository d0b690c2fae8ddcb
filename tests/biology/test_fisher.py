import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from predictor.biology.fisher import benjamini_hochberg, fisher_greater


@given(st.lists(st.integers(0, 300), min_size=4, max_size=4))
def test_fisher_matches_scipy(cells):
    both, signature_only, set_only, neither = cells
    p = fisher_greater(np.array([both]), np.array([both + set_only]), both + signature_only, sum(cells))
    expected = stats.fisher_exact([[both, signature_only], [set_only, neither]], alternative="greater").pvalue
    assert p[0] == pytest.approx(expected, rel=1e-9, abs=0)


def test_a_tiny_p_keeps_its_precision():
    p = fisher_greater(np.array([90]), np.array([100]), 120, 20_000)
    assert p[0] == pytest.approx(stats.hypergeom.sf(89, 20_000, 100, 120), rel=1e-9, abs=0)


@given(st.lists(st.sampled_from([0.001, 0.5, 1.0]) | st.floats(0, 1), min_size=1))
def test_the_correction_matches_scipy(p):
    assert benjamini_hochberg(np.array(p)) == pytest.approx(stats.false_discovery_control(p))
