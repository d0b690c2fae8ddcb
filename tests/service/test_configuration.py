import re
import subprocess
import sys

import pytest
import yaml

from tests.service.conftest import require
from tests.service.processes import environment
from tests.service.site import ROOT, SERVICES


def manage(tmp_path, *arguments, **settings):
    settings = environment({"PROPHET_DATA_DIR": tmp_path, **settings})
    return subprocess.run(
        [sys.executable, ROOT / "manage.py", *arguments], env=settings, capture_output=True, text=True
    )


@pytest.mark.parametrize("url", ["", "https://prophet.example.org"])
def test_check_deploy_is_clean(tmp_path, url):
    ran = manage(tmp_path, "check", "--deploy", "--fail-level", "WARNING", PROPHET_PUBLIC_URL=url)
    assert ran.returncode == 0, ran.stderr
    key = tmp_path / "secret-key"
    assert len(key.read_text()) >= 50 and key.stat().st_mode & 0o077 == 0


def test_check_deploy_objects_to_a_public_site_without_https(tmp_path):
    assert "security.W008" in manage(tmp_path, "check", "--deploy", PROPHET_PUBLIC_URL="http://example.org").stderr


def test_email_without_a_public_url_is_refused(tmp_path):
    assert "need PROPHET_PUBLIC_URL" in manage(tmp_path, "check", PROPHET_EMAIL_URL="smtp://127.0.0.1:1").stderr


def test_mail_server_has_ten_minutes_to_acknowledge(tmp_path):
    code = "from django.core.mail import mailers; print(mailers.default.timeout)"
    ran = manage(tmp_path, "shell", "--no-imports", "-c", code, PROPHET_EMAIL_URL="smtp://127.0.0.1:1")
    assert int(ran.stdout) >= 600


def test_migrations_match_the_models(tmp_path):
    assert manage(tmp_path, "makemigrations", "--check", "--dry-run").returncode == 0


def test_compose_file_is_valid_and_has_no_default_secret(tmp_path):
    require("docker-compose")
    (tmp_path / "empty").touch()
    command = ["docker-compose", "--env-file", tmp_path / "empty", "--file", ROOT / "docker-compose.yml", "config"]
    without = subprocess.run(command, env=environment({"POSTGRES_PASSWORD": ""}), capture_output=True, text=True)
    assert without.returncode != 0 and "POSTGRES_PASSWORD" in without.stderr
    valid = subprocess.run(
        command, env=environment({"POSTGRES_PASSWORD": "x", "WORKERS": 3}), capture_output=True, check=True
    )
    services = yaml.safe_load(valid.stdout)["services"]
    assert services["worker"]["deploy"]["replicas"] == 3  # so a restore or an upgrade keeps them
    assert all("healthcheck" in service for service in services.values())
    assert [name for name, service in services.items() if "ports" in service] == ["web"]


def test_every_setting_is_documented_and_reaches_the_containers():
    names = {
        f"PROPHET_{name}" for name in re.findall(r'env\.\w+\("(\w+)"', (ROOT / "prophet_web/settings.py").read_text())
    }
    assert len(names) > 10
    assert names <= set(re.findall(r"PROPHET_\w+", (ROOT / "docs/operating.md").read_text()))
    assert names - SERVICES["web"]["environment"].keys() == {"PROPHET_DATA_DIR"}  # which the image sets
