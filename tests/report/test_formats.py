import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from predictor.report.formats import tsv
from predictor.report.phrases import in_hundred, percent


def read_back(cell):
    _, (read, last) = csv.reader(io.StringIO(tsv(["a", "b"], [[cell, "last"]]), newline=""), delimiter="\t")
    assert last == "last"
    return read


@pytest.mark.parametrize("text", ["=cmd()", "+A1", "-1+cmd|' /C calc'!A0", "@SUM(1)", " =1+1", "-2-3"])
def test_a_formula_is_made_text(text):
    assert read_back(text) == "'" + text


@pytest.mark.parametrize("text", ["-1.5", "+1", "-2e-3", "-", "+/-", "ER+", "007", "NA", '5" end', "a=b"])
def test_harmless_text_is_left_alone(text):
    assert read_back(text) == text


def test_numbers_stay_numbers():
    assert [read_back(value) for value in (-0.25, -3, 1e-30, None, True)] == ["-0.25", "-3", "1e-30", "", "true"]


@given(st.text('=@a"\t\r\n\u2028 '))
def test_no_text_can_start_a_formula_or_a_row(text):
    assert not read_back(text).lstrip().startswith(("=", "@"))
    assert len(tsv(["a"], [[text]]).splitlines()) == 2


def test_only_certainty_reads_as_0_or_100_percent():
    assert [percent(share, 0) for share in (0, 0.001, 0.126, 0.999, 1)] == ["0%", "<1%", "13%", ">99%", "100%"]


@pytest.mark.parametrize(("share", "number"), [(0.02996, 3), (0.27004, 27), (0.21496, 22), (0.0, 0), (0.002, 0)])
def test_calls_in_a_hundred_agree_with_the_percentage_beside_them(share, number):
    assert in_hundred(share) == number
