"""The corrections to results that release 0.1.0 stored."""

import json
from importlib import import_module

from django.apps import apps

from jobs import files
from jobs.models import Job
from tests.jobs.conftest import download, job_of

migration = import_module("jobs.migrations.0003_correct_stored_reports")

# As 0.1.0 wrote them.
REPORT = """<li><code>predictor.json</code> is SOM on 5 genes ranked by F-ratio, fitted on all samples. It holds no \
sample’s expression values.</li>
<li><code>panel-predictor.json</code> is the smaller panel. It holds no sample’s expression values.</li>"""
PAGE = (
    "<p>It gives a p-value. It has not been run.</p><!--slot:permutation-->You can save any candidate as a predictor."
)


def test_reports_stop_saying_that_a_map_holds_no_samples(client, train):
    job = train(classifiers="som", sizes="5")
    claim = {"search_error": 0.1, "holds_training_values": False}
    summary = {"saved": {"classifier": "som", **claim}, "panel": {"classifier": "dlda", **claim}}
    for name, text in {"report.html": REPORT, "page.html": PAGE, "result.json": json.dumps(summary, indent=2)}.items():
        files.path(job, "result", name).write_text(text, "utf-8")
    migration.correct_reports(apps, None)

    main, panel = download(client, job.view_id, "report.html").decode().splitlines()
    assert "Holds expression values" in main and "holds no" not in main and "holds no" in panel
    summary["saved"]["holds_training_values"] = True
    assert json.loads(download(client, job.view_id, "result.json")) == summary
    page = client.get(job.view_path).text
    assert page.count("It has not been run") == 1 and "You can save" not in page


def test_earlier_permutation_tests_are_linked_to_their_results(client, train):
    job = train()
    unrelated = train(permutations="1")
    tested = job_of(client.post(f"{job.owner_path}rerun", {"permutations": "1"}))
    Job.objects.update(original=None)
    migration.link_reruns(apps, None)
    page = client.get(job.view_path).text
    assert tested.view_path in page and unrelated.view_path not in page
