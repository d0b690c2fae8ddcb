"""The Celery app. A message only wakes a thread to look at the database, so losing or repeating one does no harm."""

from celery import Celery
from django.conf import settings

# Celery's Django fix-up would put the current folder on the import path and drop the database connection after every
# task. `jobs.runtime` looks after connections itself.
app = Celery("prophet", fixups=[], include=["jobs.tasks"])
app.conf.update(
    accept_content=["json"],
    task_ignore_result=True,
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_channel_error_retry=True,
)
if settings.BROKER_URL:
    app.conf.broker_url = settings.BROKER_URL
    app.conf.broker_transport_options = {
        # Give up soon on a broker that is down or hung: the sweep sends the message later.
        "max_retries": 0,
        "socket_connect_timeout": 1,
        "socket_timeout": 1,
        "socket_keepalive": True,
        # With it, an acknowledgement that fails while Redis restarts keeps its prefetch slot for ever, and a busy
        # worker never fetches again.
        "ack_emulation": False,
    }
else:
    settings.BROKER_DIR.mkdir(exist_ok=True)
    app.conf.broker_url = "filesystem://localhost"
    app.conf.broker_transport = "prophet_web.broker:Transport"
    app.conf.broker_transport_options = {"data_folder_in": str(settings.BROKER_DIR), "polling_interval": 0.05}
app.set_default()
