"""A PostgreSQL database of 0.1.0 opens whole. tests/stored does the same for SQLite."""

import json
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta

import psycopg

from tests.service.conftest import require
from tests.service.processes import PROPHET, Postgres, Process, environment
from tests.service.site import ROOT, Site

STORED = ROOT / "tests" / "stored" / "0.1.0"


def copy_rows(source, postgres):
    with closing(sqlite3.connect(source)) as old, psycopg.connect(postgres.url, password=postgres.password) as new:
        for table in ("jobs_job", "jobs_chunk"):
            rows = old.execute(f"SELECT * FROM {table}")
            columns = ", ".join(f'"{column[0]}"' for column in rows.description)
            with new.cursor().copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)


def test_database_of_the_first_release(tmp_path):
    require("initdb")
    expected = json.loads((STORED / "expected.json").read_text())
    search, prediction, unfinished = ({"id": secret} for secret in expected["jobs"].values())
    with tarfile.open(STORED / "data.tar.xz") as archive:
        archive.extractall(tmp_path / "data", filter="data")
    with ExitStack() as stack:
        postgres = stack.enter_context(closing(Postgres(tmp_path / "postgres.log", "password", fsync=False)))
        site = Site(tmp_path, {"PROPHET_DATABASE_URL": postgres.url, "PGPASSWORD": postgres.password})
        migrate = [sys.executable, ROOT / "manage.py", "migrate", "jobs", "0001"]
        subprocess.run(migrate, env=environment(site.settings), check=True, capture_output=True)
        copy_rows(site.data / "prophet.sqlite3", postgres)
        # An upload that was left on the check page long ago must not expire with the upgrade.
        left = "state = 'checking', confirmed = false, changed = '2020-01-01'"
        assert postgres.query(f"UPDATE jobs_job SET {left} WHERE owner_id = '{unfinished['id']}' RETURNING 1")

        site.web = Process([PROPHET, "web"], tmp_path / "web.log", site.settings)
        stack.callback(site.web.kill)
        site.wait_for_web()
        assert site.state(search)["result"]["error"] == expected["result"]["error"]
        assert site.state(prediction)["state"] == "done"
        assert datetime.fromisoformat(site.state(unfinished)["expires"]) > datetime.now(UTC) + timedelta(days=6)
