"""The API against its own schema, and against its page in the docs."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from predictor import example
from tests.service.conftest import require
from tests.service.site import ROOT, embedded

pytestmark = pytest.mark.xdist_group("site")


@pytest.mark.parametrize(("language", "program"), [("sh", ["sh", "-ec"]), ("python", [sys.executable, "-c"])])
def test_documented_example_runs(site, tmp_path, language, program):
    if language == "sh":
        require("curl")
    blocks = re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)
    (tmp_path / "train.tsv.gz").symlink_to(example.TRAIN)
    (tmp_path / "new.tsv.gz").symlink_to(example.NEW_SAMPLES)
    script = "\n".join(blocks).replace("http://127.0.0.1:8000", site.url)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    ran = subprocess.run(
        [*program, script], cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True, timeout=300
    )
    assert ran.returncode == 0, ran.stderr
    assert len(re.findall(r"\b(?:ALL|AML)\s+[01]\.\d", ran.stdout)) == 6


def test_schemathesis_finds_no_server_error(tmp_path, study):
    with embedded(tmp_path) as site:
        job = site.submit("train", study, sizes="2,5")
        assert site.finish(job)["state"] == "done"
        # Random ids only ever meet 404, so a second run is given a real one.
        (tmp_path / "real.toml").write_text(f'[parameters]\n"path.id" = "{job["id"]}"\n')
        of_a_job = ["--include-path-regex", "/jobs/", "--exclude-method", "DELETE"]
        for before, after in (([], []), (["--config-file", "real.toml"], of_a_job)):
            command = [Path(sys.executable).with_name("schemathesis"), *before, "run", *after]
            command += [f"{site.url}/api/v1/openapi.json", "--seed", "1", "--max-examples", "25"]
            command += ["--checks", "not_a_server_error,response_schema_conformance,content_type_conformance"]
            command += ["--phases", "coverage,fuzzing", "--suppress-health-check", "all"]
            ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
            assert ran.returncode == 0, ran.stdout[-6000:] + ran.stderr
    assert "Traceback" not in site.logs()
