"""System checks that name a wrong setting and its fix."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.checks import Error, register


@register()
def check_settings(**_: Any) -> list[Error]:
    errors = []
    url = urlsplit(settings.PUBLIC_URL)
    if settings.PUBLIC_URL and (url.scheme not in ("http", "https") or not url.hostname or url.path):
        errors.append(
            Error(
                "PROPHET_PUBLIC_URL must be a scheme and a host, with no path.",
                hint="For example https://prophet.example.org",
                id="prophet.E001",
            )
        )
    if settings.EMAIL_ENABLED and not settings.PUBLIC_URL:
        errors.append(
            Error(
                "PROPHET_EMAIL_URL is set, but emailed links need PROPHET_PUBLIC_URL too.",
                hint="Set it to the address at which users reach the site.",
                id="prophet.E002",
            )
        )
    return errors
