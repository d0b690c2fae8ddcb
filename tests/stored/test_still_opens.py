"""What each release stored (see make.py) must go on working."""

import json
import tarfile
from functools import partial
from pathlib import Path

import pytest
import requests

from predictor.predict import Predictor
from predictor.read import read_table
from tests.service.processes import wait_for
from tests.service.site import embedded

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/expected.json"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


@each_release
def test_predictor_gives_the_same_calls(release):
    expected = json.loads((release / "expected.json").read_text())["calls"]
    prediction = Predictor.load(release / "predictor.json").predict(read_table(release / "study.tsv"))
    assert list(prediction.calls) == [call["predicted"] for call in expected]
    assert prediction.probabilities.max(axis=1) == pytest.approx([call["probability"] for call in expected])


@each_release
def test_data_folder_serves_its_jobs(release, tmp_path):
    expected = json.loads((release / "expected.json").read_text())
    search, prediction, unfinished = ({"id": secret} for secret in expected["jobs"].values())
    with tarfile.open(release / "data.tar.xz") as archive:
        archive.extractall(tmp_path / "data", filter="data")
    for path in (tmp_path / "data").rglob("*predictor.json"):
        calls = Predictor.load(path).predict(read_table(release / "study.tsv")).calls
        assert set(calls) == {"a", "b"}
    with embedded(tmp_path) as site:
        assert site.state(search)["result"] == expected["result"]
        for job in (search, prediction):
            assert requests.get(f"{site.url}/jobs/{job['id']}/").status_code == 200
        assert site.finish(unfinished)["state"] == "done"
        # These read the stored result and dataset, and not only finished files.
        wait_for(lambda: site.api("GET", f"jobs/{search['id']}/files/plots/roc.png").content.startswith(b"\x89PNG"))
        save = partial(site.api, "POST", f"jobs/{search['id']}/predictors")
        wait_for(lambda: {save(json={"candidate": f"f-ratio_{n}_svm-linear"}).status_code for n in (2, 5)} == {201})
        again = site.finish(site.submit("predict", release / "study.tsv", job=search["id"]))["result"]["predictions"]
        assert [call["predicted"] for call in again] == [call["predicted"] for call in expected["calls"]]
