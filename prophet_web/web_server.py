"""The web server: waitress, set up for large uploads."""

import json
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress import create_server
from waitress.channel import HTTPChannel
from waitress.task import ErrorTask

from predictor.errors import InputError
from predictor.read.limits import MAX_UPLOAD_BYTES

_MARGIN_BYTES = 64 * 2**20  # for the small files that come with a matrix


class _JsonErrorTask(ErrorTask):
    def execute(self) -> None:
        error = self.request.error
        too_large = f"The upload is over the limit of {MAX_UPLOAD_BYTES // 2**30} GB. Compressing it may help."
        body = json.dumps({"message": too_large if error.code == 413 else error.reason, "field": None}).encode()
        self.status, self.content_length = f"{error.code} {error.reason}", len(body)
        self.response_headers.append(("Content-Type", "application/json"))
        self.set_close_on_finish()
        self.write(body)


class _Channel(HTTPChannel):
    error_task_class = _JsonErrorTask

    def send_continue(self) -> None:
        # Left to itself, waitress invites the body of a request that it has already refused, and reads a gigabyte.
        if not self.request.error:
            super().send_continue()


def listen(host: str, port: int) -> Any:
    """A server that is bound, and ready to `run`."""
    proxy = {"trusted_proxy": "*", "trusted_proxy_count": settings.PROXIES, "trusted_proxy_headers": "x-forwarded-for"}
    application = get_wsgi_application()
    sockets: dict[int, Any] = {}  # a name such as localhost has several
    try:
        server = create_server(
            application,
            map=sockets,
            host=host,
            port=port,
            threads=16,
            connection_limit=400,
            asyncore_use_poll=True,
            ident="Prophet",
            url_scheme="https" if settings.HTTPS else "http",
            max_request_body_size=MAX_UPLOAD_BYTES + _MARGIN_BYTES,  # Django does not bound uploads
            recv_bytes=2**20,
            **(proxy if settings.PROXIES else {}),
        )
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error}. Try another --port.") from error
    for listener in sockets.values():
        listener.channel_class = _Channel
    return server
