"""Headers that keep pages private, and prompt answers while the database is away."""

import time
from collections.abc import Callable

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse

from jobs.views.errors import DATABASE_AWAY, error_response

Handler = Callable[[HttpRequest], HttpResponse]


def private_responses(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Cache-Control", "private, no-cache")
        response.setdefault("X-Robots-Tag", "noindex, nofollow")
        return response

    return middleware


class DatabaseOutageMiddleware:
    """Once a request has waited in vain for a connection, those queued behind it do not each wait as well."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response
        self.refuse_until = 0.0

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if time.monotonic() < self.refuse_until:
            return error_response(request, DATABASE_AWAY, 503)
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> None:
        if isinstance(error, OperationalError) and _is_pool_timeout(error.__cause__):
            self.refuse_until = time.monotonic() + 1


def _is_pool_timeout(error: BaseException | None) -> bool:
    from psycopg_pool import PoolTimeout  # only a deployment needs it

    return isinstance(error, PoolTimeout)
