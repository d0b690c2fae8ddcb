from importlib import import_module

from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "prophet_web"

    def ready(self) -> None:
        # Not in the package's __init__, as is usual, because the command line must start without Celery.
        import_module("prophet_web.celery")
        import_module("prophet_web.checks")
