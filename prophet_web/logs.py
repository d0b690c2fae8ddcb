"""Keeps job links out of the log."""

import logging
import re

# Whatever follows /jobs/ in a URL may be a link with a typing slip, which is nearly as good as the link.
_SECRET = re.compile(r"[0-9a-f]{32}|(?<=/jobs/)[^/\s]{20,}", re.IGNORECASE)


class RedactingFormatter(logging.Formatter):
    """Works on the finished text, so tracebacks and other libraries' messages are covered too."""

    def format(self, record: logging.LogRecord) -> str:
        return _SECRET.sub("[hidden]", super().format(record))
