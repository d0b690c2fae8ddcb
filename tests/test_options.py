import pytest

from predictor.errors import InputError
from predictor.options import Options


def test_typed_text_and_values_give_the_same_options():
    typed = Options.parse({"sizes": " 50, 10,10", "rankers": "Wilcoxon,f-ratio", "seed": "7", "inner": ""})
    assert typed == Options(sizes=[10, 50], rankers=("f-ratio", "wilcoxon"), seed=7)
    assert Options.parse(typed.to_dict()) == typed


@pytest.mark.parametrize("text", ["5, 2,500", "1,000", "10,2,000", "2,500 5000"])
def test_gene_counts_that_may_hold_a_thousands_comma_are_refused(text):
    with pytest.raises(InputError, match="without a comma"):
        Options(sizes=text)


@pytest.mark.parametrize("text", ["5,100,500", "5, 100, 500", "5 100 500", "5 ,100 , 500,"])
def test_gene_counts_may_be_parted_by_commas_or_spaces(text):
    assert Options(sizes=text).sizes == (5, 100, 500)


@pytest.mark.parametrize("text", ["sensitivity=0.9", "Sensitivity = 90%", "sensitivity=,9"])
def test_an_operating_point_has_one_spelling(text):
    assert Options(operating_point=text).operating_point == "sensitivity=0.9"


@pytest.mark.parametrize("text", ["0.9", "sensitivity=90", "sensitivity=1", "recall=0.9", "specificity"])
def test_a_bad_operating_point_is_refused(text):
    with pytest.raises(InputError, match="Operating point"):
        Options(operating_point=text)


def test_a_class_name_with_a_comma_can_be_quoted():
    assert Options(leave_out='"tumor, late", other').leave_out == ("other", "tumor, late")


@pytest.mark.parametrize("values", [{"sizes": "0"}, {"seed": 1.5}, {"folds": "two"}, {"rankers": "best"}])
def test_a_bad_value_names_its_option(values):
    with pytest.raises(InputError) as error:
        Options.parse(values)
    assert error.value.field == next(iter(values))


@pytest.mark.parametrize(
    ("chosen", "inner", "outer"),
    [
        ({"inner": "bootstrap"}, "bootstrap", "bbc"),
        ({"inner": "loo"}, "loo", "loo"),
        ({"outer": "bbc"}, "bootstrap", "bbc"),
        ({"preset": "figs", "inner": "kfold"}, "kfold", "kfold"),
        ({"preset": "figs", "outer": "kfold"}, "bootstrap", "kfold"),
    ],
)
def test_one_loop_brings_a_fitting_other(chosen, inner, outer):
    options = Options(**chosen).resolved()
    assert (options.inner, options.outer) == (inner, outer)
    assert options.resolved() == options
