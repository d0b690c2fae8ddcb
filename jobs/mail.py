"""The one email: a job's link, when it has ended. It holds nothing that the user typed."""

import logging
import smtplib
import threading
from contextlib import suppress
from datetime import timedelta
from email.utils import parseaddr
from functools import partial
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage, mailers
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.crypto import salted_hmac

from jobs import database
from jobs.models import Job, MailRequest

logger = logging.getLogger(__name__)

LIMIT_PERIOD = timedelta(hours=1)
GIVE_UP_AFTER = timedelta(days=3)
STOP_SECONDS = 8  # within the ten that `docker stop` allows

_sending = threading.Lock()

NOTES: dict[str, str] = {
    Job.Mail.OVER_LIMIT: "No email will be sent, because too many were asked for in the last hour. Keep the link.",
    Job.Mail.UNAVAILABLE: "No email will be sent, because this server is not set up for it. Keep the link.",
    Job.Mail.UNDELIVERABLE: "The email could not be delivered. Keep the link.",
}


def note(job: Job) -> str:
    """What has become of the email, for the job's owner. It is empty if none was asked for, or none is owed."""
    if job.mail_state == Job.Mail.SENT:
        return f"The link was emailed to {job.email}."
    if job.mail_state not in (Job.Mail.PENDING, Job.Mail.SENDING):
        return NOTES.get(job.mail_state, "")
    if job.state == Job.State.CANCELLED:
        return ""
    if not job.mail_due:
        return f"We will email your link to {job.email} when the job ends."
    if job.mail_due > job.changed:
        return f"The mail server has not yet taken the email to {job.email}. We will keep trying. Keep the link."
    return f"The link is being emailed to {job.email}."


def request(job: Job, address: str) -> None:
    """Note that the user wants an email, if the limits allow one. The job runs either way."""
    if address == job.email and job.mail_state == Job.Mail.PENDING:
        return
    job.email = address
    if not address:
        job.mail_state = Job.Mail.NONE
    elif not settings.EMAIL_ENABLED:
        job.mail_state = Job.Mail.UNAVAILABLE
    else:
        job.mail_state = Job.Mail.PENDING if _count_if_allowed(address, job.client) else Job.Mail.OVER_LIMIT


def _count_if_allowed(address: str, client: str) -> bool:
    name, _, domain = address.lower().rpartition("@")
    mailbox = f"{name.partition('+')[0]}@{domain}"  # name+anything@ reaches the same person
    recipient = salted_hmac("recipient", mailbox, algorithm="sha256").hexdigest()
    recent = MailRequest.objects.filter(created__gt=timezone.now() - LIMIT_PERIOD)
    if (
        recent.filter(recipient=recipient).count() >= settings.MAX_EMAILS_PER_RECIPIENT
        or recent.filter(client=client).count() >= settings.MAX_EMAILS_PER_CLIENT
    ):
        return False
    MailRequest.objects.create(recipient=recipient, client=client)
    return True


def resume() -> None:
    """Send again what the last sweep was sending when it ended."""
    Job.objects.filter(mail_state=Job.Mail.SENDING).update(mail_state=Job.Mail.PENDING)


def stop() -> None:
    """Give an email that is on its way the time to arrive, and start no other."""
    _sending.acquire(timeout=STOP_SECONDS)


def send_due() -> None:
    if not settings.EMAIL_ENABLED:
        return
    for job in Job.objects.filter(mail_state=Job.Mail.PENDING, mail_due__lte=timezone.now()).order_by("mail_due"):
        row = Job.objects.filter(pk=job.pk, changed=job.changed)
        with _sending:
            if row.filter(mail_state=Job.Mail.PENDING).update(mail_state=Job.Mail.SENDING):
                database.patiently(partial(row.update, **_send(job)))


def _send(job: Job) -> dict[str, Any]:
    """Gives the changes to make to the job."""
    connection = mailers.default
    try:
        connection.open()
        connection.send_messages([_message(job)])
        return {"mail_state": Job.Mail.SENT}
    except (OSError, ValueError) as error:
        logger.warning("%s: its email was not sent: %s", job, repr(error).replace(job.email, "[address]"))
        waited = timezone.now() - job.changed
        if _is_permanent(error) or waited > GIVE_UP_AFTER:
            return {"mail_state": Job.Mail.UNDELIVERABLE}
        pause = min(timedelta(seconds=1) + waited / 4, timedelta(minutes=10))
        return {"mail_state": Job.Mail.PENDING, "mail_due": timezone.now() + pause}
    finally:
        with suppress(OSError):
            connection.close()


def _is_permanent(error: Exception) -> bool:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return all(code >= 500 for code, _ in error.recipients.values())
    if isinstance(error, smtplib.SMTPResponseException):
        return error.smtp_code >= 500
    return not isinstance(error, OSError)


def _message(job: Job) -> EmailMessage:
    what = "search" if job.kind == Job.Kind.TRAIN else "prediction"
    outcome = "has finished" if job.state == Job.State.DONE else "has failed"
    context = {"job": job, "what": what, "outcome": outcome, "link": settings.PUBLIC_URL + job.owner_path}
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    return EmailMessage(
        f"Your Prophet {what} {outcome}",
        render_to_string("jobs/email.txt", context),
        to=[job.email],
        # If a mail server takes the message and drops the line before saying so, mailboxes drop the retry by its id.
        headers={
            "Message-ID": f"<{job.folder}.{job.changed:%Y%m%d%H%M%S}@{domain}>",
            "Auto-Submitted": "auto-generated",
        },
    )
