"""The web service. A job's id is its only credential, so it uses no cookie."""

from jobs.api.routes import api

__all__ = ["api"]
