"""Who is asking. There are no accounts: limits go by network address, and the list of jobs by a cookie."""

import hashlib
import ipaddress
from contextlib import suppress
from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from jobs.models import new_secret

COOKIE = "prophet_browser"
COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow


class Sender(NamedTuple):
    client: str
    cookie: str = ""  # empty for the API

    @classmethod
    def of_api(cls, request: HttpRequest) -> "Sender":
        return cls(_client(request))

    @classmethod
    def of_browser(cls, request: HttpRequest) -> "Sender":
        return cls(_client(request), request.COOKIES.get(COOKIE) or new_secret())

    @property
    def browser(self) -> str:
        return hashlib.sha256(self.cookie.encode()).hexdigest() if self.cookie else ""

    def remember(self, response: HttpResponse) -> HttpResponse:
        response.set_cookie(COOKIE, self.cookie, COOKIE_SECONDS, secure=settings.HTTPS, httponly=True, samesite="Lax")
        return response


def _client(request: HttpRequest) -> str:
    address = request.META.get("REMOTE_ADDR", "")
    with suppress(ValueError):
        # One IPv6 user has a whole /64 to choose from.
        six = ipaddress.IPv6Address(address)
        address = str(six.ipv4_mapped or ipaddress.ip_network((int(six), 64), strict=False))
    return salted_hmac("client", address, algorithm="sha256").hexdigest()
