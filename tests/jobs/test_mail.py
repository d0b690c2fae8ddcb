import smtplib

import pytest
from django.core.mail.backends.locmem import EmailBackend
from django.utils import timezone

from jobs import mail
from jobs.models import Job
from tests.jobs.conftest import upload


@pytest.fixture(autouse=True)
def _mail_server(settings):
    settings.EMAIL_ENABLED, settings.PUBLIC_URL = True, "https://prophet.example.org"


def submit(client, address, **request):
    """A job that fails at once, which is the quickest way to an email."""
    fields = {"data": upload("visit spam.example", "spam.example"), "email": address}
    return client.post("/api/v1/train", fields, **request).json()


def test_email_has_the_public_link_and_no_user_text(client, mailoutbox):
    job = submit(client, "a@example.org", headers={"Host": "localhost"})
    mail.send_due()
    mail.send_due()
    [message] = mailoutbox
    assert f"https://prophet.example.org/jobs/{job['id']}/" in message.body
    assert "spam" not in message.message().as_string()


def test_limits_hold_per_recipient_and_client_and_outlive_the_jobs(client, settings, mailoutbox):
    settings.MAX_EMAILS_PER_RECIPIENT, settings.MAX_EMAILS_PER_CLIENT = 1, 2
    client.delete(f"/api/v1/jobs/{submit(client, 'a@example.org')['id']}")
    assert "too many" in submit(client, "A+again@example.org", REMOTE_ADDR="192.0.2.1")["warnings"][0]
    assert not submit(client, "b@example.org")["warnings"]
    assert submit(client, "c@example.org")["warnings"]
    mail.send_due()
    assert [message.to for message in mailoutbox] == [["b@example.org"]]


def test_without_a_mail_server_the_caller_is_told(client, settings):
    settings.EMAIL_ENABLED = False
    assert "not set up" in submit(client, "a@example.org")["warnings"][0]


@pytest.mark.parametrize(("code", "delivered"), [(451, 1), (550, 0)])
def test_only_a_temporary_refusal_is_tried_again(client, mailoutbox, monkeypatch, code, delivered):
    def refuse(*_):
        raise smtplib.SMTPRecipientsRefused({"a@example.org": (code, b"no")})

    submit(client, "a@example.org")
    with monkeypatch.context() as patch:
        patch.setattr(EmailBackend, "send_messages", refuse)
        mail.send_due()
    Job.objects.update(mail_due=timezone.now())
    mail.send_due()
    assert len(mailoutbox) == delivered


def test_note_follows_the_email(client, broker, monkeypatch):
    def note():
        return mail.note(Job.objects.get())

    def refuse(*_):
        raise smtplib.SMTPDataError(451, b"later")

    broker.is_paused = True
    submit(client, "a@example.org")
    assert "We will email" in note()
    broker.resume()
    assert "is being emailed" in note()
    with monkeypatch.context() as patch:
        patch.setattr(EmailBackend, "send_messages", refuse)
        mail.send_due()
    assert "keep trying" in note()
    Job.objects.update(mail_due=timezone.now())
    mail.send_due()
    assert note() == "The link was emailed to a@example.org."
