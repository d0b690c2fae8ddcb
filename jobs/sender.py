"""Who is asking. There are no accounts: limits go by network address, and the list of jobs by a cookie."""

import hashlib
import ipaddress
import re
from contextlib import suppress
from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from jobs.models import Job, new_secret

COOKIE = "prophet_browser"
KEEP_COOKIE = "prophet_keep"
KEPT_SECONDS = 400 * 24 * 3600  # the longest that browsers allow


class Sender(NamedTuple):
    client: str
    cookie: str = ""  # empty for the API
    is_kept: bool = False  # whether the browser keeps its list of jobs once it is closed

    @classmethod
    def of_api(cls, request: HttpRequest) -> Sender:
        return cls(_client(request))

    @classmethod
    def of_browser(cls, request: HttpRequest) -> Sender:
        # With no public address, the site runs on the user's own computer, and the list is the way back to their work.
        is_kept = KEEP_COOKIE in request.COOKIES or not settings.PUBLIC_URL
        return cls(_client(request), request.COOKIES.get(COOKIE) or new_secret(), is_kept)

    @property
    def browser(self) -> str:
        return hashlib.sha256(self.cookie.encode()).hexdigest() if self.cookie else ""

    def remember(self, response: HttpResponse) -> HttpResponse:
        _set_cookie(response, COOKIE, self.cookie, KEPT_SECONDS if self.is_kept else None)
        if self.is_kept:
            _set_cookie(response, KEEP_COOKIE, "yes", KEPT_SECONDS)
        return response

    def keep(self, response: HttpResponse) -> HttpResponse:
        """The user says that the computer is theirs."""
        return self._replace(is_kept=True).remember(response)

    def forget(self, response: HttpResponse) -> HttpResponse:
        """Empty the browser's list for good, even if its cookie comes back. The jobs and their links stay."""
        Job.objects.filter(browser=self.browser).update(browser=new_secret())
        for name in (COOKIE, KEEP_COOKIE):
            response.delete_cookie(name, samesite="Lax")
        return response


def _set_cookie(response: HttpResponse, name: str, value: str, seconds: int | None) -> None:
    response.set_cookie(name, value, seconds, secure=settings.HTTPS, httponly=True, samesite="Lax")


def _client(request: HttpRequest) -> str:
    address = _address(request)
    with suppress(ValueError):
        # One IPv6 user has a whole /64 to choose from.
        six = ipaddress.IPv6Address(address)
        address = str(six.ipv4_mapped or ipaddress.ip_network((int(six), 64), strict=False))
    return salted_hmac("client", address, algorithm="sha256").hexdigest()


def _address(request: HttpRequest) -> str:
    """Each proxy adds the address that it saw. Whatever stands before those is the sender's own word."""
    forwarded = request.headers.get("X-Forwarded-For", "")
    if not settings.PROXIES or not forwarded:
        return request.META.get("REMOTE_ADDR", "")
    hop = forwarded.split(",")[-settings.PROXIES :][0].strip()
    with_port = re.fullmatch(r"\[(.+)\](?::\d+)?|([\d.]+):\d+", hop)
    return (with_port[1] or with_port[2]) if with_port else hop
