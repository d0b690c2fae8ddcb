"""`prophet sweep` against real mail servers."""

import shutil
import signal
import sqlite3
import ssl
import subprocess
from contextlib import ExitStack, closing

import pytest
from aiosmtpd.smtp import AuthResult

from tests.service.conftest import require
from tests.service.mailbox import Mailbox
from tests.service.processes import PROPHET, Process, wait_for
from tests.service.site import Site

pytestmark = pytest.mark.xdist_group("email")

ADDRESS = "someone@example.org"


def query(folder, text):
    with closing(sqlite3.connect(folder / "prophet.sqlite3", timeout=60)) as database, database:
        return database.execute(text).fetchall()


@pytest.fixture(scope="module")
def owing(tmp_path_factory, study):
    """A data folder with one job that has ended, and whose email is due."""
    folder = tmp_path_factory.mktemp("owing")
    site = Site(folder, {"PROPHET_EMAIL_URL": "consolemail://", "PROPHET_PUBLIC_URL": "http://127.0.0.1"})
    site.web = Process([PROPHET, "web"], folder / "web.log", site.settings)
    try:
        site.wait_for_web()
        site.submit("train", study, email=ADDRESS)
    finally:
        site.web.kill()
    query(site.data, "UPDATE jobs_job SET state = 'failed', mail_due = changed")
    return site.data


class Sweep(Process):
    def __init__(self, data, url, **more):
        self.data = data
        own = {"PROPHET_DATA_DIR": data, "PROPHET_EMAIL_URL": url, "PROPHET_PUBLIC_URL": "http://127.0.0.1"}
        super().__init__([PROPHET, "sweep"], data / "sweep.log", own | more)

    def mail_state(self):
        return query(self.data, "SELECT mail_state FROM jobs_job")[0][0]

    def reaches(self, state):
        self.wait_until(lambda: self.mail_state() == state)


@pytest.fixture
def start(owing, tmp_path):
    """Starts a mail server with the given options, and a sweep that owes it an email."""
    with ExitStack() as stack:

        def both(url="smtp://127.0.0.1", reply="250 OK", more={}, **options):  # noqa: B006
            mailbox = stack.enter_context(closing(Mailbox(**options)))
            mailbox.reply = reply
            sweep = Sweep(shutil.copytree(owing, tmp_path / "data"), f"{url}:{mailbox.port}", **more)
            stack.callback(sweep.kill)
            return mailbox, sweep

        yield both


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    require("openssl")
    folder = tmp_path_factory.mktemp("tls")
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out cert.pem"
    names = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command.split(), *names], cwd=folder, check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(folder / "cert.pem", folder / "key.pem")
    return context, {"SSL_CERT_FILE": folder / "cert.pem"}


def check_password(server, session, envelope, mechanism, given):
    return AuthResult(success=(given.login, given.password) == (b"prophet", b"p@ss/word"), handled=False)


@pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH")
@pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])
def test_encryption_and_password(start, certificate, scheme):
    context, trust = certificate
    starttls = {"tls_context": context, "require_starttls": True}
    implicit = {"ssl_context": context, "auth_require_tls": False}
    options = starttls if scheme == "smtp+tls" else implicit
    url = f"{scheme}://prophet:p%40ss%2Fword@127.0.0.1"
    mailbox, sweep = start(url, more=trust, auth_required=True, authenticator=check_password, **options)
    sweep.reaches("sent")
    assert [message["To"] for message in mailbox.messages] == [ADDRESS]


def test_server_with_an_unknown_certificate_gets_nothing(start, certificate):
    mailbox, sweep = start("smtp+tls://127.0.0.1", tls_context=certificate[0])
    sweep.wait_until(lambda: "certificate verify failed" in sweep.log.read_text())
    assert not mailbox.messages


def test_temporary_refusal_is_tried_again_and_a_permanent_one_is_not(start):
    mailbox, sweep = start(reply="451 Come back later")
    sweep.wait_until(lambda: "Come back later" in sweep.log.read_text())
    mailbox.reply = f"554 No mail for {ADDRESS} here"
    sweep.reaches("undeliverable")
    assert "554, b'No mail for [address] here" in sweep.log.read_text()


def test_slow_acknowledgement_is_waited_for_even_when_told_to_stop(start):
    mailbox, sweep = start(reply=None)
    wait_for(lambda: mailbox.messages)
    assert sweep.mail_state() == "sending"
    sweep.send(signal.SIGTERM)
    with pytest.raises(subprocess.TimeoutExpired):
        sweep.popen.wait(0.5)
    mailbox.reply = "250 OK"
    assert sweep.popen.wait() == 0
    assert sweep.mail_state() == "sent" and len(mailbox.messages) == 1


def test_email_cut_off_by_a_kill_is_sent_again_under_the_same_id(start):
    mailbox, sweep = start(reply=None)
    wait_for(lambda: mailbox.messages)
    sweep.kill()
    mailbox.reply = "250 OK"
    sweep.start()
    sweep.reaches("sent")
    first, second = mailbox.messages
    assert first["Message-ID"] == second["Message-ID"]
