"""The operating point, the learning curve, the panel's size, and what a plan says of itself."""

import io

import numpy as np
import pytest

from predictor.arrays import save_arrays
from predictor.errors import InputError
from predictor.fitting.decision import Decision
from predictor.options import Options
from predictor.search import plan, run, search
from tests.helpers import synthetic
from tests.search.studies import changed, study


@pytest.mark.parametrize(("rate", "label"), [("sensitivity", 1), ("specificity", 0)])
def test_a_threshold_reaches_its_rate_on_average(rate, label):
    dataset, random = synthetic((25, 25), 2), np.random.default_rng(0)
    options = Options(operating_point=f"{rate}=0.9").resolved()
    reached = []
    for _ in range(300):
        decision = Decision.fit(dataset, dataset.y, options, random.normal(size=(50, 2)) + np.eye(2)[dataset.y])
        reached.append(np.mean(decision.calls(random.normal(size=(200, 2)) + np.eye(2)[label]) == label))
    assert 0.9 <= np.mean(reached) <= 0.925  # it leans to the safe side


@pytest.mark.parametrize("preset", ["standard", "prophet"])
def test_the_outer_loop_judges_the_threshold(preset):
    dataset = synthetic((20, 20), shift=0.7)
    plain = search(dataset, Options(preset=preset, sizes="5,20"))
    result = search(dataset, Options(preset=preset, sizes="5,20", operating_point="sensitivity=0.95"))
    calls, point = result.best.held_out, result.operating_point
    np.testing.assert_array_equal(calls.scores, plain.best.held_out.scores)
    assert point.sensitivity.estimate == pytest.approx(calls.call[dataset.y[calls.sample] == 1].mean())
    assert point.sensitivity.estimate >= 0.85
    assert calls.call.sum() > plain.best.held_out.call.sum()
    assert result.headline().estimate == pytest.approx(
        1 - (point.sensitivity.estimate + point.specificity.estimate) / 2
    )


@pytest.mark.parametrize(
    ("case", "control"), [("case", "control"), ("TB", "no_TB"), ("tumor", "normal"), ("ER+", "ER-"), ("Bad", "Good")]
)
def test_a_sensitivity_is_that_of_the_cases(case, control):
    dataset = changed(synthetic(), labels=[case, control] * 10)
    assert plan(dataset, Options(operating_point="sensitivity=0.9")).options.positive == case
    assert plan(dataset, Options()).options.positive == max(case, control)


def test_a_rate_beyond_what_the_samples_can_set_is_pointed_out():
    result = search(synthetic(), Options(sizes=5, operating_point="specificity=0.99"))
    assert "at least 99 samples of 'a'" in result.warnings[-1]


def test_the_learning_curve_falls_to_the_headline():
    dataset, options = synthetic((40, 40), 300, 0.8), Options(sizes="10,100", learning_curve=True)
    result = search(dataset, options)
    assert [point.size for point in result.learning_curve] == [18, 28, 40, 54, 72]
    assert result.learning_curve[-1].estimate == result.headline().estimate < result.learning_curve[0].estimate
    planned = plan(dataset, options)
    thinned = planned.sides["curve 0.25"].schedule(0)
    np.testing.assert_array_equal(thinned.held, planned.schedule(0).held)
    assert not (thinned.inside & thinned.held).any()


def test_a_panel_size_caps_every_candidate():
    result = search(synthetic(), Options(panel_size=5))
    assert [point.size for point in result.panel_curve] == [2, 3, 4, 5]
    assert result.panel.candidate == result.best.candidate
    assert 2 <= len(result.candidate_genes[result.best.candidate]) <= 5


@pytest.mark.parametrize("clash", [{"classifiers": "ridge"}, {"sizes": "4,8"}])
def test_options_that_would_break_the_cap_are_refused(clash):
    with pytest.raises(InputError) as error:
        plan(synthetic(), Options(panel_size=5, **clash))
    assert error.value.field == next(iter(clash))


@pytest.mark.parametrize(
    "options",
    [
        {"permutations": 3},
        {"preset": "figs", "bootstraps": 20, "sizes": "10,30", "permutations": 2},
        {"preset": "prophet", "operating_point": "sensitivity=0.8"},
        {"inner": "bootstrap", "sizes": list(range(10, 40)), "learning_curve": True},
    ],
)
def test_a_plan_bounds_what_its_chunks_put_out(options):
    planned, file = plan(study("normal"), Options(**options)), io.BytesIO()
    written = 0
    for index in range(planned.n_chunks):
        file = io.BytesIO()
        save_arrays(file, None, run(planned, index))
        written += len(file.getvalue())
    assert written <= planned.working_bytes <= 4 * written
