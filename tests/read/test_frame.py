import numpy as np
import pandas as pd
import pytest

from predictor.errors import InputError
from predictor.read import Table

FRAME = pd.DataFrame({"g": [1.0, np.nan, 3.0], 7: [4, 5, 6], "site": ["x", None, "y"]}, index=["a", "b", "c"])


def test_a_data_frame_gives_names_values_and_annotations():
    table = Table.from_frame(FRAME, [0, 1, 0], groups=["p", "p", "q"])
    assert (table.samples, table.genes) == (("a", "b", "c"), ("g", "7"))
    np.testing.assert_array_equal(table.values, [[1, 4], [np.nan, 5], [3, 6]])
    assert table.columns == {"site": ("x", "", "y"), "class": ("0", "1", "0"), "#GROUP": ("p", "p", "q")}


def test_a_series_is_joined_by_its_index():
    assert Table.from_frame(FRAME, pd.Series({"c": 1, "a": 0})).columns["class"] == ("0", "", "1")
    assert Table.from_frame(FRAME, pd.Series([1, 0, 0], name="y")).columns["class"] == ("1", "0", "0")


def test_a_shuffled_frame_is_not_matched_to_numbered_labels_by_a_guess():
    shuffled = FRAME.reset_index(drop=True).iloc[[2, 0, 1]]
    labels = pd.Series(["x", "y", "z"])
    assert Table.from_frame(shuffled, labels.iloc[[1, 2, 0]]).columns["class"] == ("z", "x", "y")
    with pytest.raises(InputError, match="by position or by index"):
        Table.from_frame(shuffled, labels)


def test_an_array_is_numbered_in_text_order():
    genes = Table.from_frame(np.zeros((2, 12))).genes
    assert list(genes) == sorted(genes) and len(set(genes)) == 12


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((np.zeros(3),), "samples x genes"),
        (([["a"]],), "numbers only"),
        (([[1, np.inf]],), "'G2' of sample 'S1' is infinite"),
        ((FRAME, [0, 1]), "2 labels for 3 samples"),
        ((FRAME, pd.Series({"z": 1})), "index"),
        ((FRAME.rename(index={"b": "a"}),), "repeated: 'a'"),
    ],
)
def test_bad_frames(arguments, message):
    with pytest.raises(InputError, match=message):
        Table.from_frame(*arguments)
