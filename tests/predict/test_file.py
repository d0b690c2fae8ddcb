"""predictor.json holds data only, gives away no sample, and is never trusted."""

import json
import re
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from predictor import stored
from predictor.errors import InputError
from predictor.methods import CLASSIFIERS
from predictor.predict import Predictor
from predictor.read import limits
from tests.predict.helpers import assert_same, study, trained
from tests.read.test_fuzz import damaged, edits, fuzz

NEW = {kind: study(kind, seed=1, n_samples=12) for kind in ("log", "counts")}


def load(folder, content):
    (folder / "predictor.json").write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return Predictor.load(folder / "predictor.json")


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_no_sample_is_named_and_values_are_held_only_as_declared(classifier):
    predictor = trained(classifiers=classifier)
    text = json.dumps(predictor.to_dict())
    assert "patient" not in text
    numbers = np.array(re.findall(r"-?\d+\.\d+", text), float)
    # To seven digits, about one value in a thousand is met by chance.
    found = np.isin(study().values.round(6), numbers.round(6))
    assert found.mean() < 0.005 or predictor.holds_training_values
    assert found.mean() > 0.05 or classifier != "knn"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3}, "format 3, from a newer Prophet"),
        ({"format": True}, "format is unknown"),
        ({"kind": None}, "not a Prophet predictor"),
        ({"transform": "auto"}, "transform is unknown"),
        ({"transform": "rank"}, "'whole_list'"),
        ({"slope": float("nan")}, "slope"),
        ({"slope": "1"}, "Expected `float`, got `str`.*slope"),
        ({"positive": "z"}, "positive class"),
        ({"model": {}}, "damaged"),
        ({"reference": {"genes": ["g"], "means": [1], "spreads": [1]}}, "genes disagree"),
        ({"fingerprints": {"bands": [{"genes": [10**6], "marks": []}]}}, "fingerprint"),
    ],
)
def test_a_damaged_field_is_named(tmp_path, change, message):
    with pytest.raises(InputError, match=message) as caught:
        load(tmp_path, trained().to_dict() | change)
    assert caught.value.field == "predictor"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"#NAME\ta\n", "not a Prophet predictor"),
        (b'{"format": 1, "n_samples": 62}', "not a Prophet predictor"),
        (b"\x80\x04\x95 a pickle \x81", "pickle"),
        (b'{"format": 1,\n"model": [1, ', "line 2, column 14: .*cut short"),
        (b'{"a":[' + b"[]," * 4_000_000, "which is the limit"),
        (b'{"a":' * 100_000, "not a Prophet predictor"),
        (b'{"format": ' + b"9" * 5000 + b"}", "not a Prophet predictor"),
    ],
    ids=["matrix", "result", "pickle", "cut", "huge", "deep", "long"],
)
def test_other_files_are_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, content)


def test_a_large_predictor_may_stand_on_one_line(tmp_path):
    text = json.dumps(trained().to_dict()).encode()
    assert load(tmp_path, b" " * 2**24 + text).model.genes == trained().model.genes


def test_a_large_array_is_packed_and_an_unloadable_predictor_is_never_written(tmp_path, monkeypatch):
    predictor = trained(classifiers="knn")
    monkeypatch.setattr(stored, "_MOST_AS_TEXT", 100)
    assert b'"float64"' in predictor.to_json()
    assert_same(load(tmp_path, predictor.to_json()).predict(NEW["log"]), predictor.predict(NEW["log"]))
    monkeypatch.setattr(limits, "MAX_PREDICTOR_BYTES", 1000)
    with pytest.raises(InputError, match="too large to load"):
        predictor.save(tmp_path / "large.json")
    assert not (tmp_path / "large.json").exists()


def check(folder, content, kind, **options):
    with suppress(InputError):
        prediction = load(folder, content).predict(
            NEW[kind], allow_missing_genes=True, allow_other_scale=True, **options
        )
        np.testing.assert_allclose(prediction.probabilities.sum(axis=1)[np.not_equal(prediction.calls, None)], 1)
        "".join([*prediction.classes, *prediction.warnings]).encode()


oddities = st.sampled_from(
    [
        None,
        True,
        0,
        -1,
        1,
        2,
        0.5,
        10**9,
        10**400,
        1e308,
        -1e308,
        1e-320,
        float("nan"),
        "",
        "a",
        "\ud800",
        [],
        [[]],
        [0],
        {},
    ]
)


@fuzz
@given(st.sampled_from(list(CLASSIFIERS)), st.sampled_from(list(NEW)), st.data())
def test_any_field_may_be_changed_or_removed(tmp_path_factory, classifier, kind, data):
    predictor = trained(kind, classifiers=classifier, sizes=3)
    if data.draw(st.booleans()):
        predictor = predictor.predict(NEW[kind], align=True).predictor
    document = node = json.loads(predictor.to_json())
    key = data.draw(st.sampled_from([*document, *["model"] * 8]))
    while isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 5)):
        node = node[key]
        key = data.draw(st.sampled_from(list(node)) if isinstance(node, dict) else st.integers(0, len(node) - 1))
    if data.draw(st.integers(0, 4)):
        node[key] = data.draw(oddities)
    else:
        del node[key]
    check(tmp_path_factory.getbasetemp(), document, kind, align=data.draw(st.booleans()))


@fuzz
@given(edits)
def test_any_bytes_may_be_changed(tmp_path_factory, changes):
    check(tmp_path_factory.getbasetemp(), damaged(json.dumps(trained().to_dict()).encode(), changes), "log")
