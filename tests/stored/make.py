"""Records what this release stores, so that later releases can prove that they still open it.

Run `python -m tests.stored.make` when releasing, and commit the new folder. Never remake a released version's.
"""

import json
import shutil
import signal
import sqlite3
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

from predictor import __version__
from tests.helpers import matrix_text, synthetic
from tests.service.processes import wait_for
from tests.service.site import embedded


def main():
    target = Path(__file__).with_name(__version__)
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir()
    study = target / "study.tsv"
    study.write_text(matrix_text(synthetic((6, 6), n_genes=12)))
    with tempfile.TemporaryDirectory() as folder, embedded(Path(folder), {"PROPHET_THREADS": 1}) as site:
        search = site.submit("train", study, rankers="f-ratio", classifiers="svm-linear", sizes="2,5")
        result = site.finish(search)["result"]
        prediction = site.submit("predict", study, job=search["id"])
        calls = site.finish(prediction)["result"]["predictions"]
        (target / "predictor.json").write_bytes(site.file(search, "predictor.json"))
        unfinished = site.submit("train", study, classifiers="dlda", sizes="2", permutations="60")
        wait_for(lambda: site.state(unfinished)["progress"])
        site.web.send(signal.SIGTERM)
        site.web.popen.wait()
        with closing(sqlite3.connect(site.data / "prophet.sqlite3")) as database:
            database.executescript("DELETE FROM jobs_worker; VACUUM")  # those rows name this host
        with tarfile.open(target / "data.tar.xz", "w:xz") as archive:
            for path in [*site.data.glob("prophet.sqlite3*"), site.data / "jobs"]:
                archive.add(path, path.name, filter=_without_this_machine)
    jobs = {"search": search["id"], "prediction": prediction["id"], "unfinished": unfinished["id"]}
    (target / "expected.json").write_text(json.dumps({"jobs": jobs, "result": result, "calls": calls}, indent=1) + "\n")


def _without_this_machine(member):
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


if __name__ == "__main__":
    main()
