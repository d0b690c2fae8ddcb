"""Every refusal and error, as a page or, under /api/, as JSON."""

import logging
from collections.abc import Callable
from http import HTTPStatus

from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from jobs import disk
from jobs.downloads import NotReady
from jobs.models import Job
from jobs.refusal import Refusal, no_such_job
from predictor.errors import InputError

logger = logging.getLogger(__name__)

RETRY_SECONDS = 2
DATABASE_AWAY = "The database is not answering. Nothing is lost: try again shortly."

_TITLES = {400: "That did not work", 403: "Not allowed", 404: "Nothing here", 429: "Over a limit", 503: "Please wait"}


def error_response(request: HttpRequest, message: str, status: int, field: str | None = None) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"message": message, "field": field}, status=status)
    context = {"title": _TITLES.get(status, HTTPStatus(status).phrase), "message": message, "field": field}
    return render(request, "error.html", context, status=status)


class RefusalMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # Parsed here, because an upload that fills the disk would otherwise fail outside any handler.
        try:
            request.POST  # noqa: B018
        except OSError as error:
            return self.process_exception(request, error) or bad_request(request, error)
        response = self.get_response(request)
        if response.status_code == 405:
            allowed = response["Allow"]
            response = error_response(request, f"This address takes only {allowed}.", 405)
            response["Allow"] = allowed
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Job.DoesNotExist):  # deleted while the request ran
            error = no_such_job()
        if isinstance(error, NotReady):
            response = error_response(request, str(error), error.status)
            response["Retry-After"] = response["Refresh"] = RETRY_SECONDS
            return response
        if isinstance(error, Refusal):
            return error_response(request, str(error), error.status)
        if isinstance(error, InputError):
            return error_response(request, str(error), 400, error.field)
        if disk.is_unwritable(error):
            return error_response(request, disk.DISK_FULL, 507)
        if isinstance(error, OperationalError | InterfaceError):
            logger.error("The site cannot use the database: %s", error)
            return error_response(request, DATABASE_AWAY, 503)
        return None


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        message = "Prophet does not answer to this host name. Its operator can set PROPHET_PUBLIC_URL to allow it."
    else:
        message = "The request could not be understood, or one of its text fields is too large."
    return error_response(request, message, 400)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, "There is nothing at this address.", 404)


def server_error(request: HttpRequest) -> HttpResponse:
    return error_response(request, "Prophet met an error of its own. The server's log has the details.", 500)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return error_response(request, "The form has expired, or cookies are off. Reload it and try again.", 403)
