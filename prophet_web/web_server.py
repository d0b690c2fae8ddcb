"""The web server: waitress, set up for large uploads.

The subclasses reach into waitress. tests/service/test_uploads.py fails if a release of it stops calling them.
"""

import json
import shutil
import tempfile
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress import create_server
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import ErrorTask
from waitress.utilities import Error

from jobs import disk
from predictor.errors import InputError
from predictor.read.limits import MAX_UPLOAD_BYTES

THREADS = 16
_MARGIN_BYTES = 64 * 2**20  # for the small files that come with a matrix


class _DiskFull(Error):
    code = 507
    reason = "Insufficient Storage"


class _Body(OverflowableBuffer):
    """If the disk fills, the rest is read and dropped. Hanging up would leave the sender with no answer."""

    is_lost = False

    def append(self, data: bytes) -> None:
        if self.is_lost:
            return
        try:
            super().append(data)
            if self.overflowed:
                disk.require_space()
        except OSError:
            self.is_lost = True
            self.close()

    def close(self) -> None:
        with suppress(OSError):
            super().close()


class _Parser(HTTPRequestParser):
    def parse_header(self, header: bytes) -> None:
        super().parse_header(header)
        if self.body_rcv is not None:
            self.body_rcv.buf = _Body(self.adj.inbuf_overflow)

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if self.completed and self.body_rcv is not None and self.body_rcv.buf.is_lost:
            self.error = _DiskFull("")
        return consumed


class _JsonErrorTask(ErrorTask):
    def execute(self) -> None:
        error = self.request.error
        too_large = f"The upload is over the limit of {MAX_UPLOAD_BYTES // 2**30} GB. Compressing it may help."
        message = {413: too_large, 507: disk.DISK_FULL}.get(error.code, error.reason)
        body = json.dumps({"message": message, "field": None}).encode()
        self.status = f"{error.code} {error.reason}"
        self.content_length = len(body)
        self.response_headers.append(("Content-Type", "application/json"))
        self.set_close_on_finish()
        self.write(body)


class _Channel(HTTPChannel):
    parser_class = _Parser
    error_task_class = _JsonErrorTask

    def send_continue(self) -> None:
        # Left to itself, waitress invites the body of a request that it has already refused, and reads a gigabyte.
        if not self.request.error:
            super().send_continue()


def listen(host: str, port: int) -> Any:
    """A server that is bound, and ready to `run`."""
    application = get_wsgi_application()
    sockets: dict[int, Any] = {}  # a name such as localhost has several
    try:
        server = create_server(
            application,
            map=sockets,
            host=host,
            port=port,
            threads=THREADS,
            connection_limit=400,
            asyncore_use_poll=True,
            ident="Prophet",
            url_scheme="https" if settings.HTTPS else "http",
            max_request_body_size=MAX_UPLOAD_BYTES + _MARGIN_BYTES,  # Django does not bound uploads
            recv_bytes=2**20,
            clear_untrusted_proxy_headers=False,  # `jobs.sender` reads X-Forwarded-For, and nothing reads the others
        )
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error}. Try another --port.") from error
    for listener in sockets.values():
        listener.channel_class = _Channel
    _receive_uploads_on_the_data_disk()
    return server


def _receive_uploads_on_the_data_disk() -> None:
    """Both waitress and Django spool to Python's temporary folder. From this one, an upload is stored by renaming."""
    shutil.rmtree(settings.INCOMING_DIR, ignore_errors=True)  # what a killed server left
    settings.INCOMING_DIR.mkdir(exist_ok=True)
    tempfile.tempdir = str(settings.INCOMING_DIR)
